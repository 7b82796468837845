/** StringBuilder, StringBuffer and Editable, whose characters are one Cell. */

import { implicit } from "../run/checks.js";
import { apply, type Shadow, type Term } from "../shadow/terms.js";
import { type Call, each, type Methods, type Model, type Models } from "./model.js";
import { charactersOf, isText, textOf } from "./places.js";
import { fromChars } from "./strings.js";
import { concat, int, lengthOf, ordered, plus, slice, spelling, string } from "./text.js";

/** The shadow of the text that the argument at `n` stands for. Any after it choose a part of that. */
function inserted(call: Call, n: number): Shadow {
  const type = call.type(n);
  if (type === "[C") return call.args.length === n + 1 ? fromChars(call.T, call.args[n]) : null;
  if (call.args.length < n + 3 || call.type(n + 1) !== "I") return spelling(call.T, type, call.args[n], call.shadows[n]);
  return call.symbolic || call.textShadow(n) ? slice(call.text(n), call.term(n + 1), call.term(n + 2)) : null;
}

/** Which characters an edit replaces: none at an index, the one there, or those up to a second index. */
type Span = "at" | "one" | "between";

/** The span's ends, as terms and as numbers. Whether they are allowed is an implicit branch. */
function ends(call: Call, span: Span, text: Term, length: number): [Term, Term, number, number] {
  const [from, start, width] = [call.term(1), call.args[1] as number, Number(span === "one")];
  const [to, end] = span === "between" ? [call.term(2), call.args[2] as number] : [plus(from, int(width)), start + width];
  // Only a builder lets the second index lie past the end.
  const lenient = span === "between" && call.label.startsWith("java.");
  const allowed = apply("all", "Z", ordered(int(0), from, to), ordered(lenient ? from : to, lengthOf(text)));
  implicit(call.T, "index", 0 <= start && start <= end && (lenient ? start : end) <= length, allowed);
  return [from, to, start, Math.min(end, length)];
}

/**
 * A model of a method that replaces a span, or without one appends. `source` is the position of what it puts there.
 * The concrete text of that is read off the result, so that no `toString` of the app's runs twice.
 */
function edit(source: number | null, span?: Span): Model {
  return {
    before(call) {
      const { T, self } = call;
      const place = charactersOf(T, self);
      const added = source === null ? null : inserted(call, source);
      if (!added && !call.symbolic && !place.live) return null;
      const old = textOf(T, self);
      const held = place.read(T, "L", old);
      const text = held ?? string(old);
      const isSymbolic = Boolean(held ?? added ?? (span && call.symbolic));
      const cut = span && isSymbolic ? ends(call, span, text, old.length) : null;
      return () => {
        const now = textOf(T, self);
        const [start, end] = cut ? [cut[2], cut[3]] : [old.length, old.length];
        const middle = added ?? string(now.slice(start, now.length - old.length + end));
        const term = cut ? concat(slice(text, int(0), cut[0]), middle, slice(text, cut[1])) : concat(text, middle);
        place.write(T, "L", now, isSymbolic ? term : null, old);
        return null;
      };
    },
  };
}

/** A model of a method whose effect on the characters is `change`. */
function rewrite(change: (text: Term, call: Call, old: string) => Shadow): Model {
  return {
    before(call) {
      const { T, self } = call;
      const place = charactersOf(T, self);
      if (!place.live) return void (call.symbolic && call.concretise());
      const old = textOf(T, self);
      const held = place.read(T, "L", old);
      return () => (place.write(T, "L", textOf(T, self), held && change(held, call, old), old), null);
    },
  };
}

const construct: Model = {
  after(call) {
    const text = isText(call.T, call.args[1] ?? 0) && call.args.length === 2 ? call.textShadow(1) : null;
    if (text) charactersOf(call.T, call.self).write(call.T, "L", textOf(call.T, call.args[1]), text);
    return null;
  },
};

const editing: Methods = {
  append: edit(1),
  insert: edit(2, "at"),
  replace: edit(3, "between"),
  delete: edit(null, "between"),
  deleteCharAt: edit(null, "one"),
  setCharAt: edit(2, "one"),
  clear: rewrite(() => null),
  reverse: rewrite((text, _call, old) => (/[\ud800-\udfff]/.test(old) ? null : apply("reverse", "S", text))),
  setLength: rewrite((text, call, old) => {
    const length = call.args[1] as number;
    return (length > 0 || call.symbolic) && length <= old.length ? slice(text, int(0), call.term(1)) : null;
  }),
};

export const builders: Models = {
  ...each("java.lang.StringBuilder java.lang.StringBuffer android.text.SpannableStringBuilder", { ...editing, "<init>": construct }),
  "android.text.Editable": editing,
  "android.text.SpannableString": { "<init>": construct },
};

/** Library objects that take a text apart: StringTokenizer and Uri. */

import { STRING } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { implicit } from "../run/checks.js";
import { identify, type Obj } from "../shadow/objects.js";
import { apply, compare, type Shadow, type Term, truth } from "../shadow/terms.js";
import { type Call, each, invoke, type Model, type Models } from "./model.js";
import { partOf, textOf } from "./places.js";
import { escaped, hasForm, int, string } from "./text.js";

const source = (T: Thread, holder: Value) => partOf(identify(T, holder as Ref), "source", false);

const tokenizers = new WeakMap<Obj, { text: string; separator: string; taken: number }>();

/** Its tokens are the pieces of a split, where the text starts with one. */
const tokenize: Model = {
  after(call) {
    const { T, self, args } = call;
    if (!call.symbolic) return null;
    const [term, text, letters] = [call.shadow(1), T.text(args[1]), escaped(args.length > 2 ? T.text(args[2]) : " \t\n\r\f")];
    if (term === null || letters === "" || args[3] === 1) return call.concretise();
    if (!hasForm(T, term, text, `[^${letters}][\\s\\S]*`)) return null;
    tokenizers.set(identify(T, self), { text, separator: `[${letters}]+`, taken: 0 });
    source(T, self).write(T, "L", text, term);
    return null;
  },
};

/** `result` is given the number of tokens that are left, and the next. */
function tokens(result: (left: Term, next: Term) => Term, takes = false): Model {
  const use = (call: Call, passed: boolean) => {
    const { T, self } = call;
    const state = tokenizers.get(identify(T, self));
    const text = state && source(T, self).read(T, "L", state.text);
    if (!text) return null;
    const operands = [text, string(state.separator), int(0)];
    const left = apply("sub", "I", apply("pieces", "I", ...operands), int(state.taken));
    if (takes) implicit(T, "index", passed, compare("gt", left, 0));
    return result(left, apply("piece", "S", ...operands, int(takes && passed ? state.taken++ : 0)));
  };
  return { after: (call) => use(call, true), threw: (call) => void use(call, false) };
}

const LINK = "([a-z]+)://([a-z0-9.-]+)((?:/[\\w./-]*)?)";

/** Covers the links that have a scheme, a host and perhaps a path. */
function linkPart(group: number): Model {
  return {
    after({ T, self }): Shadow {
      const text = source(T, self).live ? T.text(invoke(T, self, `toString()${STRING}`)) : null;
      const term = text === null ? null : source(T, self).read(T, "L", text);
      if (term === null || group === 0) return term;
      return hasForm(T, term, text!, LINK) ? apply("group", "S", term, string(LINK), int(group)) : null;
    },
  };
}

export const parts: Models = {
  "java.util.StringTokenizer": {
    "<init>": tokenize,
    ...each("hasMoreTokens hasMoreElements", tokens((left) => truth(compare("gt", left, 0)))),
    countTokens: tokens((left) => left),
    ...each(`nextToken()${STRING} nextElement`, tokens((_left, next) => next, true)),
    [`nextToken(${STRING})${STRING}`]: { before: (call) => void (tokenizers.delete(identify(call.T, call.self)) && call.concretise()) },
  },
  "android.net.Uri": {
    parse: { after: (call, uri) => (source(call.T, uri).write(call.T, "L", textOf(call.T, call.args[0]), call.shadow(0)), null) },
    toString: linkPart(0),
    getScheme: linkPart(1),
    ...each("getHost getAuthority", linkPart(2)),
    getPath: linkPart(3),
  },
};

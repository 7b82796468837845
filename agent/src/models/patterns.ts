/** Regular expressions, where the pattern is concrete and the controller can solve for it. */

import { ask } from "../controller.js";
import { STRING } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { arrayLength, getElement } from "../run/arrays.js";
import { identify, type Obj } from "../shadow/objects.js";
import { apply, type Shadow, type Term, truth } from "../shadow/terms.js";
import { type Call, computes, invoke, type Model, type Models, onText } from "./model.js";
import { partOf, textOf } from "./places.js";
import { int, isAscii, matches, string } from "./text.js";

const MAX_PIECES = 64;
const translations = new Map<string, string | null>();

/** In the controller's dialect, or null. */
function translate(regex: string, flags = 0): string | null {
  const key = `${flags} ${regex}`;
  if (!translations.has(key)) translations.set(key, ask<{ pattern: string | null }>("pattern", regex, flags).pattern);
  return translations.get(key)!;
}

const given = (call: Call, n: number) => (call.shadow(n) ? null : translate(call.T.text(call.args[n])));

function compiled(T: Thread, pattern: Value): string | null {
  return translate(T.text(invoke(T, pattern, `pattern()${STRING}`)), invoke(T, pattern, "flags()I") as number);
}

/** Android's classes of characters reach beyond ASCII, and the controller's do not. */
function matching(text: Term, content: string, pattern: string | null): Shadow {
  return pattern === null || !isAscii(content) ? null : truth(matches(text, pattern));
}

/** Gives the array that `split` made its symbolic length and elements. */
function split(call: Call, array: Value, text: Term, pattern: string | null): null {
  const { T } = call;
  const count = arrayLength(T, array, null);
  const limit = call.args[2] ?? 0;
  if (pattern === null || count > MAX_PIECES || call.shadows[2]) return call.concretise();
  const operands = [text, string(pattern), int(limit as number)];
  const obj = identify(T, array as Ref);
  partOf(obj, "length").write(T, "I", count, apply("pieces", "I", ...operands));
  for (let n = 0; n < count; n++) {
    partOf(obj, n).write(T, "L", getElement(T, array as Ref, null, n, null), apply("piece", "S", ...operands, int(n)));
  }
  return null;
}

function replaced(call: Call, text: Term, pattern: string | null, at: number): Shadow {
  const literal = !call.shadow(at) && !/[$\\]/.test(call.T.text(call.args[at]));
  return pattern !== null && literal ? apply("replace_all", "S", text, string(pattern), call.text(at)) : null;
}

/** For each Matcher over symbolic text: that text, and the pattern that stands for its last search. */
const matchers = new WeakMap<Obj, { text: string; pattern: string; last?: string | null }>();

function subject(T: Thread, matcher: Value) {
  const obj = identify(T, matcher as Ref);
  const state = matchers.get(obj);
  const text = state && partOf(obj, "text", false).read(T, "L", state.text);
  return text ? { state, text } : null;
}

const matcher: Model = {
  after(call, result) {
    const { T } = call;
    const term = call.textShadow(1);
    if (term === null) return null;
    const [obj, text, pattern] = [identify(T, result as Ref), textOf(T, call.args[1]), compiled(T, call.self)];
    if (pattern === null) return call.concretise();
    matchers.set(obj, { text, pattern });
    partOf(obj, "text").write(T, "L", text, term);
    return null;
  },
};

/** A search is a match of the whole text with padding. Only a Matcher's first `find` starts at a known place. */
function search(before: string, after: string): Model {
  return {
    after(call) {
      const found = subject(call.T, call.self);
      if (found === null) return null;
      const { state, text } = found;
      state.last = before !== "" && state.last !== undefined ? null : `${before}(?:${state.pattern})${after}`;
      return matching(text, state.text, state.last) ?? call.concretise();
    },
  };
}

const group: Model = {
  after(call, result) {
    const found = subject(call.T, call.self);
    if (!found?.state.last || result === 0) return null;
    const number = (call.args[1] ?? 0) as number;
    // The parentheses around the pattern become the first group.
    return apply("group", "S", found.text, string(found.state.last.replace("(?:", "(")), int(number + 1));
  },
};

const forget: Model = { after: (call) => (matchers.delete(identify(call.T, call.self)) ? call.concretise() : null) };
const ANYTHING = "[\\s\\S]*";

export const patterns: Models = {
  "java.lang.String": {
    matches: computes((call) => matching(call.text(0), call.T.text(call.self), given(call, 1))),
    replaceAll: computes((call) => replaced(call, call.text(0), given(call, 1), 2)),
    split: { after: (call, array) => (call.symbolic ? split(call, array, call.text(0), given(call, 1)) : null) },
  },
  "java.util.regex.Pattern": {
    matches: onText([1], (call) => matching(call.text(1), textOf(call.T, call.args[1]), given(call, 0))),
    split: { after: (call, array) => (call.textShadow(1) ? split(call, array, call.text(1), compiled(call.T, call.self)) : null) },
    matcher,
  },
  "java.util.regex.Matcher": {
    "matches()Z": search("", ""),
    "lookingAt()Z": search("", ANYTHING),
    "find()Z": search(`${ANYTHING}?`, ANYTHING),
    [`group()${STRING}`]: group,
    [`group(I)${STRING}`]: group,
    [`replaceAll(${STRING})${STRING}`]: {
      after(call) {
        const found = subject(call.T, call.self);
        return found && (replaced(call, found.text, found.state.pattern, 1) ?? call.concretise());
      },
    },
    ...Object.fromEntries(["find(I)Z", "reset", "region", "usePattern"].map((name) => [name, forget])),
  },
};

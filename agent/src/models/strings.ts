/** String, and what all kinds of text can be asked. Regular expressions are in `patterns.ts`. */

import { STRING } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { arrayLength } from "../run/arrays.js";
import { implicit } from "../run/checks.js";
import { identify } from "../shadow/objects.js";
import { apply, compare, type Shadow, type Term, truth } from "../shadow/terms.js";
import { elementsIn } from "./arrays.js";
import { membersOf } from "./collections.js";
import { withdraw } from "./copies.js";
import { type Call, computes, each, type Methods, type Model, type Models, onText } from "./model.js";
import { isString, made, partOf, textOf } from "./places.js";
import { concat, equal, int, isAscii, lengthOf, matches, ordered, plus, slice, spell, spelling, string } from "./text.js";

/** Longer texts are not followed into and out of arrays. */
const MAX_CHARS = 256;

/** An argument that is a character or a text. */
const sought = (call: Call, n: number) => (call.type(n).length === 1 ? spell("C", call.term(n)) : call.text(n));
const test = (condition: (a: Term, b: Term) => Term) => onText([0, 1], (call) => truth(condition(call.text(0), call.text(1))));
const lower = (text: Term) => apply("lower", "S", text);
const isEmpty = onText([0], (call) => truth(compare("eq", lengthOf(call.text(0)), 0)));

/** A model of a method that throws unless its indices pass `inside`. */
function indexed(inside: (call: Call, length: Term) => Term, result: (call: Call, value: Value) => Shadow): Model {
  const check = (call: Call, passed: boolean) => {
    const symbolic = call.symbolic || call.textShadow(0) !== null;
    if (symbolic) implicit(call.T, "index", passed, inside(call, lengthOf(call.text(0))));
    return symbolic;
  };
  return { after: (call, value) => (check(call, true) ? result(call, value) : null), threw: (call) => void check(call, false) };
}

const charAt = indexed(
  (call, length) => apply("all", "Z", compare("ge", call.term(1), 0), apply("lt", "Z", call.term(1), length)),
  (call) => apply("at", "I", call.text(0), call.term(1)),
);

const bounds = (call: Call) => call.args.slice(1).map((_, n) => call.term(n + 1)) as [Term, Term?];
const substring = indexed(
  (call, length) => ordered(int(0), ...(bounds(call) as Term[]), length),
  (call, value) => made(call.T, value, slice(call.text(0), ...bounds(call))),
);

function search(op: string, start: (text: Term) => Term): Model {
  return onText([0], (call) => apply(op, "I", call.text(0), sought(call, 1), call.args.length > 2 ? call.term(2) : start(call.text(0))));
}

/** The operations know only ASCII's cases and spaces. */
function mapped(op: string, concrete: (text: string) => string): Model {
  return computes((call, value) => (concrete(call.T.text(call.self)) === call.T.text(value) ? apply(op, "S", call.text(0)) : null));
}

const trimmed = mapped("trim", (text) => text.replace(/^[\0- ]+|[\0- ]+$/g, ""));

/** An equality that a value of another kind, or null, fails whatever the characters. */
function equality(comparable: (T: Thread, value: Value) => boolean, fold = (text: Term) => text): Model {
  return {
    after: (call) =>
      call.args.every((arg) => comparable(call.T, arg)) && (call.textShadow(0) ?? call.textShadow(1))
        ? truth(equal(fold(call.text(0)), fold(call.text(1))))
        : null,
  };
}

const present = (_T: Thread, value: Value) => value !== 0;

/** Only for ASCII is a byte a character. */
function toArray(kind: "B" | "C"): Model {
  return {
    after(call, value) {
      if (!call.shadow(0) || !(value instanceof Ref)) return null;
      const { T } = call;
      const [text, term] = [T.text(call.self), call.text(0)];
      if (text.length > MAX_CHARS || (kind === "B" && !isAscii(text)) || arrayLength(T, value, null) !== text.length) return call.concretise();
      const array = identify(T, value);
      partOf(array, "length").write(T, "I", text.length, lengthOf(term));
      for (let n = 0; n < text.length; n++) partOf(array, n).write(T, kind, text.charCodeAt(n), apply("at", "I", term, int(n)));
      return null;
    },
  };
}

/** The text in a char[] or a byte[], if any of it is symbolic. */
export function textIn(T: Thread, array: Value): { text: string; term: Term } | null {
  const elements = array instanceof Ref && identify(T, array).cells.size >= 2 ? elementsIn(T, array, MAX_CHARS) : null;
  if (!elements?.some(([, shadow]) => shadow) || elements.some(([code]) => (code as number) < 0)) return null;
  const text = String.fromCharCode(...elements.map(([code]) => code as number));
  arrayLength(T, array, null);
  // An array that is as `toArray` left it stands for the whole text, whatever its length.
  const whole = T.shadow?.op === "length" ? T.shadow.args[0] : null;
  const isWhole = whole && elements.every(([, shadow], n) => shadow?.op === "at" && shadow.args[0] === whole && shadow.args[1].value === n);
  return { text, term: isWhole ? whole : concat(...elements.map(([, shadow], n) => (shadow ? spell("C", shadow) : string(text[n])))) };
}

export const fromChars = (T: Thread, array: Value) => textIn(T, array)?.term ?? null;

const valueOf: Model = {
  after(call) {
    if (call.type(0) !== "[C") return spelling(call.T, call.type(0), call.args[0], call.shadows[0]);
    return call.args.length === 1 ? fromChars(call.T, call.args[0]) : null;
  },
};

/** The compiler gives a String constructor's shadow to the receiver's register. */
const construct: Model = {
  after(call) {
    const { T, self, args } = call;
    if (call.type(1)[0] !== "[") return args.length === 2 ? call.textShadow(1) : null;
    const found = call.type(1) === "[I" ? null : textIn(T, args[1]);
    return found?.text === T.text(self) ? found.term : withdraw(T, STRING, self);
  },
};

/** The elements of an array or a list, with a separator between. */
const join: Model = {
  after(call, value) {
    const { T } = call;
    const source = call.args[1] as Ref;
    const elements = call.type(1)[0] === "[" ? elementsIn(T, source, MAX_CHARS) : membersOf(T, source);
    const parts = elements?.map(([element, shadow]) => (isString(T, element) ? (shadow ?? string(T.text(element))) : null));
    if (parts === undefined || parts.includes(null)) return call.symbolic ? call.concretise() : null;
    const text = concat(...parts.flatMap((part, n) => (n > 0 ? [call.text(0), part!] : [part!])));
    return text.op === "const" ? null : made(T, value, text);
  },
};

const anyText: Methods = {
  "length()I": onText([0], (call) => lengthOf(call.text(0))),
  "isEmpty()Z": isEmpty,
  "toString()Ljava/lang/String;": { after: (call) => call.textShadow(0) },
  "charAt(I)C": charAt,
  ...each("subSequence substring", substring),
  indexOf: search("find", () => int(0)),
  lastIndexOf: search("rfind", lengthOf),
};

const stringOnly: Methods = {
  "<init>": construct,
  ...each("valueOf copyValueOf", valueOf),
  equals: equality(isString),
  equalsIgnoreCase: equality(present, lower),
  contentEquals: equality(present),
  contains: test((text, part) => compare("ge", apply("find", "I", text, part, int(0)), 0)),
  startsWith: computes((call) => {
    const from = call.args.length > 2 ? call.term(2) : int(0);
    const found = equal(slice(call.text(0), from, plus(from, lengthOf(call.text(1)))), call.text(1));
    return truth(call.args.length > 2 ? apply("all", "Z", ordered(int(0), from, lengthOf(call.text(0))), found) : apply("starts", "Z", call.text(0), call.text(1)));
  }),
  endsWith: test((text, part) => apply("ends", "Z", text, part)),
  regionMatches: computes((call) => {
    const first = call.args.length - 4;
    const count = call.term(first + 3);
    const sides = [[call.text(0), call.term(first)], [call.text(first + 1), call.term(first + 2)]];
    const inside = sides.map(([text, from]) => apply("all", "Z", compare("ge", from, 0), ordered(plus(from, count), lengthOf(text))));
    const [a, b] = sides.map(([text, from]) => slice(text, from, plus(from, count)));
    return truth(apply("all", "Z", ...inside, first === 2 && call.args[1] !== 0 ? equal(lower(a), lower(b)) : equal(a, b)));
  }),
  compareTo: computes((call) => apply("order", "I", call.text(0), call.text(1))),
  compareToIgnoreCase: computes((call) => apply("order", "I", lower(call.text(0)), lower(call.text(1)))),
  hashCode: computes((call) => apply("hash", "I", call.text(0))),
  isBlank: computes((call) => truth(matches(call.text(0), "[\\t-\\r\\x1c- ]*"))),
  ...each("trim strip", trimmed),
  toLowerCase: mapped("lower", (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())),
  toUpperCase: mapped("upper", (text) => text.replace(/[a-z]/g, (letter) => letter.toUpperCase())),
  concat: computes((call) => concat(call.text(0), call.text(1))),
  intern: computes((call) => call.text(0)),
  replace: onText([1, 2], (call) => apply("replace", "S", call.text(0), sought(call, 1), sought(call, 2))),
  codePointAt: charAt,
  toCharArray: toArray("C"),
  getBytes: toArray("B"),
  join,
};

export const strings: Models = {
  "java.lang.String": stringOnly,
  "java.lang.CharSequence": anyText,
  "android.text.TextUtils": {
    isEmpty,
    equals: equality(present),
    isDigitsOnly: onText([0], (call) => (isAscii(textOf(call.T, call.args[0])) ? truth(matches(call.text(0), "[0-9]*")) : null)),
    getTrimmedLength: onText([0], (call) => lengthOf(apply("trim", "S", call.text(0)))),
    join,
  },
};

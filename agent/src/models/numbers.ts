/** Math, and boxing. The shadow of a box is that of its content. */

import { BOXED, nameOf } from "../run/classes.js";
import { toD } from "../run/numbers.js";
import { apply, compare, constant, sortOf, type Term } from "../shadow/terms.js";
import { type Call, computes, type Model, type Models } from "./model.js";

const resultSort = (call: Call) => sortOf(call.proto.returns);
const unary = (op: string) => computes((call) => apply(op, resultSort(call), call.term(0)));
const asDouble = (term: Term) => (term.sort === "D" ? term : apply("cast", "D", term));

/** The minimum for "le" and the maximum for "ge". For floats this differs from Java only between the two zeros. */
export function extreme(op: string, a: Term, b: Term): Term {
  if ("IJ".includes(a.sort)) return apply("ite", a.sort, apply(op, "Z", a, b), a, b);
  const isNumber = compare("eq", apply("cmpl", "I", b, b), 0);
  return apply("ite", a.sort, apply("all", "Z", isNumber, compare(op, apply(op === "le" ? "cmpl" : "cmpg", "I", a, b), 0)), a, b);
}

const choose = (op: string) => computes((call) => extreme(op, call.term(0), call.term(1)));
const binary = (op: string) => computes((call) => (call.type(0) === call.type(1) ? apply(op, resultSort(call), call.term(0), call.term(1)) : null));
const scaled = (factor: number) => computes((call) => apply("mul", "D", call.term(0), constant("D", toD(factor))));

const math: Record<string, Model> = {
  ...Object.fromEntries("abs floor ceil sqrt cbrt exp log log10 sin cos tan asin acos atan".split(" ").map((op) => [op, unary(op)])),
  toRadians: scaled(Math.PI / 180),
  toDegrees: scaled(180 / Math.PI),
  atan2: binary("atan2"),
  hypot: binary("hypot"),
  addExact: binary("add"),
  subtractExact: binary("sub"),
  multiplyExact: binary("mul"),
  toIntExact: unary("cast"),
  min: choose("le"),
  max: choose("ge"),
  round: computes((call) => {
    const raised = apply("add", "D", asDouble(call.term(0)), constant("D", toD(0.5)));
    return apply("cast", resultSort(call), apply("floor", "D", raised));
  }),
  "pow(DD)D": computes((call) => (call.args[1] === toD(2) && !call.shadows[1] ? apply("mul", "D", call.term(0), call.term(0)) : apply("pow", "D", call.term(0), call.term(1)))),
};

/** For a Long that would have been a Double had the text had a fraction: the number before it was narrowed. */
export const unrounded = new WeakMap<Term, Term>();

const unboxed = computes((call) => {
  const content = unrounded.get(call.term(0)) ?? call.term(0);
  return content.sort === resultSort(call) ? content : apply("cast", resultSort(call), content);
});

function box(descriptor: string, type: string): Record<string, Model> {
  const names = ["int", "long", "float", "double", "boolean", "char", ...(type === "B" ? ["byte"] : []), ...("BS".includes(type) ? ["short"] : [])];
  const getters = names.map((name) => [`${name}Value`, unboxed] as const);
  return { [`<init>(${type})V`]: computes((call) => call.term(1)), [`valueOf(${type})${descriptor}`]: computes((call) => call.term(0)), ...Object.fromEntries(getters) };
}

export const numbers: Models = {
  "java.lang.Math": math,
  "java.lang.StrictMath": math,
  ...Object.fromEntries([...BOXED].map(([descriptor, type]) => [nameOf(descriptor), box(descriptor, type)])),
};

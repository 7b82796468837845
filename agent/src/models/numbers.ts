/** Math, and boxing. The shadow of a box is that of its content. */

import { BOXED, nameOf } from "../run/classes.js";
import { toD } from "../run/numbers.js";
import { apply, compare, constant, sortOf, type Term } from "../shadow/terms.js";
import { type Call, computes, type Model, type Models } from "./model.js";

const resultSort = (call: Call) => sortOf(call.proto.returns);
const unary = (op: string) => computes((call) => apply(op, resultSort(call), call.term(0)));
const asDouble = (term: Term) => (term.sort === "D" ? term : apply("cast", "D", term));

/** For floats this differs from Java only between the two zeros. */
function choose(op: string): Model {
  return computes((call) => {
    const [a, b] = [call.term(0), call.term(1)];
    if ("IJ".includes(a.sort)) return apply("ite", a.sort, apply(op, "Z", a, b), a, b);
    const isNumber = compare("eq", apply("cmpl", "I", b, b), 0);
    return apply("ite", a.sort, apply("all", "Z", isNumber, compare(op, apply(op === "le" ? "cmpl" : "cmpg", "I", a, b), 0)), a, b);
  });
}

const math: Record<string, Model> = {
  abs: unary("abs"),
  floor: unary("floor"),
  ceil: unary("ceil"),
  sqrt: unary("sqrt"),
  min: choose("le"),
  max: choose("ge"),
  round: computes((call) => {
    const raised = apply("add", "D", asDouble(call.term(0)), constant("D", toD(0.5)));
    return apply("cast", resultSort(call), apply("floor", "D", raised));
  }),
  "pow(DD)D": computes((call) => (call.args[1] === toD(2) && !call.shadows[1] ? apply("mul", "D", call.term(0), call.term(0)) : null)),
};

const unboxed = computes((call) => {
  const content = call.term(0);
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

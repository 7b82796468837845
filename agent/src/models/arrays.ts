/** The library's copying, filling, comparing and sorting of arrays, which takes the elements' terms along. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { arrayLength, getElement, markElement } from "../run/arrays.js";
import { app } from "../run/life.js";
import { identify } from "../shadow/objects.js";
import { apply, constant, contentShadow, type Shadow, sortOf, type Term, truth } from "../shadow/terms.js";
import { type Call, type Model, type Models } from "./model.js";
import { extreme } from "./numbers.js";
import { equal, int } from "./text.js";

const MAX_FILLED = 256;
const MAX_COMPARED = 64;
const MAX_SORTED = 6;

/** The shadows that the array has from `from` to `to`, by their offset. */
export function shadowsIn(T: Thread, array: Value, from: number, to: number): [offset: number, shadow: Shadow, value: Value][] {
  if (!(array instanceof Ref) || identify(T, array).klass.descriptor[0] !== "[") return [];
  const end = Math.min(to, arrayLength(T, array, null));
  const held = [...identify(T, array).cells].filter(([key, cell]) => typeof key === "number" && key >= from && key < end && cell.isSymbolic);
  return held.map(([index]) => {
    const value = getElement(T, array, null, index as number, null);
    return [(index as number) - from, T.shadow, value];
  });
}

/** All the elements, unless there are more than `most`. */
export function elementsIn(T: Thread, array: Ref, most: number): [value: Value, shadow: Shadow][] | null {
  const length = arrayLength(T, array, null);
  return length > most ? null : Array.from({ length }, (_, n) => [getElement(T, array, null, n, null), contentShadow(T.shadow)]);
}

/** The elements of an array of primitives as terms, symbolic or not. */
function termsIn(call: Call, n: number, most: number): Term[] | null {
  const type = call.type(n).slice(1);
  const elements = type.length === 1 && call.args[n] !== 0 ? elementsIn(call.T, call.args[n] as Ref, most) : null;
  return elements && elements.map(([value, shadow]) => shadow ?? constant(sortOf(type), value as number));
}

const hasShadows = ({ T, args }: Call) => args.some((array) => shadowsIn(T, array, 0, MAX_COMPARED).some(([, shadow]) => shadow?.tainted));

/** Indices that depend on an input are taken as they are. */
function copies(source: (call: Call) => [from: number, to: number], target: (call: Call, result: Value) => [array: Value, start: number]): Model {
  return {
    before(call) {
      if (call.symbolic) call.concretise();
      const shadows = shadowsIn(call.T, call.args[0], ...source(call));
      return (result) => {
        const [array, start] = target(call, result);
        for (const [offset, shadow] of shadows) markElement(call.T, array as Ref, start + offset, shadow);
        return null;
      };
    },
  };
}

const number = (call: Call, n: number) => call.args[n] as number;
const toResult = (_call: Call, result: Value): [Value, number] => [result, 0];

const fill: Model = {
  after(call) {
    const { T, self, args } = call;
    const shadow = call.shadow(args.length - 1);
    if (shadow === null) return null;
    const [from, to] = args.length > 2 ? [number(call, 1), number(call, 2)] : [0, arrayLength(T, self, null)];
    if (to - from > MAX_FILLED) return call.concretise();
    for (let index = from; index < to; index++) markElement(T, self, index, shadow);
    return null;
  },
};

const equals: Model = {
  after(call) {
    if (call.args.length !== 2 || !/^\[[ZBCSIJ]$/.test(call.type(0)) || !(app.mode === "state" || hasShadows(call))) return null;
    const [a, b] = [0, 1].map((n) => termsIn(call, n, MAX_COMPARED));
    if (a === null || b === null) return null;
    const [left, right] = call.args.map((array) => ((length) => call.T.shadow ?? int(length))(arrayLength(call.T, array, null)));
    return truth(apply("all", "Z", equal(left, right), ...a.slice(0, b.length).map((term, n) => equal(term, b[n]))));
  },
};

/** A network of comparisons, which holds whatever the order. */
const sort: Model = {
  before(call) {
    const terms = call.args.length === 1 && hasShadows(call) ? termsIn(call, 0, MAX_SORTED) : null;
    if (terms === null) return null;
    for (let end = 1; end < terms.length; end++) {
      for (let n = end; n > 0; n--) [terms[n - 1], terms[n]] = ["le", "ge"].map((op) => extreme(op, terms[n - 1], terms[n]));
    }
    return () => (terms.forEach((term, n) => markElement(call.T, call.self, n, term)), null);
  },
};

export const arrays: Models = {
  "java.lang.System": {
    arraycopy: copies((call) => [number(call, 1), number(call, 1) + number(call, 4)], (call) => [call.args[2], number(call, 3)]),
  },
  "java.util.Arrays": {
    copyOf: copies((call) => [0, number(call, 1)], toResult),
    copyOfRange: copies((call) => [number(call, 1), number(call, 2)], toResult),
    fill,
    equals,
    sort,
  },
  "java.lang.Object": { clone: copies(() => [0, Infinity], toResult) },
};

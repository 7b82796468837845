/** The library's copying and filling of arrays, which takes the elements' terms along. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { arrayLength, getElement, markElement } from "../run/arrays.js";
import { identify } from "../shadow/objects.js";
import type { Shadow } from "../shadow/terms.js";
import { type Call, type Model, type Models } from "./model.js";

/** The shadows that the array has from `from` to `to`, by their offset. */
function shadowsIn(T: Thread, array: Value, from: number, to: number): [offset: number, shadow: Shadow][] {
  if (!(array instanceof Ref) || identify(T, array).klass.descriptor[0] !== "[") return [];
  const end = Math.min(to, arrayLength(T, array, null));
  const held = [...identify(T, array).cells].filter(([key, cell]) => typeof key === "number" && key >= from && key < end && cell.isSymbolic);
  return held.map(([index]) => (getElement(T, array, null, index as number, null), [(index as number) - from, T.shadow]));
}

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
const MAX_FILLED = 256;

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

export const arrays: Models = {
  "java.lang.System": {
    arraycopy: copies((call) => [number(call, 1), number(call, 1) + number(call, 4)], (call) => [call.args[2], number(call, 3)]),
  },
  "java.util.Arrays": {
    copyOf: copies((call) => [0, number(call, 1)], toResult),
    copyOfRange: copies((call) => [number(call, 1), number(call, 2)], toResult),
    fill,
  },
  "java.lang.Object": { clone: copies(() => [0, Infinity], toResult) },
};

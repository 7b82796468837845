/**
 * An assumed entry state, from which `reach` learns a handler's other paths. The app never really was in that state,
 * so nothing that it does for the rest of its life may be reported.
 */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { classOf } from "../run/classes.js";
import { step } from "./record.js";
import { NULL_NAME } from "./terms.js";

/** What a read gives: `value`, unless its shadow is a location for which the controller has named another. */
export function assumed(T: Thread, value: Value): Value {
  const { shadow } = T;
  if (step.assumptions === null || shadow?.name === undefined) return value;
  // An object that this life has not named yet can be asked for only by the label of its field.
  const wanted = step.assumptions.get(shadow.name) ?? step.assumptions.get(shadow.name.split("#")[0]);
  if (wanted?.[0] !== shadow.sort) return value;
  const [sort, content] = wanted;
  if (sort === "R") return content === NULL_NAME ? 0 : value;
  if (sort === "S") return value instanceof Ref && classOf(T, value).descriptor === "Ljava/lang/String;" ? T.string(content) : value;
  // A box or a builder keeps its shadow, and so gives the assumed value once its content is taken out.
  if (value instanceof Ref) return value;
  return typeof value === "bigint" ? BigInt(content) : Number(content);
}

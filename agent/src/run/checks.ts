/** Implicit branches. JNI aborts where bytecode would throw, so each check comes before the call that it guards. */

import { Ref, type Reference, type Thread, type Value } from "../jni/thread.js";
import { step } from "../shadow/record.js";
import { apply, compare, constant, NULL_NAME, type Shadow, type Sort, type Term, truth } from "../shadow/terms.js";
import { classOf, nameOf, raise, type TypeLink } from "./classes.js";

/** Records that `passes` came out as `passed`. The controller can then solve for the other outcome. */
export function implicit(T: Thread, check: string, passed: boolean, passes: Term): void {
  step.decide(`${T.site}!${check} ${passed ? "ok" : "fails"}`, passed ? passes : apply("not", "Z", passes));
}

export function checkNull(T: Thread, value: Value, shadow: Shadow): asserts value is Ref {
  if (shadow?.sort === "R" && (value === 0 || !step.present.has(shadow))) {
    step.present.add(shadow);
    implicit(T, "null", value !== 0, apply("ne", "Z", shadow, constant("R", NULL_NAME)));
  }
  if (value === 0) throw raise(T, "NullPointerException", "Attempt to use a null object reference");
}

export function checkDivisor(T: Thread, sort: Sort, value: number | bigint, shadow: Shadow): void {
  const zero = value === 0 || value === 0n;
  if (shadow) implicit(T, "zero", !zero, apply("ne", "Z", shadow, constant(sort, 0)));
  if (zero) throw raise(T, "ArithmeticException", "divide by zero");
}

/** The element that a symbolic index reaches is a choice too: each value of it is an arm. */
export function checkIndex(T: Thread, index: number, shadow: Shadow, length: number, size: Shadow): boolean {
  const inside = index >= 0 && index < length;
  if (shadow || size) {
    const term = shadow ?? constant("I", index);
    implicit(T, "index", inside, apply("all", "Z", compare("ge", term, 0), apply("lt", "Z", term, size ?? constant("I", length))));
  }
  if (shadow && inside) step.decide(`${T.site}!pin ${index}`, compare("eq", shadow, index));
  return inside;
}

function isA(shadow: Term, type: TypeLink): Term {
  return apply("isa", "Z", shadow, constant("S", type.descriptor));
}

export function checkCast(T: Thread, type: TypeLink, value: Reference, shadow: Shadow): void {
  if (value === 0) return;
  const passed = type.holds(T, value);
  if (shadow?.sort === "R") implicit(T, "cast", passed, isA(shadow, type));
  if (passed) return;
  throw raise(T, "ClassCastException", `${nameOf(classOf(T, value).descriptor)} cannot be cast to ${nameOf(type.descriptor)}`);
}

export function instanceOf(T: Thread, type: TypeLink, value: Reference, shadow: Shadow): number {
  const result = Number(value !== 0 && type.holds(T, value));
  T.shadow = shadow?.sort === "R" ? truth(isA(shadow, type)) : null;
  return result;
}

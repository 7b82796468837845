/** What compiled code knows as `R`. The controller's `compiler/method.py` writes the calls to it. */

import { jni } from "../jni/functions.js";
import { STRING } from "../jni/members.js";
import { FUEL, Ref, type Reference, same, type Thread, Thrown, type Value } from "../jni/thread.js";
import { nameFor, register } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { apply, compare, constant, derive, type Shadow, type Term } from "../shadow/terms.js";
import * as arrays from "./arrays.js";
import { CallLink, type Dispatch } from "./calls.js";
import { checkCast, checkDivisor, checkNull, instanceOf } from "./checks.js";
import { BOXED, loadClass, TypeLink } from "./classes.js";
import { BUDGET, codeOf } from "./code.js";
import { FieldLink } from "./fields.js";
import { app, PerLife } from "./life.js";
import * as numbers from "./numbers.js";

function literal(text: string): PerLife<Ref> {
  return new PerLife((T) => {
    const klass = loadClass(T, STRING);
    const interned = klass.method(T, "intern()Ljava/lang/String;", false).call(T, T.string(text)) as Ref;
    return Object.assign(new Ref(app.life.keep(T, interned)), { text, klass });
  });
}

/** The condition of a comparison. The shadow of a string or a box is its content, which says nothing of its identity. */
function test(T: Thread, op: string, a: Value, left: Shadow, b: Value, right: Shadow): Shadow {
  if (left?.sort === "R" || right?.sort === "R") {
    const side = (value: Value, shadow: Shadow) => (shadow?.sort === "R" ? shadow : constant("R", nameFor(T, value as Reference)));
    return apply(op, "Z", side(a, left), side(b, right));
  }
  if (a instanceof Ref || b instanceof Ref) return null;
  return apply(op, "Z", left ?? constant("I", a), right ?? constant("I", b));
}

function newInstance(T: Thread, type: TypeLink): Ref {
  const klass = type.get(T);
  if (klass.descriptor === STRING) return Object.assign(new Ref(NULL), { klass });
  const handle = jni.allocObject(T.env, klass.handle);
  T.check();
  const ref = T.local(handle) as Ref;
  if (!BOXED.has(klass.descriptor)) register(T, ref, klass);
  return ref;
}

function enterMonitor(T: Thread, value: Value, shadow: Shadow): void {
  checkNull(T, value, shadow);
  app.hooks.beforeLock?.(T, value);
  jni.monitorEnter(T.env, value.handle);
  T.check();
}

function exitMonitor(T: Thread, value: Value, shadow: Shadow): void {
  checkNull(T, value, shadow);
  jni.monitorExit(T.env, value.handle);
  T.check();
  app.hooks.afterUnlock?.(T, value);
}

/** Comes round every so many back edges. It frees the references of the frame at `base` that no register holds. */
function refuel(T: Thread, method: number, base: number, registers: Value[]): void {
  T.fuel = FUEL;
  for (const ref of T.refs.splice(base)) {
    if (registers.includes(ref)) T.refs.push(ref);
    else {
      jni.deleteLocalRef(T.env, ref.handle);
      ref.handle = NULL;
    }
  }
  step.spent += FUEL;
  // A frame cannot go native halfway, so a method that spends the whole budget on concrete work does from its next call.
  if (step.spent > BUDGET && !step.decisions.some(([, condition]) => condition.tainted)) codeOf(method).unsupported = "loops past the instruction budget";
  app.hooks.tick(T, FUEL);
}

export const runtime = {
  ...numbers,
  ...arrays,
  type: (descriptor: string) => new TypeLink(descriptor),
  field: (owner: string, name: string, type: string, isStatic: boolean) => new FieldLink(owner, name, type, isStatic),
  call: (dispatch: Dispatch, start: string, reference: string) => new CallLink(dispatch, start, reference),
  string: literal,
  apply: derive,
  constant,
  same,
  test,
  /** Adds to a string's hash the texts that are worth trying for it. */
  suggest: (hash: Shadow, texts: string[]) => hash && apply("hash", "I", hash.args[0], ...texts.map((text) => constant("S", text))),
  noneOf: (shadow: Term, keys: number[]) => apply("all", "Z", ...keys.map((key) => compare("ne", shadow, key))),
  branch(arm: string, condition: Shadow): void {
    step.arms.add(arm);
    if (condition) step.decide(arm, condition);
  },
  decide(arm: string, condition: Shadow): void {
    if (condition) step.decide(arm, condition);
  },
  checkCast,
  checkDivisor,
  instanceOf,
  newInstance,
  enterMonitor,
  exitMonitor,
  refuel,
  thrown(T: Thread, value: Value, shadow: Shadow): Thrown {
    checkNull(T, value, shadow);
    return new Thrown(value);
  },
  /** The Java exception that a handler may catch. A fault of the agent's own passes every handler. */
  caught(error: unknown): Ref {
    if (error instanceof Thrown) return error.ref;
    throw error;
  },
  catches(T: Thread, exception: Ref, type: TypeLink): boolean {
    try {
      return type.holds(T, exception);
    } catch (error) {
      if (error instanceof Thrown) return false; // As on ART, a class that cannot be loaded catches nothing.
      throw error;
    }
  },
};

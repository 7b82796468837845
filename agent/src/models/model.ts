/** A model gives a library call its symbolic meaning. The real method still runs; the model only adds the expression. */

import type { Proto } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { classOf, perform } from "../run/classes.js";
import { unbox } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { constant, contentShadow, type Shadow, sortOf, type Term } from "../shadow/terms.js";
import { textOf, textShadow } from "./places.js";

export class Call {
  /** `args` and `shadows` start with the receiver, if there is one. */
  constructor(
    readonly T: Thread,
    readonly label: string,
    readonly proto: Proto,
    readonly isStatic: boolean,
    readonly args: Value[],
    readonly shadows: Shadow[],
  ) {}

  /** Whether the content of any argument is symbolic. */
  get symbolic(): boolean {
    return this.shadows.some(contentShadow);
  }

  get self(): Ref {
    return this.args[0] as Ref;
  }

  /** The declared type of an argument. The receiver's is "L". */
  type(n: number): string {
    return this.proto.types[this.isStatic ? n : n - 1] ?? "L";
  }

  shadow(n: number): Shadow {
    return contentShadow(this.shadows[n]);
  }

  /** A primitive or boxed argument as a term, symbolic or not. */
  term(n: number): Term {
    const value = this.args[n];
    return this.shadow(n) ?? (value instanceof Ref ? boxTerm(this.T, value) : constant(sortOf(this.type(n)), value));
  }

  /** The shadow of the characters of a CharSequence. */
  textShadow(n: number): Shadow {
    return textShadow(this.T, this.args[n], this.shadows[n]);
  }

  /** A CharSequence argument as a term, symbolic or not. */
  text(n: number): Term {
    return this.textShadow(n) ?? constant("S", textOf(this.T, this.args[n]));
  }

  /** Says that the model does not cover this call. */
  concretise(): null {
    step.concretised.add(this.label);
    return null;
  }
}

export function boxTerm(T: Thread, box: Ref): Term {
  const name = classOf(T, box).descriptor.slice("Ljava/lang/".length);
  return constant(name === "Long;" ? "J" : sortOf(name[0]), unbox(T, box)!);
}

/** Gives the shadow of a call's result. */
export type Outcome = (result: Value) => Shadow;

export interface Model {
  /** What it returns takes the place of `after`, for a model that needs the state from before the call. */
  before?: (call: Call) => Outcome | null | void;
  /** The shadow of the result. */
  after?: (call: Call, result: Value) => Shadow;
  threw?: (call: Call, exception: Ref) => void;
}

export type Methods = Record<string, Model>;
/** By class name, then by method name or whole signature. A class's models hold for its subtypes too. */
export type Models = Record<string, Methods>;

/** A model of a function whose result is symbolic only where an argument is. Null from `result` means "not covered". */
export function computes(result: (call: Call, value: Value) => Shadow): Model {
  return { after: (call, value) => (call.symbolic ? (result(call, value) ?? call.concretise()) : null) };
}

/** Like `computes`, where the arguments at `positions` may be mutable text. */
export function onText(positions: number[], result: (call: Call, value: Value) => Shadow): Model {
  return {
    after: (call, value) =>
      call.symbolic || positions.some((n) => call.textShadow(n)) ? (result(call, value) ?? call.concretise()) : null,
  };
}

/** One entry for each of the space-separated names. */
export function each<Entry>(names: string, entry: Entry): Record<string, Entry> {
  return Object.fromEntries(names.split(" ").map((name) => [name, entry]));
}

/** Calls a method for the model's own use. Any app code that it reaches runs unseen. */
export function invoke(T: Thread, self: Value, signature: string, ...args: Value[]): Value {
  return T.unseen(() => perform(T, self, signature, ...args));
}

export const sizeOf = (T: Thread, collection: Value) => invoke(T, collection, "size()I") as number;
export const elementsOf = (T: Thread, collection: Value) => T.elements(invoke(T, collection, "toArray()[Ljava/lang/Object;"));

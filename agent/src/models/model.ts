/** A model gives a library call its symbolic meaning. The real method still runs; the model only adds the expression. */

import type { Proto } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { constant, type Shadow, sortOf, type Term } from "../shadow/terms.js";

export class Call {
  /** `args` and `shadows` start with the receiver, if there is one. */
  constructor(
    readonly T: Thread,
    readonly proto: Proto,
    readonly isStatic: boolean,
    readonly args: Value[],
    readonly shadows: Shadow[],
  ) {}

  /** Whether the content of any argument is symbolic. */
  get symbolic(): boolean {
    return this.shadows.some((shadow) => shadow !== null && shadow.sort !== "R");
  }

  /** A primitive or String argument as a term, symbolic or not. */
  term(n: number): Term {
    const value = this.args[n];
    const type = this.proto.types[this.isStatic ? n : n - 1];
    return this.shadows[n] ?? (value instanceof Ref ? constant("S", this.T.text(value)) : constant(sortOf(type), value));
  }
}

export interface Model {
  before?: (call: Call) => void;
  /** The shadow of the result. */
  after?: (call: Call, result: Value) => Shadow;
  threw?: (call: Call, exception: Ref) => void;
}

/** By class name, then by method name or whole signature. A class's models hold for its subtypes too. */
export type Models = Record<string, Record<string, Model>>;

/** A model of a function whose result is symbolic only where an argument is. */
export function computes(result: (call: Call) => Shadow): Model {
  return { after: (call) => (call.symbolic ? result(call) : null) };
}

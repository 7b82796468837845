/** The app's methods, as the controller compiles them. */

import { ask } from "../controller.js";
import { Proto } from "../jni/members.js";
import type { Thread, Value } from "../jni/thread.js";
import { step } from "../shadow/record.js";
import { type Shadow, taintedOperations } from "../shadow/terms.js";
import { maySkimp } from "./thrift.js";

/** QuickJS has no stack check, and an app's thread has about a megabyte. */
const MAX_DEPTH = 100;
/** The calls, back edges and accesses to the heap that one Step may shadow. */
export const BUDGET = 200_000;
/**
 * The part of that which one method, with its callees, may spend on work that involves no input, as in the frames of an
 * animation. A method that does less than `CHEAP` in a call is exempt, since a native call would cost as much.
 */
const SHARE = 1000;
const CHEAP = 16;
/** The same for a constructor, in calls. R8 merges the app's lambdas with those that Compose makes by the thousand. */
const MOST_OBJECTS = 64;
/** The Steps in which a method may pass its share before it is known for bulk work, such as parsing or validating a board. */
const HABIT = 3;
/** The types of a parameter by which a method is known to draw. */
const SURFACES = ["Landroid/graphics/Canvas;", "Ljavax/microedition/khronos/opengles/GL10;"];

type Body = (T: Thread, args: Value[], shadows: Shadow[]) => Value;

export class Code {
  readonly owner: string;
  readonly signature: string;
  readonly proto: Proto;
  /** Why it always runs natively, if it does. */
  unsupported: string | undefined;
  /** Whether it has shown itself to be heavy drawing, or an animation's thread. It then runs natively with all that it calls. */
  isRestless = false;
  private usage = { step, calls: 0, spent: 0, tainted: false };
  /** How many Steps it has been busy in. Computing with an input sets that back. */
  private busySteps = 0;
  private readonly body: Body | undefined;

  constructor(readonly id: number) {
    const { reference, source, unsupported } = ask<{ reference: string; source?: string; unsupported?: string }>("code", id);
    [this.owner, this.signature] = reference.split("->");
    this.proto = new Proto(this.signature);
    this.unsupported = unsupported;
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the source is the controller's, never the app's
    this.body = source === undefined ? undefined : (new Function("R", source) as (R: object) => Body)(runtime);
  }

  /** Whether the call can be shadowed. If not, the Step says why. */
  admits(T: Thread): boolean {
    if (this.unsupported !== undefined) step.opaque.add(`${this.owner}->${this.signature}: ${this.unsupported}`);
    else if (this.isRestless) step.opaque.add(`${this.owner}->${this.signature}: drawing or animation`);
    else if (T.depth >= MAX_DEPTH) step.opaque.add("depth budget");
    else if (step.isFull) step.opaque.add("constraint budget");
    else if (step.spent++ >= BUDGET) step.opaque.add("instruction budget");
    else if (this.isBusy || (this.busySteps >= HABIT && T.depth > 0 && maySkimp)) step.opaque.add(`${this.owner}->${this.signature}: its share of the instruction budget`);
    else return true;
    return false;
  }

  run(T: Thread, args: Value[], shadows: Shadow[]): Value {
    if (this.usage.step !== step) {
      this.busySteps = this.usage.tainted ? -HABIT : this.busySteps + Number(this.hasPassedItsShare);
      this.usage = { step, calls: 0, spent: 0, tainted: false };
    }
    const { usage } = this;
    const { spent } = step;
    const tainted = taintedOperations;
    T.depth++;
    try {
      return this.body!(T, args, shadows);
    } finally {
      T.depth--;
      usage.calls++;
      usage.spent += usage.step.spent - spent;
      usage.tainted ||= tainted !== taintedOperations;
      if (usage.spent > SHARE && this.isEndless(usage.step !== step && !usage.tainted)) this.isRestless = true;
    }
  }

  /** Whether work that has passed its share would do so again and again. */
  private isEndless(hasOutlastedItsStep: boolean): boolean {
    const draws = this.proto.types.some((type) => SURFACES.includes(type)) && !this.signature.startsWith("<");
    return draws ? this.usage.spent > 2 * SHARE || this.usage.calls > 8 : hasOutlastedItsStep && this.signature === "run()V";
  }

  private get isBusy(): boolean {
    const { usage } = this;
    if (usage.step !== step || usage.tainted) return false;
    return this.hasPassedItsShare || (usage.calls > MOST_OBJECTS && this.signature[0] === "<");
  }

  private get hasPassedItsShare(): boolean {
    return this.usage.spent > SHARE && this.usage.spent > CHEAP * this.usage.calls;
  }
}

const codes = new Map<number, Code>();
let runtime: object;

/** Sets what compiled code knows as `R`. */
export function provideRuntime(functions: object): void {
  runtime = functions;
}

export function codeOf(id: number): Code {
  let code = codes.get(id);
  if (code === undefined) codes.set(id, (code = new Code(id)));
  return code;
}

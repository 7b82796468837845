/** The app's methods, as the controller compiles them. */

import { ask } from "../controller.js";
import { Proto } from "../jni/members.js";
import type { Thread, Value } from "../jni/thread.js";
import { step } from "../shadow/record.js";
import type { Shadow } from "../shadow/terms.js";

/** QuickJS has no stack check, and an app's thread has about a megabyte. */
const MAX_DEPTH = 100;
/** The calls and back edges that one Step may shadow. */
export const BUDGET = 200_000;

type Body = (T: Thread, args: Value[], shadows: Shadow[]) => Value;

export class Code {
  readonly owner: string;
  readonly signature: string;
  readonly proto: Proto;
  /** Why it always runs natively, if it does. */
  unsupported: string | undefined;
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
    else if (T.depth >= MAX_DEPTH) step.opaque.add("depth budget");
    else if (step.spent++ >= BUDGET) step.opaque.add("instruction budget");
    else return true;
    return false;
  }

  run(T: Thread, args: Value[], shadows: Shadow[]): Value {
    T.depth++;
    try {
      return this.body!(T, args, shadows);
    } finally {
      T.depth--;
    }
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

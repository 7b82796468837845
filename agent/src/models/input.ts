/** How an event's parameters reach the app's code. */

import type { Thread, Value } from "../jni/thread.js";
import type { Code } from "../run/code.js";
import { fromF, toF } from "../run/numbers.js";
import { step } from "../shadow/record.js";
import { apply, constant, type Shadow } from "../shadow/terms.js";
import type { Model, Models } from "./model.js";

/** The framework has only moved the point into the view's coordinates, by an offset that the result reveals. */
function coordinate(name: string): Model {
  return {
    after(_call, result) {
      const input = step.inputs.get(name);
      if (input === undefined) return null;
      const offset = fromF(result as number) - (input.value as number);
      return Number.isInteger(offset)
        ? apply("cast", "F", apply("add", "I", input, constant("I", offset)))
        : apply("add", "F", apply("cast", "F", input), constant("F", toF(offset)));
    },
  };
}

function keyCode(value: Value): Shadow {
  const input = step.inputs.get("key");
  return input?.value === value ? input : null;
}

export const input: Models = {
  "android.view.MotionEvent": { getX: coordinate("x"), getY: coordinate("y"), getRawX: coordinate("x"), getRawY: coordinate("y") },
  "android.view.KeyEvent": { getKeyCode: { after: (_call, result) => keyCode(result) } },
};

/** The shadows of a hooked method's receiver and arguments. Every key callback takes the code just before the event. */
export function entryShadows(_T: Thread, code: Code, args: Value[]): Shadow[] {
  const { types } = code.proto;
  return args.map((arg, n) => (types[n - 1] === "I" && types[n] === "Landroid/view/KeyEvent;" ? keyCode(arg) : null));
}

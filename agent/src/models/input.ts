/** How an event's parameters reach the app's code. */

import { lazy } from "../jni/members.js";
import type { Value } from "../jni/thread.js";
import type { Code } from "../run/code.js";
import { fromF, toF } from "../run/numbers.js";
import { step } from "../shadow/record.js";
import { apply, constant, type Shadow, type Term } from "../shadow/terms.js";
import { progress } from "../ui/input.js";
import { frameworkClass } from "../ui/views.js";
import type { Call, Model, Models } from "./model.js";

const eventTime = lazy((T) => frameworkClass(T, "view.MotionEvent").method("getEventTime()J"));

/**
 * A coordinate of the point that the controller's `runner/gestures.py` sent, and its value. Its time tells which point
 * a MotionEvent holds, even in the copies that a gesture detector keeps.
 */
function point({ T, args }: Call, name: string): [Term, number] | undefined {
  const [from, to] = [name, `to_${name}`].map((each) => step.inputs.get(each));
  const eighths = from && progress.get(eventTime(T).call(T, args[0]) as bigint);
  if (from === undefined || eighths === undefined) return undefined;
  const [start, end] = [from.value as number, to?.value as number];
  if (to === undefined || eighths === 0) return [from, start];
  if (eighths === 8) return [to, end];
  const moved = apply("shr", "I", apply("mul", "I", apply("sub", "I", to, from), constant("I", eighths)), constant("I", 3));
  return [apply("add", "I", from, moved), start + (((end - start) * eighths) >> 3)];
}

/** The framework has only moved the point into the view's coordinates, by an offset that the result reveals. */
function coordinate(name: string): Model {
  return {
    after(call, result) {
      const sent = point(call, name);
      if (sent === undefined) return null;
      const offset = fromF(result as number) - sent[1];
      return Number.isInteger(offset)
        ? apply("cast", "F", apply("add", "I", sent[0], constant("I", offset)))
        : apply("add", "F", apply("cast", "F", sent[0]), constant("F", toF(offset)));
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
export function entryShadows(code: Code, args: Value[]): Shadow[] {
  const { types } = code.proto;
  return args.map((arg, n) => (types[n - 1] === "I" && types[n] === "Landroid/view/KeyEvent;" ? keyCode(arg) : null));
}

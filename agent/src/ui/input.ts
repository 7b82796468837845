/** Injects input at a window's ViewRootImpl, so that it passes through the same stages as a real finger's. */

import type { Thread } from "../jni/thread.js";
import { toF } from "../run/numbers.js";
import { android, windows } from "./views.js";

const DOWN = 0;
const TOUCHSCREEN = 0x1002;
const KEYBOARD = 0x101;
const VIRTUAL_DEVICE = -1;
const FROM_SYSTEM = 8;

let pressedAt = 0n;

function times(T: Thread, action: number): [down: bigint, now: bigint] {
  const now = android.uptime.call(T) as bigint;
  if (action === DOWN) pressedAt = now;
  return [pressedAt, now];
}

/** `x` and `y` are on the screen. If the press closed the window, the rest of the gesture goes nowhere. */
export function touch(T: Thread, window: number, action: number, x: number, y: number): void {
  const root = windows(T).at(window)?.root;
  if (root === undefined) return;
  const frame = android.frame.get(T, root);
  const event = android.obtainTouch.call(T, ...times(T, action), action, toF(x), toF(y), 0);
  android.setSource.call(T, event, TOUCHSCREEN);
  android.offsetLocation.call(T, event, ...android.rectEdges.slice(0, 2).map((edge) => toF(-(edge.get(T, frame) as number))));
  android.dispatch.call(T, root, event);
}

export function key(T: Thread, window: number, action: number, code: number): void {
  const root = windows(T).at(window)?.root;
  if (root === undefined) return;
  android.dispatch.call(T, root, android.newKey.construct(T, ...times(T, action), action, code, 0, 0, VIRTUAL_DEVICE, 0, FROM_SYSTEM, KEYBOARD));
}

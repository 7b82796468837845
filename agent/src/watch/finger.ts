/** Tells, from the points of one touch, which of the controller's events it was. */

import type { Thread } from "../jni/thread.js";
import { progress } from "../ui/input.js";
import { android } from "../ui/views.js";

/** An event as a trace has it, less its widget. */
export interface Gesture {
  kind: string;
  parameters: Record<string, number | string>;
}

/** Android's defaults. The slop is 8 dp, taken as a share of a phone's shorter side. */
const LONG_PRESS_MS = 400;
const SLOP_SHARE = 8 / 360;
/** A finger that has lain still for this long flings nothing when it lifts. */
const RESTED_MS = 100;
const [START, END] = [0, 8];

export function slopOf(T: Thread): number {
  const metrics = android.metrics.call(T, android.systemResources.call(T));
  return SLOP_SHARE * Math.min(...android.size.map((side) => side.get(T, metrics) as number));
}

/** The models take a MotionEvent's point as symbolic only if `progress` has its time: here, at either end of a drag. */
export class Finger {
  private dragged = false;
  private last: { x: number; y: number; time: number };

  constructor(private readonly down: Finger["last"], private readonly slop: number) {
    this.last = down;
    progress.clear();
    progress.set(BigInt(down.time), START);
  }

  get gesture(): Gesture {
    return { kind: "tap", parameters: { x: this.down.x, y: this.down.y } };
  }

  move(x: number, y: number, time: number): void {
    this.dragged ||= Math.hypot(x - this.down.x, y - this.down.y) > this.slop;
    if (x !== this.last.x || y !== this.last.y) this.last = { x, y, time };
    if (this.dragged) progress.delete(BigInt(time));
    else progress.set(BigInt(time), START);
  }

  lift(x: number, y: number, time: number): Gesture {
    this.move(x, y, time);
    const { parameters } = this.gesture;
    if (!this.dragged) return { kind: time - this.down.time >= LONG_PRESS_MS ? "long" : "tap", parameters };
    progress.set(BigInt(time), END);
    return { kind: time - this.last.time >= RESTED_MS ? "scroll" : "swipe", parameters: { ...parameters, to_x: x, to_y: y } };
  }
}

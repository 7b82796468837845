/**
 * Cuts shadowing short in an app whose every event runs a great deal of its code, as recomposition does in Compose.
 *
 * An event's handler runs first, so the start of a Step says most. Only Steps of the mode `state` are cut, and none
 * that may carry an input. The counts are of operations, not of time, so that a seed still gives one run.
 */

import type { Thread } from "../jni/thread.js";
import { step } from "../shadow/record.js";
import { taintedOperations } from "../shadow/terms.js";
import { app } from "./life.js";

/** An app is heavy once its recent Steps have spent this much on average. */
const HEAVY = 3000;
const ALLOWANCE = 1200;
/** For how many Steps after one that typed something the whole budget holds: it may be submitted, and shown. */
const AFTER_TYPING = 3;

/** The parameters that only say which intent to send. */
const FIXED = ["activity", "action", "data", "type", "uri"];

let average = 0;
let sinceTyping = Infinity;
let tainted = 0;
/** Whether the Step is one that may be cut at all. */
export let maySkimp = false;
let wasCut = false;

/** Is called before an event, once its inputs are set. */
export function beginThrift(): void {
  const isTyping = [...step.inputs.values()].some((input) => input.sort === "S" && !FIXED.includes(input.name!)) || step.inputs.has("value");
  sinceTyping = isTyping ? 0 : sinceTyping + 1;
  tainted = taintedOperations;
  maySkimp = app.mode === "state" && sinceTyping > AFTER_TYPING && step.assumptions === null;
}

/** Is called after it. */
export function endThrift(T: Thread): void {
  // A Step that was cut is taken to have wanted as much as makes an app heavy, and half as much again.
  if (app.mode === "state") average += ((wasCut ? 1.5 * HEAVY : Math.min(step.spent, 4 * HEAVY)) - average) / 8;
  if (wasCut) app.hooks.pause?.(T, false);
  maySkimp = wasCut = false;
}

/** Whether the rest of the Step is to run natively. Only a hook asks, so a handler is never cut in the middle. */
export function isCut(T: Thread): boolean {
  if (!wasCut && maySkimp && average > HEAVY && T.depth === 0 && step.spent > ALLOWANCE && tainted === taintedOperations) {
    wasCut = true;
    step.opaque.add("the allowance for an event in a heavy app");
    app.hooks.pause?.(T, true);
  }
  return wasCut;
}

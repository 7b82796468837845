/** Puts a value into a widget as a user would, so that its filters and listeners run. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { invoke } from "../models/model.js";
import { textOf } from "../models/places.js";
import { expectNumber, expectText, isA, type Name, numberIn } from "../models/widgets.js";
import { classOf, isSubtype, perform } from "../run/classes.js";
import { app } from "../run/life.js";
import { toF } from "../run/numbers.js";
import { step } from "../shadow/record.js";
import { motion } from "./input.js";
import { SET_PROGRESS } from "./nodes.js";
import { childrenOf } from "./screen.js";
import { android, windows } from "./views.js";

/** The least and the greatest value or length that a user can give a widget, its value, and the characters it takes. */
export type Entry = [kind: "text" | "set" | "date" | "time", least: number, greatest: number, values: number[], accepted: string];

const FOCUSABLE_BY_TOUCH = 0x40000;
const [DOWN, UP] = [0, 1];
const PARTS: Record<string, Name[]> = { date: ["year", "month", "day"], time: ["hour", "minute"] };

const kinds = new Map<string, string | undefined>();
const number = (T: Thread, view: Value, getter: string) => invoke(T, view, `${getter}()I`) as number;

function textEntry(T: Thread, view: Ref): Entry | null {
  const keys = invoke(T, view, "getKeyListener()Landroid/text/method/KeyListener;");
  if (keys === 0 || ((android.flags.get(T, view) as number) & FOCUSABLE_BY_TOUCH) === 0) return null;
  const limits = T.elements(invoke(T, view, "getFilters()[Landroid/text/InputFilter;"))
    .filter((filter) => isSubtype(T, filter, "Landroid/text/InputFilter$LengthFilter;"))
    .map((filter) => number(T, filter, "getMax"));
  const chars = isSubtype(T, keys, "Landroid/text/method/NumberKeyListener;") && invoke(T, keys, "getAcceptedChars()[C");
  const accepted = chars ? T.text(classOf(T, T.string("")).method(T, "valueOf([C)Ljava/lang/String;", true).call(T, chars)) : "";
  return ["text", 0, Math.min(0x7fffffff, ...limits), [], accepted];
}

function leastOf(T: Thread, bar: Ref): number {
  return android.level >= 26 ? number(T, bar, "getMin") : 0;
}

function yearOf(T: Thread, picker: Ref, getter: string): number {
  return new Date(Number(invoke(T, picker, `${getter}()J`))).getUTCFullYear();
}

/** What a user can put into the widget, if anything. */
export function entryOf(T: Thread, view: Ref): Entry | null {
  const { descriptor } = classOf(T, view);
  if (!kinds.has(descriptor)) {
    kinds.set(descriptor, ["EditText", "AbsSeekBar", "NumberPicker", "DatePicker", "TimePicker"].find((name) => isA(T, name, view)));
  }
  const values = (...names: Name[]) => names.map((name) => numberIn(T, view, name));
  switch (kinds.get(descriptor)) {
    case "EditText":
      return textEntry(T, view);
    case "AbsSeekBar":
      if (isA(T, "RatingBar", view) && invoke(T, view, "isIndicator()Z") !== 0) return null;
      return ["set", leastOf(T, view), number(T, view, "getMax"), values("progress"), ""];
    case "NumberPicker":
      return ["set", number(T, view, "getMinValue"), number(T, view, "getMaxValue"), values("value"), ""];
    case "DatePicker":
      return ["date", yearOf(T, view, "getMinDate"), yearOf(T, view, "getMaxDate"), values(...PARTS.date), ""];
    case "TimePicker":
      return ["time", 0, 23, values(...PARTS.time), ""];
    default:
      return null;
  }
}

/** `trail` is the index of a child at each level. */
export function viewAt(T: Thread, window: number, trail: number[]): Ref | undefined {
  const inside = (view: Ref | undefined, index: number) => (view && android.classes.group.holds(T, view) ? childrenOf(T, view).at(index) : undefined);
  return trail.reduce(inside, windows(T).at(window)?.view);
}

/** Runs `work` once the models know what the widget is about to hold. */
function announcing(expect: () => (() => void)[], work: () => void): void {
  const pending = app.mode === "off" ? [] : expect();
  try {
    work();
  } finally {
    for (const done of pending) done();
  }
}

/** Replaces a field's content as an input method does. */
export function type(T: Thread, window: number, trail: number[], text: string): void {
  const view = viewAt(T, window, trail) ?? 0;
  if (!isA(T, "EditText", view)) return;
  perform(T, view, "requestFocus()Z");
  const content = android.text.get(T, view);
  announcing(
    () => [expectText(T, view, text, step.inputs.get("text") ?? null)],
    () => perform(T, content, "replace(IILjava/lang/CharSequence;)Landroid/text/Editable;", 0, textOf(T, content).length, T.string(text)),
  );
}

/**
 * A finger reaches only some of a long slider's values. The rest take its accessibility action, as with TalkBack. The
 * touch goes straight to the slider: a window would queue it, and it would come after that action.
 */
function slide(T: Thread, bar: Ref, value: number): void {
  const least = leastOf(T, bar);
  const [greatest, width, height, start, end] = ["Max", "Width", "Height", "PaddingLeft", "PaddingRight"].map((name) => number(T, bar, `get${name}`));
  const rounding = isA(T, "RatingBar", bar) ? 0.6 : 0;
  const offset = start + ((value - least - rounding) / Math.max(1, greatest - least)) * (width - start - end);
  const x = Math.max(0, Math.min(width - 1, Math.round(offset)));
  for (const action of [DOWN, UP]) perform(T, bar, "dispatchTouchEvent(Landroid/view/MotionEvent;)Z", motion(T, action, x, height >> 1));
  if (numberIn(T, bar, "progress") === value) return;
  const bundle = android.newBundle.construct(T);
  perform(T, bundle, "putFloat(Ljava/lang/String;F)V", T.string("android.view.accessibility.action.ARGUMENT_PROGRESS_VALUE"), toF(value));
  perform(T, bar, "performAccessibilityAction(ILandroid/os/Bundle;)Z", SET_PROGRESS, bundle);
}

/** Sets a slider or a picker. */
export function pick(T: Thread, window: number, trail: number[], values: number[]): void {
  const view = viewAt(T, window, trail);
  const kind = view && entryOf(T, view)?.[0];
  if (view === undefined || kind === undefined) return;
  const names = PARTS[kind] ?? [isA(T, "NumberPicker", view) ? "value" : "progress"];
  const inputs = [...step.inputs.values()];
  announcing(
    () => names.map((name, n) => expectNumber(T, view, name, values[n], inputs[n] ?? null)),
    () => {
      if (names[0] === "progress") slide(T, view, values[0]);
      // This is where a value typed into the picker ends up. The public setter would not tell the listener.
      else if (kind === "set") perform(T, view, "setValueInternal(IZ)V", values[0], 1);
      else if (kind === "date") perform(T, view, "updateDate(III)V", ...values);
      else ["Hour", "Minute"].forEach((part, n) => perform(T, view, `set${part}(I)V`, values[n]));
    },
  );
}

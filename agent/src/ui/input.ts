/** Injects input at a window's ViewRootImpl, so that it passes through the same stages as a real finger's. */

import { jni } from "../jni/functions.js";
import { lang, lazy } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { toF } from "../run/numbers.js";
import { android, frameworkClass, windows } from "./views.js";

const DOWN = 0;
const TOUCHSCREEN = 0x1002;
const KEYBOARD = 0x101;
const VIRTUAL_DEVICE = -1;
const FROM_SYSTEM = 8;
const ACTION_MASK = 0xff;
const ACTION_NONE = 1;
const NO_ENTER_ACTION = 0x40000000;

let pressedAt = 0n;

function times(T: Thread, action: number): [down: bigint, now: bigint] {
  const now = android.uptime.call(T) as bigint;
  if (action === DOWN) pressedAt = now;
  return [pressedAt, now];
}

/** For the time of each MotionEvent of the current gesture, how far along its stroke it lies. */
export const progress = new Map<bigint, number>();

export function motion(T: Thread, action: number, x: number, y: number, eighths = 0): Value {
  const [down, now] = times(T, action);
  if (action === DOWN) progress.clear();
  progress.set(now, eighths);
  const event = android.obtainTouch.call(T, down, now, action, toF(x), toF(y), 0);
  android.setSource.call(T, event, TOUCHSCREEN);
  return event;
}

/**
 * `x` and `y` are on the screen, `eighths` of the way along a stroke. If the press closed the window, the rest of the
 * gesture goes nowhere.
 */
export function touch(T: Thread, window: number, action: number, x: number, y: number, eighths = 0): void {
  deliver(T, window, motion(T, action, x, y, eighths));
}

const pointers = lazy((T) => {
  const [event, properties, coords] = ["", "$PointerProperties", "$PointerCoords"].map((name) => frameworkClass(T, `view.MotionEvent${name}`));
  const array = (name: string) => `[Landroid/view/MotionEvent$Pointer${name};`;
  return {
    classes: [properties, coords].map((each) => ({ handle: each.handle, make: each.method("<init>()V") })),
    id: properties.field("id", "I"),
    place: ["x", "y", "pressure"].map((name) => coords.field(name, "F")),
    obtain: event.staticMethod(`obtain(JJII${array("Properties")}${array("Coords")}IIFFIIII)Landroid/view/MotionEvent;`),
  };
});

/** The same while several fingers are down, one at each point. */
export function touches(T: Thread, window: number, action: number, points: [x: number, y: number][]): void {
  const api = pointers(T);
  const arrays = api.classes.map(({ handle }) => lang(T).newArray.call(T, new Ref(handle), points.length) as Ref);
  points.forEach((point, n) => {
    const parts = api.classes.map(({ make }) => make.construct(T));
    api.id.set(T, parts[0], n);
    [...point, 1].forEach((value, axis) => api.place[axis].set(T, parts[1], toF(value)));
    parts.forEach((part, which) => jni.setObjectElement(T.env, arrays[which].handle, n, part.handle));
  });
  deliver(T, window, api.obtain.call(T, ...times(T, action), action, points.length, ...arrays, 0, 0, toF(1), toF(1), 0, 0, TOUCHSCREEN, 0));
}

function deliver(T: Thread, window: number, event: Value): void {
  const root = windows(T).at(window)?.root;
  if (root === undefined) return;
  const frame = android.frame.get(T, root);
  android.offsetLocation.call(T, event, ...android.rectEdges.slice(0, 2).map((edge) => toF(-(edge.get(T, frame) as number))));
  android.dispatch.call(T, root, event);
}

export function key(T: Thread, window: number, action: number, code: number): void {
  const root = windows(T).at(window)?.root;
  if (root === undefined) return;
  android.dispatch.call(T, root, android.newKey.construct(T, ...times(T, action), action, code, 0, 0, VIRTUAL_DEVICE, 0, FROM_SYSTEM, KEYBOARD));
}

const editor = lazy((T) => {
  const [info, connection] = ["EditorInfo", "InputConnection"].map((name) => frameworkClass(T, `view.inputmethod.${name}`));
  const view = frameworkClass(T, "view.View");
  return {
    findFocus: view.method("findFocus()Landroid/view/View;"),
    connect: view.method("onCreateInputConnection(Landroid/view/inputmethod/EditorInfo;)Landroid/view/inputmethod/InputConnection;"),
    newInfo: info.method("<init>()V"),
    options: info.field("imeOptions", "I"),
    label: info.field("actionLabel", "Ljava/lang/CharSequence;"),
    actionId: info.field("actionId", "I"),
    perform: connection.method("performEditorAction(I)Z"),
    commit: connection.method("commitText(Ljava/lang/CharSequence;I)Z"),
  };
});

/** Presses a soft keyboard's action key, which is a line feed where the field has no action. */
export function editorAction(T: Thread, window: number): void {
  const api = editor(T);
  const top = windows(T).at(window)?.view;
  const focused = top === undefined ? 0 : api.findFocus.call(T, top);
  const info = api.newInfo.construct(T);
  const connection = focused === 0 ? 0 : api.connect.call(T, focused, info);
  if (connection === 0) return;
  const options = api.options.get(T, info) as number;
  const action = api.label.get(T, info) === 0 ? options & ACTION_MASK : api.actionId.get(T, info);
  if (options & NO_ENTER_ACTION || action === ACTION_NONE) api.commit.call(T, connection, T.string("\n"), 1);
  else api.perform.call(T, connection, action);
}

/** Notices what a person does, just before the app hears of it. */

import { type JavaClass, stringOf } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { app } from "../run/life.js";
import { fromF } from "../run/numbers.js";
import { android, frameworkClass } from "../ui/views.js";

export interface Observer {
  /** `action` and `time` are those of a MotionEvent, and the point is on the screen. */
  touched(T: Thread, action: number, x: number, y: number, time: number): void;
  pressed(T: Thread, code: number, down: boolean): void;
  aboutToType(T: Thread, field: Ref, text: string): void;
  typed(T: Thread, field: Ref, text: string): void;
}

const FOCUSED = 2;
const POINTER_SOURCE = 2;

/** The hooks last until the agent is switched off. */
export function observe(setup: Thread, observer: Observer): void {
  const [stage, queued, motion, key, watcher] = [
    "view.ViewRootImpl$ViewPostImeInputStage", "view.ViewRootImpl$QueuedInputEvent", "view.MotionEvent", "view.KeyEvent",
    "widget.TextView$ChangeWatcher",
  ].map((name) => frameworkClass(setup, name));
  const getters = (owner: JavaClass, ...signatures: string[]) => {
    const methods = signatures.map((signature) => owner.method(signature));
    return (T: Thread, self: Value) => methods.map((method) => Number(method.call(T, self)));
  };
  const eventOf = queued.field("mEvent", "Landroid/view/InputEvent;");
  const readMotion = getters(motion, "getSource()I", "getActionMasked()I", "getRawX()F", "getRawY()F", "getEventTime()J");
  const readKey = getters(key, "getAction()I", "getKeyCode()I", "getRepeatCount()I");
  const fieldOf = watcher.field("this$0", "Landroid/widget/TextView;");

  // This stage comes after the input method has taken its keys, and is called virtually, so it is never inlined.
  app.hooks.precede(setup, stage, "onProcess(Landroid/view/ViewRootImpl$QueuedInputEvent;)I", (T, _stage, argument) => {
    const event = eventOf.get(T, argument);
    if (motion.holds(T, event)) {
      const [source, action, x, y, time] = readMotion(T, event);
      if (source & POINTER_SOURCE) observer.touched(T, action, Math.floor(fromF(x)), Math.floor(fromF(y)), time);
    } else if (key.holds(T, event)) {
      const [action, code, repeats] = readKey(T, event);
      if (repeats === 0) observer.pressed(T, code, action === 0);
    }
  });

  // Every keyboard, and pasting, edits the field's buffer. A change that the app's own code makes is no event.
  for (const [method, notice] of [["beforeTextChanged", "aboutToType"], ["onTextChanged", "typed"]] as const) {
    app.hooks.precede(setup, watcher, `${method}(Ljava/lang/CharSequence;III)V`, (T, self, text) => {
      if (T.depth > 0 || T.native > 0) return;
      const field = fieldOf.get(T, self);
      if (android.classes.edit.holds(T, field) && (android.privateFlags.get(T, field) as number) & FOCUSED) {
        observer[notice](T, field, stringOf(T, text));
      }
    });
  }
}

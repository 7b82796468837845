/** What a device's framework and kernel can tell about an app from inside its process. */

import { jni } from "../jni/functions.js";
import { JavaClass } from "../jni/members.js";
import type { Ref, Thread } from "../jni/thread.js";
import { classOf, nameOf } from "../run/classes.js";
import { android, frameworkClass, windows } from "../ui/views.js";

/** From this API level, a queue that shows no messages may still hold some, so a horizon has to be waited out. */
const HIDDEN_QUEUE = 37;

/** Hidden members are open only to a thread with no Java frames, so this must be called on the driving thread. */
export function resolveState(T: Thread) {
  const [thread, record, activity, looper, handler, queue, message, view] = [
    "app.ActivityThread", "app.ActivityThread$ActivityClientRecord", "app.Activity", "os.Looper", "os.Handler", "os.MessageQueue",
    "os.Message", "view.View",
  ].map((name) => frameworkClass(T, name));
  const file = new JavaClass(T, "java.io.File");
  return {
    current: thread.staticMethod("currentActivityThread()Landroid/app/ActivityThread;"),
    records: thread.field("mActivities", "Landroid/util/ArrayMap;"),
    activity: record.field("activity", "Landroid/app/Activity;"),
    resumed: activity.field("mResumed", "Z"),
    finished: activity.field("mFinished", "Z"),
    mainLooper: looper.staticMethod("getMainLooper()Landroid/os/Looper;"),
    threadOf: looper.method("getThread()Ljava/lang/Thread;"),
    queueOf: looper.method("getQueue()Landroid/os/MessageQueue;"),
    newHandler: handler.method("<init>(Landroid/os/Looper;Landroid/os/Handler$Callback;Z)V"),
    post: handler.method("post(Ljava/lang/Runnable;)Z"),
    remove: handler.method("removeCallbacks(Ljava/lang/Runnable;)V"),
    isIdle: queue.method("isIdle()Z"),
    first: queue.field("mMessages", "Landroid/os/Message;"),
    next: message.field("next", "Landroid/os/Message;"),
    when: message.field("when", "J"),
    callback: message.field("callback", "Ljava/lang/Runnable;"),
    target: message.field("target", "Landroid/os/Handler;"),
    hasWindowFocus: view.method("hasWindowFocus()Z"),
    touchables: view.method("getTouchables()Ljava/util/ArrayList;"),
    values: new JavaClass(T, "java.util.Map").method("values()Ljava/util/Collection;"),
    toArray: new JavaClass(T, "java.util.Collection").method("toArray()[Ljava/lang/Object;"),
    newFile: file.method("<init>(Ljava/lang/String;)V"),
    list: file.method("list()[Ljava/lang/String;"),
  };
}

export type Framework = ReturnType<typeof resolveState>;

export interface Timer {
  /** The class of its callback or its handler. */
  owner: string;
  /** On the uptime clock. */
  due: number;
}

/** All but `now` and `threadsAtWork` are for the main thread. */
export class AppState {
  constructor(private readonly java: Framework, private readonly queue: Ref) {}

  now(T: Thread): number {
    return Number(android.uptime.call(T));
  }

  /** Those that are not finishing. */
  activities(T: Thread): { name: string; resumed: boolean }[] {
    const { current, records, activity, values, toArray, finished, resumed } = this.java;
    const thread = current.call(T);
    if (thread === 0) return [];
    return T.elements(toArray.call(T, values.call(T, records.get(T, thread))))
      .map((record) => activity.get(T, record))
      .filter((each) => each !== 0 && finished.get(T, each) === 0)
      .map((each) => ({ name: nameOf(classOf(T, each as Ref).descriptor), resumed: resumed.get(T, each) !== 0 }));
  }

  foreground(T: Thread): string {
    return this.activities(T).find(({ resumed }) => resumed)?.name ?? "";
  }

  /** Whether the app is in front and takes input. A window without focus drops keys. */
  inFront(T: Thread): boolean {
    return this.foreground(T) !== "" && windows(T).some(({ view }) => this.java.hasWindowFocus.call(T, view) !== 0);
  }

  hasControls(T: Thread): boolean {
    const { touchables, toArray } = this.java;
    return windows(T).some(({ view }) => T.elements(toArray.call(T, touchables.call(T, view))).length > 0);
  }

  /** Whether nothing in the main queue is due, or will be before `horizon`. */
  idleUntil(T: Thread, horizon: number): boolean {
    if (this.java.isIdle.call(T, this.queue) === 0) return false;
    const timers = this.timers(T);
    return android.level >= HIDDEN_QUEUE && timers.length === 0 ? this.now(T) >= horizon : timers.every(({ due }) => due >= horizon);
  }

  /** The main queue's messages. An app that targets Android 17 has a queue that shows none. */
  timers(T: Thread): Timer[] {
    const { first, next, when, callback, target } = this.java;
    const found: Timer[] = [];
    jni.monitorEnter(T.env, this.queue.handle);
    try {
      for (let message = first.get(T, this.queue); message !== 0; message = next.get(T, message)) {
        const owner = callback.get(T, message) || target.get(T, message);
        if (owner !== 0) found.push({ owner: nameOf(classOf(T, owner as Ref).descriptor), due: Number(when.get(T, message)) });
      }
    } finally {
      jni.monitorExit(T.env, this.queue.handle);
    }
    return found;
  }

  /** Whether another thread is computing or waiting for the disk. Java calls a thread in `epoll_wait` runnable too. */
  threadsAtWork(T: Thread): boolean {
    const own = String(Process.getCurrentThreadId());
    const tasks = T.elements(this.java.list.call(T, this.java.newFile.construct(T, T.string("/proc/self/task"))));
    return tasks.map((task) => T.text(task)).some((task) => task !== own && /[RD]/.test(stateOf(task)));
  }
}

function stateOf(task: string): string {
  let file: File | undefined;
  try {
    file = new File(`/proc/self/task/${task}/stat`, "rb");
    // Its name comes first, in brackets, and need not be text.
    const start = new Uint8Array(file.readBytes(48));
    return String.fromCharCode(start[start.lastIndexOf(")".charCodeAt(0)) + 2]);
  } catch {
    return ""; // The thread has ended.
  } finally {
    file?.close();
  }
}

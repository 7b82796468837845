import type { Ref, Thread, Value } from "../jni/thread.js";

/** What the system knows of the app after an event. */
export interface Status {
  /** The class of the resumed activity, or "". */
  foreground: string;
  /** Lines of a label, a tab and a value: a digest of the state outside the app's heap. */
  outside: string;
  /** "", or a kind (crash, hang, exit, memory), a thread and a stack, with line ends between. */
  failure: string;
}

/** How Android starts the app and says that it is idle: all that differs between the sandbox and a device. */
export interface Host {
  /** Has `loop` called on the thread that is to drive the app. The members below are called from there. */
  serve(loop: (T: Thread) => void): void;
  /** The loader of android.* classes. */
  framework(T: Thread): Value;
  /** Ends the app's life, if it has one. No code of the next runs yet. */
  restart(T: Thread, seed: number): void;
  launch(T: Thread): void;
  /** Lets `millis` pass, and returns when the app is idle. Real time is skipped where nothing is due, unless `inFull`. */
  settle(T: Thread, millis: number, inFull?: boolean): void;
  /** Begins a system event. The controller's `runner/system.py` makes the command. */
  system(T: Thread, command: string[]): void;
  /** Runs `work` on the main thread, and waits for it. */
  onMain<Result>(T: Thread, work: (main: Thread) => Result): Result;
  /** Treats an exception that came out of an event as uncaught. */
  abort(T: Thread, exception: Ref): void;
  status(T: Thread): Status;
  /** A JPEG in Base64 of these windows, from back to front. A device's screenshots come through adb instead. */
  screenshot?(T: Thread, windows: number[]): string;
}

import type { JavaClass } from "../jni/members.js";
import type { Thread, Value } from "../jni/thread.js";

/** For each class in scope, by descriptor: the id and the signature of each entry method. */
export type Entries = Record<string, [id: number, signature: string][]>;

/** Hears of a call to a framework method, with its receiver and its first argument, which is an object. */
export type Listener = (T: Thread, self: Value, argument: Value) => void;

/** How a VM's methods are hooked. A back end sends each hooked call through `run/entry.ts`. */
export interface Hooks {
  /** Whether hooked calls come to the agent at all. */
  enable(T: Thread, on: boolean): void;
  /** Spares this thread the hooks for a while. It only saves time: without it, they decline each call. */
  mute?(T: Thread, muted: boolean): void;
  /** The same for all threads. */
  pause?(T: Thread, paused: boolean): void;
  /** Calls `listener` before an instance method of the framework runs, until the hooks are switched off. */
  precede(T: Thread, owner: JavaClass, signature: string, listener: Listener): void;
  /** The app's class loader. */
  loader(T: Thread): Value;
  /** The static method that app code calls in place of a library method, if any. */
  redirect(T: Thread, reference: string): string | null;
  /** Accounts for back edges. It throws where the thread has to stop. */
  tick(T: Thread, loops: number): void;
  /** Tell the sandbox's scheduler of a monitor, so that shadowed threads take turns as native ones do. */
  beforeLock?(T: Thread, monitor: Value): void;
  afterUnlock?(T: Thread, monitor: Value): void;
  /** The arms that ran natively since the last call, where the VM can tell. */
  coverage(T: Thread): string[];
  /** Has `coverage` report these instructions too, each given as method id and offset, with the arm `at`. */
  mark?(T: Thread, points: string[]): void;
}

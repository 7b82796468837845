/**
 * On a device a process has one life, time is real, and the app is driven from a thread of the agent's own. What only
 * the system can do is asked of the controller: see `runner/device.py`.
 */

import { ask } from "../controller.js";
import { attached, detach, type Ref, type Thread, type Value } from "../jni/thread.js";
import { BUDGET } from "../run/code.js";
import { step } from "../shadow/record.js";
import { MainThread } from "./device-main.js";
import { AppState, resolveState } from "./device-state.js";
import type { Host, Status } from "./host.js";

export interface DeviceSettings {
  /** A person is using the app: its crashes and its comings and goings are left alone. */
  passive: boolean;
  /** Whether the process is new, and waits to be resumed. */
  spawned: boolean;
  /** How long a first screen with nothing to tap may be a splash screen. */
  splashMillis: number;
}

/** A hand-over between threads or processes can fall between two samples, but not between this many. */
const QUIET_SAMPLES = 3;
const SAMPLE_SECONDS = 0.015;
/** How long to wait for an app that never rests, such as a game. */
const RESTLESS_MS = 1000;
/** How long the app may be out of sight between two of its own activities. */
const TRANSITION_MS = 2000;
const LAUNCH_MS = 30_000;
/** Android ends an app whose Application takes 15 s to start. After this long, the rest of the launch runs natively. */
const SHADOWED_START_MS = 8000;
const LAUNCH_HORIZON_MS = 500;
const BACK_PRESSES = 2;
const FRAMEWORK = /^(android|com\.android)\./;

export class DeviceHost implements Host {
  private main!: MainThread;
  private state!: AppState;
  private start: NativePointer | undefined;

  constructor(private readonly settings: DeviceSettings) {}

  /** Frida's own thread will not do: it has to deliver the answers that the app's threads wait for. */
  serve(loop: (T: Thread) => void): void {
    const run = () => {
      try {
        attached((T) => {
          try {
            loop(T);
          } finally {
            this.main?.withdraw(T);
          }
        });
      } catch {
        // Waiting for a command fails when the script is unloaded, which is how the loop ends.
      }
      detach();
      return NULL;
    };
    this.start = new NativeCallback(run, "pointer", ["pointer"]);
    const libc = Module.getGlobalExportByName.bind(Module);
    const create = new NativeFunction(libc("pthread_create"), "int", ["pointer", "pointer", "pointer", "pointer"]);
    const thread = Memory.alloc(Process.pointerSize);
    if (create(thread, NULL, this.start, NULL) !== 0) throw new Error("the app's process cannot start another thread");
    new NativeFunction(libc("pthread_detach"), "int", ["pointer"])(thread.readPointer());
  }

  dispose(): void {
    if (this.main !== undefined) this.main.closing = true;
  }

  framework = (): Value => 0;
  restart = (): void => undefined;

  launch(T: Thread): void {
    const { passive, spawned, splashMillis } = this.settings;
    const hurry = spawned ? setTimeout(() => (step.spent = Math.max(step.spent, BUDGET)), SHADOWED_START_MS) : null;
    if (spawned) ask("resume");
    const framework = resolveState(T);
    this.main = new MainThread(T, framework, !passive);
    this.state = new AppState(framework, this.main.queue);
    if (hurry === null) return;
    const deadline = Date.now() + LAUNCH_MS;
    const started = () => this.main.run(T, (main) => this.state.activities(main).length > 0, LAUNCH_MS);
    while (!started() && this.main.failure === "" && Date.now() < deadline) this.main.pause(SAMPLE_SECONDS);
    clearTimeout(hurry);
    this.settle(T, LAUNCH_HORIZON_MS);
    const splashEnd = Date.now() + splashMillis;
    const splashing = (main: Thread) => this.state.foreground(main) !== "" && !this.state.hasControls(main);
    while (Date.now() < splashEnd && this.main.failure === "" && this.look(T, splashing)) this.settle(T, LAUNCH_HORIZON_MS);
  }

  settle(T: Thread, millis: number, inFull = false): void {
    if (inFull) {
      for (const end = Date.now() + millis; Date.now() < end && this.main.failure === ""; ) this.main.pause();
      return this.main.run(T, () => undefined);
    }
    for (let presses = 0; !this.awaitRest(T, millis) && presses < BACK_PRESSES; presses++) {
      if (this.settings.passive || this.look(T, (main) => this.state.activities(main).length === 0)) return;
      ask("shell", ["input", "keyevent", "KEYCODE_BACK"]); // Another app's screen lies over this one's.
    }
  }

  system(_T: Thread, command: string[]): void {
    ask("shell", command);
  }

  onMain<Result>(T: Thread, work: (main: Thread) => Result): Result {
    return this.main.run(T, work);
  }

  abort(T: Thread, exception: Ref): void {
    this.main.crashed(T, exception);
  }

  status(T: Thread): Status {
    const found = this.look(T, (main) => {
      const now = this.state.now(main);
      const timers = new Map<string, number[]>();
      for (const { owner, due } of this.state.timers(main)) {
        if (!FRAMEWORK.test(owner) && due > now) timers.set(owner, [...(timers.get(owner) ?? []), due - now]);
      }
      const activities = this.state.activities(main).map(({ name }) => name).sort();
      const lines = [`activities\t${activities.join()}`, ...[...timers].map(([owner, left]) => `timer:${owner}\t${left.join()}`)];
      return { foreground: this.state.foreground(main), outside: lines.join("\n") };
    });
    const { failure } = this.main;
    if (this.settings.passive) this.main.failure = ""; // The app may well recover.
    return { ...found, failure };
  }

  /** Waits until all that falls due within `millis` has run and the app is at rest. False if it is not in front. */
  private awaitRest(T: Thread, millis: number): boolean {
    const horizon = this.state.now(T) + millis;
    let lastSeen = this.state.now(T);
    let returned = lastSeen;
    for (let quiet = 0; quiet < QUIET_SAMPLES && this.main.failure === ""; ) {
      this.main.pause(SAMPLE_SECONDS);
      const working = T.frame(() => this.state.threadsAtWork(T));
      const [inFront, idle] = this.look(T, (main) => [this.state.inFront(main), this.state.idleUntil(main, horizon)]);
      const now = this.state.now(T);
      if (inFront) lastSeen = now;
      else returned = now;
      if (now > lastSeen + TRANSITION_MS && idle) return false;
      if (now > lastSeen + LAUNCH_MS) return false;
      if (inFront && now > Math.max(horizon, returned) + RESTLESS_MS) break;
      quiet = inFront && idle && !working ? quiet + 1 : 0;
    }
    return true;
  }

  private look<Result>(T: Thread, work: (main: Thread) => Result): Result {
    return this.main.run(T, (main) => main.frame(() => main.unseen(() => work(main))));
  }
}

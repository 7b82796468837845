/**
 * Cuts the run of an app that a person is using into one Step for each event, and pushes each to the controller's
 * `trace/watched.py`. The app's threads never wait for the controller to take one.
 *
 * An event lasts until the next begins, or until input has paused for as long as a replay would wait.
 */

import type { Host, Status } from "../hosts/host.js";
import type { Ref, Thread } from "../jni/thread.js";
import { propertyOf } from "../models/properties.js";
import { noticeText } from "../models/widgets.js";
import { app } from "../run/life.js";
import { nextRecording, step } from "../shadow/record.js";
import { readScreen } from "../ui/screen.js";
import { Finger, type Gesture, slopOf } from "./finger.js";
import { type Observer, observe } from "./person.js";

const [DOWN, UP, MOVE, CANCEL] = [0, 1, 2, 3];
const QUIET_MS = 500;
/** What the app does by itself, such as drawing, is gathered into one Step for this long. */
const BACKGROUND_MS = 1000;
/** When events come thick and fast, reading the screen between them gets at most this share of the time. */
const SCREEN_SHARE = 0.1;
/** Past this many Steps since the controller last called, only the events are sent. */
const MAX_UNREAD = 1000;
const MAX_STEMS = 100_000;

export class Watcher implements Observer {
  private gesture: Gesture | null = null;
  /** Whether its finger or key is still down. */
  private held = false;
  private finger: Finger | null = null;
  private readonly slop: number;
  private lastActive = Date.now();
  private screenDue = 0;
  private unread = 0;
  private status: Status;

  constructor(T: Thread, private readonly host: Host) {
    this.status = host.status(T);
    this.slop = slopOf(T);
    observe(T, this);
    app.watcher = this;
  }

  /** A crash takes the process along, so the controller gets a draft of the Step while there is time. */
  escaping(): void {
    if (this.unread++ < MAX_UNREAD) send({ pushed: { gesture: this.gesture, draft: step.report() } });
  }

  /** Ends the current Step if it is due, or with `now`, in any case. */
  poll(T: Thread, now: boolean): void {
    this.unread = 0;
    const { gesture, lastActive, status: before } = this;
    if (!now && Date.now() - lastActive < (gesture && !this.held ? QUIET_MS : BACKGROUND_MS)) return;
    const status = (this.status = this.host.status(T));
    const isNews = status.failure !== "" || status.foreground !== before.foreground;
    this.host.onMain(T, (main) => {
      if (this.gesture !== gesture || this.lastActive !== lastActive) return; // The person has been quicker.
      if (isNews || (gesture ? now || !this.held : step.entries.size > 0)) this.cut(main, status);
      this.lastActive = Date.now();
    });
  }

  touched(T: Thread, action: number, x: number, y: number, time: number): void {
    if (action === DOWN) {
      this.begin(T);
      this.finger = new Finger({ x, y, time }, this.slop);
      this.note(this.finger.gesture, true);
    } else if (action === MOVE) {
      this.finger?.move(x, y, time);
    } else if (this.finger && (action === UP || action === CANCEL)) {
      // A touch is cancelled when the system takes it for a gesture of its own.
      this.note(action === UP ? this.finger.lift(x, y, time) : null, false);
      this.finger = null;
    }
  }

  pressed(T: Thread, key: number, down: boolean): void {
    if (down) this.begin(T);
    if (down || this.gesture?.parameters.key === key) this.note({ kind: "key", parameters: { key } }, down);
  }

  /** A key that types is recorded as the text that it leads to, which needs no shift key or focus to replay. */
  aboutToType(T: Thread, field: Ref, text: string): void {
    if (this.gesture?.kind !== "key" || !this.held) this.begin(T);
    propertyOf(T, field, "text").observe(T, text);
  }

  typed(T: Thread, field: Ref, text: string): void {
    this.note({ kind: "text", parameters: { text } }, false);
    noticeText(T, field);
  }

  private begin(T: Thread): void {
    if (this.gesture !== null || step.entries.size > 0) this.cut(T);
  }

  /** The controller is told at once, in case the process does not live to the end of the Step. */
  private note(gesture: Gesture | null, held: boolean): void {
    this.gesture = gesture;
    this.held = held;
    this.lastActive = Date.now();
    if (gesture) step.setInputs(gesture.parameters);
    if (this.unread < MAX_UNREAD) send({ pushed: { gesture } });
  }

  /** Without a `status`, the person is waiting. */
  private cut(T: Thread, status?: Status): void {
    const started = Date.now();
    const screen = status || started >= this.screenDue ? T.frame(() => T.unseen(() => readScreen(T))) : undefined;
    if (screen !== undefined) this.screenDue = started + (Date.now() - started + 1) / SCREEN_SHARE;
    const report = { ...nextRecording().report, reads: [], ...(status ?? { ...this.status, failure: "" }), screen, probes: app.hooks.coverage(T) };
    send({ pushed: { gesture: this.gesture, report: this.unread++ < MAX_UNREAD ? report : null } });
    this.gesture = this.finger = null;
    this.held = false;
    // The names of library objects hold a digest of all that came before, so these would pile up for ever.
    const { stems } = app.life;
    if (stems.size > MAX_STEMS) for (const stem of stems.keys()) if (stem.includes("~")) stems.delete(stem);
  }
}

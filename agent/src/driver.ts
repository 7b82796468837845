/** Carries out the controller's commands, and answers each with one Step. */

import { explain, receive, Unloading } from "./controller.js";
import type { Host } from "./hosts/host.js";
import { stackOf } from "./jni/members.js";
import { type Thread, Thrown } from "./jni/thread.js";
import { plantExtras } from "./models/messages.js";
import { survey } from "./models/index.js";
import { app, beginLife, type Mode } from "./run/life.js";
import { beginThrift, endThrift } from "./run/thrift.js";
import { nextRecording, type Recording, step } from "./shadow/record.js";
import { editorAction, key, touch, touches } from "./ui/input.js";
import { resolveFramework } from "./ui/views.js";
import { Watcher } from "./watch/watcher.js";
import { enter } from "./ui/virtual.js";
import { pick, type } from "./ui/widgets.js";

/** What an event is made of. The controller's `runner/gestures.py` composes them. */
const INPUTS = { touch, touches, key, editorAction, enter, type, pick };
type Action = ["settle", number, boolean?] | ["system", ...string[]] | [keyof typeof INPUTS, ...never[]];

type Command =
  | { restart: Mode; seed: number }
  | { screenshot: number[] }
  | { watch: "now" | "due"; actions: Action[] }
  | { actions: Action[]; inputs: Record<string, number | string>; context: string; event: string; forget: boolean;
    assume?: Record<string, [sort: string, value: string]> };

export function setMode(T: Thread, mode: Mode): void {
  app.mode = mode;
  app.hooks.enable(T, mode !== "off");
}

export class Driver {
  private previous: Recording | undefined;
  private watcher: Watcher | undefined;

  constructor(private readonly host: Host) {}

  serve(T: Thread): void {
    for (;;) {
      const command = receive<Command>("command");
      T.frame(() => {
        try {
          send({ reply: this.obey(T, command) });
        } catch (error) {
          if (error instanceof Unloading) throw error;
          send({ error: error instanceof Thrown ? stackOf(T, error.ref) : explain(error) });
        }
      });
    }
  }

  private obey(T: Thread, command: Command): object {
    if ("screenshot" in command) return { image: this.host.screenshot?.(T, command.screenshot) };
    if ("watch" in command) {
      this.watcher ??= new Watcher(T, this.host);
      for (const action of command.actions) T.frame(() => this.act(T, action));
      this.watcher.poll(T, command.watch === "now");
      return {};
    }
    if ("restart" in command) this.restart(T, command.restart, command.seed);
    else {
      if (command.forget) this.previous?.forget();
      step.context = command.context;
      step.event = command.event;
      if (command.assume) step.assumptions = new Map(Object.entries(command.assume));
      step.setInputs(command.inputs);
      if (app.mode !== "off") plantExtras(T);
      beginThrift();
      for (const action of command.actions) this.act(T, action);
      endThrift(T);
    }
    const screen = this.host.onMain(T, (main) => main.unseen(() => survey(main)));
    const { ended, report } = nextRecording();
    this.previous = ended;
    return { ...report, ...this.host.status(T), screen, probes: app.hooks.coverage(T) };
  }

  private restart(T: Thread, mode: Mode, seed: number): void {
    setMode(T, "off");
    this.watcher = app.watcher = undefined;
    this.host.restart(T, seed);
    resolveFramework(T, this.host.framework(T));
    beginLife(T);
    nextRecording();
    app.hooks.coverage(T);
    setMode(T, mode);
    this.host.launch(T);
  }

  private act(T: Thread, action: Action): void {
    if (action[0] === "settle") return this.host.settle(T, action[1], action[2]);
    if (action[0] === "system") return this.host.system(T, action.slice(1));
    const [name, ...args] = action;
    this.host.onMain(T, (main) => {
      try {
        (INPUTS[name] as (T: Thread, ...args: never[]) => void)(main, ...args);
      } catch (error) {
        if (!(error instanceof Thrown)) throw error;
        this.host.abort(main, error.ref);
      }
    });
  }
}

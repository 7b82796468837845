/** One life of the app. The sandbox runs many in one process, each with classes of its own. */

import type { Hooks } from "../hooks/hooks.js";
import { jni } from "../jni/functions.js";
import { IdentityMap } from "../jni/identity.js";
import { forgetIdleThreads, type Ref, type Thread } from "../jni/thread.js";
import type { Cell } from "../shadow/cells.js";
import type { Obj } from "../shadow/objects.js";
import type { Klass } from "./classes.js";

/** off: hooks do nothing. inputs: only what depends on an event is symbolic. state: so is every location read. */
export type Mode = "off" | "inputs" | "state";

export class Life {
  readonly classes = new IdentityMap<Klass>();
  readonly classesByName = new Map<string, Klass>();
  readonly objects = new IdentityMap<Obj>();
  readonly statics = new Map<string, Cell>();
  /** How many objects have been named from each stem. */
  readonly stems = new Map<string, number>();
  /** A digest of all the library calls so far whose effect is not known. */
  world = "";
  /** How many calls into the scope are running natively. One may last for many Steps, on a thread of its own. */
  nativeCalls = 0;
  private readonly globals: NativePointer[] = [];

  /** A handle that lasts until the life ends. */
  keep(T: Thread, ref: Ref): NativePointer {
    const handle = jni.newGlobalRef(T.env, ref.handle);
    this.globals.push(handle);
    return handle;
  }

  /** The app's threads must have stopped. */
  end(T: Thread): void {
    this.classes.retain(T, () => false);
    this.objects.retain(T, () => false);
    for (const handle of this.globals) jni.deleteGlobalRef(T.env, handle);
  }
}

export const app = {
  life: new Life(),
  mode: "off" as Mode,
  /** The descriptors of the classes that are shadowed. */
  scope: new Set<string>(),
  hooks: undefined as unknown as Hooks,
  /** Set while a person's use of the app is traced. It is told when an exception is about to leave the app's code. */
  watcher: undefined as { escaping(): void } | undefined,
};

export function beginLife(T: Thread): void {
  app.life.end(T);
  app.life = new Life();
  forgetIdleThreads();
}

/** Something that is resolved on first use in each life. */
export class PerLife<Made> {
  private life: Life | null = null;
  private made: Made | undefined;

  constructor(private readonly make: (T: Thread) => Made) {}

  get(T: Thread): Made {
    if (this.life !== app.life) {
      this.made = this.make(T);
      this.life = app.life;
    }
    return this.made as Made;
  }
}

import type { Kind } from "../jni/functions.js";
import { Ref, type Reference, type Thread, type Value } from "../jni/thread.js";
import { app } from "../run/life.js";
import { type Content, contentOf, nameFor, type Obj, type Origin, unbox } from "./objects.js";
import { type Recording, step } from "./record.js";
import { type Concrete, NULL_NAME, type Shadow, type Sort, sortOf, type Term, variable } from "./terms.js";

function contentAs(T: Thread, kind: Kind, value: Value): Content {
  return kind === "L" && value === 0 ? NULL_NAME : contentOf(T, value);
}

/**
 * A location: a field, an array element, or a part of a library object's state.
 *
 * No term outlives its Step. The cell only remembers that it was left symbolic, and a later Step reads it as a variable,
 * for which the controller substitutes.
 */
export class Cell implements Origin {
  /** What was last written. */
  content: Content | undefined;
  last: Obj | undefined;
  /** In the current Step: whether it was read before any write, what it held before the first, and its shadow. */
  wasRead = false;
  old: Content | undefined;
  shadow: Shadow = null;
  private symbolic: Sort | null = null;
  private recording: Recording | null = null;

  /** `shared` says that library code can reach it. */
  constructor(readonly owner: Obj | null, readonly label: string, readonly shared: boolean) {}

  get location(): string {
    return this.owner ? `${this.label}#${this.owner.name}` : this.label;
  }

  /** Whether a read may give a shadow. */
  get isSymbolic(): boolean {
    return this.symbolic !== null || (this.recording === step && this.shadow !== null) || app.mode === "state";
  }

  describe(): string {
    return this.shared ? `${app.life.world} ${step.context} ${this.location}` : this.location;
  }

  /** The shadow of `value`, which was just read from here. */
  read(T: Thread, kind: Kind, value: Value): Shadow {
    this.touch(true);
    if (value instanceof Ref) value.origin = this;
    // Code that the agent does not see may have written it since.
    const isSymbolic = this.symbolic !== null || (this.shadow !== null && this.old !== undefined);
    if (isSymbolic && contentAs(T, kind, value) !== this.content) this.shadow = this.symbolic = null;
    const isEntryState = app.mode === "state" && (!this.owner?.fresh || this.owner.handedIn) && this.owner?.overwritten !== step;
    if (this.old === undefined && (this.symbolic !== null || isEntryState)) this.shadow ??= this.variable(T, kind, value);
    return this.shadow;
  }

  /** Without `previous`, the old value is taken to be the last one written. */
  write(T: Thread, kind: Kind, value: Value, shadow: Shadow, previous?: () => Value): void {
    this.touch(false);
    this.old ??= previous ? contentAs(T, kind, this.owner?.fresh ? 0 : this.adopt(previous())) : (this.content ?? "");
    this.content = contentAs(T, kind, value);
    this.shadow = shadow;
    this.symbolic = shadow?.tainted ? shadow.sort : null;
  }

  /** Library code may have written it, and with an equal value that would not show. */
  forget(): void {
    this.shadow = this.symbolic = null;
  }

  /** Reads a cell that exists only in the agent. */
  peek(): string {
    this.touch(true);
    return (this.content ?? "") as string;
  }

  poke(content: string): void {
    this.touch(false);
    this.old ??= this.content ?? "";
    this.content = content;
  }

  private adopt(value: Value): Value {
    if (value instanceof Ref) value.origin ??= this;
    return value;
  }

  private touch(reading: boolean): void {
    step.spent++;
    if (this.recording === step) return;
    this.recording = step;
    this.wasRead = reading;
    this.old = undefined;
    this.shadow = null;
    step.cells.push(this);
  }

  private variable(T: Thread, kind: Kind, value: Value): Term {
    const make = (sort: Sort, held: Concrete) => variable(sort, `@${this.location}`, held, this.symbolic !== null);
    if (kind !== "L") return make(sortOf(kind), value as number | bigint);
    const identity = nameFor(T, value as Reference);
    if (identity[0] === '"') return make("S", identity.slice(1));
    const boxed = value instanceof Ref ? unbox(T, value) : undefined;
    return boxed === undefined ? make("R", identity) : make(sortOf(identity[0]), boxed);
  }
}

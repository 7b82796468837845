/** The state that library objects keep, as Cells. */

import { type Kind, kindOf } from "../jni/functions.js";
import { STRING, stringOf } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { BOXED, classOf, isSubtype } from "../run/classes.js";
import { app } from "../run/life.js";
import { Cell } from "../shadow/cells.js";
import { contentOf, identify, type Obj, unbox } from "../shadow/objects.js";
import { contentShadow, type Shadow } from "../shadow/terms.js";

/** A value, or the characters of a text that need not be a String. */
export type Stored = Value | string;

export function asValue(stored: Stored): Value {
  return typeof stored === "string" ? Object.assign(new Ref(NULL), { text: stored }) : stored;
}

/** A Cell that is made only once it matters. Until a symbolic value comes, the summary of each call says enough. */
export class Place {
  /** `isState` says that it counts as the app's state, where all of that is symbolic. */
  constructor(
    private readonly cells: Map<string | number, Cell>,
    private readonly key: string | number,
    private readonly make: (T: Thread) => Cell,
    private readonly isState = true,
  ) {}

  /** Whether a read may give a shadow, and a concrete write has to be recorded. */
  get live(): boolean {
    return (this.isState && app.mode === "state") || this.cells.has(this.key);
  }

  /** Whether `value` is what was last written. */
  holds(T: Thread, value: Stored): boolean {
    return this.cells.get(this.key)?.content === contentOf(T, asValue(value));
  }

  read(T: Thread, kind: Kind, value: Stored): Shadow {
    return this.live ? this.cell(T).read(T, kind, asValue(value)) : null;
  }

  write(T: Thread, kind: Kind, value: Stored, shadow: Shadow, previous?: Stored): void {
    if (shadow || this.live) this.cell(T).write(T, kind, asValue(value), shadow, previous === undefined ? undefined : () => asValue(previous));
  }

  protected cell(T: Thread): Cell {
    let cell = this.cells.get(this.key);
    if (cell === undefined) this.cells.set(this.key, (cell = this.make(T)));
    return cell;
  }
}

/** A location's label ends at the first `#`. */
export function labelled(text: string): string {
  return text.replaceAll("#", "%23");
}

export function partOf(obj: Obj, key: string | number, isState = true): Place {
  return new Place(obj.cells, key, () => obj.cell(key), isState);
}

/** A place that is known by its name alone, since the object that holds it gets copied. */
export function named(label: string): Place {
  return new Place(app.life.statics, label, () => new Cell(null, labelled(label), true));
}

/** The buffers whose characters are those of a widget. */
export const buffers = new WeakMap<Obj, Place>();

/** Where a mutable text keeps its characters. */
export function charactersOf(T: Thread, text: Ref): Place {
  const obj = identify(T, text);
  return buffers.get(obj) ?? partOf(obj, "text", !obj.fresh);
}

export function isString(T: Thread, value: Value): boolean {
  return value instanceof Ref && (value.text !== null || classOf(T, value).descriptor === STRING);
}

export function isText(T: Thread, value: Value): value is Ref {
  return isString(T, value) || isSubtype(T, value, "Ljava/lang/CharSequence;");
}

export function textOf(T: Thread, value: Value): string {
  return isString(T, value) ? T.text(value) : T.unseen(() => stringOf(T, value));
}

/** The shadow of the characters of `value`, if it is any kind of text. `shadow` is that of its register. */
export function textShadow(T: Thread, value: Value, shadow: Shadow): Shadow {
  if (isString(T, value)) return contentShadow(shadow);
  if (!isText(T, value)) return null;
  const place = charactersOf(T, value);
  return place.live ? place.read(T, "L", textOf(T, value)) : null;
}

/** Gives a new text its characters, and returns the shadow for its register. */
export function made(T: Thread, text: Value, shadow: Shadow): Shadow {
  if (text === 0 || shadow === null) return null;
  if (isString(T, text)) return shadow;
  charactersOf(T, text as Ref).write(T, "L", textOf(T, text), shadow);
  return null;
}

export type Item = [kind: Kind, value: Stored];

/** A primitive, the content of a box, or the characters of a text. */
export function itemOf(T: Thread, type: string, value: Value): Item | null {
  if (!(value instanceof Ref)) return [kindOf(type), value];
  const boxed = BOXED.get(classOf(T, value).descriptor);
  if (boxed !== undefined) return [kindOf(boxed), unbox(T, value)!];
  return isText(T, value) ? ["L", textOf(T, value)] : null;
}

/**
 * Names for objects that hold across restarts, and that two runs share only for objects that play the same part.
 *
 * An object that the app made is named by its class and a count, since all its state is in recorded writes. Any other
 * is named by a digest of where it came from. Strings, boxes, enums and classes are known by their content.
 */

import { jni } from "../jni/functions.js";
import { Field, lang } from "../jni/members.js";
import { Ref, type Reference, type Thread, type Value } from "../jni/thread.js";
import { BOXED, classOf, type Klass, klassFor, nameOf } from "../run/classes.js";
import { app } from "../run/life.js";
import { Cell } from "./cells.js";
import { type Recording, step } from "./record.js";
import { type Concrete, NULL_NAME } from "./terms.js";

/** A value as a location holds it. An object's name is settled as late as possible, since most never need one. */
export type Content = Concrete | Obj;

export interface Origin {
  describe(T: Thread): string;
  /** Whether the object did not exist before. */
  makes?: boolean;
  /** The object that last came from here. */
  last?: Obj;
}

/** Android allows a process 51,200 weak references. */
const MAX_OBJECTS = 30_000;
const STATE = "<state>";

export function digest(text: string): string {
  return Checksum.compute("md5", JSON.stringify(text)).slice(0, 16);
}

export class Obj {
  readonly cells = new Map<string | number, Cell>();
  /** The recording during which the app made it. */
  born: Recording | null = null;
  /** Whether code outside the scope constructed it, and so may have set its fields by reflection. */
  handedIn = false;
  /** For an array: the recording during which library code may last have written its elements. */
  overwritten: Recording | null = null;
  /** The objects that library code has put inside it. */
  holds: Obj[] = [];
  provenance = "";
  given = "";

  constructor(public weak: NativePointer, readonly klass: Klass) {}

  get fresh(): boolean {
    return this.born === step;
  }

  get name(): string {
    if (this.given === "") {
      const type = this.klass.descriptor.replace(/^(\[*)(?:L.*\/|L)(.*);$/, "$1$2");
      const stem = this.born ? type : `${type}~${digest(this.provenance)}`;
      const count = (app.life.stems.get(stem) ?? 0) + 1;
      app.life.stems.set(stem, count);
      step.named.push([this, stem]);
      this.given = `${stem}:${count}`;
    }
    return this.given;
  }

  /** A location that library code can read too: an element, or a part of what the library keeps in the object. */
  cell(key: string | number): Cell {
    let cell = this.cells.get(key);
    if (cell === undefined) {
      const label = nameOf(this.klass.descriptor) + (typeof key === "number" ? `[${key}]` : `.${key}`);
      this.cells.set(key, (cell = new Cell(this, label, true)));
    }
    return cell;
  }

  /** The history of what library code has done to it. */
  readState(): string {
    return this.cell(STATE).peek();
  }

  change(how: string): void {
    const state = this.readState() + how;
    this.cell(STATE).poke(state.length > 200 ? digest(state) : state);
  }

  /** All that library code can tell about it. */
  describe(): string {
    let text = this.fresh && !this.klass.own ? this.klass.descriptor : this.name;
    for (const [key, cell] of this.cells) if (cell.shared && cell.content !== undefined) text += ` ${key}=${show(cell.content)}`;
    return text;
  }
}

export function show(content: Content): number | string {
  return content instanceof Obj ? content.name : typeof content === "bigint" ? content.toString() : content;
}

function obtain(T: Thread, ref: Ref, klass: Klass): Obj {
  const { objects } = app.life;
  if (objects.size >= MAX_OBJECTS) {
    objects.retain(T, (obj) => jni.isSameObject(T.env, obj.weak, NULL) === 0 && obj.given !== "");
    if (objects.size >= MAX_OBJECTS / 2) objects.retain(T, () => false);
    step.opaque.add("object budget");
  }
  ref.klass = klass;
  return (ref.obj = objects.obtain(T, ref, (weak) => new Obj(weak, klass)));
}

/** Notes an object that is being constructed. */
export function register(T: Thread, ref: Ref, klass: Klass): Obj {
  const obj = obtain(T, ref, klass);
  obj.born ??= step;
  return obj;
}

export function identify(T: Thread, ref: Ref): Obj {
  if (ref.obj !== null) return ref.obj;
  const { origin } = ref;
  if (origin?.last && jni.isSameObject(T.env, origin.last.weak, ref.handle) !== 0) {
    ref.klass = origin.last.klass;
    return (ref.obj = origin.last);
  }
  const obj = obtain(T, ref, classOf(T, ref));
  if (origin) origin.last = obj;
  if (obj.born === null && obj.given === "") {
    obj.provenance = origin?.describe(T) ?? step.unique();
    if (origin?.makes) {
      obj.born = step;
      obj.change(obj.provenance);
    }
  }
  return obj;
}

const boxFields = new Map<string, Field>();

/** The primitive in a box. */
export function unbox(T: Thread, ref: Ref): number | bigint | undefined {
  const { descriptor, handle } = classOf(T, ref);
  const type = BOXED.get(descriptor);
  if (type === undefined) return undefined;
  if (!boxFields.has(type)) boxFields.set(type, new Field(T, handle, "value", type, false));
  return boxFields.get(type)!.get(T, ref) as number | bigint;
}

/** A string is its text after a quotation mark. */
export function contentOf(T: Thread, value: Value): Content {
  if (!(value instanceof Ref)) return value;
  if (value.text !== null) return `"${value.text}`;
  if (value.obj?.born) return value.obj;
  if (value.handle.isNull()) return value.obj ?? step.unique();
  const { descriptor } = classOf(T, value, value.origin?.last?.klass);
  if (descriptor === "Ljava/lang/String;") return `"${T.text(value)}`;
  if (descriptor === "Ljava/lang/Class;") return `class ${klassFor(T, value).descriptor}`;
  if (BOXED.has(descriptor)) return `${BOXED.get(descriptor)} ${unbox(T, value)}`;
  if (lang(T).enumeration.holds(T, value)) return `${nameOf(descriptor)}.${T.text(lang(T).enumName.call(T, value))}`;
  return identify(T, value);
}

export function nameFor(T: Thread, value: Reference): string {
  return value === 0 ? NULL_NAME : (show(contentOf(T, value)) as string);
}

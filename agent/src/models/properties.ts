/** What a widget holds: its text, its tick, its value. The user and the framework change these unseen. */

import type { Ref, Thread, Value } from "../jni/thread.js";
import { jni, type Kind } from "../jni/functions.js";
import { app, PerLife } from "../run/life.js";
import { Cell } from "../shadow/cells.js";
import { identify, type Obj } from "../shadow/objects.js";
import { type Recording, step } from "../shadow/record.js";
import { apply, constant, type Shadow } from "../shadow/terms.js";
import { resourceName } from "../ui/screen.js";
import { isOnScreen } from "../ui/views.js";
import { labelled, Place, type Stored } from "./places.js";

export type Setting = string | number;

const kindOf = (value: Stored): Kind => (typeof value === "string" ? "L" : "I");
/** The widgets that have each label, by their number, and when they took it. */
const holders = new PerLife(() => new Map<string, [Obj, Recording][]>());
const properties = new WeakMap<Obj, Map<string, Property>>();

export class Property extends Place {
  /** A change that is under way. Listeners may read the property before and after it takes effect. */
  private expected: { value: Setting; shadow: Shadow; during: Recording } | null = null;
  private known: Stored | undefined;

  /** With `toggles`, a change that the app did not make turns 0 into 1 and back. */
  constructor(make: (T: Thread) => Cell, private readonly toggles: boolean) {
    super(new Map(), "", make);
  }

  override read(T: Thread, kind: Kind, value: Stored): Shadow {
    this.observe(T, value as Setting);
    return super.read(T, kind, value);
  }

  override write(T: Thread, kind: Kind, value: Stored, shadow: Shadow): void {
    this.expected = null;
    super.write(T, kind, value, shadow, this.known);
    this.known = value;
  }

  get(T: Thread, value: Setting): Shadow {
    return this.live ? this.read(T, kindOf(value), value) : null;
  }

  /** Announces a change. Call what it returns once that is over; a filter or a limit may have altered the value. */
  expect(T: Thread, current: () => Setting, value: Setting, shadow: Shadow): () => void {
    if (shadow === null && !this.live) return () => undefined;
    this.observe(T, (this.known ??= current()) as Setting);
    const expected = (this.expected = { value, shadow, during: step });
    if (shadow) this.cell(T);
    return () => {
      if (this.expected !== expected) return;
      const actual = current();
      const capitals = shadow !== null && typeof value === "string" && actual === value.toUpperCase();
      this.write(T, kindOf(actual), actual, actual === value ? shadow : capitals ? apply("upper", "S", shadow) : null);
    };
  }

  /** Records the write that must have happened, if the widget holds something new. */
  observe(T: Thread, value: Setting): void {
    const { expected, known } = this;
    if (expected?.during === step && expected.value === value) return this.write(T, kindOf(value), value, expected.shadow);
    if (known === undefined) this.known = value;
    else if (known !== value && expected?.during !== step) {
      const old = this.toggles ? super.read(T, "I", known) : null;
      this.write(T, kindOf(value), value, old && apply("xor", "I", old, constant("I", 1)));
    }
  }

  /** Like `observe`, but a widget that has just appeared counts as written too. */
  survey(T: Thread, value: Setting): void {
    if (this.known === undefined) this.write(T, kindOf(value), value, null);
    else this.observe(T, value);
  }
}

function hasLeft(T: Thread, obj: Obj): boolean {
  const view = T.local(jni.newLocalRef(T.env, obj.weak));
  return view === 0 || !isOnScreen(T, view);
}

/** A widget takes over the number of one that has left the screen, so that a location seldom depends on history. */
function newCell(T: Thread, obj: Obj, label: string): Cell {
  const taken = holders.get(T).get(label) ?? [];
  holders.get(T).set(label, taken);
  const free = taken.findIndex(([holder, since]) => since !== step && hasLeft(T, holder));
  const number = free < 0 ? taken.length : free;
  taken[number] = [obj, step];
  return new Cell(null, number === 0 ? label : `${label}#${number + 1}`, true);
}

/** Its location is `widget.ID.NAME`, or has the widget's class in place of a missing id. The next such ends in `#2`. */
export function propertyOf(T: Thread, view: Value, name: string, toggles = false): Property {
  const obj = identify(T, view as Ref);
  let all = properties.get(obj);
  if (all === undefined) properties.set(obj, (all = new Map<string, Property>()));
  let property = all.get(name);
  if (property === undefined) {
    const id = resourceName(T, view as Ref) || obj.klass.descriptor.replace(/.*\/|;/g, "");
    all.set(name, (property = new Property((thread) => newCell(thread, obj, labelled(`widget.${id}.${name}`)), toggles)));
  }
  return property;
}

/** Whether any widget's state may be symbolic. A run on taps alone is spared the bookkeeping. */
export function anyProperty(T: Thread): boolean {
  return app.mode === "state" || holders.get(T).size > 0;
}

/**
 * Follows strings and boxes through library code that has no model. They cannot change, so wherever the same object
 * comes out again, as a result or in a callback, it has the same term.
 */

import { jni, type Kind } from "../jni/functions.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { BOXED, classOf } from "../run/classes.js";
import { app, PerLife } from "../run/life.js";
import { Cell } from "../shadow/cells.js";
import { contentOf, identify, type Obj } from "../shadow/objects.js";
import { type Recording, step } from "../shadow/record.js";
import { contentShadow, type Shadow } from "../shadow/terms.js";
import { isString, partOf } from "./places.js";

interface Held {
  object: NativePointer;
  cell: Cell;
  /** The object that it was given to, and when. */
  holder: Obj | null;
  since: Recording;
}

const MAX_HELD = 1000;
/** The VM shares these between unrelated uses, so their identity proves little. */
const SHARED = /^(?:"|[ZBC] .*|[SIJ] -?(?:\d\d?|1[01]\d|12[0-8]))$/;
const MAY_HOLD = /^Ljava\/(?:lang\/(?:Object|String|CharSequence|Number|Integer|Long|Float|Double|Boolean|Comparable)|io\/Serializable);$/;

/** By content, the latest last. */
const held = new PerLife(() => ({ count: 0, byContent: new Map<string, Held[]>() }));

function isImmutable(T: Thread, value: Value): value is Ref {
  return isString(T, value) || (value instanceof Ref && BOXED.has(classOf(T, value).descriptor));
}

const wholes = new WeakMap<Obj, Obj>();

/** Says that `part` holds whatever `whole` does. */
export function shareHolder(part: Obj, whole: Obj): void {
  wholes.set(part, wholes.get(whole) ?? whole);
}

function holderOf(T: Thread, value: Value): Obj | null {
  if (!(value instanceof Ref) || value.handle.isNull() || isImmutable(T, value)) return null;
  return wholes.get(identify(T, value)) ?? identify(T, value);
}

/** Notes that library code, which is `holder`'s if that is an object, has been given `value`. */
export function hold(T: Thread, value: Value, shadow: Shadow, holder: Value = 0): void {
  if (!contentShadow(shadow)?.tainted || !isImmutable(T, value)) return;
  const all = held.get(T);
  const content = contentOf(T, value) as string;
  const alike = all.byContent.get(content) ?? [];
  const owner = holderOf(T, holder);
  const index = alike.findIndex((each) => each.holder === owner && jni.isSameObject(T.env, each.object, value.handle) !== 0);
  if (index < 0 && all.count >= MAX_HELD) return;
  const { object, cell } = index < 0 ? { object: app.life.keep(T, value), cell: new Cell(null, `library.value#${++all.count}`, true) } : alike.splice(index, 1)[0];
  cell.write(T, "L", value, shadow);
  all.byContent.set(content, [...alike, { object, cell, holder: owner, since: step }]);
}

let expected: { content: string; shadow: Shadow; during: Recording } | undefined;

/** For an event's own value on its way through a toolkit, which may copy it: in this Step, any equal value is that one. */
export function expectCopies(T: Thread, value: Value, shadow: Shadow): void {
  if (app.mode === "off") return;
  hold(T, value, shadow);
  expected = { content: contentOf(T, value) as string, shadow, during: step };
}

/** The shadow of a value of the declared `type` that has come out of library code. */
export function follow(T: Thread, type: string, value: Value, holder: Value = 0): Shadow {
  const { count, byContent } = held.get(T);
  if (count === 0 || !MAY_HOLD.test(type) || !isImmutable(T, value)) return null;
  const content = contentOf(T, value) as string;
  if (expected?.during === step && expected.content === content) hold(T, value, expected.shadow);
  const same = (byContent.get(content) ?? []).filter((each) => jni.isSameObject(T.env, each.object, value.handle) !== 0).reverse();
  const owner = same.length > 0 ? holderOf(T, holder) : null;
  const found = same.find((each) => owner !== null && each.holder === owner) ?? same.find((each) => each.since === step || !SHARED.test(content));
  return found?.cell.read(T, "L", value) ?? null;
}

/** A number has no identity. One that an object was given alone is known again if a getter of that object returns it. */
export function holdNumber(T: Thread, holder: Value, value: Value, shadow: Shadow): void {
  if (value instanceof Ref || (holder as Ref).handle.isNull()) return;
  const place = partOf(identify(T, holder as Ref), "given", false);
  if (shadow?.tainted ?? place.holds(T, value)) place.write(T, "I", value, shadow);
}

export function followNumber(T: Thread, holder: Value, kind: Kind, value: Value): Shadow {
  const place = partOf(identify(T, holder as Ref), "given", false);
  return kind !== "V" && place.holds(T, value) ? place.read(T, kind, value) : null;
}

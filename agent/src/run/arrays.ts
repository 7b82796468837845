import { jni, type Kind, kindOf } from "../jni/functions.js";
import { lang } from "../jni/members.js";
import { handleOf, Ref, type Thread, type Value } from "../jni/thread.js";
import { assumed } from "../shadow/assumptions.js";
import type { Cell } from "../shadow/cells.js";
import { identify, register } from "../shadow/objects.js";
import { compare, type Shadow } from "../shadow/terms.js";
import { checkIndex, checkNull, implicit } from "./checks.js";
import { loadClass, raise, type TypeLink } from "./classes.js";

/** Past this length only the elements with shadows are tracked one by one; a bitmap's pixels would swamp the Step. */
const MAX_TRACKED = 512;
const LENGTH = "length";

function lengthOf(T: Thread, array: Ref): number {
  return array.length >= 0 ? array.length : (array.length = jni.getArrayLength(T.env, array.handle));
}

export function arrayLength(T: Thread, array: Value, shadow: Shadow): number {
  checkNull(T, array, shadow);
  const length = lengthOf(T, array);
  T.shadow = identify(T, array).cells.get(LENGTH)?.read(T, "I", length) ?? null;
  return length;
}

export function newArray(T: Thread, type: TypeLink, length: number, shadow: Shadow): Ref {
  if (shadow) implicit(T, "size", length >= 0, compare("ge", shadow, 0));
  if (length < 0) throw raise(T, "NegativeArraySizeException", String(length));
  const element = type.descriptor.slice(1);
  const kind = kindOf(element);
  // JNI's NewObjectArray would initialise the element class on HotSpot.
  const array = (kind === "L"
    ? lang(T).newArray.call(T, new Ref(loadClass(T, element).handle), length)
    : T.local(jni.of[kind].newArray(T.env, length))) as Ref;
  T.check();
  array.length = length;
  const obj = register(T, array, type.get(T));
  if (shadow) obj.cell(LENGTH).write(T, "I", length, shadow, () => 0);
  return array;
}

export function filledArray(T: Thread, type: TypeLink, values: Value[], shadows: Shadow[]): Ref {
  const array = newArray(T, type, values.length, null);
  values.forEach((value, index) => putElement(T, array, null, index, null, value, shadows[index]));
  return array;
}

export function fillArray(T: Thread, array: Value, shadow: Shadow, values: Value[]): void {
  checkNull(T, array, shadow);
  if (values.length > 0) reach(T, array, null, values.length - 1, null);
  values.forEach((value, index) => putElement(T, array, null, index, null, value, null));
}

/** Checks the access, and gives the type of the elements. */
function reach(T: Thread, array: Value, shadow: Shadow, index: number, indexShadow: Shadow): Kind {
  const length = arrayLength(T, array, shadow);
  if (checkIndex(T, index, indexShadow, length, T.shadow)) return kindOf(identify(T, array as Ref).klass.descriptor[1]);
  throw raise(T, "ArrayIndexOutOfBoundsException", `length=${length}; index=${index}`);
}

function load(T: Thread, array: Ref, kind: Kind, index: number): Value {
  if (kind === "L") return T.local(jni.getObjectElement(T.env, array.handle, index));
  const { scratch } = T;
  jni.of[kind].getRegion(T.env, array.handle, index, 1, scratch);
  switch (kind) {
    case "Z": case "B": return scratch.readS8();
    case "C": return scratch.readU16();
    case "S": return scratch.readS16();
    case "J": case "D": return T.decode("J", scratch.readS64());
    default: return scratch.readS32();
  }
}

function cellAt(T: Thread, array: Ref, index: number, wanted: boolean): Cell | undefined {
  const obj = identify(T, array);
  return wanted || array.length <= MAX_TRACKED ? obj.cell(index) : obj.cells.get(index);
}

export function getElement(T: Thread, array: Ref, shadow: Shadow, index: number, indexShadow: Shadow): Value {
  const kind = reach(T, array, shadow, index, indexShadow);
  const value = load(T, array, kind, index);
  const cell = cellAt(T, array, index, false);
  // Library code may have written the array, and an untracked element is part of its state.
  identify(T, array).readState();
  T.shadow = cell?.read(T, kind, value) ?? null;
  return assumed(T, value);
}

/** Gives a shadow to an element that library code has just written. */
export function markElement(T: Thread, array: Ref, index: number, shadow: Shadow): void {
  const kind = reach(T, array, null, index, null);
  identify(T, array).cell(index).write(T, kind, load(T, array, kind, index), shadow);
}

export function putElement(
  T: Thread, array: Ref, arrayShadow: Shadow, index: number, indexShadow: Shadow, value: Value, shadow: Shadow,
): void {
  const kind = reach(T, array, arrayShadow, index, indexShadow);
  const cell = cellAt(T, array, index, shadow !== null || kind === "L");
  const old = cell && load(T, array, kind, index);
  if (kind === "L") {
    jni.setObjectElement(T.env, array.handle, index, handleOf(value));
    T.check();
  } else {
    jni.of[kind].setRegion(T.env, array.handle, index, 1, T.pack([kind], [value], 0));
  }
  if (cell) cell.write(T, kind, value, shadow, () => old as Value);
  else identify(T, array).change(`${index}=${value as number}`);
}

/** A Java thread as the agent sees it, and the values that it passes through JNI. */

import { fromD, fromF, toD, toF } from "../run/numbers.js";
import type { Klass } from "../run/classes.js";
import type { Obj, Origin } from "../shadow/objects.js";
import type { Shadow } from "../shadow/terms.js";
import { bindJni, jni, type Kind, slot } from "./functions.js";

/** A handle to an object, with what has been learnt through it. Other handles may lead to the same object. */
export class Ref {
  klass: Klass | null = null;
  obj: Obj | null = null;
  origin: Origin | null = null;
  text: string | null = null;
  length = -1;

  constructor(public handle: NativePointer) {}
}

export type Reference = Ref | 0;
/** What a register holds. Floats are their bits. */
export type Value = number | bigint | Ref;

/** A Java exception on its way through JavaScript frames. */
export class Thrown extends Error {
  constructor(readonly ref: Ref) {
    super("a Java exception");
  }
}

export const FUEL = 1024;
const MAX_ARGUMENTS = 256;

/** Frida lets another thread run during each JNI call, so nothing here may be shared between threads. */
export class Thread {
  env = NULL;
  /** The local references made so far. */
  refs: Ref[] = [];
  /** The shadow of the value that the last operation gave. */
  shadow: Shadow = null;
  /** The instruction being run, as method id and offset. */
  site = "";
  /** Back edges left before the next `refuel`. */
  fuel = FUEL;
  depth = 0;
  /** While this is above zero, hooked methods run their own bodies. */
  native = 0;
  /** A hooked method that is to run its own body once. */
  bypass = -1;
  readonly scratch = Memory.alloc(8 * MAX_ARGUMENTS);
  private readonly slots: NativePointer[] = [];

  /** Runs `work`, then frees the local references that it made. */
  frame<Result>(work: () => Result): Result {
    const base = this.refs.length;
    jni.pushLocalFrame(this.env, 64);
    try {
      return work();
    } finally {
      this.drop(base);
      jni.popLocalFrame(this.env, NULL);
    }
  }

  /** Forgets the references from `base` on, which JNI is about to free. */
  drop(base: number): void {
    const { refs } = this;
    while (refs.length > base) refs.pop()!.handle = NULL;
  }

  /** Runs `work` without shadowing the app code that it calls. */
  unseen<Result>(work: () => Result): Result {
    this.native++;
    try {
      return work();
    } finally {
      this.native--;
    }
  }

  local(handle: NativePointer): Reference {
    if (handle.isNull()) return 0;
    const ref = new Ref(handle);
    this.refs.push(ref);
    return ref;
  }

  /** Rethrows a pending Java exception as `Thrown`. */
  check(): void {
    if (jni.exceptionCheck(this.env) === 0) return;
    const handle = jni.exceptionOccurred(this.env);
    jni.exceptionClear(this.env);
    throw new Thrown(this.local(handle) as Ref);
  }

  /** From what a NativeFunction returns or a NativeCallback is given. */
  decode(kind: Kind, raw: unknown): Value {
    switch (kind) {
      case "L": return this.local(raw as NativePointer);
      case "J": return BigInt((raw as Int64).toString());
      case "F": return toF(raw as number);
      case "D": return toD(raw as number);
      case "V": return 0;
      default: return raw as number;
    }
  }

  encode(kind: Kind, value: Value): number | bigint | NativePointer {
    switch (kind) {
      case "L": return handleOf(value);
      case "F": return fromF(value as number);
      case "D": return fromD(value as bigint);
      default: return value as number | bigint;
    }
  }

  /** Lays out `values`, from `first` on, as JNI's array of arguments. A narrow value needs no type: it is little-endian. */
  pack(kinds: readonly Kind[], values: readonly Value[], first: number): NativePointer {
    for (let n = 0; n < kinds.length; n++) {
      const place = (this.slots[n] ??= this.scratch.add(8 * n));
      const value = values[first + n];
      if (kinds[n] === "L") place.writePointer(handleOf(value));
      else if (typeof value === "bigint") place.writeS64(value as unknown as Int64);
      else place.writeS32(value as number);
    }
    return this.scratch;
  }

  /** Goes through UTF-16 units, since JNI's and Frida's text conversions lose NULs and lone surrogates. */
  string(text: string): Ref {
    const units = new Uint16Array(text.length + 1);
    for (let n = 0; n < text.length; n++) units[n] = text.charCodeAt(n);
    const buffer = this.buffer(units.byteLength).writeByteArray(units.buffer);
    const ref = this.local(jni.newString(this.env, buffer, text.length)) as Ref;
    this.check();
    ref.text = text;
    return ref;
  }

  /** The content of a String, or "" for null. */
  text(value: Value): string {
    if (!(value instanceof Ref)) return "";
    if (value.text !== null) return value.text;
    const length = jni.getStringLength(this.env, value.handle);
    const buffer = this.buffer(2 * length);
    jni.getStringRegion(this.env, value.handle, 0, length, buffer);
    const units = new Uint16Array(buffer.readByteArray(2 * length) ?? new ArrayBuffer(0));
    let text = "";
    for (let n = 0; n < length; n += 4096) text += String.fromCharCode.apply(null, units.subarray(n, n + 4096) as unknown as number[]);
    return (value.text = text);
  }

  elements(array: Value, count?: number): Reference[] {
    if (!(array instanceof Ref)) return [];
    const length = count ?? jni.getArrayLength(this.env, array.handle);
    const found: Reference[] = [];
    for (let n = 0; n < length; n++) found.push(this.local(jni.getObjectElement(this.env, array.handle, n)));
    return found;
  }

  private buffer(size: number): NativePointer {
    return size <= 8 * MAX_ARGUMENTS ? this.scratch : Memory.alloc(size);
  }
}

export function handleOf(value: Value): NativePointer {
  return value === 0 ? NULL : (value as Ref).handle;
}

export function same(T: Thread, a: Value, b: Value): boolean {
  return a === b || (a instanceof Ref && b instanceof Ref && jni.isSameObject(T.env, a.handle, b.handle) !== 0);
}

const threads = new Map<number, Thread>();

export function currentThread(env: NativePointer): Thread {
  const id = Process.getCurrentThreadId();
  let thread = threads.get(id);
  if (thread === undefined) threads.set(id, (thread = new Thread()));
  thread.env = env;
  return thread;
}

/** Drops the state of threads that are in no hook; one that is still alive gets new state when it comes back. */
export function forgetIdleThreads(): void {
  for (const [id, thread] of threads) if (thread.depth === 0 && thread.native === 0) threads.delete(id);
}

function javaVm(): NativePointer {
  const runtime = Process.findModuleByName("libart.so") ?? Process.getModuleByName("libjvm.so");
  const found = Memory.alloc(2 * Process.pointerSize);
  const list = new NativeFunction(runtime.getExportByName("JNI_GetCreatedJavaVMs"), "int", ["pointer", "int", "pointer"]);
  list(found, 1, found.add(Process.pointerSize));
  return found.readPointer();
}

/** ART aborts when a thread ends while it is attached. */
export function detach(): void {
  const vm = javaVm();
  slot<(vm: NativePointer) => number>(vm, 5, "int")(vm);
}

/** Runs `work` on a thread that is not Java's, such as Frida's own, as a daemon thread of the process's VM. */
export function attached<Result>(work: (T: Thread) => Result): Result {
  const vm = javaVm();
  const found = Memory.alloc(Process.pointerSize);
  slot<(...args: NativePointer[]) => number>(vm, 7, "int", "pointer", "pointer")(vm, found, NULL);
  const env = found.readPointer();
  bindJni(env);
  const thread = currentThread(env);
  return thread.frame(() => work(thread));
}

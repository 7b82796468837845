/** JNI's function table, called raw: the bridge's wrappers cost ten to thirty times as much. */

type Pointer = NativePointer;
type Raw = number | bigint | Pointer;
type Getter = (env: Pointer, holder: Pointer, id: Pointer) => unknown;
type Setter = (env: Pointer, holder: Pointer, id: Pointer, value: Raw) => void;
type Caller = (env: Pointer, holder: Pointer, id: Pointer, args: Pointer) => unknown;
type Region = (env: Pointer, array: Pointer, start: number, count: number, buffer: Pointer) => void;

/** The functions that exist once for each Java type. */
export interface Typed {
  getField: Getter;
  setField: Setter;
  getStatic: Getter;
  setStatic: Setter;
  callVirtual: Caller;
  callStatic: Caller;
  callDirect: (env: Pointer, self: Pointer, owner: Pointer, id: Pointer, args: Pointer) => unknown;
  newArray: (env: Pointer, length: number) => Pointer;
  getRegion: Region;
  setRegion: Region;
}

const P = "pointer";
// In the order of the table. "L" stands for every reference type.
export const NATIVE_TYPES = {
  L: P, Z: "uint8", B: "int8", C: "uint16", S: "int16", I: "int", J: "int64", F: "float", D: "double", V: "void",
} as const;
export type Kind = keyof typeof NATIVE_TYPES;

export function kindOf(descriptor: string): Kind {
  return (descriptor[0] === "[" ? "L" : descriptor[0]) as Kind;
}

const onHotSpot = Process.findModuleByName("libjvm.so") !== null;
/** The entries that run no Java code and take no lock: references, fields, the content of strings and arrays. */
const LEAVES = [[19, 25], [31, 32], [95, 112], [145, 162], [164, 164], [171, 171], [173, 173], [199, 214], [220, 220], [226, 228]];

/**
 * On HotSpot a leaf keeps Frida's lock, which halves its cost. On ART it may not: a thread that has suspended the others
 * needs that lock to resume them.
 */
function optionsFor(index: number): NativeFunctionOptions {
  if (!onHotSpot) return {};
  return { traps: "none", scheduling: LEAVES.some(([first, last]) => index >= first && index <= last) ? "exclusive" : "cooperative" };
}

/** Entry `index` of the table that `object`, a JNIEnv or a JavaVM, points to. */
export function slot<F>(object: Pointer, index: number, result: string, ...parameters: string[]): F {
  const address = object.readPointer().add(index * Process.pointerSize).readPointer();
  // The VM handles faults of its own making, such as safepoint polls, so Frida must not take them.
  return new NativeFunction(address, result as "void", [P, ...parameters] as "pointer"[], { ...optionsFor(index), exceptions: "propagate" }) as F;
}

function bind(env: Pointer) {
  type Of<Parameters extends unknown[], Result> = (env: Pointer, ...args: Parameters) => Result;
  const ofOne = <Result>(index: number, result: string) => slot<Of<[Pointer], Result>>(env, index, result, P);
  const ofTwo = <Result>(index: number, result: string) => slot<Of<[Pointer, Pointer], Result>>(env, index, result, P, P);
  const ofThree = (index: number) => slot<Of<[Pointer, Pointer, Pointer], Pointer>>(env, index, P, P, P, P);
  const typed = (native: string, n: number): Typed => ({
    callVirtual: slot(env, 36 + 3 * n, native, P, P, P),
    callDirect: slot(env, 66 + 3 * n, native, P, P, P, P),
    callStatic: slot(env, 116 + 3 * n, native, P, P, P),
    getField: slot(env, 95 + n, native, P, P),
    getStatic: slot(env, 145 + n, native, P, P),
    setField: slot(env, 104 + n, "void", P, P, native === "void" ? P : native),
    setStatic: slot(env, 154 + n, "void", P, P, native === "void" ? P : native),
    newArray: slot(env, 174 + n, P, "int"),
    getRegion: slot(env, 198 + n, "void", P, "int", "int", P),
    setRegion: slot(env, 206 + n, "void", P, "int", "int", P),
  });
  return {
    of: Object.fromEntries(Object.entries(NATIVE_TYPES).map(([kind, native], n) => [kind, typed(native, n)])) as Record<Kind, Typed>,
    findClass: ofOne<Pointer>(6, P),
    getSuperclass: ofOne<Pointer>(10, P),
    throw: ofOne<number>(13, "int"),
    exceptionOccurred: slot<Of<[], Pointer>>(env, 15, P),
    exceptionClear: slot<Of<[], void>>(env, 17, "void"),
    pushLocalFrame: slot<Of<[number], number>>(env, 19, "int", "int"),
    popLocalFrame: ofOne<Pointer>(20, P),
    newGlobalRef: ofOne<Pointer>(21, P),
    deleteGlobalRef: ofOne<void>(22, "void"),
    deleteLocalRef: ofOne<void>(23, "void"),
    isSameObject: ofTwo<number>(24, "uint8"),
    newLocalRef: ofOne<Pointer>(25, P),
    allocObject: ofOne<Pointer>(27, P),
    newObject: ofThree(30),
    getObjectClass: ofOne<Pointer>(31, P),
    isInstanceOf: ofTwo<number>(32, "uint8"),
    getMethodId: ofThree(33),
    getFieldId: ofThree(94),
    getStaticMethodId: ofThree(113),
    getStaticFieldId: ofThree(144),
    newString: slot<Of<[Pointer, number], Pointer>>(env, 163, P, P, "int"),
    getStringLength: ofOne<number>(164, "int"),
    getArrayLength: ofOne<number>(171, "int"),
    getObjectElement: slot<Of<[Pointer, number], Pointer>>(env, 173, P, P, "int"),
    setObjectElement: slot<Of<[Pointer, number, Pointer], void>>(env, 174, "void", P, "int", P),
    registerNatives: slot<Of<[Pointer, Pointer, number], number>>(env, 215, "int", P, P, "int"),
    monitorEnter: ofOne<number>(217, "int"),
    monitorExit: ofOne<number>(218, "int"),
    getStringRegion: slot<Region>(env, 220, "void", P, "int", "int", P),
    newWeakRef: ofOne<Pointer>(226, P),
    deleteWeakRef: ofOne<void>(227, "void"),
    exceptionCheck: slot<Of<[], number>>(env, 228, "uint8"),
  };
}

export let jni: ReturnType<typeof bind>;

export function bindJni(env: Pointer): void {
  jni ??= bind(env);
}

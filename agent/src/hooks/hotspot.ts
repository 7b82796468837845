/** Hooks on the sandbox's JVM, whose class loader puts a gate at the top of each entry method. */

import { jni, kindOf } from "../jni/functions.js";
import { JavaClass } from "../jni/members.js";
import { currentThread, handleOf, Ref, type Thread, type Value } from "../jni/thread.js";
import type { Code } from "../run/code.js";
import { enter, initialiser, overhear, shadowed } from "../run/entry.js";
import type { Entries, Hooks, Listener } from "./hooks.js";

type Pointer = NativePointer;

function unpack(T: Thread, code: Code, self: Pointer, references: Pointer, primitives: Pointer): Value[] {
  const { kinds } = code.proto;
  const count = kinds.filter((kind) => kind !== "L").length;
  if (count > 0) jni.of.J.getRegion(T.env, primitives, 0, count, T.scratch);
  const longs = count > 0 ? new BigInt64Array(T.scratch.readByteArray(8 * count)!) : [];
  let [object, primitive] = [0, 0];
  const args = kinds.map((kind) => {
    if (kind === "L") return T.local(jni.getObjectElement(T.env, references, object++));
    const bits = longs[primitive++];
    return kind === "J" || kind === "D" ? bits : Number(BigInt.asIntN(32, bits));
  });
  return [T.local(self), ...args];
}

function pack(T: Thread, code: Code, result: Value, primitives: Pointer): Pointer {
  const kind = kindOf(code.proto.returns);
  if (kind === "L") return handleOf(result);
  if (kind !== "V") jni.of.J.setRegion(T.env, primitives, 0, 1, T.pack(["J"], [BigInt(result as number | bigint)], 0));
  return NULL;
}

const divert = new NativeCallback(
  (env, _gate, method, self, references, primitives) => {
    const T = currentThread(env);
    const code = shadowed(T, method);
    if (code === null) return references;
    return enter(T, code, () => unpack(T, code, self, references, primitives), (result) => pack(T, code, result, primitives)) ?? NULL;
  },
  "pointer",
  ["pointer", "pointer", "int", "pointer", "pointer", "pointer"],
);

const initialise = new NativeCallback(
  (env, _gate, descriptor, finished) => {
    const T = currentThread(env);
    initialiser(T, T.text(new Ref(descriptor)), finished !== 0);
  },
  "void",
  ["pointer", "pointer", "pointer", "uint8"],
);

/** By the names of the methods that the sandbox's `patches/Input.java` tells of. */
const listeners = new Map<string, Listener>();

const witness = new NativeCallback(
  (env, _witness, method, self, argument) => {
    const T = currentThread(env);
    const listener = listeners.get(T.text(new Ref(method)));
    if (listener) overhear(T, listener, self, argument);
  },
  "void",
  ["pointer", "pointer", "pointer", "pointer", "pointer"],
);

function precede(T: Thread, _owner: JavaClass, signature: string, listener: Listener): void {
  listeners.set(signature.slice(0, signature.indexOf("(")), listener);
  const host = new JavaClass(T, "droidconc.host.Witness");
  host.bind("called(Ljava/lang/String;Ljava/lang/Object;Ljava/lang/Object;)V", witness);
  host.staticField("on", "Z").set(T, 0, 1);
}

export function hotspotHooks(setup: Thread, entries: Entries): Hooks {
  const gate = new JavaClass(setup, "droidconc.dex.Gate");
  gate.bind("divert(ILjava/lang/Object;[Ljava/lang/Object;[J)Ljava/lang/Object;", divert);
  gate.bind("initialiser(Ljava/lang/String;Z)V", initialise);
  const scope = Object.entries(entries).map(([descriptor, methods]) => [descriptor, ...methods.map(([id]) => id)].join(" "));
  gate.staticMethod("configure(Ljava/lang/String;)V").call(setup, setup.string(scope.join("\n")));
  const on = gate.staticField("on", "Z");
  const loader = gate.staticField("loader", "Ljava/lang/ClassLoader;");
  const redirect = gate.staticMethod("redirect(Ljava/lang/String;)Ljava/lang/String;");
  const mute = gate.staticMethod("mute(Z)V");
  const tick = gate.staticMethod("tick(I)V");
  const coverage = gate.staticMethod("coverage()Ljava/lang/String;");
  const mark = gate.staticMethod("mark(Ljava/lang/String;)V");
  const monitors = new JavaClass(setup, "droidconc.runtime.Monitors");
  const [entering, exited] = ["entering", "exited"].map((name) => monitors.staticMethod(`${name}(Ljava/lang/Object;)V`));
  return {
    beforeLock: (T, monitor) => void entering.call(T, monitor),
    afterUnlock: (T, monitor) => void exited.call(T, monitor),
    enable(T, enabled) {
      on.set(T, 0, Number(enabled));
      if (!enabled) listeners.clear();
    },
    mute: (T, muted) => void mute.call(T, Number(muted)),
    pause: (T, paused) => on.set(T, 0, Number(!paused)),
    precede,
    loader: (T) => loader.get(T),
    redirect: (T, reference) => T.text(redirect.call(T, T.string(reference))) || null,
    tick: (T, loops) => void tick.call(T, loops),
    mark: (T, points) => void mark.call(T, T.string(points.join("\n"))),
    coverage: (T) => T.text(coverage.call(T)).split("\n").filter(Boolean),
  };
}

/**
 * Hooks on ART. A class is hooked when ART begins to initialise it, which is before it can have an instance. So no call
 * is missed, the agent never loads or initialises a class itself, and classes that the app does not use cost nothing.
 */

import { type Mangler, makeMethodMangler, revertGlobalPatches } from "frida-java-bridge/lib/android.js";
import { jni, NATIVE_TYPES } from "../jni/functions.js";
import { JavaClass, type Method, Proto } from "../jni/members.js";
import { currentThread, Ref, type Thread, type Value } from "../jni/thread.js";
import { enter, initialiser, overhear, shadowed } from "../run/entry.js";
import { step } from "../shadow/record.js";
import { ArtRuntime } from "./art-runtime.js";
import type { Entries, Hooks, Listener } from "./hooks.js";

type Pointer = NativePointer;

class Hook {
  /** The calls that are inside it now. */
  active = 0;
  mangler: Mangler | null = null;
  /** Set for a method of the framework, which is never shadowed. */
  listener: Listener | null = null;
  readonly proto: Proto;
  readonly callback: Pointer;

  constructor(readonly method: Pointer, readonly id: number, signature: string, call: (hook: Hook, raw: unknown[]) => unknown) {
    this.proto = new Proto(signature);
    const parameters = ["pointer", "pointer", ...this.proto.kinds.map((kind) => NATIVE_TYPES[kind])] as "pointer"[];
    this.callback = new NativeCallback((...raw) => call(this, raw) as void, NATIVE_TYPES[this.proto.result] as "void", parameters);
  }
}

export class ArtHooks implements Hooks {
  private readonly art: ArtRuntime;
  /** By the address of the method. */
  private readonly hooks = new Map<string, Hook>();
  /** Whether each class that has been hooked has a `<clinit>`, by the address of its first method. */
  private readonly hooked = new Map<string, boolean>();
  /** A thread may be on its way into a hook that has just been removed, so its memory is never freed. */
  private readonly retired: Mangler[] = [];
  private listeners: InvocationListener[] = [];
  private appLoader: Value = 0;
  private readonly loaderOf: Method;

  constructor(setup: Thread, private readonly entries: Entries) {
    this.loaderOf = new JavaClass(setup, "java.lang.Class").method("getClassLoader()Ljava/lang/ClassLoader;");
    this.art = new ArtRuntime(this.loaderOf.id);
  }

  /**
   * The bridge copies each hooked method, and tells the copy where its class has moved as a collection ends. It starts
   * to do so with its first hook, which is too late for a collection that is under way. So the first hook is a dummy, on
   * an abstract method, and a collection of our own outlasts any other.
   */
  private prime(T: Thread): void {
    const dummy = makeMethodMangler(new JavaClass(T, "java.io.Flushable").method("flush()V").id);
    dummy.replace(NULL, true, [], this.art.vm, this.art.api);
    dummy.revert(this.art.vm);
    this.retired.push(dummy);
    Interceptor.flush();
    const runtime = new JavaClass(T, "java.lang.Runtime");
    runtime.method("gc()V").call(T, runtime.staticMethod("getRuntime()Ljava/lang/Runtime;").call(T));
  }

  enable(T: Thread, on: boolean): void {
    if (on === this.listeners.length > 0) return;
    if (on) this.install(T);
    else this.remove();
  }

  precede(_T: Thread, owner: JavaClass, signature: string, listener: Listener): void {
    const { id } = owner.method(signature);
    const hook = this.hooks.get(String(id)) ?? new Hook(id, -1, signature, (...call) => this.call(...call));
    this.hooks.set(String(id), hook);
    hook.listener = listener;
    if (hook.mangler !== null) return;
    hook.mangler = makeMethodMangler(id);
    hook.mangler.replace(hook.callback, true, [], this.art.vm, this.art.api);
  }

  /** The loader of the first object that a hook was called on. */
  loader = (): Value => this.appLoader;
  redirect = (): null => null;
  tick = (): void => undefined;
  coverage = (): string[] => [];

  busy(): boolean {
    return [...this.hooks.values()].some((hook) => hook.active > 0);
  }

  dispose(): void {
    this.remove();
    for (const hook of this.hooks.values()) this.unhook(hook);
    revertGlobalPatches();
  }

  private install(T: Thread): void {
    this.prime(T);
    const hookLoaded = () => this.art.visitClasses((type) => this.hookClass(type));
    this.listeners = this.art.listen({
      initialising: (type) => this.initialising(type),
      verified: (type) => this.repair(type),
      imageAdded: hookLoaded,
    });
    Interceptor.flush();
    this.art.inside(hookLoaded);
    Interceptor.flush();
  }

  /** A hook that a thread is inside has to stay until that thread leaves: the collector walks its frame. */
  private remove(): void {
    for (const listener of this.listeners.splice(0)) listener.detach();
    for (const hook of this.hooks.values()) if (hook.active === 0) this.unhook(hook);
    this.hooked.clear();
  }

  private unhook(hook: Hook): void {
    const { mangler } = hook;
    if (mangler === null) return;
    hook.mangler = null;
    mangler.revert(this.art.vm);
    this.retired.push(mangler);
  }

  private initialising(type: Pointer): (() => void) | undefined {
    const descriptor = this.hookClass(type);
    if (descriptor === null) return undefined;
    const T = currentThread(this.art.vm.getEnv().handle);
    // ART initialises a superclass inside its subclass's bracket, where it would go unreported.
    step.initialised.add(descriptor);
    initialiser(T, descriptor, false);
    return () => initialiser(T, descriptor, true);
  }

  /** Gives the descriptor if the class is in scope and has a `<clinit>`. */
  private hookClass(type: Pointer): string | null {
    const descriptor = this.art.descriptorOf(type);
    if (descriptor === null || !(descriptor in this.entries)) return null;
    const methods = this.art.methodsOf(type);
    const key = String(methods[0]);
    if (!this.hooked.has(key)) {
      this.hooked.set(key, methods.some((method) => this.art.isInitialiser(method)));
      const indices = new Set(methods.map((method) => this.art.indexOf(method)));
      // Another loader may hold a different class of the same name.
      if (this.entries[descriptor].every(([id]) => indices.has(id & 0xffff))) for (const method of methods) this.hookMethod(method);
    }
    return this.hooked.get(key) ? descriptor : null;
  }

  private hookMethod(method: Pointer): void {
    const index = this.art.indexOf(method);
    const entry = this.entries[this.art.descriptorOf(this.art.ownerOf(method)) ?? ""]?.find(([id]) => (id & 0xffff) === index);
    if (entry === undefined) return;
    let hook = this.hooks.get(String(method));
    if (hook === undefined) this.hooks.set(String(method), (hook = new Hook(method, ...entry, (...call) => this.call(...call))));
    if (hook.mangler !== null) return;
    this.art.interpret(method);
    hook.mangler = makeMethodMangler(method);
    hook.mangler.replace(hook.callback, true, [], this.art.vm, this.art.api);
  }

  private repair(type: Pointer): void {
    if (!((this.art.descriptorOf(type) ?? "") in this.entries)) return;
    for (const method of this.art.methodsOf(type)) if (this.hooks.get(String(method))?.mangler) this.art.interpret(method);
  }

  private call(hook: Hook, [env, self, ...raw]: unknown[]): unknown {
    const T = currentThread(env as Pointer);
    const { kinds, result } = hook.proto;
    const unpack = () => [T.decode("L", self), ...kinds.map((kind, n) => T.decode(kind, raw[n]))];
    hook.active++;
    try {
      if (hook.listener) {
        overhear(T, hook.listener, self as Pointer, raw[0] as Pointer);
        return this.callOriginal(T, hook, unpack);
      }
      if (this.appLoader === 0) this.learnLoader(T, self as Pointer);
      const code = shadowed(T, hook.id);
      if (code === null) return this.callOriginal(T, hook, unpack);
      const returned = enter(T, code, unpack, (value) => T.encode(result, value)) ?? T.encode(result, result === "D" ? 0n : 0);
      return result === "V" ? undefined : returned;
    } finally {
      if (--hook.active === 0 && this.listeners.length === 0) this.unhook(hook);
    }
  }

  /** The bridge runs the method's own body when its hook calls it. An exception stays pending for the caller. */
  private callOriginal(T: Thread, hook: Hook, unpack: () => Value[]): unknown {
    const base = T.refs.length;
    const args = unpack();
    const self = (args[0] as Ref).handle;
    const type = jni.getObjectClass(T.env, self);
    const packed = T.pack(hook.proto.kinds, args, 1);
    T.drop(base);
    return jni.of[hook.proto.result].callDirect(T.env, self, type, hook.method, packed);
  }

  private learnLoader(T: Thread, self: Pointer): void {
    T.frame(() => {
      const loader = this.loaderOf.call(T, new Ref(jni.getObjectClass(T.env, self))) as Ref;
      this.appLoader = new Ref(jni.newGlobalRef(T.env, loader.handle));
    });
  }
}

/** Where a hook hands a call over to shadowed code. Both hook back ends come through here. */

import { explain } from "../controller.js";
import type { Listener } from "../hooks/hooks.js";
import { jni } from "../jni/functions.js";
import { Ref, type Thread, Thrown, type Value } from "../jni/thread.js";
import { hold } from "../models/following.js";
import { entryShadows } from "../models/index.js";
import { noteResult } from "../models/streams.js";
import { contentOf, Obj, register } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { callNatively } from "./calls.js";
import { classOf, raise } from "./classes.js";
import { type Code, codeOf } from "./code.js";
import { app } from "./life.js";
import { isCut } from "./thrift.js";

/** The code to run for a hooked call, or null if the method is to run its own body. */
export function shadowed(T: Thread, method: number): Code | null {
  if (T.bypass === method) {
    T.bypass = -1;
    return null;
  }
  if (app.mode === "off" || T.native > 0 || isCut(T)) return null;
  const code = codeOf(method);
  return code.isRestless || code.admits(T) ? code : null;
}

/**
 * Runs a hooked call. `unpack` gives the receiver and the arguments, and `pack` turns the result into what the hook
 * returns. If the method throws, the exception is left pending and the result is undefined.
 */
export function enter<Result>(T: Thread, code: Code, unpack: () => Value[], pack: (result: Value) => Result): Result | undefined {
  const base = T.refs.length;
  const { site } = T;
  try {
    const args = unpack();
    if (code.isRestless && !code.admits(T)) return pack(callNatively(T, code, args, false));
    introduce(T, code, args);
    const result = code.run(T, args, entryShadows(T, code, args));
    const { shadow } = T;
    hold(T, result, shadow);
    noteResult(T, code, result, shadow);
    const returned = result instanceof Ref && contentOf(T, result);
    if (returned instanceof Obj) step.roots.push(returned);
    return pack(result);
  } catch (error) {
    if (error instanceof Thrown) step.throwSite ||= T.site;
    else step.fault = explain(error);
    const thrown = error instanceof Thrown ? error : raise(T, "InternalError", `droidconc's agent failed: ${step.fault}`);
    if (T.depth === 0) app.watcher?.escaping();
    jni.throw(T.env, thrown.ref.handle);
    return undefined;
  } finally {
    T.site = site;
    T.drop(base);
  }
}

/** Tells a listener of a call to the framework. Whatever goes wrong in it, the call goes ahead. */
export function overhear(T: Thread, listener: Listener, self: NativePointer, argument: NativePointer): void {
  if (app.mode === "off") return;
  try {
    T.frame(() => listener(T, T.local(self), T.local(argument)));
  } catch (error) {
    step.fault = explain(error);
  }
}

function introduce(T: Thread, code: Code, args: Value[]): void {
  const { context, event } = step;
  const { world } = app.life;
  if (T.depth === 0) step.entries.add(code.id);
  args.forEach((arg, n) => {
    if (arg instanceof Ref) arg.origin = { describe: () => `${world} ${context} ${event} ${code.id} ${n}` };
  });
  const self = args[0] as Ref;
  if (!code.signature.startsWith("<init>")) return;
  const constructed = register(T, self, classOf(T, self));
  constructed.handedIn = true;
  step.roots.push(constructed);
}

/** Class initialisers are left to the VM, and so is all that they call. The controller decides whether that matters. */
export function initialiser(T: Thread, descriptor: string, finished: boolean): void {
  if (!finished && T.native === 0) step.initialised.add(descriptor);
  T.native = Math.max(0, T.native + (finished ? -1 : 1));
}

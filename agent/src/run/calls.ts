/** Calls from shadowed code. Those within the scope stay in JavaScript; the rest go through JNI. */

import { ask } from "../controller.js";
import { forName, Proto } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { modelFor } from "../models/index.js";
import { type Effect, LibraryMethod } from "../shadow/library.js";
import type { Shadow } from "../shadow/terms.js";
import { checkNull } from "./checks.js";
import { classOf, type Klass, loadClass, TypeLink } from "./classes.js";
import { Code, codeOf } from "./code.js";
import { BundledMethod } from "./helpers.js";
import { app, type Life } from "./life.js";

export type Dispatch = "virtual" | "direct" | "static";
type Target = Code | LibraryMethod | BundledMethod;

const FOR_NAME = "Ljava/lang/Class;->forName(Ljava/lang/String;)Ljava/lang/Class;";
const targets = new Map<string, Target>();

/** A method that an instruction names. */
export class CallLink {
  private readonly start: TypeLink;
  private readonly signature: string;
  private readonly proto: Proto;
  /** The static method that the sandbox has app code call instead, as owner and signature. */
  private redirect: string[] | null | undefined;
  private last: { life: Life; klass: Klass; target: Target } | undefined;

  /** A call that is not virtual is looked up from the class `start`. */
  constructor(private readonly dispatch: Dispatch, start: string, private readonly reference: string) {
    this.start = new TypeLink(start);
    this.signature = reference.split("->")[1];
    this.proto = new Proto(this.signature);
  }

  invoke(T: Thread, args: Value[], shadows: Shadow[]): Value {
    if (this.dispatch !== "static") checkNull(T, args[0], shadows[0]);
    let last = this.last?.life === app.life ? this.last : undefined;
    const klass = this.dispatch === "virtual" ? classOf(T, args[0] as Ref, last?.klass) : this.start.get(T);
    // A frame that outlives the hooks has no controller to ask for code.
    if (app.mode === "off") return this.callLibrary(T, klass, args);
    if (last?.klass !== klass) last = this.last = { life: app.life, klass, target: this.resolve(T, klass) };
    const { target } = last;
    if (!(target instanceof Code)) return target.call(T, args, shadows, (given) => this.callLibrary(T, klass, given));
    if (this.dispatch === "static") klass.initialise(T);
    if (target.admits(T)) return target.run(T, args, shadows);
    const result = callNatively(T, target, args, this.dispatch === "static");
    T.shadow = null;
    return result;
  }

  private resolve(T: Thread, klass: Klass): Target {
    const key = `${klass.descriptor} ${this.reference}`;
    let target = targets.get(key);
    if (target === undefined) {
      const { superclasses, interfaces } = klass.lineage(T);
      const answer = ask<{ method: number } | { kind: Effect; label: string; bundled: number | null }>("link", this.reference, superclasses, interfaces);
      if ("method" in answer) target = codeOf(answer.method);
      else {
        const model = modelFor([...superclasses, ...interfaces], this.signature);
        const [isStatic, bundled] = [this.dispatch === "static", model ? null : answer.bundled];
        target = new LibraryMethod(answer.label, answer.kind, this.signature, isStatic, model, bundled !== null);
        if (bundled !== null) target = new BundledMethod(bundled, target, this.signature, isStatic);
      }
      targets.set(key, target);
    }
    return target;
  }

  private callLibrary(T: Thread, klass: Klass, args: Value[]): Value {
    if (this.redirect === undefined) {
      const exempt = this.dispatch === "direct" && !this.signature.startsWith("<");
      this.redirect = exempt ? null : (app.hooks.redirect(T, this.reference)?.split("->") ?? null);
    }
    if (this.redirect !== null) return loadClass(T, this.redirect[0]).method(T, this.redirect[1], true).apply(T, args);
    // It would search the loader of the hook's frame, which need not be the app's.
    if (this.reference === FOR_NAME && args[0] !== 0) return forName(T, T.text(args[0]), true, app.hooks.loader(T));
    // Looking a method up in an array class would initialise the element class on HotSpot.
    const owner = klass.descriptor[0] === "[" ? loadClass(T, "Ljava/lang/Object;") : klass;
    const method = owner.method(T, this.signature, this.dispatch === "static", this.proto);
    if (this.dispatch === "direct" && (args[0] as Ref).handle.isNull()) {
      // A String cannot be allocated first and initialised later. Every alias shares this Ref.
      (args[0] as Ref).handle = method.construct(T, ...args.slice(1)).handle;
      T.refs[T.refs.length - 1] = args[0] as Ref;
      return 0;
    }
    return method.apply(T, args, this.dispatch === "direct");
  }
}

/** Runs the method's own body. Past a budget, so does all that it calls. */
export function callNatively(T: Thread, code: Code, args: Value[], isStatic: boolean): Value {
  const method = loadClass(T, code.owner).method(T, code.signature, isStatic, code.proto);
  const { life } = app;
  const isWhole = code.unsupported === undefined;
  if (isWhole) app.hooks.mute?.(T, true);
  else T.bypass = code.id;
  life.nativeCalls++;
  try {
    return isWhole ? T.unseen(() => method.apply(T, args, true)) : method.apply(T, args, true);
  } finally {
    life.nativeCalls--;
    T.bypass = -1;
    if (isWhole) app.hooks.mute?.(T, false);
  }
}

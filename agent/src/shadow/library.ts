/** Calls that leave the scope. The real method runs; its summary says what it read and wrote, its model what it means. */

import { Proto, STRING } from "../jni/members.js";
import { Ref, same, type Thread, Thrown, type Value } from "../jni/thread.js";
import { deposit, withdraw } from "../models/copies.js";
import { follow, followNumber, hold, holdNumber } from "../models/following.js";
import { Call, type Model } from "../models/model.js";
import { itemOf } from "../models/places.js";
import { app } from "../run/life.js";
import { isOnScreen } from "../ui/views.js";
import { assumed } from "./assumptions.js";
import { contentOf, digest, identify, Obj } from "./objects.js";
import { step } from "./record.js";
import { bounded, type Shadow } from "./terms.js";

/** The kinds of the controller's `compiler/summaries.toml`. */
export type Effect = "ignored" | "pure" | "makes" | "reads" | "local" | "sets" | "widget" | "observed" | "writes" | "everything";

/** Calls of these kinds keep none of their arguments. */
const FORGETFUL: Effect[] = ["ignored", "pure", "reads"];

function describe(T: Thread, values: Value[]): string {
  let text = "";
  for (const value of values) {
    const content = contentOf(T, value);
    text += content instanceof Obj ? `(${content.describe()})` : `(${content})`;
  }
  return text;
}

function objectsIn(T: Thread, values: Value[]): Obj[] {
  return values.map((value) => contentOf(T, value)).filter((content) => content instanceof Obj);
}

export class LibraryMethod {
  private readonly proto: Proto;
  private readonly constructs: boolean;

  constructor(
    private readonly label: string,
    private readonly effect: Effect,
    private readonly signature: string,
    private readonly isStatic: boolean,
    private readonly model: Model | undefined,
    private readonly isBundled = false,
  ) {
    this.proto = new Proto(signature);
    this.constructs = signature.startsWith("<init>");
  }

  /** `perform` makes the real call. */
  call(T: Thread, args: Value[], shadows: Shadow[], perform: (args: Value[]) => Value): Value {
    const { site } = T;
    const symbolic = shadows.some((shadow) => shadow !== null && shadow.sort !== "R");
    const call = this.model && new Call(T, this.label, this.proto, this.isStatic, args, shadows);
    if (symbolic && !call && this.effect !== "ignored") step.concretised.add(this.label);
    this.summarise(T, args, symbolic && !call);
    if (symbolic && !call && !FORGETFUL.includes(this.effect)) args.forEach((arg, n) => this.entrust(T, arg, shadows[n], args[0]));
    if (this.isBundled && !this.isStatic && args.length === 2) holdNumber(T, args[0], args[1], shadows[1]);
    const outcome = call && this.model.before?.(call);
    let result: Value;
    try {
      result = perform(args);
    } catch (error) {
      T.site = site;
      if (call && error instanceof Thrown) this.model.threw?.(call, error.ref);
      throw error;
    }
    T.site = site;
    if (this.effect === "writes") this.overwrite(T, args);
    if (result instanceof Ref) {
      // A builder that returns itself keeps what is known about it.
      if (!this.isStatic && same(T, result, args[0])) result = args[0];
      else result.origin = this.originOf(args);
    }
    if (call) T.shadow = bounded((outcome ? outcome(result) : this.model.after?.(call, result)) ?? null);
    else if (this.isBundled && !this.isStatic && args.length === 1 && this.proto.result !== "L") T.shadow = followNumber(T, args[0], this.proto.result, result);
    else T.shadow = follow(T, this.proto.returns, result, args[0]) ?? (this.isBundled && this.proto.returns === STRING ? withdraw(T, STRING, result) : null);
    return assumed(T, result);
  }

  /** The same method, where it has turned out to do nothing but what `model` says. */
  asPure(model: Model): LibraryMethod {
    return new LibraryMethod(this.label, "pure", this.signature, this.isStatic, model);
  }

  /** A bundled library may be a store, such as Room's. */
  private entrust(T: Thread, value: Value, shadow: Shadow, holder: Value): void {
    hold(T, value, shadow, holder);
    if (!this.isBundled || !shadow?.tainted || shadow.sort === "R") return;
    if (!(value instanceof Ref)) deposit(T, [shadow.sort, value], shadow);
    else deposit(T, itemOf(T, "L", value), shadow);
  }

  /** Drops the terms in the arrays of primitives that the call was given. Objects are told apart by their identity. */
  private overwrite(T: Thread, args: Value[]): void {
    const copies = this.label === "java.lang.System.arraycopy";
    for (const array of objectsIn(T, copies ? [args[2]] : args)) {
      if (!/^\[.$/.test(array.klass.descriptor)) continue;
      const [from, to] = copies ? [args[3] as number, (args[3] as number) + (args[4] as number)] : [0, Infinity];
      array.overwritten = step;
      for (const [index, cell] of array.cells) if (typeof index === "number" && index >= from && index < to) cell.forget();
    }
  }

  private summarise(T: Thread, args: Value[], symbolic: boolean): void {
    const { effect } = this;
    if (effect === "ignored") return void step.ignored.add(this.label);
    if (effect === "pure") {
      // What it makes of an array or a builder depends on that object's state.
      step.readsLibrary ||= args.some((arg) => arg instanceof Ref && contentOf(T, arg) instanceof Obj);
      return;
    }
    if (effect === "everything") step.opaque.add(this.label);
    const self = this.isStatic || (args[0] as Ref).handle.isNull() ? null : args[0] as Ref;
    if (effect === "reads" || effect === "makes" || effect === "observed") return void (step.readsLibrary = true);
    const receiver = self && identify(T, self);
    const rest = self ? args.slice(1) : args;
    step.readsLibrary ||= !receiver?.fresh;
    if (receiver && (effect === "local" || (effect === "widget" && receiver.fresh))) {
      receiver.change(this.signature + describe(T, rest));
    } else if (receiver && effect === "sets") {
      // Any other change to the object may have undone the last setting, so its history is part of the value.
      receiver.cell(this.label.slice(this.label.lastIndexOf(".") + 1)).poke(describe(T, rest) + receiver.readState());
    } else if (effect === "widget" && !symbolic && self && isOnScreen(T, self)) {
      return;
    } else {
      return this.writeWorld(T, args, receiver);
    }
    for (const held of objectsIn(T, rest)) if (held.fresh) receiver.holds.push(held);
  }

  /** Library code is deterministic, so two runs that made the same calls have left it in the same state. */
  private writeWorld(T: Thread, args: Value[], receiver: Obj | null): void {
    const described = describe(T, args);
    const world = (app.life.world = digest(app.life.world + this.label + this.signature + described));
    step.readsLibrary = true;
    step.effects.add(this.label);
    for (const obj of objectsIn(T, args)) {
      if (obj === receiver || obj.klass.descriptor[0] === "[") obj.change(world);
      // A constructor alone does not hand its object to anyone.
      if (obj !== receiver || !this.constructs) step.roots.push(obj);
    }
  }

  private originOf(args: Value[]): Ref["origin"] {
    const setting = this.effect === "pure" ? "" : `${app.life.world} ${step.context}`;
    return { makes: this.effect === "makes", describe: (T) => `${setting} ${this.label}${this.signature}${describe(T, args)}` };
  }
}

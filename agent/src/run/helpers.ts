/** Calls to the helpers of bundled libraries. They run natively, unless they are given something symbolic. */

import { ask } from "../controller.js";
import { Proto } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { holdsSymbols } from "../models/collections.js";
import { Recogniser } from "../models/helpers.js";
import { Call } from "../models/model.js";
import { textShadow } from "../models/places.js";
import type { LibraryMethod } from "../shadow/library.js";
import type { Shadow } from "../shadow/terms.js";
import { loadClass } from "./classes.js";
import { codeOf } from "./code.js";

const CONTAINERS = /^L(?:java\/lang\/(?:CharSequence|Iterable|Object)|java\/util\/(?:List|Collection));$/;

/** A method of the app's package that lies outside the scope and has no model. */
export class BundledMethod {
  private readonly proto: Proto;
  private readonly recogniser = new Recogniser();
  private isHelper: boolean | undefined;

  constructor(private readonly id: number, private readonly native: LibraryMethod, signature: string, private readonly isStatic: boolean) {
    this.proto = new Proto(signature);
  }

  /** `perform` makes the real call. */
  call(T: Thread, args: Value[], shadows: Shadow[], perform: (args: Value[]) => Value): Value {
    if (this.isHelper === false || !this.isGivenSymbols(T, args, shadows)) return this.native.call(T, args, shadows, perform);
    if (!(this.isHelper ??= ask<{ is: boolean }>("isHelper", this.id).is)) return this.native.call(T, args, shadows, perform);
    const { site } = T;
    const model = this.isStatic ? this.recogniser.modelFor(new Call(T, "", this.proto, true, args, shadows), perform) : null;
    if (model) return this.native.asPure(model).call(T, args, shadows, perform);
    const code = codeOf(this.id);
    if (code.unsupported !== undefined || !code.admits(T)) return this.native.call(T, args, shadows, perform);
    try {
      if (this.isStatic) loadClass(T, code.owner).initialise(T);
      return code.run(T, args, shadows);
    } finally {
      // A crash is known by the app's own instruction.
      T.site = site;
    }
  }

  /** Where all state is symbolic, so is nearly every number, and those alone are no reason. */
  private isGivenSymbols(T: Thread, args: Value[], shadows: Shadow[]): boolean {
    const first = this.isStatic ? 0 : 1;
    return args.some((arg, n) => {
      if (shadows[n]?.tainted ?? false) return true;
      if (!(arg instanceof Ref) || n < first) return false;
      if (shadows[n]?.sort === "S") return true;
      return CONTAINERS.test(this.proto.types[n - first]) && (holdsSymbols(T, arg) || textShadow(T, arg, null) !== null);
    });
  }
}

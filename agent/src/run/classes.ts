/** The classes that shadowed code meets. */

import { jni } from "../jni/functions.js";
import { forName, JavaClass, lang, Method, type Proto } from "../jni/members.js";
import { Ref, type Thread, Thrown, type Value } from "../jni/thread.js";
import { app, PerLife } from "./life.js";

export interface Lineage {
  /** The class itself, then upwards. */
  superclasses: string[];
  interfaces: string[];
}

const lineages = new Map<string, Lineage>();

export function nameOf(descriptor: string): string {
  return (descriptor[0] === "L" ? descriptor.slice(1, -1) : descriptor).replaceAll("/", ".");
}

function descriptorOf(T: Thread, type: Ref): string {
  const path = T.text(lang(T).className.call(T, type)).replaceAll(".", "/");
  return path[0] === "[" ? path : `L${path};`;
}

export class Klass {
  handle = NULL;
  descriptor = "";
  /** Whether it is in scope. */
  own = false;
  private initialised = false;
  private readonly methods = new Map<string, Method>();

  constructor(public weak: NativePointer) {}

  method(T: Thread, signature: string, isStatic: boolean, proto?: Proto): Method {
    let method = this.methods.get(signature);
    if (method === undefined) this.methods.set(signature, (method = new Method(T, this.handle, signature, isStatic, proto)));
    return method;
  }

  initialise(T: Thread): void {
    if (this.initialised) return;
    forName(T, nameOf(this.descriptor), true, app.hooks.loader(T));
    this.initialised = true;
  }

  parent(T: Thread): Klass | null {
    const parent = T.local(jni.getSuperclass(T.env, this.handle));
    return parent === 0 ? null : klassFor(T, parent);
  }

  lineage(T: Thread): Lineage {
    let lineage = lineages.get(this.descriptor);
    if (lineage === undefined) {
      const above = this.parent(T)?.lineage(T) ?? { superclasses: [], interfaces: [] };
      const direct = T.elements(lang(T).interfaces.call(T, new Ref(this.handle))).map((each) => klassFor(T, each as Ref));
      const interfaces = direct.flatMap((each) => [each.descriptor, ...each.lineage(T).interfaces]);
      lineage = {
        superclasses: [this.descriptor, ...above.superclasses],
        interfaces: [...new Set([...interfaces, ...above.interfaces])],
      };
      lineages.set(this.descriptor, lineage);
    }
    return lineage;
  }
}

/** `type` is a java.lang.Class. */
export function klassFor(T: Thread, type: Ref): Klass {
  const klass = app.life.classes.obtain(T, type, (weak) => new Klass(weak));
  if (klass.descriptor === "") {
    klass.handle = app.life.keep(T, type);
    const descriptor = descriptorOf(T, type);
    klass.own = app.scope.has(descriptor);
    klass.descriptor = descriptor;
  }
  return klass;
}

/** `likely` saves the lookup where it is right. */
export function classOf(T: Thread, ref: Ref, likely?: Klass): Klass {
  if (ref.klass !== null) return ref.klass;
  const type = new Ref(jni.getObjectClass(T.env, ref.handle));
  ref.klass = likely && jni.isSameObject(T.env, type.handle, likely.handle) !== 0 ? likely : klassFor(T, type);
  jni.deleteLocalRef(T.env, type.handle);
  return ref.klass;
}

/** Whether the value is an object whose class is, extends or implements the type. */
export function isSubtype(T: Thread, value: Value, descriptor: string): boolean {
  if (!(value instanceof Ref)) return false;
  const { superclasses, interfaces } = classOf(T, value).lineage(T);
  return superclasses.includes(descriptor) || interfaces.includes(descriptor);
}

/** Calls an instance method. Unlike `invoke`, it leaves the app's code that it reaches shadowed. */
export function perform(T: Thread, self: Value, signature: string, ...args: Value[]): Value {
  return classOf(T, self as Ref).method(T, signature, false).call(T, self, ...args);
}

export function loadClass(T: Thread, descriptor: string): Klass {
  let klass = app.life.classesByName.get(descriptor);
  if (klass !== undefined) return klass;
  try {
    klass = klassFor(T, forName(T, nameOf(descriptor), false, app.hooks.loader(T)));
  } catch (error) {
    const missing = error instanceof Thrown && classOf(T, error.ref).descriptor === "Ljava/lang/ClassNotFoundException;";
    throw missing ? raise(T, "NoClassDefFoundError", `Failed resolution of: ${descriptor}`) : error;
  }
  app.life.classesByName.set(descriptor, klass);
  return klass;
}

const BOXES: Record<string, string> = {
  Z: "Boolean", B: "Byte", C: "Character", S: "Short", I: "Integer", J: "Long", F: "Float", D: "Double", V: "Void",
};
/** The primitive type that each boxing class holds. */
export const BOXED = new Map(Object.entries(BOXES).map(([type, name]) => [`Ljava/lang/${name};`, type]));

/** A type that an instruction names. */
export class TypeLink extends PerLife<Klass> {
  constructor(readonly descriptor: string) {
    super((T) =>
      descriptor in BOXES
        ? klassFor(T, new JavaClass(T, `java.lang.${BOXES[descriptor]}`).staticField("TYPE", "Ljava/lang/Class;").get(T) as Ref)
        : loadClass(T, descriptor),
    );
  }

  object(T: Thread): Ref {
    return new Ref(this.get(T).handle);
  }

  holds(T: Thread, ref: Ref): boolean {
    return jni.isInstanceOf(T.env, ref.handle, this.get(T).handle) !== 0;
  }
}

/** An exception of java.lang, ready to be thrown. */
export function raise(T: Thread, name: string, message: string): Thrown {
  const constructor = loadClass(T, `Ljava/lang/${name};`).method(T, "<init>(Ljava/lang/String;)V", false);
  return new Thrown(constructor.construct(T, T.string(message)));
}

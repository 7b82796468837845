/** Methods and fields with their JNI ids resolved. */

import { jni, type Kind, kindOf, type Typed } from "./functions.js";
import { handleOf, Ref, type Thread, type Value } from "./thread.js";

export const STRING = "Ljava/lang/String;";

export class Proto {
  readonly types: string[];
  readonly kinds: Kind[];
  readonly returns: string;
  readonly result: Kind;

  /** `text` holds `(Args)Ret`, after a name or a whole reference. */
  constructor(text: string) {
    const [parameters, returns] = text.slice(text.indexOf("(") + 1).split(")");
    this.types = parameters.match(/\[*(?:L[^;]+;|.)/g) ?? [];
    this.kinds = this.types.map(kindOf);
    this.returns = returns;
    this.result = kindOf(returns);
  }
}

const utf8 = (text: string) => Memory.allocUtf8String(text);

/** Looking a member up initialises its class. */
export class Method {
  readonly id: NativePointer;
  readonly proto: Proto;
  private readonly typed: Typed;

  constructor(T: Thread, readonly owner: NativePointer, signature: string, readonly isStatic: boolean, proto?: Proto) {
    const split = signature.indexOf("(");
    const [name, types] = [utf8(signature.slice(0, split)), utf8(signature.slice(split))];
    this.id = (isStatic ? jni.getStaticMethodId : jni.getMethodId)(T.env, owner, name, types);
    T.check();
    this.proto = proto ?? new Proto(signature);
    this.typed = jni.of[this.proto.result];
  }

  /** `args` starts with the receiver, if there is one. `exactly` passes over overrides. */
  apply(T: Thread, args: readonly Value[], exactly = false): Value {
    const packed = T.pack(this.proto.kinds, args, this.isStatic ? 0 : 1);
    const raw = this.isStatic
      ? this.typed.callStatic(T.env, this.owner, this.id, packed)
      : exactly
        ? this.typed.callDirect(T.env, handleOf(args[0]), this.owner, this.id, packed)
        : this.typed.callVirtual(T.env, handleOf(args[0]), this.id, packed);
    T.check();
    return T.decode(this.proto.result, raw);
  }

  call(T: Thread, ...args: Value[]): Value {
    return this.apply(T, args);
  }

  construct(T: Thread, ...args: Value[]): Ref {
    const handle = jni.newObject(T.env, this.owner, this.id, T.pack(this.proto.kinds, args, 0));
    T.check();
    return T.local(handle) as Ref;
  }
}

export class Field {
  readonly kind: Kind;
  private readonly id: NativePointer;
  private readonly typed: Typed;

  constructor(T: Thread, private readonly owner: NativePointer, name: string, type: string, private readonly isStatic: boolean) {
    const [rawName, rawType] = [utf8(name), utf8(type)];
    this.id = (isStatic ? jni.getStaticFieldId : jni.getFieldId)(T.env, owner, rawName, rawType);
    T.check();
    this.kind = kindOf(type);
    this.typed = jni.of[this.kind];
  }

  get(T: Thread, self: Value = 0): Value {
    const raw = this.isStatic
      ? this.typed.getStatic(T.env, this.owner, this.id)
      : this.typed.getField(T.env, (self as Ref).handle, this.id);
    return this.kind === "I" ? (raw as number) : T.decode(this.kind, raw);
  }

  set(T: Thread, self: Value, value: Value): void {
    const raw = T.encode(this.kind, value);
    if (this.isStatic) this.typed.setStatic(T.env, this.owner, this.id, raw);
    else this.typed.setField(T.env, (self as Ref).handle, this.id, raw);
  }
}

/** A class that outlives the app, for the agent's own use. */
export class JavaClass {
  readonly handle: NativePointer;

  /** `name` is dotted. Without a `loader`, the class must be on the boot or the system class path. */
  constructor(private readonly T: Thread, name: string, loader?: Value) {
    const path = utf8(name.replaceAll(".", "/"));
    const found = loader === undefined ? jni.findClass(T.env, path) : forName(T, name, false, loader).handle;
    T.check();
    this.handle = jni.newGlobalRef(T.env, found);
  }

  /** These four use the thread that made the class, so call them at once. */
  method(signature: string): Method {
    return new Method(this.T, this.handle, signature, false);
  }

  staticMethod(signature: string): Method {
    return new Method(this.T, this.handle, signature, true);
  }

  field(name: string, type: string): Field {
    return new Field(this.T, this.handle, name, type, false);
  }

  staticField(name: string, type: string): Field {
    return new Field(this.T, this.handle, name, type, true);
  }

  holds(T: Thread, value: Value): value is Ref {
    return value instanceof Ref && jni.isInstanceOf(T.env, value.handle, this.handle) !== 0;
  }

  /** Binds a static native method. The callback must stay reachable. */
  bind(signature: string, callback: NativePointer): void {
    const split = signature.indexOf("(");
    const parts = [utf8(signature.slice(0, split)), utf8(signature.slice(split)), callback];
    const entry = Memory.alloc(parts.length * Process.pointerSize);
    parts.forEach((part, n) => entry.add(n * Process.pointerSize).writePointer(part));
    jni.registerNatives(this.T.env, this.handle, entry, 1);
    this.T.check();
  }
}

/** Makes something on first use. Two threads may both make it, which does no harm. */
export function lazy<Made>(make: (T: Thread) => Made): (T: Thread) => Made {
  let made: Made | undefined;
  return (T) => (made ??= make(T));
}

export const lang = lazy((T) => {
  const [object, type, enumeration] = ["Object", "Class", "Enum"].map((name) => new JavaClass(T, `java.lang.${name}`));
  const writer = new JavaClass(T, "java.io.StringWriter");
  return {
    string: new JavaClass(T, "java.lang.String"),
    toString: object.method("toString()Ljava/lang/String;"),
    identityHash: new JavaClass(T, "java.lang.System").staticMethod("identityHashCode(Ljava/lang/Object;)I"),
    forName: type.staticMethod("forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;"),
    className: type.method("getName()Ljava/lang/String;"),
    interfaces: type.method("getInterfaces()[Ljava/lang/Class;"),
    newArray: new JavaClass(T, "java.lang.reflect.Array").staticMethod("newInstance(Ljava/lang/Class;I)Ljava/lang/Object;"),
    enumeration,
    enumName: enumeration.method("name()Ljava/lang/String;"),
    newWriter: writer.method("<init>()V"),
    newPrinter: new JavaClass(T, "java.io.PrintWriter").method("<init>(Ljava/io/Writer;)V"),
    printStack: new JavaClass(T, "java.lang.Throwable").method("printStackTrace(Ljava/io/PrintWriter;)V"),
  };
});

export function forName(T: Thread, name: string, initialise: boolean, loader: Value): Ref {
  return lang(T).forName.call(T, T.string(name), Number(initialise), loader) as Ref;
}

export function stringOf(T: Thread, value: Value): string {
  return value === 0 ? "" : T.text(lang(T).string.holds(T, value) ? value : lang(T).toString.call(T, value));
}

export function stackOf(T: Thread, throwable: Ref): string {
  const writer = lang(T).newWriter.construct(T);
  lang(T).printStack.call(T, throwable, lang(T).newPrinter.construct(T, writer));
  return stringOf(T, writer);
}

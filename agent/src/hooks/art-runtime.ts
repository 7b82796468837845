/** ART's own structures and functions. Nothing here uses JNI, so a thread that is inside the runtime may call it. */

import * as bridge from "frida-java-bridge/lib/android.js";
import VM from "frida-java-bridge/lib/vm.js";

type Pointer = NativePointer;

/** `mirror::Class::class_loader_`, the first field after the object's header. */
const LOADER_OFFSET = 8;
/** Bounds for finding `mirror::Class::methods_`. */
const CLASS_BYTES = 96;
const MAX_METHODS = 1000;
const STATIC_CONSTRUCTOR = 0x10008;
/** kAccSkipAccessChecks and kAccFastInterpreterToInterpreterInvoke: with them, the interpreter passes a hook by. */
const FAST_PATH = 0x40080000;

export interface ClassListener {
  /** The class may have instances from now on. What it returns is called when the initialisation ends. */
  initialising(type: Pointer): (() => void) | undefined;
  verified(type: Pointer): void;
  /** Classes have arrived that will never be initialised, since an image holds them ready-made. */
  imageAdded(): void;
}

/** A class is a `mirror::Class*`, which moves: it is good only until the thread returns to ART. Methods stay put. */
export class ArtRuntime {
  readonly api = bridge.getApi();
  readonly vm = new VM(this.api);
  private readonly layout = bridge.getArtMethodSpec(this.vm);
  private methodsOffset = 0;
  /** Android 12 dropped the field before `ArtMethod::dex_method_index_`. */
  private readonly indexOffset = bridge.getAndroidApiLevel() >= 31 ? 8 : 12;
  private readonly symbols = [...this.api.module.enumerateExports(), ...this.api.module.enumerateSymbols()]
    .filter(({ name, address }) => /^_ZN3art(11ClassLinker|6mirror5Class)/.test(name) && !name.includes(".") && !address.isNull());
  private readonly getDescriptor: (type: Pointer, storage: Pointer) => Pointer;
  /** A `std::string`, in which ART spells the names of proxies. */
  private readonly storage = Memory.alloc(32);

  /** `known` is the id of any method. */
  constructor(known: Pointer) {
    const method = bridge.makeMethodMangler(known).methodId;
    this.inside(() => (this.methodsOffset = this.findMethodsOffset(method)));
    if (this.methodsOffset === 0) throw new Error("this version of ART keeps a class's methods in an unknown place");
    const { name, address } = this.symbol("6mirror5Class13GetDescriptorEP");
    // It keeps the script's lock, which guards the storage.
    this.getDescriptor = new NativeFunction(address, "pointer", ["pointer", "pointer"], { exceptions: "propagate", scheduling: "exclusive" });
    // An empty string is all zeros in libc++. In libstdc++, it points to its own buffer.
    if (name.includes("__cxx11")) this.storage.writePointer(this.storage.add(2 * Process.pointerSize));
  }

  /** Null for the classes of the system, and for those with no methods. */
  descriptorOf(type: Pointer): string | null {
    if (type.add(LOADER_OFFSET).readU32() === 0 || type.add(this.methodsOffset).readPointer().isNull()) return null;
    return this.getDescriptor(type, this.storage).readCString();
  }

  /** Those that the class declares, and its copies of the default methods that it inherits. */
  methodsOf(type: Pointer): Pointer[] {
    const array = type.add(this.methodsOffset).readPointer();
    return Array.from({ length: array.readU32() }, (_, n) => array.add(Process.pointerSize + n * this.layout.size));
  }

  ownerOf(method: Pointer): Pointer {
    return ptr(method.readU32());
  }

  /** The method's index in its DEX file. */
  indexOf(method: Pointer): number {
    return method.add(this.indexOffset).readU32();
  }

  isInitialiser(method: Pointer): boolean {
    return (method.add(this.layout.offset.accessFlags).readU32() & STATIC_CONSTRUCTOR) === STATIC_CONSTRUCTOR;
  }

  /**
   * Sends every call of the method down the slow path, where the bridge looks for hooks. Verifying a class undoes this.
   * It also spares the bridge from patching compiled code, which methods with equal bodies share.
   */
  interpret(method: Pointer): void {
    const flags = method.add(this.layout.offset.accessFlags);
    flags.writeU32((flags.readU32() & ~FAST_PATH) >>> 0);
    method.add(this.layout.offset.quickCode).writePointer(this.api.artQuickToInterpreterBridge);
  }

  /** For a thread that is inside the runtime. */
  visitClasses(visit: (type: Pointer) => void): void {
    const visitor = bridge.makeArtClassVisitor((type) => (visit(type), true));
    this.api["art::ClassLinker::VisitClasses"](this.api.artClassLinker.address, visitor);
  }

  /** For a thread that is in native code. */
  inside(work: () => void): void {
    bridge.withRunnableArtThread(this.vm, this.vm.getEnv(), work);
  }

  listen(listener: ClassListener): InvocationListener[] {
    const classIn = (handle: Pointer) => ptr(handle.readU32());
    const verify = this.symbol("11ClassLinker11VerifyClassE");
    const verifiedArgument = verify.name.includes("VerifierDeps") ? 3 : 2;
    return [
      Interceptor.attach(this.symbol("11ClassLinker15InitializeClassE").address, {
        onEnter(args) {
          this.finish = listener.initialising(classIn(args[2]));
        },
        onLeave() {
          (this.finish as (() => void) | undefined)?.();
        },
      }),
      Interceptor.attach(verify.address, {
        onEnter(args) {
          this.handle = args[verifiedArgument];
        },
        onLeave() {
          listener.verified(classIn(this.handle as Pointer));
        },
      }),
      Interceptor.attach(this.symbol("11ClassLinker13AddImageSpace").address, { onLeave: () => listener.imageAdded() }),
    ];
  }

  /** The bridge's own probe needs a field that ART has dropped. This one looks for the array that holds the method. */
  private findMethodsOffset(method: Pointer): number {
    for (let offset = 16; offset < CLASS_BYTES; offset += 8) {
      const array = this.ownerOf(method).add(offset).readPointer();
      const distance = method.sub(array.add(Process.pointerSize));
      const index = distance.compare(MAX_METHODS * this.layout.size) < 0 ? distance.toUInt32() / this.layout.size : -1;
      // The array of fields may lie just before, but nothing in it names the class at each step from there on.
      const isOwn = (n: number) => this.ownerOf(array.add(Process.pointerSize + n * this.layout.size)).equals(this.ownerOf(method));
      if (index >= 0 && Number.isInteger(index) && index < array.readU32() && Array.from({ length: index }).every((_, n) => isOwn(n))) return offset;
    }
    return 0;
  }

  /** By the start of its mangled name, since parameters change from version to version. */
  private symbol(start: string): { name: string; address: Pointer } {
    const found = this.symbols.find(({ name }) => name.startsWith(`_ZN3art${start}`));
    if (found === undefined) throw new Error(`this version of ART has no symbol that starts with _ZN3art${start}`);
    return found;
  }
}

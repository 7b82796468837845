/** The private parts of frida-java-bridge that the agent uses. They are why its version is pinned. */

declare module "frida-java-bridge/lib/android.js" {
  import type VM from "frida-java-bridge/lib/vm.js";

  export interface Api {
    module: Module;
    artClassLinker: { address: NativePointer };
    artQuickToInterpreterBridge: NativePointer;
    "art::ClassLinker::VisitClasses": (linker: NativePointer, visitor: ObjectWrapper) => void;
  }

  export interface Mangler {
    /** The method's address, even where JNI's ids are indices. */
    methodId: NativePointer;
    replace(callback: NativePointer, isInstanceMethod: boolean, types: never[], vm: VM, api: Api): void;
    revert(vm: VM): void;
  }

  export function getApi(): Api;
  export function getAndroidApiLevel(): number;
  export function getArtMethodSpec(vm: VM): { size: number; offset: { accessFlags: number; quickCode: number } };
  export function makeArtClassVisitor(visit: (type: NativePointer) => boolean): ObjectWrapper;
  export function makeMethodMangler(method: NativePointer): Mangler;
  export function revertGlobalPatches(): void;
  export function withRunnableArtThread(vm: VM, env: ObjectWrapper, work: () => void): void;
}

declare module "frida-java-bridge/lib/vm.js" {
  export default class VM {
    constructor(api: object);
    getEnv(): ObjectWrapper;
  }
}

declare module "frida-java-bridge/lib/mkdex.js" {
  /** Every method is native. */
  export default function mkdex(spec: {
    name: string;
    sourceFileName: string;
    superClass: string;
    interfaces: string[];
    fields: never[];
    methods: [name: string, returns: string, parameters: string[]][];
  }): Uint8Array;
}

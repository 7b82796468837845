/**
 * A device's main thread, as the driving thread sees it. Work reaches it as a real Runnable in its queue: the bridge's
 * `scheduleOnMainThread` runs inside an Interceptor listener, where hooks do not fire.
 */

import mkdex from "frida-java-bridge/lib/mkdex.js";
import { Unloading } from "../controller.js";
import { jni } from "../jni/functions.js";
import { JavaClass, lang, type Method, stackOf } from "../jni/members.js";
import { currentThread, Ref, type Thread as JavaThread, Thrown, type Value } from "../jni/thread.js";
import { app } from "../run/life.js";
import type { Framework } from "./device-state.js";

const POLL_SECONDS = 0.001;
/** Android's own limit for input. Shadowed code gets longer, being slower; a replay without it has the last word. */
const PATIENCE_MS = 5000;
const SHADOWED_PATIENCE_MS = 15_000;
const HANDLER = "Ljava/lang/Thread$UncaughtExceptionHandler;";

function keep(T: JavaThread, value: Value): Ref {
  return new Ref(jni.newGlobalRef(T.env, (value as Ref).handle));
}

/** A class whose methods are native, so that the agent can stand behind two of Java's interfaces. */
function defineCourier(T: JavaThread): JavaClass {
  const dex = mkdex({
    name: "Ldroidconc/Courier;",
    sourceFileName: "Courier.java",
    superClass: "Ljava/lang/Object;",
    interfaces: ["Ljava/lang/Runnable;", HANDLER],
    fields: [],
    methods: [["run", "V", []], ["uncaughtException", "V", ["Ljava/lang/Thread;", "Ljava/lang/Throwable;"]]],
  });
  const bytes = T.local(jni.of.B.newArray(T.env, dex.length)) as Ref;
  const native = Memory.alloc(dex.length);
  jni.of.B.setRegion(T.env, bytes.handle, 0, dex.length, native.writeByteArray([...dex]));
  const buffer = new JavaClass(T, "java.nio.ByteBuffer").staticMethod("wrap([B)Ljava/nio/ByteBuffer;").call(T, bytes);
  const newLoader = new JavaClass(T, "dalvik.system.InMemoryDexClassLoader").method("<init>(Ljava/nio/ByteBuffer;Ljava/lang/ClassLoader;)V");
  return new JavaClass(T, "droidconc.Courier", newLoader.construct(T, buffer, 0));
}

export class MainThread {
  /** As in `Status`. */
  failure = "";
  /** Set when the script is about to be unloaded, which waits for the driving thread. */
  closing = false;
  readonly queue: Ref;
  private readonly thread: Ref;
  private readonly handler: Ref;
  private readonly courier: Ref;
  private readonly groupType: JavaClass;
  private readonly java: Record<"name" | "handlerOf" | "stack" | "newThrowable" | "setStack", Method>;
  private job: ((main: JavaThread) => void) | null = null;

  private readonly onRun = new NativeCallback(
    (env) => {
      const { job } = this;
      this.job = null;
      const main = currentThread(env);
      if (job !== null) main.frame(() => job(main));
    },
    "void",
    ["pointer", "pointer"],
  );

  /** The thread goes no further: the process must live to report, and no dialog or crash reporter may hear of it. */
  private readonly onUncaught = new NativeCallback(
    (env, handler, thread, exception) => {
      const T = currentThread(env);
      const isFirst = jni.isSameObject(env, handler, this.courier.handle) !== 0;
      // A thread's own handler may make the exception harmless. If it passes it on, it comes to the default one.
      if (isFirst && !T.frame(() => this.groupType.holds(T, this.java.handlerOf.call(T, new Ref(thread))))) return;
      this.crashed(T, new Ref(exception), new Ref(thread));
      while (!this.closing) Thread.sleep(0.05);
    },
    "void",
    ["pointer", "pointer", "pointer", "pointer"],
  );

  /** Waits for a process that has just been resumed to make its main looper. */
  constructor(T: JavaThread, private readonly android: Framework, catchCrashes: boolean) {
    const [threadType, throwable] = ["Thread", "Throwable"].map((name) => new JavaClass(T, `java.lang.${name}`));
    const courier = defineCourier(T);
    courier.bind("run()V", this.onRun);
    courier.bind("uncaughtException(Ljava/lang/Thread;Ljava/lang/Throwable;)V", this.onUncaught);
    const newCourier = courier.method("<init>()V");
    this.courier = keep(T, newCourier.construct(T));
    this.groupType = new JavaClass(T, "java.lang.ThreadGroup");
    this.java = {
      name: threadType.method("getName()Ljava/lang/String;"),
      handlerOf: threadType.method(`getUncaughtExceptionHandler()${HANDLER}`),
      stack: threadType.method("getStackTrace()[Ljava/lang/StackTraceElement;"),
      newThrowable: throwable.method("<init>(Ljava/lang/String;)V"),
      setStack: throwable.method("setStackTrace([Ljava/lang/StackTraceElement;)V"),
    };
    let looper: Value;
    while ((looper = android.mainLooper.call(T)) === 0) this.pause();
    // Android has set its own by now. The first is out of the app's reach, but Kotlin's coroutines pass it by.
    if (catchCrashes) {
      threadType.staticMethod(`setUncaughtExceptionPreHandler(${HANDLER})V`).call(T, this.courier);
      threadType.staticMethod(`setDefaultUncaughtExceptionHandler(${HANDLER})V`).call(T, newCourier.construct(T));
    }
    this.thread = keep(T, android.threadOf.call(T, looper));
    this.queue = keep(T, android.queueOf.call(T, looper));
    // Asynchronous, so that it is not held up behind a frame that never comes.
    this.handler = keep(T, android.newHandler.construct(T, looper, 0, 1));
  }

  /** Runs `work` on the main thread. Once the app has crashed or hung, it runs on the caller's instead. */
  run<Result>(T: JavaThread, work: (main: JavaThread) => Result, extraMillis = 0): Result {
    if (this.failure !== "") return work(T);
    let outcome: { result: Result } | { error: unknown } | undefined;
    this.job = (main) => {
      try {
        outcome = { result: work(main) };
      } catch (error) {
        outcome = { error: error instanceof Thrown ? new Error(stackOf(main, error.ref)) : error };
      }
    };
    this.android.post.call(T, this.handler, this.courier);
    const deadline = Date.now() + extraMillis + (app.mode === "off" ? PATIENCE_MS : SHADOWED_PATIENCE_MS);
    while (outcome === undefined) {
      if (this.failure === "" && Date.now() > deadline) this.hung(T);
      if (this.failure !== "" && this.job !== null) {
        this.withdraw(T);
        return work(T);
      }
      this.pause();
    }
    if ("error" in outcome) throw outcome.error;
    return outcome.result;
  }

  pause(seconds = POLL_SECONDS): void {
    if (this.closing) throw new Unloading();
    Thread.sleep(seconds);
  }

  /** The courier must not run once the script has gone. */
  withdraw(T: JavaThread): void {
    this.job = null;
    this.android.remove.call(T, this.handler, this.courier);
  }

  crashed(T: JavaThread, exception: Ref, thread = this.thread): void {
    T.frame(() => T.unseen(() => {
      const type = T.text(lang(T).className.call(T, new Ref(jni.getObjectClass(T.env, exception.handle))));
      const kind = type === "java.lang.OutOfMemoryError" ? "memory" : "crash";
      const report = [kind, T.text(this.java.name.call(T, thread)).replaceAll("\n", " "), stackOf(T, exception)].join("\n");
      this.failure ||= report;
    }));
  }

  private hung(T: JavaThread): void {
    const trace = this.java.newThrowable.construct(T, T.string("the main thread does not respond"));
    this.java.setStack.call(T, trace, this.java.stack.call(T, this.thread));
    const report = `hang\nmain\n${stackOf(T, trace)}`;
    this.failure ||= report;
  }
}

/** The sandbox's host hands Android's main thread to the agent, so everything happens on it, in virtual time. */

import { JavaClass } from "../jni/members.js";
import { currentThread, type Thread } from "../jni/thread.js";
import type { Host } from "./host.js";

const callbacks: NativePointer[] = [];

export function sandboxHost(setup: Thread): Host {
  const bridge = new JavaClass(setup, "droidconc.host.Bridge");
  const [framework, restart, launch, settle, abort] = [
    "framework()Ljava/lang/ClassLoader;", "restart(J)V", "launch()V", "settle(I)V", "abort(Ljava/lang/Throwable;)V",
  ].map((signature) => bridge.staticMethod(signature));
  const system = bridge.staticMethod("system([Ljava/lang/String;)V");
  const screenshot = bridge.staticMethod("screenshot(Ljava/lang/String;)Ljava/lang/String;");
  const split = new JavaClass(setup, "java.lang.String").method("split(Ljava/lang/String;I)[Ljava/lang/String;");
  const reporters = ["foreground", "outside", "failure"].map((name) => bridge.staticMethod(`${name}()Ljava/lang/String;`));
  return {
    serve(loop) {
      callbacks.push(new NativeCallback((env) => loop(currentThread(env)), "void", ["pointer", "pointer"]));
      bridge.bind("serve()V", callbacks[0]);
      bridge.staticMethod("attached()V").call(setup);
    },
    framework: (T) => framework.call(T),
    restart: (T, seed) => void restart.call(T, BigInt(seed)),
    launch: (T) => void launch.call(T),
    settle: (T, millis) => void settle.call(T, millis),
    system(T, command) {
      // No word of a shell command can hold a NUL.
      const joined = command.map((word) => word.replaceAll("\0", "")).join("\0");
      system.call(T, split.call(T, T.string(joined), T.string("\0"), -1));
    },
    onMain: (T, work) => work(T),
    abort: (T, exception) => void abort.call(T, exception),
    screenshot: (T, windows) => T.text(screenshot.call(T, T.string(windows.join()))),
    status(T) {
      const [foreground, outside, failure] = reporters.map((method) => T.text(method.call(T)));
      return { foreground, outside, failure };
    },
  };
}

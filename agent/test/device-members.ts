/**
 * For `tests/test_android_versions.py`: looks up every member of the framework that only a device's host and the watcher
 * use, in a JVM that holds some version of it.
 */

import "../src/index.js";
import { AppState, resolveState } from "../src/hosts/device-state.js";
import { JavaClass, stackOf } from "../src/jni/members.js";
import { attached, type Ref, Thrown } from "../src/jni/thread.js";
import { app } from "../src/run/life.js";
import { resolveFramework } from "../src/ui/views.js";
import { type Observer, observe } from "../src/watch/person.js";

rpc.exports = {
  /** Whether the screen has controls, who waits in the main queue and whether it is idle for two hours; or what is missing. */
  look: () => attached((T) => {
    try {
      resolveFramework(T, new JavaClass(T, "droidconc.host.Bridge").staticMethod("framework()Ljava/lang/ClassLoader;").call(T));
      app.hooks = { ...app.hooks, precede: (_T, owner, signature) => void owner.method(signature) };
      observe(T, {} as Observer);
      const java = resolveState(T);
      const state = new AppState(java, java.queueOf.call(T, java.mainLooper.call(T)) as Ref);
      return [state.hasControls(T), state.timers(T).map(({ owner }) => owner), state.idleUntil(T, state.now(T) + 7_200_000)];
    } catch (error) {
      if (error instanceof Thrown) return stackOf(T, error.ref);
      throw error;
    }
  }),
};

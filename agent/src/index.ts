/** The agent: it runs the app's own methods with shadow values, and drives its UI. */

import { Driver, setMode } from "./driver.js";
import { ArtHooks } from "./hooks/art.js";
import type { Entries } from "./hooks/hooks.js";
import { hotspotHooks } from "./hooks/hotspot.js";
import { DeviceHost, type DeviceSettings } from "./hosts/device.js";
import { sandboxHost } from "./hosts/sandbox.js";
import { attached, detach } from "./jni/thread.js";
import { provideRuntime } from "./run/code.js";
import { app, type Mode } from "./run/life.js";
import { runtime } from "./run/runtime.js";
import { nextRecording } from "./shadow/record.js";

provideRuntime(runtime);
const onArt = Process.findModuleByName("libart.so") !== null;
let device: DeviceHost | undefined;

rpc.exports = {
  /** Hooks the entry methods. They run natively until a mode is set. */
  hook(entries: Entries): void {
    app.scope = new Set(Object.keys(entries));
    app.hooks = attached((T) => (onArt ? new ArtHooks(T, entries) : hotspotHooks(T, entries)));
  },

  /** Names the instructions whose running is to be reported. */
  mark(points: string[]): void {
    attached((T) => app.hooks.mark?.(T, points));
  },

  /** Takes commands from now on. */
  drive(settings?: DeviceSettings): void {
    attached((T) => {
      const host = settings ? (device = new DeviceHost(settings)) : sandboxHost(T);
      const driver = new Driver(host);
      host.serve((thread) => driver.serve(thread));
    });
  },

  /** For an app that something else drives: sets the mode, and gives the Step since the last call. */
  watch(mode: Mode): object {
    attached((T) => setMode(T, mode));
    return nextRecording().report;
  },

  /** Whether a thread is inside a hook, so that the script cannot be unloaded yet. */
  busy: (): boolean => app.hooks instanceof ArtHooks && app.hooks.busy(),

  /** Frida calls this before it unloads the script, as it does when the controller goes away. */
  dispose(): void {
    if (!onArt) return;
    app.mode = "off";
    device?.dispose();
    if (app.hooks instanceof ArtHooks) app.hooks.dispose();
    detach();
  },
};

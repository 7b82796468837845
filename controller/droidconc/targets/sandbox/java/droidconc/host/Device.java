package droidconc.host;

import java.nio.file.Path;

/** The booted framework, as seen from outside its class loader. {@link Bridge} describes the methods. */
public interface Device {
  /** Runs the framework's common paths with no app code, so that their classes are loaded. */
  void warmUp();

  void install(Path apk) throws Exception;

  void restart(long seed);

  void launch();

  void settle(int millis);

  void system(String[] command);

  String foreground();

  String outside();

  String screenshot(int[] windows);
}

package droidconc.host;

import java.nio.file.Path;
import java.util.List;

/** The booted framework, as seen from outside its class loader. {@link Bridge} describes the methods. */
public interface Device {
  /** Runs the framework's common paths with no app code, so that their classes are loaded. */
  void warmUp();

  /** The base APK and its splits, which are all that their folder holds. */
  void install(List<Path> apks) throws Exception;

  void restart(long seed);

  void launch();

  void settle(int millis);

  void system(String[] command);

  String foreground();

  String outside();

  String screenshot(int[] windows);
}

package droidconc.host;

import droidconc.link.FrameworkLoader;
import droidconc.runtime.Life;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The sandbox's process. {@code serve APK...} installs an app and waits for the agent. {@code rehearse JAR} runs no app:
 * it saves the framework classes that a start needs, already linked.
 */
public final class Main {
  private static final long STACK_BYTES = 64L << 20;
  private static final int API = Integer.getInteger("droidconc.api");
  private static final Path FRAMEWORK = Path.of(System.getProperty("droidconc.framework"));
  private static final Path LINKED = Path.of(System.getProperty("droidconc.linked"));

  private Main() {}

  public static void main(String[] arguments) {
    List<Path> files = Stream.of(arguments).skip(1).map(Path::of).toList();
    onMainThread(arguments[0].equals("serve") ? () -> serve(files) : () -> rehearse(files.getFirst()));
  }

  private static void serve(List<Path> apks) throws Exception {
    // The controller waits for this line: from here on, JNI can be used.
    System.out.println("attachable");
    if (System.out.checkError()) {
      throw new IllegalStateException("the controller died before bubblewrap could arrange to die with it");
    }
    Device device = boot(new FrameworkLoader(FRAMEWORK, LINKED, API));
    device.install(apks);
    Bridge.connect(device);
    Bridge.awaitAgent();
    while (true) {
      Bridge.serve();
    }
  }

  private static void rehearse(Path jar) throws Exception {
    FrameworkLoader loader = new FrameworkLoader(FRAMEWORK, LINKED, API);
    loader.record();
    boot(loader).warmUp();
    loader.save(jar);
    System.exit(0);
  }

  private static Device boot(FrameworkLoader loader) throws ReflectiveOperationException {
    Thread.currentThread().setContextClassLoader(loader);
    return (Device) loader.loadClass("droidconc.android.Phone").getConstructor(int.class, Path.class).newInstance(API, FRAMEWORK);
  }

  private static void onMainThread(Life.Work work) {
    Runnable orHalt = () -> {
      try {
        work.run();
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        System.err.println(thrown.getMessage() != null ? thrown.getMessage() : thrown); // The controller reports the last line.
        Runtime.getRuntime().halt(1);
      }
    };
    new Thread(null, orHalt, "main", STACK_BYTES).start();
  }
}

package droidconc.runtime;

import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Rewrites the JDK's classes where they reach for time, chance or the operating system's scheduler, so that they call
 * {@link Hooks}. That covers every caller alike: app, framework and agent. No patch adds a branch.
 */
public final class Patches {
  /** The JDK cannot see the host's classes, so it calls this generated one, which holds a handle to each hook. */
  private static final String RELAY = "java/lang/HostRelay";

  private static final String[] CLASSES = {
    "java.lang.Object", "java.lang.Thread", "java.lang.Enum", "java.security.SecureRandom",
    "java.text.SimpleDateFormat", "java.time.Clock", "java.time.Clock$SystemClock",
    "java.time.Clock$SystemInstantSource", "java.util.ArrayList", "java.util.Date", "java.util.GregorianCalendar", "java.util.Random",
    "java.util.Timer", "java.util.TimerThread", "java.util.regex.Pattern",
    "java.util.concurrent.AbstractExecutorService", "java.util.concurrent.CompletableFuture",
    "java.util.concurrent.CompletableFuture$Signaller", "java.util.concurrent.DelayScheduler",
    "java.util.concurrent.Exchanger", "java.util.concurrent.ForkJoinPool", "java.util.concurrent.ForkJoinTask",
    "java.util.concurrent.FutureTask", "java.util.concurrent.LinkedTransferQueue$DualNode",
    "java.util.concurrent.Phaser$QNode", "java.util.concurrent.ScheduledThreadPoolExecutor",
    "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask", "java.util.concurrent.ThreadLocalRandom",
    "java.util.concurrent.ThreadPoolExecutor", "java.util.concurrent.locks.AbstractQueuedSynchronizer",
    "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject", "java.util.concurrent.locks.LockSupport",
    "java.util.concurrent.locks.StampedLock", "sun.util.locale.provider.CalendarProviderImpl"
  };

  /** Calls to replace by a hook that takes the same operands: in all those classes, or in one class or method. */
  private static final Map<String, String> CALLS = Map.ofEntries(
      Map.entry("System.nanoTime", "nanoTime"),
      Map.entry("System.currentTimeMillis", "currentTimeMillis"),
      Map.entry("Unsafe.park", "park"),
      Map.entry("Unsafe.unpark", "unpark"),
      Map.entry("Object.wait0", "await"),
      Map.entry("Thread.sleepNanos0", "sleep"),
      Map.entry("Thread.yield0", "yieldTurn"),
      Map.entry("Thread.start0", "start"),
      Map.entry("Thread.interrupt0", "interrupt"),
      Map.entry("Random.seedUniquifier", "seed"),
      Map.entry("Pattern.compile in Pattern.<init>", "compile"),
      Map.entry("SimpleDateFormat.compile", "compileDates"),
      Map.entry("Thread.threadId in ThreadLocalRandom.nextSeed", "threadNumber"),
      Map.entry("BlockingQueue.take in ThreadPoolExecutor.getTask", "takeTask"),
      Map.entry("BlockingQueue.poll in ThreadPoolExecutor.getTask", "pollTask"));

  /** Methods whose result goes through a hook. It takes the result, if any, then as many locals as it has room for. */
  private static final Map<String, String> RESULTS = Map.of(
      "Thread.alive", "alive",
      "Thread.isInterrupted", "interrupted",
      "Thread.getUncaughtExceptionHandler", "handler",
      "Thread.exit", "exited",
      "Clock.currentInstant", "instant",
      "SecureRandom.nextBytes", "randomBytes",
      "SecureRandom.generateSeed", "randomSeed");

  private static final Map<String, Method> HOOKS = Arrays.stream(Hooks.class.getDeclaredMethods())
      .filter(method -> Modifier.isPublic(method.getModifiers()))
      .collect(Collectors.toMap(Method::getName, method -> method));
  private static final Set<String> USED = ConcurrentHashMap.newKeySet();
  private static Instrumentation instrumentation;

  private Patches() {}

  /** The JVM calls this while {@link #apply} loads the class as an agent. */
  public static void agentmain(String options, Instrumentation given) {
    instrumentation = given;
  }

  static void apply() {
    try {
      loadAsAgent();
      defineRelay();
      ListIteration.define();
      Class<?>[] classes = Arrays.stream(CLASSES).map(Jdk::type).toArray(Class<?>[]::new);
      ClassFileTransformer transformer = new ClassFileTransformer() {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
          return old == null ? null : patch(name, bytes);
        }
      };
      instrumentation.addTransformer(transformer, true);
      instrumentation.retransformClasses(classes);
      instrumentation.removeTransformer(transformer);
    } catch (Exception e) {
      throw new IllegalStateException("Cannot patch the JDK", e);
    }
    if (!USED.equals(HOOKS.keySet())) {
      throw new IllegalStateException("This JDK has a place for only these hooks: " + USED);
    }
  }

  /** An agent must be named by a jar's manifest, but its class may be on the class path. */
  private static void loadAsAgent() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Launcher-Agent-Class", Patches.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Path jar = Files.createTempFile("patches", ".jar");
    try {
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
      Jdk.invoke(Jdk.method(Jdk.type("sun.instrument.InstrumentationImpl"), "loadAgent", String.class), jar.toString());
    } finally {
      Files.delete(jar);
    }
  }

  private static void defineRelay() throws ReflectiveOperationException {
    String handle = Type.getDescriptor(MethodHandle.class);
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    out.visit(V17, ACC_PUBLIC | ACC_FINAL, RELAY, null, "java/lang/Object", null);
    HOOKS.forEach((name, hook) -> {
      String descriptor = Type.getMethodDescriptor(hook);
      out.visitField(ACC_PUBLIC | ACC_STATIC, name, handle, null, null);
      MethodVisitor code = out.visitMethod(ACC_PUBLIC | ACC_STATIC, name, descriptor, null, null);
      code.visitAnnotation("Ljdk/internal/vm/annotation/Hidden;", true).visitEnd();
      code.visitFieldInsn(GETSTATIC, RELAY, name, handle);
      int slot = 0;
      for (Type parameter : Type.getArgumentTypes(hook)) {
        code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
        slot += parameter.getSize();
      }
      code.visitMethodInsn(INVOKEVIRTUAL, Type.getInternalName(MethodHandle.class), "invokeExact", descriptor, false);
      code.visitInsn(Type.getReturnType(hook).getOpcode(IRETURN));
      code.visitMaxs(0, 0);
    });
    Class<?> relay = MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup()).defineClass(out.toByteArray());
    for (Method hook : HOOKS.values()) {
      relay.getField(hook.getName()).set(null, MethodHandles.lookup().unreflect(hook));
    }
  }

  private static byte[] patch(String className, byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ClassVisitor(ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        String method = member(className, name);
        MethodVisitor out = new Patcher(method, super.visitMethod(access, name, descriptor, signature, thrown));
        return method.equals("ArrayList.iterator") ? new ListIteration(out) : out;
      }
    }, 0);
    return writer.toByteArray();
  }

  private static String member(String className, String name) {
    return className.substring(className.lastIndexOf('/') + 1).concat(".").concat(name);
  }

  private static final class Patcher extends MethodVisitor {
    private final String method;

    Patcher(String method, MethodVisitor out) {
      super(ASM9, out);
      this.method = method;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
      String callee = member(owner, name);
      String hook = CALLS.getOrDefault(callee, CALLS.get(String.join(" in ", callee, method)));
      if (hook != null) {
        call(hook);
      } else if (method.equals("Enum.hashCode")) {
        // A constant's name stands in for its identity. This cannot be a hook: linking one hashes enums.
        super.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Enum", "name", "()Ljava/lang/String;", false);
        super.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "hashCode", "()I", false);
      } else {
        super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= IRETURN && opcode <= RETURN && RESULTS.get(method) instanceof String hook) {
        int locals = HOOKS.get(hook).getParameterCount() - (opcode == RETURN ? 0 : 1);
        for (int slot = 0; slot < locals; slot++) {
          super.visitVarInsn(ALOAD, slot);
        }
        call(hook);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + 2, locals);
    }

    private void call(String hook) {
      USED.add(hook);
      super.visitMethodInsn(INVOKESTATIC, RELAY, hook, Type.getMethodDescriptor(HOOKS.get(hook)), false);
    }
  }
}

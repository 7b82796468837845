import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * {@code Hollow ANDROID_JAR CLASSES} makes a framework that runs without Android's native code. Every class keeps its
 * real members, so the agent can find only what a phone has. Their bodies do nothing, unless the class is one of
 * {@link #REAL}, or the folder CLASSES holds a stand-in for the method.
 */
public final class Hollow implements Opcodes {
  private static final Pattern WANTED =
      Pattern.compile("android/(app|content|content/res|graphics|os|text|util|view|view/\\w+|widget)/[\\w$]+");
  private static final Pattern UNWANTED = Pattern.compile("\\$(\\d|Stub|Default|\\$)");
  private static final Pattern REAL = Pattern.compile(
      "android/(os/(Looper|Handler|Message|MessageQueue)|util/(ArrayMap|MapCollections|ContainerHelpers)|graphics/Rect)(\\$.*)?");

  public static void main(String[] arguments) throws IOException {
    try (ZipFile jar = new ZipFile(arguments[0])) {
      var pending = new ArrayDeque<String>();
      jar.stream().map(entry -> entry.getName().replace(".class", "")).filter(Hollow::isWanted).forEach(pending::add);
      for (var seen = new HashSet<String>(); !pending.isEmpty(); ) {
        String name = pending.pop();
        var entry = jar.getEntry(name + ".class");
        if (entry == null || name.startsWith("java") || !seen.add(name)) continue;
        ClassNode type = read(jar.getInputStream(entry).readAllBytes());
        pending.add(type.superName);
        pending.addAll(type.interfaces);
        if (!REAL.matcher(name).matches()) hollow(type);
        else avoidProcess(type);
        Path file = Path.of(arguments[1], name + ".class");
        if (Files.exists(file)) overlay(type, read(Files.readAllBytes(file)));
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        Files.createDirectories(file.getParent());
        Files.write(file, writer.toByteArray());
      }
    }
  }

  private static boolean isWanted(String name) {
    return REAL.matcher(name).matches() || WANTED.matcher(name).matches() && !UNWANTED.matcher(name).find();
  }

  private static ClassNode read(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    return type;
  }

  /** The rig has a Process class of its own, which lacks the one method that Looper calls. */
  private static void avoidProcess(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (var instruction : method.instructions.toArray()) {
        if (instruction instanceof MethodInsnNode call && call.name.equals("myUid")) {
          method.instructions.set(call, new InsnNode(ICONST_0));
        }
      }
    }
  }

  private static void hollow(ClassNode type) {
    List<MethodNode> real = List.copyOf(type.methods);
    type.methods.clear();
    if ((type.access & ACC_INTERFACE) == 0) add(type, ACC_PUBLIC, "<init>", "()V");
    for (MethodNode method : real) {
      if (!List.of("<clinit>()V", "<init>()V", "finalize()V", "hashCode()I", "equals(Ljava/lang/Object;)Z")
          .contains(method.name + method.desc)) {
        add(type, method.access & ~ACC_NATIVE, method.name, method.desc);
      }
    }
  }

  private static void add(ClassNode type, int access, String name, String descriptor) {
    MethodNode method = new MethodNode(access, name, descriptor, null, null);
    type.methods.add(method);
    if ((access & ACC_ABSTRACT) != 0) return;
    if (name.equals("<init>")) {
      method.visitVarInsn(ALOAD, 0);
      method.visitMethodInsn(INVOKESPECIAL, descriptor.equals("()V") ? type.superName : type.name, name, "()V", false);
    }
    Type result = Type.getReturnType(descriptor);
    method.visitInsn(switch (result.getSort()) {
      case Type.VOID -> NOP;
      case Type.LONG -> LCONST_0;
      case Type.FLOAT -> FCONST_0;
      case Type.DOUBLE -> DCONST_0;
      case Type.OBJECT, Type.ARRAY -> ACONST_NULL;
      default -> ICONST_0;
    });
    method.visitInsn(result.getOpcode(IRETURN));
  }

  private static void overlay(ClassNode type, ClassNode standIn) {
    for (var field : standIn.fields) type.fields.removeIf(each -> each.name.equals(field.name));
    for (var method : standIn.methods) type.methods.removeIf(each -> (each.name + each.desc).equals(method.name + method.desc));
    type.fields.addAll(standIn.fields);
    type.methods.addAll(standIn.methods);
  }
}

package droidconc.link;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/** Has each framework class whose statics belong to one process report to the host once it is initialised. */
final class ProcessState {
  /** A static of one of these types or names is tied to a thread or to the application. */
  private static final Set<String> TYPES = Set.of(
      "Landroid/os/Looper;", "Landroid/os/Handler;", "Landroid/os/HandlerThread;", "Landroid/content/Context;");
  private static final Set<String> NAMES = Set.of("sInstance", "sGlobals", "sStatic");

  private final Set<String> listed = new HashSet<>();

  ProcessState(Sources sources) {
    sources.words("statics.txt").forEach(name -> listed.add(name.replace('.', '/')));
  }

  void mark(ClassNode node) {
    if (!listed.contains(node.name) && !isTied(node) && !keepsContexts(node)) {
      return;
    }
    MethodNode initialiser = node.methods.stream().filter(method -> method.name.equals("<clinit>")).findFirst().orElse(null);
    if (initialiser == null) {
      initialiser = new MethodNode(ACC_STATIC, "<clinit>", "()V", null, null);
      initialiser.instructions.add(new InsnNode(RETURN));
      node.methods.add(initialiser);
    }
    initialiser.maxStack++;
    for (AbstractInsnNode instruction : initialiser.instructions.toArray()) {
      if (instruction.getOpcode() == RETURN) {
        initialiser.instructions.insertBefore(instruction, new LdcInsnNode(Type.getObjectType(node.name)));
        initialiser.instructions.insertBefore(instruction,
            new MethodInsnNode(INVOKESTATIC, "droidconc/android/Statics", "save", "(Ljava/lang/Class;)V"));
      }
    }
  }

  /** Whether it has a registry of its own instances, each of which holds a context. */
  private static boolean keepsContexts(ClassNode node) {
    return node.fields.stream().anyMatch(field -> field.desc.equals("Landroid/content/Context;")) && node.fields.stream()
        .anyMatch(field -> (field.access & ACC_STATIC) != 0 && String.valueOf(field.signature).contains("L" + node.name + ";"));
  }

  private static boolean isTied(ClassNode node) {
    // All lives share the main looper.
    return !node.name.equals("android/os/Looper") && node.fields.stream()
        .anyMatch(field -> (field.access & ACC_STATIC) != 0 && (TYPES.contains(field.desc) || NAMES.contains(field.name)));
  }
}

package droidconc.link;

import static org.objectweb.asm.Opcodes.*;

import droidconc.link.Shadows.Implementation;
import droidconc.link.Shadows.Role;
import droidconc.link.Shadows.Shadow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * Binds Robolectric's instrumented framework once, as it is loaded.
 *
 * <p>Robolectric moves each method {@code m} to {@code $$robo$$Class$m}, and leaves an invokedynamic that chooses
 * between it and a shadow. That is slow to start and to run, so here the choice is made in the bytecode. A class with
 * no shadow gets its own methods back, and in the others {@code m} calls one or the other directly.
 */
final class Linker {
  private static final String PREFIX = "$$robo$$";
  private static final String INIT = "$$robo$init";
  private static final String GET_DATA = "$$robo$getData";
  private static final String DATA = "__robo_data__";
  private static final String INITIALISER = "__staticInitializer__";
  private static final String CONSTRUCTOR = "__constructor__";

  private final Shadows shadows;
  private final Patches patches;
  private final ProcessState processState;

  Linker(Sources sources, int api) {
    shadows = new Shadows(sources, api);
    patches = new Patches(sources);
    processState = new ProcessState(sources);
  }

  Set<String> patched() {
    return patches.targets();
  }

  byte[] link(byte[] original) {
    ClassReader reader = new ClassReader(original);
    String name = reader.getClassName();
    boolean isFramework = !name.startsWith("org/robolectric/") && !name.startsWith("droidconc/");
    if (!isFramework && !name.startsWith(Shadows.PACKAGE) && !patched().contains(name)) {
      return original;
    }
    ClassNode node = new ClassNode();
    reader.accept(node, 0);
    if (isFramework) {
      bind(node, shadows.of(name));
      processState.mark(node);
    } else {
      publish(node);
    }
    patches.apply(node);
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return writer.toByteArray();
  }

  /** Lets the framework call a shadow's methods. */
  private static void publish(ClassNode shadow) {
    shadow.access |= ACC_PUBLIC;
    for (MethodNode method : shadow.methods) {
      if ((method.access & ACC_PROTECTED) != 0) {
        method.access = method.access & ~ACC_PROTECTED | ACC_PUBLIC;
      }
    }
  }

  private static void bind(ClassNode node, Shadow shadow) {
    String moved = PREFIX + node.name.replace('/', '_').replace('$', '_') + "$";
    Map<String, MethodNode> methods = new HashMap<>();
    for (MethodNode method : node.methods) {
      methods.put(method.name + method.desc, method);
    }
    if (shadow != null && !methods.containsKey(INIT + "()V")) {
      throw new LinkageError(node.name + " has a shadow, but Robolectric has not instrumented it");
    }
    Set<MethodNode> unused = new HashSet<>();
    for (MethodNode method : node.methods) {
      MethodNode own = methods.get(moved + method.name + method.desc);
      if (own != null && shadow != null) {
        MethodNode binding = methods.get(PREFIX + method.name + "$nativeBinding" + method.desc);
        forward(node, method, binding != null && shadow.callsNatives() ? binding : own, shadow);
      } else if (own != null) {
        restore(method, own);
        unused.add(own);
      } else if ((method.access & ACC_NATIVE) != 0 && !method.name.startsWith(PREFIX)) {
        // Robolectric makes native methods return zero, but only in the packages that it instruments.
        method.access &= ~ACC_NATIVE;
        Bodies.replace(method, new InsnList(), Type.VOID_TYPE);
      } else if (method.name.equals(INIT) && shadow != null) {
        createShadow(node, method, shadow);
      } else if (method.name.equals(INIT) || method.name.equals(GET_DATA) && shadow == null) {
        unused.add(method);
      }
    }
    node.methods.removeAll(unused);
    if (shadow == null) {
      node.fields.removeIf(field -> field.name.equals(DATA));
      node.interfaces.remove("org/robolectric/internal/bytecode/ShadowedObject");
    }
    for (MethodNode method : node.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        bindCall(node, method.instructions, instruction, shadow);
      }
    }
  }

  private static void restore(MethodNode method, MethodNode own) {
    method.access |= own.access & ACC_SYNCHRONIZED;
    method.instructions = own.instructions;
    method.tryCatchBlocks = own.tryCatchBlocks;
    method.localVariables = null;
    method.maxLocals = own.maxLocals;
    method.maxStack = own.maxStack;
  }

  private static void forward(ClassNode node, MethodNode method, MethodNode own, Shadow shadow) {
    List<Type> operands = Bodies.operands(node, method);
    Implementation found = shadow.find(method.name, method.desc);
    Role role = found == null ? null : found.role();
    InsnList code = new InsnList();
    if (role == Role.BEFORE || role == Role.INSTEAD) {
      code.add(callShadow(node, method, found));
    }
    if (role != Role.INSTEAD) {
      code.add(Bodies.load(operands, 0, operands.size()));
      int opcode = Bodies.isStatic(method) ? INVOKESTATIC : INVOKESPECIAL;
      code.add(new MethodInsnNode(opcode, node.name, own.name, own.desc, isInterface(node)));
    }
    if (role == Role.AFTER) {
      code.add(callShadow(node, method, found));
    }
    Bodies.replace(method, code, Type.getReturnType(role == Role.INSTEAD ? found.method().desc : method.desc));
  }

  private static InsnList callShadow(ClassNode node, MethodNode method, Implementation target) {
    List<Type> operands = Bodies.operands(node, method);
    boolean isStatic = Bodies.isStatic(target.method());
    InsnList code = new InsnList();
    if (!isStatic) {
      code.add(new VarInsnNode(ALOAD, 0));
      // A superclass's constructor may call the method before this class's has made the shadow.
      code.add(new InsnNode(DUP));
      code.add(new MethodInsnNode(INVOKEVIRTUAL, node.name, INIT, "()V"));
      code.add(new MethodInsnNode(INVOKEVIRTUAL, node.name, GET_DATA, "()Ljava/lang/Object;"));
      code.add(new TypeInsnNode(CHECKCAST, target.owner()));
    }
    code.add(Bodies.load(operands, Bodies.isStatic(method) ? 0 : 1, operands.size()));
    code.add(new MethodInsnNode(isStatic ? INVOKESTATIC : INVOKEVIRTUAL, target.owner(), target.method().name, target.method().desc));
    return code;
  }

  private static void createShadow(ClassNode node, MethodNode init, Shadow shadow) {
    InsnList code = new InsnList();
    code.add(new VarInsnNode(ALOAD, 0));
    code.add(new InsnNode(DUP));
    code.add(new InsnNode(DUP));
    code.add(new FieldInsnNode(GETFIELD, node.name, DATA, "Ljava/lang/Object;"));
    code.add(new LdcInsnNode(Type.getObjectType(shadow.name())));
    code.add(new MethodInsnNode(INVOKESTATIC, "droidconc/android/ShadowObjects", "ensure",
        "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;"));
    code.add(new FieldInsnNode(PUTFIELD, node.name, DATA, "Ljava/lang/Object;"));
    Bodies.replace(init, code, Type.VOID_TYPE);
  }

  /** Replaces a call of Robolectric's machinery, if that is what the instruction is. */
  private static void bindCall(ClassNode node, InsnList code, AbstractInsnNode instruction, Shadow shadow) {
    if (instruction instanceof MethodInsnNode call) {
      if (call.name.equals(INIT) && shadow == null) {
        code.set(call, new InsnNode(POP));
      } else if (call.name.equals("classInitializing") && call.owner.endsWith("/RobolectricInternals")) {
        Implementation found = shadow == null ? null : shadow.find(INITIALISER, "()V");
        code.remove(call.getPrevious());
        code.set(call, found == null
            ? new MethodInsnNode(INVOKESTATIC, node.name, INITIALISER, "()V", isInterface(node))
            : new MethodInsnNode(INVOKESTATIC, found.owner(), found.method().name, "()V"));
      }
    } else if (instruction instanceof InvokeDynamicInsnNode call && call.bsm.getOwner().startsWith("org/robolectric/")) {
      switch (call.name) {
        case CONSTRUCTOR -> {
          String withoutReceiver = "(" + call.desc.substring(call.desc.indexOf(';') + 1);
          code.set(call, new MethodInsnNode(INVOKESPECIAL, node.name, CONSTRUCTOR, withoutReceiver));
        }
        case "nanoTime", "currentTimeMillis" ->
            code.set(call, new MethodInsnNode(INVOKESTATIC, "droidconc/runtime/Clock", call.name, call.desc));
        case "arraycopy" -> code.set(call,
            new MethodInsnNode(INVOKESTATIC, "java/lang/System", call.name, "(Ljava/lang/Object;ILjava/lang/Object;II)V"));
        default -> {} // Robolectric's interceptors supply the other methods that only Android's libcore has.
      }
    }
  }

  private static boolean isInterface(ClassNode node) {
    return (node.access & ACC_INTERFACE) != 0;
  }
}

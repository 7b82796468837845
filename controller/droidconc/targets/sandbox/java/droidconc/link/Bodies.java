package droidconc.link;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/** Writes the bodies of methods that only forward their arguments. */
final class Bodies {
  static final Type OBJECT = Type.getType(Object.class);

  private Bodies() {}

  static boolean isStatic(MethodNode method) {
    return (method.access & ACC_STATIC) != 0;
  }

  /** The types of a method's receiver, if it has one, and arguments. */
  static List<Type> operands(ClassNode owner, MethodNode method) {
    List<Type> operands = new ArrayList<>(List.of(Type.getArgumentTypes(method.desc)));
    if (!isStatic(method)) {
      operands.addFirst(Type.getObjectType(owner.name));
    }
    return operands;
  }

  static InsnList load(List<Type> operands, int from, int to) {
    InsnList code = new InsnList();
    for (int i = 0, slot = 0; i < to; slot += operands.get(i++).getSize()) {
      if (i >= from) {
        code.add(new VarInsnNode(operands.get(i).getOpcode(ILOAD), slot));
      }
    }
    return code;
  }

  /** Makes {@code code}, which leaves a {@code result}, the whole body. With no result, the method returns zero. */
  static void replace(MethodNode method, InsnList code, Type result) {
    Type returned = Type.getReturnType(method.desc);
    if (result.getSort() == Type.VOID && returned.getSort() != Type.VOID) {
      code.add(new InsnNode(switch (returned.getSort()) {
        case Type.LONG -> LCONST_0;
        case Type.FLOAT -> FCONST_0;
        case Type.DOUBLE -> DCONST_0;
        case Type.ARRAY, Type.OBJECT -> ACONST_NULL;
        default -> ICONST_0;
      }));
    } else if (returned.getSort() >= Type.ARRAY && !returned.equals(result)) {
      code.add(new TypeInsnNode(CHECKCAST, returned.getInternalName()));
    }
    code.add(new InsnNode(returned.getOpcode(IRETURN)));
    method.instructions = code;
    method.tryCatchBlocks = new ArrayList<>();
    method.localVariables = null;
    method.visibleLocalVariableAnnotations = null;
    method.invisibleLocalVariableAnnotations = null;
    method.maxLocals = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    method.maxStack = method.maxLocals + 4;
  }
}

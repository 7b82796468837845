package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import droidconc.runtime.Redirects;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jf.dexlib2.iface.instruction.*;
import org.jf.dexlib2.iface.reference.CallSiteReference;
import org.jf.dexlib2.iface.reference.MethodProtoReference;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The invoke instructions. */
final class Calls {
  private final ClassTranslator caller;
  private final Program program;
  private final Registers registers;
  private final MethodVisitor out;

  Calls(ClassTranslator caller, Registers registers) {
    this.caller = caller;
    this.program = caller.program;
    this.registers = registers;
    this.out = registers.out;
  }

  static int[] arguments(Instruction instruction) {
    if (instruction instanceof RegisterRangeInstruction range) {
      return IntStream.range(0, range.getRegisterCount()).map(i -> range.getStartRegister() + i).toArray();
    }
    FiveRegisterInstruction five = (FiveRegisterInstruction) instruction;
    int[] all = {
      five.getRegisterC(), five.getRegisterD(), five.getRegisterE(), five.getRegisterF(), five.getRegisterG()
    };
    return Arrays.copyOf(all, five.getRegisterCount());
  }

  /** Leaves the result on the stack, and returns its type. */
  Type write(String kind, Instruction instruction) {
    if (((ReferenceInstruction) instruction).getReference() instanceof CallSiteReference site) {
      String descriptor = Names.descriptor(site.getMethodProto());
      load(instruction, false, descriptor);
      Object[] extras = site.getExtraArguments().stream().map(value -> Constants.of(value, program)).toArray();
      out.visitInvokeDynamicInsn(
          site.getMethodName(), descriptor, Constants.handle(site.getMethodHandle(), program), extras);
      return Type.getReturnType(descriptor);
    }
    MethodReference method = (MethodReference) ((ReferenceInstruction) instruction).getReference();
    String descriptor = instruction instanceof DualReferenceInstruction polymorphic
        ? Names.descriptor((MethodProtoReference) polymorphic.getReference2())
        : Names.descriptor(method);
    load(instruction, !kind.equals("static"), descriptor);
    String replacement = Redirects.find(Names.reference(method));
    if (replacement != null) {
      int arrow = replacement.indexOf("->");
      int open = replacement.indexOf('(');
      String owner = Names.internal(replacement.substring(0, arrow));
      out.visitMethodInsn(
          INVOKESTATIC, owner, replacement.substring(arrow + 2, open), replacement.substring(open), false);
    } else {
      invoke(kind, method, descriptor);
    }
    return Type.getReturnType(descriptor);
  }

  private void invoke(String kind, MethodReference method, String descriptor) {
    String owner = method.getDefiningClass();
    boolean constructor = method.getName().equals("<init>");
    if (constructor) {
      owner = program.constructorOwner(method);
    } else if (kind.equals("super") && owner.equals(caller.def.getType()) && !caller.isInterface()) {
      // ART starts above the caller whichever class is named. The JVM would call the caller's own method.
      owner = caller.def.getSuperclass();
    }
    int opcode = switch (kind) {
      case "static" -> INVOKESTATIC;
      case "virtual", "polymorphic" -> INVOKEVIRTUAL;
      case "interface" -> INVOKEINTERFACE;
      case "direct", "super" -> INVOKESPECIAL;
      default -> throw new IllegalArgumentException("invoke-" + kind);
    };
    boolean onInterface =
        opcode == INVOKEINTERFACE || opcode != INVOKEVIRTUAL && !constructor && program.isInterface(owner);
    if (onInterface && kind.equals("super")) {
      caller.implementDirectly(owner);
    }
    out.visitMethodInsn(opcode, Names.internal(owner), method.getName(), descriptor, onInterface);
  }

  private void load(Instruction instruction, boolean receiver, String descriptor) {
    int[] arguments = arguments(instruction);
    int next = 0;
    if (receiver) {
      registers.load(arguments[next++], Registers.OBJECT);
    }
    for (Type type : Type.getArgumentTypes(descriptor)) {
      registers.load(arguments[next], type);
      next += type.getSize();
    }
  }
}

package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodType;
import org.jf.dexlib2.MethodHandleType;
import org.jf.dexlib2.iface.reference.FieldReference;
import org.jf.dexlib2.iface.reference.MethodHandleReference;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.jf.dexlib2.iface.value.*;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** DEX constants as ASM's constants, and the code that pushes them. */
final class Constants {
  /** A class file's strings hold 65,535 bytes, and a character takes up to three. */
  private static final int LONGEST_STRING = 65_535 / 3;

  private Constants() {}

  /** A number, string or type; null for anything else. */
  static Object plain(EncodedValue value) {
    return switch (value) {
      case BooleanEncodedValue v -> v.getValue();
      case ByteEncodedValue v -> v.getValue();
      case CharEncodedValue v -> v.getValue();
      case ShortEncodedValue v -> v.getValue();
      case IntEncodedValue v -> v.getValue();
      case LongEncodedValue v -> v.getValue();
      case FloatEncodedValue v -> v.getValue();
      case DoubleEncodedValue v -> v.getValue();
      case StringEncodedValue v -> v.getValue();
      case TypeEncodedValue v -> Type.getType(v.getValue());
      case MethodTypeEncodedValue v -> Type.getMethodType(Names.descriptor(v.getValue()));
      case null, default -> null;
    };
  }

  static Object of(EncodedValue value, Program program) {
    return value instanceof MethodHandleEncodedValue v ? handle(v.getValue(), program) : plain(value);
  }

  /** Whether a field's ConstantValue attribute can hold this. Other initial values need code. */
  static boolean fitsAttribute(Object constant) {
    return constant instanceof String text
        ? text.length() <= LONGEST_STRING
        : !(constant instanceof Type || constant instanceof Handle);
  }

  static Handle handle(MethodHandleReference handle, Program program) {
    int tag = switch (handle.getMethodHandleType()) {
      case MethodHandleType.STATIC_PUT -> H_PUTSTATIC;
      case MethodHandleType.STATIC_GET -> H_GETSTATIC;
      case MethodHandleType.INSTANCE_PUT -> H_PUTFIELD;
      case MethodHandleType.INSTANCE_GET -> H_GETFIELD;
      case MethodHandleType.INVOKE_STATIC -> H_INVOKESTATIC;
      case MethodHandleType.INVOKE_INSTANCE -> H_INVOKEVIRTUAL;
      case MethodHandleType.INVOKE_CONSTRUCTOR -> H_NEWINVOKESPECIAL;
      case MethodHandleType.INVOKE_DIRECT -> H_INVOKESPECIAL;
      default -> H_INVOKEINTERFACE;
    };
    if (handle.getMemberReference() instanceof FieldReference field) {
      return new Handle(tag, Names.internal(field.getDefiningClass()), field.getName(), field.getType(), false);
    }
    MethodReference method = (MethodReference) handle.getMemberReference();
    String owner = method.getDefiningClass();
    return new Handle(
        tag, Names.internal(owner), method.getName(), Names.descriptor(method), program.isInterface(owner));
  }

  static void push(MethodVisitor out, int value) {
    if (value >= -1 && value <= 5) {
      out.visitInsn(ICONST_0 + value);
    } else if (value == (short) value) {
      out.visitIntInsn(value == (byte) value ? BIPUSH : SIPUSH, value);
    } else {
      out.visitLdcInsn(value);
    }
  }

  static void push(MethodVisitor out, Object constant) {
    if (constant instanceof Type type && type.getSort() < Type.ARRAY) {
      Class<?> box = MethodType.fromMethodDescriptorString("()" + type, null).wrap().returnType();
      out.visitFieldInsn(GETSTATIC, Type.getInternalName(box), "TYPE", "Ljava/lang/Class;");
    } else if (constant instanceof String text && text.length() > LONGEST_STRING) {
      pushPooled(out, text.intern());
    } else {
      out.visitLdcInsn(constant);
    }
  }

  /** Pushes an object that no class file could hold. */
  static void pushPooled(MethodVisitor out, Object constant) {
    push(out, Support.pool(constant));
    Host.support(out, "pooled");
  }
}

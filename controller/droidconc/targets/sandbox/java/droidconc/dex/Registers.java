package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Where Dalvik's untyped registers live. Each has three homes, called carriers: for an int's bits, a long's bits and
 * a reference. So no type inference is needed, and the collector never meets a number where it expects an object.
 */
abstract sealed class Registers {
  static final Type OBJECT = Type.getType(Object.class);

  final MethodVisitor out;

  private Registers(MethodVisitor out) {
    this.out = out;
  }

  static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  static Type carrier(Type type) {
    return isReference(type) ? OBJECT : type.getSize() == 2 ? Type.LONG_TYPE : Type.INT_TYPE;
  }

  /** Turns the value on the stack into its carrier's form. */
  static void toBits(MethodVisitor out, Type type) {
    if (type.getSort() == Type.FLOAT) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I", false);
    } else if (type.getSort() == Type.DOUBLE) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
    }
  }

  static void fromBits(MethodVisitor out, Type type) {
    if (type.getSort() == Type.FLOAT) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "intBitsToFloat", "(I)F", false);
    } else if (type.getSort() == Type.DOUBLE) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "longBitsToDouble", "(J)D", false);
    }
  }

  final void load(int register, Type type) {
    read(register, carrier(type));
    fromBits(out, type);
  }

  final void store(int register, Type type) {
    toBits(out, type);
    write(register, carrier(type));
  }

  final void storeZero(int register) {
    out.visitInsn(ICONST_0);
    write(register, Type.INT_TYPE);
    out.visitInsn(ACONST_NULL);
    write(register, OBJECT);
  }

  abstract void read(int register, Type carrier);

  abstract void write(int register, Type carrier);

  /** Registers in the JVM's local variables, which are handed out on first use. */
  static final class InLocals extends Registers {
    private record Home(int register, Type carrier) {}

    private final Map<Home, Integer> slots = new LinkedHashMap<>();
    private int size;

    InLocals(MethodVisitor out, int firstFree) {
      super(out);
      size = firstFree;
    }

    int size() {
      return size;
    }

    /** The JVM sees more paths to a handler than Dalvik does, and on none may a local be unset. */
    void clearAll() {
      slots.forEach((home, slot) -> {
        Type carrier = home.carrier();
        out.visitInsn(carrier == OBJECT ? ACONST_NULL : carrier == Type.LONG_TYPE ? LCONST_0 : ICONST_0);
        out.visitVarInsn(carrier.getOpcode(ISTORE), slot);
      });
    }

    @Override
    void read(int register, Type carrier) {
      out.visitVarInsn(carrier.getOpcode(ILOAD), slot(register, carrier));
    }

    @Override
    void write(int register, Type carrier) {
      out.visitVarInsn(carrier.getOpcode(ISTORE), slot(register, carrier));
    }

    private int slot(int register, Type carrier) {
      return slots.computeIfAbsent(new Home(register, carrier), home -> {
        size += carrier.getSize();
        return size - carrier.getSize();
      });
    }
  }

  /** Registers in a {@link Frame}, which the parts of a split method share. */
  static final class InFrame extends Registers {
    private final int frameSlot;

    InFrame(MethodVisitor out, int frameSlot) {
      super(out);
      this.frameSlot = frameSlot;
    }

    @Override
    void read(int register, Type carrier) {
      access("get", register, carrier);
    }

    @Override
    void write(int register, Type carrier) {
      access("set", register, carrier);
    }

    private void access(String verb, int register, Type carrier) {
      out.visitVarInsn(ALOAD, frameSlot);
      Constants.push(out, register);
      Host.call(out, Frame.class, verb + (carrier == OBJECT ? "Object" : carrier == Type.LONG_TYPE ? "Long" : "Int"));
    }
  }
}

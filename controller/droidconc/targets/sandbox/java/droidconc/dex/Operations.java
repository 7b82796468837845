package droidconc.dex;

import static java.util.Map.entry;
import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.instruction.*;
import org.jf.dexlib2.iface.instruction.formats.ArrayPayload;
import org.jf.dexlib2.iface.reference.*;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The instructions that do not branch. Dalvik's mnemonics are regular, so their words select the JVM's opcode. */
final class Operations {
  private static final Type INT = Type.INT_TYPE, LONG = Type.LONG_TYPE, OBJECT = Registers.OBJECT;
  private static final Map<String, Type> TYPES = Map.of(
      "int", INT, "long", LONG, "float", Type.FLOAT_TYPE, "double", Type.DOUBLE_TYPE, "boolean", Type.BOOLEAN_TYPE,
      "byte", Type.BYTE_TYPE, "char", Type.CHAR_TYPE, "short", Type.SHORT_TYPE, "object", OBJECT, "wide", LONG);
  private static final Map<String, Integer> BINARY = Map.ofEntries(
      entry("add", IADD), entry("sub", ISUB), entry("mul", IMUL), entry("div", IDIV), entry("rem", IREM),
      entry("and", IAND), entry("or", IOR), entry("xor", IXOR),
      entry("shl", ISHL), entry("shr", ISHR), entry("ushr", IUSHR));
  private static final Map<Opcode, List<String>> WORDS = new EnumMap<>(Opcode.class);

  static {
    for (Opcode opcode : Opcode.values()) {
      WORDS.put(opcode, Arrays.asList(opcode.name.split("/")[0].split("-")));
    }
  }

  private final ClassTranslator owner;
  private final Code code;
  private final Registers registers;
  private final MethodVisitor out;
  private final Calls calls;

  Operations(ClassTranslator owner, Code code, Registers registers) {
    this.owner = owner;
    this.code = code;
    this.registers = registers;
    this.out = registers.out;
    this.calls = new Calls(owner, registers);
  }

  void write(int offset, Instruction instruction) {
    List<String> words = WORDS.get(instruction.getOpcode());
    String verb = words.getFirst();
    Type type = TYPES.getOrDefault(words.getLast(), INT);
    int a = instruction instanceof OneRegisterInstruction one ? one.getRegisterA() : -1;
    int b = instruction instanceof TwoRegisterInstruction two ? two.getRegisterB() : -1;
    int c = instruction instanceof ThreeRegisterInstruction three ? three.getRegisterC() : -1;
    Reference reference = instruction instanceof ReferenceInstruction named ? named.getReference() : null;
    switch (verb) {
      case "nop" -> out.visitInsn(NOP);
      case "move" -> move(offset, a, b, type);
      case "const" -> constant(instruction, reference, a);
      case "check" -> {
        registers.load(a, OBJECT);
        out.visitTypeInsn(CHECKCAST, typeName(reference));
        registers.store(a, OBJECT);
      }
      case "instance" -> {
        registers.load(b, OBJECT);
        out.visitTypeInsn(INSTANCEOF, typeName(reference));
        registers.store(a, INT);
      }
      case "new" -> {
        if (b < 0) {
          out.visitTypeInsn(NEW, typeName(reference));
        } else {
          registers.load(b, INT);
          newArray(reference);
        }
        registers.store(a, OBJECT);
      }
      case "filled" -> result(offset, filledArray(reference, Calls.arguments(instruction)));
      case "fill" -> {
        List<Number> values = ((ArrayPayload) code.instructions.get(code.target(offset))).getArrayElements();
        registers.load(a, OBJECT);
        Constants.pushPooled(out, values.stream().mapToLong(Number::longValue).toArray());
        Host.support(out, "fill");
      }
      case "throw" -> {
        registers.load(a, OBJECT);
        out.visitInsn(ATHROW);
      }
      case "array" -> unary(a, INT, b, OBJECT, ARRAYLENGTH);
      case "aget", "aput" -> element(verb, type, a, b, c);
      case "iget", "iput", "sget", "sput" -> field(verb.endsWith("get"), (FieldReference) reference, a, b);
      case "invoke" -> result(offset, calls.write(words.getLast(), instruction));
      case "cmp", "cmpl", "cmpg" -> {
        registers.load(b, type);
        registers.load(c, type);
        out.visitInsn(type == LONG ? LCMP : (type == Type.FLOAT_TYPE ? FCMPL : DCMPL) + (verb.equals("cmpg") ? 1 : 0));
        registers.store(a, INT);
      }
      case "neg" -> unary(a, type, b, type, type.getOpcode(INEG));
      case "not" -> {
        out.visitLdcInsn(type == LONG ? (Object) (-1L) : (Object) (-1));
        unary(a, type, b, type, type.getOpcode(IXOR));
      }
      case "rsub" -> {
        Constants.push(out, ((NarrowLiteralInstruction) instruction).getNarrowLiteral());
        unary(a, INT, b, INT, ISUB);
      }
      // Both instruction sets list their conversions in the same order.
      case "int", "long", "float", "double" ->
          unary(a, type, b, TYPES.get(verb), I2L + instruction.getOpcode().ordinal() - Opcode.INT_TO_LONG.ordinal());
      default -> binary(instruction, verb, type, a, b, c);
    }
  }

  private void move(int offset, int to, int from, Type type) {
    if (from < 0) {
      // The call or the catcher has already stored the result or exception.
      out.visitInsn(NOP);
    } else if (type != LONG && code.holdsZero(offset, from)) {
      registers.storeZero(to);
    } else {
      registers.load(from, type);
      registers.store(to, type);
    }
  }

  private void result(int offset, Type type) {
    Instruction next = code.instructions.get(code.next(offset));
    if (next != null && next.getOpcode().name.startsWith("move-result")) {
      registers.store(((OneRegisterInstruction) next).getRegisterA(), type);
    } else if (type.getSize() > 0) {
      out.visitInsn(type.getSize() == 2 ? POP2 : POP);
    }
  }

  private void constant(Instruction instruction, Reference reference, int to) {
    if (reference != null) {
      Object value = switch (reference) {
        case StringReference text -> text.getString();
        case TypeReference type -> Type.getType(type.getType());
        case MethodHandleReference handle -> Constants.handle(handle, owner.program);
        default -> Type.getMethodType(Names.descriptor((MethodProtoReference) reference));
      };
      Constants.push(out, value);
      registers.store(to, OBJECT);
      return;
    }
    long value = ((WideLiteralInstruction) instruction).getWideLiteral();
    if (instruction.getOpcode().setsWideRegister()) {
      out.visitLdcInsn(value);
      registers.store(to, LONG);
    } else if (value == 0) {
      registers.storeZero(to);
    } else {
      Constants.push(out, (int) value);
      registers.store(to, INT);
    }
  }

  private void unary(int to, Type result, int from, Type operand, int opcode) {
    registers.load(from, operand);
    out.visitInsn(opcode);
    registers.store(to, result);
  }

  private void binary(Instruction instruction, String verb, Type type, int a, int b, int c) {
    if (instruction instanceof NarrowLiteralInstruction literal) {
      registers.load(b, type);
      Constants.push(out, literal.getNarrowLiteral());
    } else {
      registers.load(c < 0 ? a : b, type);
      registers.load(c < 0 ? b : c, verb.contains("sh") ? INT : type);
    }
    out.visitInsn(type.getOpcode(BINARY.get(verb)));
    registers.store(a, type);
  }

  private void element(String verb, Type type, int value, int array, int index) {
    boolean get = verb.equals("aget");
    registers.load(array, OBJECT);
    registers.load(index, INT);
    if (!get) {
      registers.load(value, type);
    }
    if (type == INT || type == LONG) {
      // These serve floating-point arrays too.
      Host.support(out, type == LONG ? verb + "Wide" : verb);
    } else {
      out.visitInsn(type.getOpcode(get ? IALOAD : IASTORE));
    }
    if (get) {
      registers.store(value, type);
    }
  }

  private void field(boolean get, FieldReference field, int value, int object) {
    Type type = Type.getType(field.getType());
    if (object >= 0) {
      registers.load(object, OBJECT);
    }
    if (!get) {
      registers.load(value, type);
    }
    int opcode = object >= 0 ? (get ? GETFIELD : PUTFIELD) : (get ? GETSTATIC : PUTSTATIC);
    out.visitFieldInsn(opcode, Names.internal(field.getDefiningClass()), field.getName(), field.getType());
    if (get) {
      registers.store(value, type);
    }
  }

  private Type filledArray(Reference arrayType, int[] elements) {
    Constants.push(out, elements.length);
    Type element = newArray(arrayType);
    for (int i = 0; i < elements.length; i++) {
      out.visitInsn(DUP);
      Constants.push(out, i);
      registers.load(elements[i], element);
      out.visitInsn(element.getOpcode(IASTORE));
    }
    return OBJECT;
  }

  /** Returns the type of the elements. */
  private Type newArray(Reference arrayType) {
    Type element = Type.getType(((TypeReference) arrayType).getType().substring(1));
    if (Registers.isReference(element)) {
      out.visitTypeInsn(ANEWARRAY, element.getInternalName());
    } else {
      out.visitIntInsn(NEWARRAY, T_BOOLEAN + "ZCFDBSIJ".indexOf(element.getDescriptor()));
    }
    return element;
  }

  private static String typeName(Reference type) {
    return Names.internal(((TypeReference) type).getType());
  }
}

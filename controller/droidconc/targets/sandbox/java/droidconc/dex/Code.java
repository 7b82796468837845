package droidconc.dex;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.ExceptionHandler;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.MethodImplementation;
import org.jf.dexlib2.iface.TryBlock;
import org.jf.dexlib2.iface.debug.LineNumber;
import org.jf.dexlib2.iface.instruction.*;
import org.objectweb.asm.Type;

/**
 * A method's decoded instructions, by offset in code units. Its one analysis finds what is reachable and whether a
 * register holds a reference, a number or a literal zero, which may serve as either.
 */
final class Code {
  /** Ordered so that the larger of two kinds is their merge. */
  private static final byte ZERO = 1, NUMBER = 2, REFERENCE = 3;

  record Handler(int start, int end, String type, int target) {}

  final Method method;
  final int id;
  final int registerCount;
  /** The parameters' types, with the receiver first. */
  final List<Type> parameters = new ArrayList<>();
  final NavigableMap<Integer, Instruction> instructions = new TreeMap<>();
  final NavigableMap<Integer, Integer> lines = new TreeMap<>();
  final List<Handler> handlers = new ArrayList<>();
  private final Map<Integer, byte[]> kinds = new HashMap<>();
  private final TreeSet<Integer> pending = new TreeSet<>();

  Code(Method method, int id) {
    this.method = method;
    this.id = id;
    MethodImplementation body = method.getImplementation();
    registerCount = body.getRegisterCount();
    if (!Modifier.isStatic(method.getAccessFlags())) {
      parameters.add(Registers.OBJECT);
    }
    parameters.addAll(List.of(Type.getArgumentTypes(Names.descriptor(method))));
    int offset = 0;
    for (Instruction instruction : body.getInstructions()) {
      instructions.put(offset, instruction);
      offset += instruction.getCodeUnits();
    }
    for (var item : body.getDebugItems()) {
      if (item instanceof LineNumber line) {
        lines.put(line.getCodeAddress(), line.getLineNumber());
      }
    }
    if (lines.isEmpty()) {
      // ART gives the offset in place of a line, and R8's mapping counts on that.
      instructions.headMap(1 << 16).keySet().forEach(at -> lines.put(at, at));
    }
    for (TryBlock<? extends ExceptionHandler> block : body.getTryBlocks()) {
      int start = block.getStartCodeAddress();
      for (ExceptionHandler handler : block.getExceptionHandlers()) {
        handlers.add(new Handler(
            start, start + block.getCodeUnitCount(), handler.getExceptionType(), handler.getHandlerCodeAddress()));
      }
    }
    analyse();
  }

  int parameterWords() {
    return parameters.stream().mapToInt(Type::getSize).sum();
  }

  Type returnType() {
    return Type.getType(method.getReturnType());
  }

  boolean isReachable(int offset) {
    return kinds.containsKey(offset);
  }

  boolean holdsZero(int offset, int register) {
    return kinds.get(offset)[register] == ZERO;
  }

  boolean holdsReference(int offset, int register) {
    return kinds.get(offset)[register] == REFERENCE;
  }

  int next(int offset) {
    return offset + instructions.get(offset).getCodeUnits();
  }

  int target(int offset) {
    return offset + ((OffsetInstruction) instructions.get(offset)).getCodeOffset();
  }

  List<? extends SwitchElement> cases(int offset) {
    return ((SwitchPayload) instructions.get(target(offset))).getSwitchElements();
  }

  /** Where an instruction can jump, leaving aside falling through and throwing. */
  List<Integer> jumps(int offset) {
    Instruction instruction = instructions.get(offset);
    return switch (instruction.getOpcode()) {
      case PACKED_SWITCH, SPARSE_SWITCH -> cases(offset).stream().map(arm -> offset + arm.getOffset()).toList();
      case FILL_ARRAY_DATA -> List.of();
      default -> instruction instanceof OffsetInstruction ? List.of(target(offset)) : List.of();
    };
  }

  private void analyse() {
    byte[] entry = new byte[registerCount];
    int register = registerCount - parameterWords();
    for (Type type : parameters) {
      entry[register] = Registers.isReference(type) ? REFERENCE : NUMBER;
      register += type.getSize();
    }
    flow(0, entry);
    while (!pending.isEmpty()) {
      int offset = pending.pollFirst();
      Instruction instruction = instructions.get(offset);
      Opcode opcode = instruction.getOpcode();
      byte[] state = kinds.get(offset);
      if (opcode.canThrow() || opcode == Opcode.FILL_ARRAY_DATA) {
        for (Handler handler : handlers) {
          if (handler.start() <= offset && offset < handler.end()) {
            flow(handler.target(), state);
          }
        }
      }
      if (opcode.setsRegister()) {
        byte kind = resultKind(instruction, state);
        state = state.clone();
        state[((OneRegisterInstruction) instruction).getRegisterA()] = kind;
      }
      if (opcode.canContinue()) {
        flow(next(offset), state);
      }
      for (int target : jumps(offset)) {
        flow(target, state);
      }
    }
  }

  private static byte resultKind(Instruction instruction, byte[] state) {
    return switch (instruction.getOpcode()) {
      case MOVE, MOVE_FROM16, MOVE_16, MOVE_OBJECT, MOVE_OBJECT_FROM16, MOVE_OBJECT_16 ->
          state[((TwoRegisterInstruction) instruction).getRegisterB()];
      case CONST_4, CONST_16, CONST, CONST_HIGH16 ->
          ((NarrowLiteralInstruction) instruction).getNarrowLiteral() == 0 ? ZERO : NUMBER;
      case MOVE_RESULT_OBJECT, MOVE_EXCEPTION, CONST_STRING, CONST_STRING_JUMBO, CONST_CLASS, CONST_METHOD_HANDLE,
          CONST_METHOD_TYPE, CHECK_CAST, NEW_INSTANCE, NEW_ARRAY, AGET_OBJECT, IGET_OBJECT, SGET_OBJECT -> REFERENCE;
      default -> NUMBER;
    };
  }

  private void flow(int offset, byte[] state) {
    // Code may run off its end, or into a payload, after a call that never returns.
    if (!instructions.containsKey(offset) || instructions.get(offset) instanceof PayloadInstruction) {
      return;
    }
    byte[] old = kinds.get(offset);
    byte[] merged = state;
    if (old != null) {
      merged = old.clone();
      for (int register = 0; register < merged.length; register++) {
        merged[register] = (byte) Math.max(merged[register], state[register]);
      }
    }
    if (!Arrays.equals(old, merged)) {
      kinds.put(offset, merged);
      pending.add(offset);
    }
  }
}

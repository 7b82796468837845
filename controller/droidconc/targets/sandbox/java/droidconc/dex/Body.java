package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import droidconc.runtime.Monitors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.instruction.*;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The control flow of a range of instructions: branches and their probes, back edges, handlers and monitors. */
abstract class Body {
  private static final List<String> TESTS = List.of("eq", "ne", "lt", "ge", "gt", "le");

  private final Code code;
  private final Registers registers;
  private final MethodVisitor out;
  private final Operations operations;
  private final boolean probed;
  private final int start;
  private final int end;
  private final Map<Integer, Label> labels = new HashMap<>();
  /** Code that goes after the instructions, where none of the method's handlers covers it. */
  private final List<Runnable> stubs = new ArrayList<>();

  Body(ClassTranslator owner, Code code, Registers registers, int start, int end) {
    this.code = code;
    this.registers = registers;
    this.out = registers.out;
    this.operations = new Operations(owner, code, registers);
    this.probed = owner.inScope();
    this.start = start;
    this.end = Math.min(end, code.next(code.instructions.lastKey()));
  }

  static int stackSize(Code code) {
    int arguments = 0;
    for (Instruction instruction : code.instructions.values()) {
      if (instruction instanceof VariableRegisterInstruction call) {
        arguments = Math.max(arguments, call.getRegisterCount());
      }
    }
    return arguments + 8;
  }

  /** Returns from the method, with this register's value unless the method is void. */
  abstract void leave(int register);

  /** Continues at an offset, which only in a split method can be outside the range. */
  void jump(int target) {
    out.visitJumpInsn(GOTO, label(target));
  }

  /** Locks or unlocks the object on the stack. */
  void monitor(boolean enter, int next) {
    lock(out, enter);
  }

  static void lock(MethodVisitor out, boolean enter) {
    out.visitInsn(DUP);
    if (enter) {
      Host.call(out, Monitors.class, "entering");
      out.visitInsn(MONITORENTER);
    } else {
      out.visitInsn(MONITOREXIT);
      Host.call(out, Monitors.class, "exited");
    }
  }

  final Label label(int offset) {
    return labels.computeIfAbsent(offset, key -> new Label());
  }

  final void write() {
    declareHandlers();
    Integer line = null;
    for (int offset : code.instructions.subMap(start, end).keySet()) {
      out.visitLabel(label(offset));
      if (code.isReachable(offset)) {
        var position = code.lines.floorEntry(offset);
        if (position != null && !position.getValue().equals(line)) {
          line = position.getValue();
          out.visitLineNumber(line, label(offset));
        }
        probe(offset, Gate.isMarked(code.id, offset) ? "at" : null);
        instruction(offset, code.instructions.get(offset));
      }
    }
    out.visitLabel(label(end));
    if (code.isReachable(end)) {
      jump(end);
    } else {
      out.visitInsn(ACONST_NULL);
      out.visitInsn(ATHROW);
    }
    stubs.forEach(Runnable::run);
  }

  private void declareHandlers() {
    Map<Integer, Label> catchers = new TreeMap<>();
    for (Code.Handler handler : code.handlers) {
      int from = Math.max(start, handler.start());
      // A range may end inside its last instruction.
      Integer after = code.instructions.ceilingKey(handler.end());
      int to = after == null ? end : Math.min(end, after);
      if (from < to && code.isReachable(handler.target()) && canThrow(from, to)) {
        Label catcher = catchers.computeIfAbsent(handler.target(), target -> stub(() -> {
          if (code.instructions.get(target).getOpcode() == Opcode.MOVE_EXCEPTION) {
            registers.store(((OneRegisterInstruction) code.instructions.get(target)).getRegisterA(), Registers.OBJECT);
          } else {
            out.visitInsn(POP);
          }
          if (code.handlers.stream().anyMatch(other -> other.target() == target && target < other.end())) {
            // A handler can close a loop too.
            Host.support(out, "loop");
          }
          jump(target);
        }));
        String type = handler.type() == null ? null : Names.internal(handler.type());
        out.visitTryCatchBlock(label(from), label(to), catcher, type);
      }
    }
  }

  private boolean canThrow(int from, int to) {
    return code.instructions.subMap(from, to).entrySet().stream().anyMatch(entry -> {
      Opcode opcode = entry.getValue().getOpcode();
      return code.isReachable(entry.getKey()) && (opcode.canThrow() || opcode == Opcode.FILL_ARRAY_DATA);
    });
  }

  private Label stub(Runnable contents) {
    Label label = new Label();
    stubs.add(() -> {
      out.visitLabel(label);
      contents.run();
    });
    return label;
  }

  private void instruction(int offset, Instruction instruction) {
    int a = instruction instanceof OneRegisterInstruction one ? one.getRegisterA() : -1;
    switch (instruction.getOpcode()) {
      case RETURN_VOID, RETURN, RETURN_WIDE, RETURN_OBJECT -> leave(a);
      case GOTO, GOTO_16, GOTO_32 -> out.visitJumpInsn(GOTO, edge(offset, code.target(offset), null));
      case PACKED_SWITCH, SPARSE_SWITCH -> select(offset, a);
      case IF_EQ, IF_NE, IF_LT, IF_GE, IF_GT, IF_LE, IF_EQZ, IF_NEZ, IF_LTZ, IF_GEZ, IF_GTZ, IF_LEZ ->
          branch(offset, instruction, a);
      case MONITOR_ENTER, MONITOR_EXIT -> {
        registers.load(a, Registers.OBJECT);
        monitor(instruction.getOpcode() == Opcode.MONITOR_ENTER, code.next(offset));
      }
      default -> operations.write(offset, instruction);
    }
  }

  /** The label to jump to for an edge. A back edge ticks in a stub, so that the loop cannot catch what that throws. */
  private Label edge(int offset, int target, String arm) {
    if (offset < target && target < end && (arm == null || !probed)) {
      return label(target);
    }
    return stub(() -> {
      probe(offset, arm);
      if (target <= offset) {
        if (code.lines.floorEntry(offset) instanceof Map.Entry<Integer, Integer> position) {
          Label here = new Label();
          out.visitLabel(here);
          out.visitLineNumber(position.getValue(), here);
        }
        Host.support(out, "loop");
      }
      jump(target);
    });
  }

  private void probe(int offset, String arm) {
    if (probed && arm != null) {
      Constants.push(out, Probes.add(code.id, offset, arm));
      Host.call(out, Probes.class, "hit");
    }
  }

  private void branch(int offset, Instruction instruction, int a) {
    int b = instruction instanceof TwoRegisterInstruction two ? two.getRegisterB() : -1;
    boolean references = code.holdsReference(offset, a) || b >= 0 && code.holdsReference(offset, b);
    Type type = references ? Registers.OBJECT : Type.INT_TYPE;
    registers.load(a, type);
    int equal = references ? IFNULL : IFEQ;
    if (b >= 0) {
      registers.load(b, type);
      equal = references ? IF_ACMPEQ : IF_ICMPEQ;
    }
    // Both instruction sets list their comparisons in the same order.
    int test = TESTS.indexOf(instruction.getOpcode().name.substring(3, 5));
    out.visitJumpInsn(equal + test, edge(offset, code.target(offset), "taken"));
    probe(offset, "not");
  }

  private void select(int offset, int register) {
    Map<Integer, Label> arms = new TreeMap<>();
    for (SwitchElement arm : code.cases(offset)) {
      int target = offset + arm.getOffset();
      if (target != code.next(offset)) {
        arms.put(arm.getKey(), edge(offset, target, Integer.toString(arm.getKey())));
      }
    }
    Label otherwise = new Label();
    registers.load(register, Type.INT_TYPE);
    int[] keys = arms.keySet().stream().mapToInt(Integer::intValue).toArray();
    out.visitLookupSwitchInsn(otherwise, keys, arms.values().toArray(Label[]::new));
    out.visitLabel(otherwise);
    probe(offset, "default");
  }
}

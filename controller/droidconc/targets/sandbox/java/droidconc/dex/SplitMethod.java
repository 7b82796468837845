package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.instruction.VariableRegisterInstruction;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * A method too large for the JVM's 64 KB, as static parts that share a {@link Frame}. A part runs from the offset in
 * the frame until control leaves its range, and returns what the method must do next. The method itself does the
 * locking, because the JVM lets no call end with a monitor held.
 */
final class SplitMethod {
  private static final int JUMP = 0, LOCK = 1, UNLOCK = 2, FINISH = 3;
  private static final String PART = "(" + Type.getDescriptor(Frame.class) + ")I";
  /** Generous sizes in bytes of bytecode. */
  private static final int PART_SIZE = 48_000, INSTRUCTION_SIZE = 64, EDGE_SIZE = 36, ARGUMENT_SIZE = 16;

  /** An extra register for the method's result, or the object to lock. */
  final int operand;
  /** An extra register for the offset at which to go on. */
  private final int position;
  private final ClassTranslator owner;
  private final Code code;
  private final TreeSet<Integer> entryPoints = new TreeSet<>();

  SplitMethod(ClassTranslator owner, Code code) {
    this.owner = owner;
    this.code = code;
    this.operand = code.registerCount;
    this.position = code.registerCount + 1;
  }

  Registers createFrame(MethodVisitor out, int slot) {
    Constants.push(out, position + 1);
    Host.call(out, Frame.class, "create");
    out.visitVarInsn(ASTORE, slot);
    return new Registers.InFrame(out, slot);
  }

  /** Writes the parts, and the loop that calls them. That falls through when the method is to return. */
  void write(Registers registers, int frameSlot) {
    MethodVisitor out = registers.out;
    Label dispatch = new Label();
    Label act = new Label();
    out.visitLabel(dispatch);
    List<Integer> bounds = partition();
    for (int i = 0; i + 1 < bounds.size(); i++) {
      Label later = new Label();
      if (i + 2 < bounds.size()) {
        registers.load(position, Type.INT_TYPE);
        Constants.push(out, (int) bounds.get(i + 1));
        out.visitJumpInsn(IF_ICMPGE, later);
      }
      out.visitVarInsn(ALOAD, frameSlot);
      String part = writePart(bounds.get(i), bounds.get(i + 1));
      out.visitMethodInsn(INVOKESTATIC, owner.name(), part, PART, owner.isInterface());
      out.visitJumpInsn(GOTO, act);
      out.visitLabel(later);
    }
    Label lock = new Label();
    Label unlock = new Label();
    Label finish = new Label();
    out.visitLabel(act);
    out.visitTableSwitchInsn(JUMP, UNLOCK, finish, dispatch, lock, unlock);
    for (Label label : List.of(lock, unlock)) {
      out.visitLabel(label);
      registers.load(operand, Registers.OBJECT);
      Body.lock(out, label == lock);
      out.visitJumpInsn(GOTO, dispatch);
    }
    out.visitLabel(finish);
  }

  /** The offsets at which parts start, then the end. Also finds every offset at which a part may be entered. */
  private List<Integer> partition() {
    code.handlers.forEach(handler -> entryPoints.add(handler.target()));
    List<Integer> bounds = new ArrayList<>(List.of(0));
    int size = 0;
    for (var entry : code.instructions.entrySet()) {
      int offset = entry.getKey();
      if (!code.isReachable(offset)) {
        continue;
      }
      List<Integer> jumps = code.jumps(offset);
      entryPoints.addAll(jumps);
      Opcode opcode = entry.getValue().getOpcode();
      if (opcode == Opcode.MONITOR_ENTER || opcode == Opcode.MONITOR_EXIT) {
        entryPoints.add(code.next(offset));
      }
      int arguments = entry.getValue() instanceof VariableRegisterInstruction call ? call.getRegisterCount() : 0;
      int cost = INSTRUCTION_SIZE + EDGE_SIZE * jumps.size() + ARGUMENT_SIZE * arguments;
      if (size > 0 && size + cost > PART_SIZE) {
        bounds.add(offset);
        size = 0;
      }
      size += cost;
    }
    entryPoints.addAll(bounds);
    entryPoints.removeIf(offset -> !code.isReachable(offset));
    bounds.add(Integer.MAX_VALUE);
    return bounds;
  }

  private String writePart(int start, int end) {
    String name = code.method.getName().replaceAll("[<>]", "") + "$" + code.id + "$" + start;
    MethodVisitor out = owner.out.visitMethod(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, PART, null, null);
    Registers registers = new Registers.InFrame(out, 0);
    Body body = new Part(registers, start, end);
    int[] entries = entryPoints.subSet(start, end).stream().mapToInt(Integer::intValue).toArray();
    Label[] labels = entryPoints.subSet(start, end).stream().map(body::label).toArray(Label[]::new);
    registers.load(position, Type.INT_TYPE);
    out.visitLookupSwitchInsn(body.label(start), entries, labels);
    body.write();
    out.visitMaxs(Body.stackSize(code), 1);
    return name;
  }

  private final class Part extends Body {
    private final Registers registers;
    private final int start;
    private final int end;

    Part(Registers registers, int start, int end) {
      super(owner, code, registers, start, end);
      this.registers = registers;
      this.start = start;
      this.end = end;
    }

    @Override
    void leave(int register) {
      if (register >= 0) {
        Type carrier = Registers.carrier(code.returnType());
        registers.load(register, carrier);
        registers.store(operand, carrier);
      }
      request(FINISH, 0);
    }

    @Override
    void jump(int target) {
      if (start <= target && target < end) {
        super.jump(target);
      } else {
        request(JUMP, target);
      }
    }

    @Override
    void monitor(boolean enter, int next) {
      // A null must throw here, among the handlers.
      registers.out.visitMethodInsn(
          INVOKESTATIC, "java/util/Objects", "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;", false);
      registers.store(operand, Registers.OBJECT);
      request(enter ? LOCK : UNLOCK, next);
    }

    private void request(int action, int next) {
      Constants.push(registers.out, next);
      registers.store(position, Type.INT_TYPE);
      Constants.push(registers.out, action);
      registers.out.visitInsn(IRETURN);
    }
  }
}

package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** What surrounds a method's instructions: its gate, its arguments and the brackets of a class initialiser. */
final class MethodTranslator {
  private final ClassTranslator owner;
  private final Code code;
  private final MethodVisitor out;
  private final boolean initialiser;
  /** The first local after the arguments. It and the next are scratch space. */
  private final int scratch;

  MethodTranslator(ClassTranslator owner, Code code, MethodVisitor out) {
    this.owner = owner;
    this.code = code;
    this.out = out;
    this.initialiser = code.method.getName().equals("<clinit>");
    this.scratch = code.parameterWords();
  }

  void write(boolean oversized) {
    Label start = new Label();
    out.visitLabel(start);
    if (!code.lines.isEmpty()) {
      out.visitLineNumber(code.lines.firstEntry().getValue(), start);
    }
    if (owner.isEntry(code.id)) {
      gate();
    }
    if (initialiser) {
      owner.initialiseStatics(out);
    }
    announce(false);
    Label body = new Label();
    out.visitLabel(body);
    int locals = oversized ? splitBody() : wholeBody();
    if (initialiser && owner.inScope()) {
      Label thrown = new Label();
      out.visitTryCatchBlock(body, thrown, thrown, null);
      out.visitLabel(thrown);
      announce(true);
      out.visitInsn(ATHROW);
    }
    out.visitMaxs(Body.stackSize(code), locals);
  }

  private int wholeBody() {
    Registers.InLocals registers = new Registers.InLocals(out, scratch + 2);
    // The set-up comes last, because only then is it known which locals there are.
    Label setUp = new Label();
    Body body = new Body(owner, code, registers, 0, Integer.MAX_VALUE) {
      @Override
      void leave(int register) {
        finish(registers, register);
      }
    };
    out.visitJumpInsn(GOTO, setUp);
    body.write();
    out.visitLabel(setUp);
    // Passing the arguments may claim more locals, but those are set by it.
    registers.clearAll();
    passArguments(registers);
    out.visitJumpInsn(GOTO, body.label(0));
    return registers.size();
  }

  private int splitBody() {
    SplitMethod split = new SplitMethod(owner, code);
    Registers registers = split.createFrame(out, scratch);
    passArguments(registers);
    split.write(registers, scratch);
    finish(registers, split.operand);
    return scratch + 2;
  }

  private void passArguments(Registers registers) {
    int slot = 0;
    for (Type type : code.parameters) {
      out.visitVarInsn(type.getOpcode(ILOAD), slot);
      registers.store(code.registerCount - scratch + slot, type);
      slot += type.getSize();
    }
  }

  private void finish(Registers registers, int result) {
    announce(true);
    if (code.returnType().getSort() != Type.VOID) {
      registers.load(result, code.returnType());
    }
    out.visitInsn(code.returnType().getOpcode(IRETURN));
  }

  private void announce(boolean finished) {
    if (initialiser && owner.inScope()) {
      out.visitLdcInsn(owner.def.getType());
      Constants.push(out, finished ? 1 : 0);
      Host.support(out, "initialising");
    }
  }

  /**
   * <pre>
   * if (Gate.isOpen()) {
   *   Object result = Gate.divert(id, this, references, primitives);
   *   if (result != references) return result;  // or primitives[0]
   * }
   * </pre>
   */
  private void gate() {
    int references = scratch;
    int primitives = scratch + 1;
    Label closed = new Label();
    Label declined = new Label();
    Host.call(out, Gate.class, "isOpen");
    out.visitJumpInsn(IFEQ, closed);
    // A thread of an ended life must not reach the agent.
    out.visitInsn(ICONST_0);
    Host.call(out, Gate.class, "tick");
    packArguments(references, primitives);
    Constants.push(out, code.id);
    out.visitVarInsn(ALOAD, 0);
    out.visitVarInsn(ALOAD, references);
    out.visitVarInsn(ALOAD, primitives);
    Host.call(out, Gate.class, "divert");
    out.visitInsn(DUP);
    out.visitVarInsn(ALOAD, references);
    out.visitJumpInsn(IF_ACMPEQ, declined);
    Type result = code.returnType();
    if (!Registers.isReference(result)) {
      out.visitInsn(POP);
      if (result.getSort() != Type.VOID) {
        out.visitVarInsn(ALOAD, primitives);
        out.visitInsn(ICONST_0);
        out.visitInsn(LALOAD);
        if (result.getSize() == 1) {
          out.visitInsn(L2I);
        }
        Registers.fromBits(out, result);
      }
    }
    out.visitInsn(result.getOpcode(IRETURN));
    out.visitLabel(declined);
    out.visitInsn(POP);
    out.visitLabel(closed);
  }

  private void packArguments(int references, int primitives) {
    List<Type> arguments = code.parameters.subList(1, code.parameters.size());
    int referenceCount = (int) arguments.stream().filter(Registers::isReference).count();
    Constants.push(out, referenceCount);
    out.visitTypeInsn(ANEWARRAY, Registers.OBJECT.getInternalName());
    out.visitVarInsn(ASTORE, references);
    Constants.push(out, Math.max(1, arguments.size() - referenceCount));
    out.visitIntInsn(NEWARRAY, T_LONG);
    out.visitVarInsn(ASTORE, primitives);
    int slot = 1;
    int nextReference = 0;
    int nextPrimitive = 0;
    for (Type type : arguments) {
      boolean reference = Registers.isReference(type);
      out.visitVarInsn(ALOAD, reference ? references : primitives);
      Constants.push(out, reference ? nextReference++ : nextPrimitive++);
      out.visitVarInsn(type.getOpcode(ILOAD), slot);
      Registers.toBits(out, type);
      if (Registers.carrier(type) == Type.INT_TYPE) {
        out.visitInsn(I2L);
      }
      out.visitInsn(reference ? AASTORE : LASTORE);
      slot += type.getSize();
    }
  }
}

package droidconc.runtime;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Android's ArrayList iterates up to the size that it had at the start, and the JDK's up to its present size. So a loop
 * that removes the last element fails only on the JDK, and one that removes the last but one only on Android.
 */
final class ListIteration extends MethodVisitor {
  private static final String LIST = "java/util/ArrayList";
  private static final String PLAIN = LIST + "$Itr";
  private static final String BOUNDED = LIST + "$BoundedItr";
  private static final String CONSTRUCTOR = "(L" + LIST + ";I)V";

  /** Rewrites {@code ArrayList.iterator}. */
  ListIteration(MethodVisitor out) {
    super(ASM9, out);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, BOUNDED);
  }

  @Override
  public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
    super.visitVarInsn(ALOAD, 0);
    super.visitFieldInsn(GETFIELD, LIST, "size", "I");
    super.visitMethodInsn(opcode, BOUNDED, name, CONSTRUCTOR, false);
  }

  /** The JDK's iterator, with a {@code limit} that {@code hasNext} goes by and {@code remove} lowers. */
  static void define() throws IllegalAccessException {
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    out.visit(V17, ACC_FINAL, BOUNDED, null, PLAIN, null);
    out.visitField(ACC_PRIVATE, "limit", "I", null, null);

    MethodVisitor code = out.visitMethod(0, "<init>", CONSTRUCTOR, null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, 1);
    code.visitMethodInsn(INVOKESPECIAL, PLAIN, "<init>", "(L" + LIST + ";)V", false);
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ILOAD, 2);
    storeLimit(code);

    code = out.visitMethod(ACC_PUBLIC, "hasNext", "()Z", null, null);
    load(code, "cursor");
    load(code, "limit");
    code.visitInsn(ISUB);
    code.visitIntInsn(BIPUSH, 31);
    code.visitInsn(IUSHR);
    code.visitInsn(IRETURN);
    code.visitMaxs(0, 0);

    code = out.visitMethod(ACC_PUBLIC, "remove", "()V", null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, PLAIN, "remove", "()V", false);
    code.visitVarInsn(ALOAD, 0);
    load(code, "limit");
    code.visitInsn(ICONST_1);
    code.visitInsn(ISUB);
    storeLimit(code);

    MethodHandles.privateLookupIn(ArrayList.class, MethodHandles.lookup()).defineClass(out.toByteArray());
  }

  private static void load(MethodVisitor code, String field) {
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETFIELD, BOUNDED, field, "I");
  }

  private static void storeLimit(MethodVisitor code) {
    code.visitFieldInsn(PUTFIELD, BOUNDED, "limit", "I");
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }
}

package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import org.jf.dexlib2.iface.Method;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Gives bodies to the native methods of Jetpack's libraries, which many apps bundle unawares. Each calls the static
 * method of the same name and descriptor in a stand-in. Minifiers keep the names, since JNI binds by them.
 */
final class Natives {
  private static final Map<String, String> STAND_INS = Map.of(
      "Landroidx/datastore/core/NativeSharedCounter;", "SharedCounters",
      "Landroidx/sqlite/driver/bundled/BundledSQLiteDriverKt;", "SqlConnections",
      "Landroidx/sqlite/driver/bundled/BundledSQLiteConnectionKt;", "SqlConnections",
      "Landroidx/sqlite/driver/bundled/BundledSQLiteStatementKt;", "SqlStatements");

  private Natives() {}

  /** The class that has this method's body, or null. */
  static Class<?> standIn(Program program, Method method) {
    if (!Modifier.isNative(method.getAccessFlags()) || !(STAND_INS.get(method.getDefiningClass()) instanceof String name)) {
      return null;
    }
    return program.libraryClass("Ldroidconc/android/libraries/" + name + ";")
        .filter(type -> Arrays.stream(type.getMethods()).anyMatch(each ->
            each.getName().equals(method.getName()) && Type.getMethodDescriptor(each).equals(Names.descriptor(method))))
        .orElse(null);
  }

  static void forward(Method method, Class<?> standIn, MethodVisitor code) {
    String descriptor = Names.descriptor(method);
    int slot = Modifier.isStatic(method.getAccessFlags()) ? 0 : 1;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
      slot += parameter.getSize();
    }
    code.visitMethodInsn(INVOKESTATIC, Type.getInternalName(standIn), method.getName(), descriptor, false);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
    code.visitMaxs(Math.max(slot, 2), slot);
  }
}

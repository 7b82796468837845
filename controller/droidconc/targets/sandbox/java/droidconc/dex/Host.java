package droidconc.dex;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Emits calls to the host's static methods by name, so that no descriptor is spelled twice. */
final class Host {
  private static final ClassValue<Map<String, String>> DESCRIPTORS = new ClassValue<>() {
    @Override
    protected Map<String, String> computeValue(Class<?> owner) {
      return Arrays.stream(owner.getDeclaredMethods())
          .filter(method -> Modifier.isPublic(method.getModifiers()))
          .collect(Collectors.toMap(Method::getName, Type::getMethodDescriptor));
    }
  };

  private Host() {}

  static void call(MethodVisitor out, Class<?> owner, String name) {
    String descriptor = DESCRIPTORS.get(owner).get(name);
    out.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  static void support(MethodVisitor out, String name) {
    call(out, Support.class, name);
  }
}

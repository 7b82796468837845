package droidconc.dex;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jf.dexlib2.iface.Annotation;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.jf.dexlib2.iface.value.EncodedValue;
import org.jf.dexlib2.iface.value.IntEncodedValue;
import org.jf.dexlib2.iface.value.MethodEncodedValue;
import org.jf.dexlib2.iface.value.StringEncodedValue;
import org.jf.dexlib2.iface.value.TypeEncodedValue;
import org.objectweb.asm.ClassVisitor;

/**
 * Which classes are declared inside which. The JVM insists that an outer class lists all its inner ones, but in
 * DEX only the inner class of a pair need know, so this reads the whole program.
 */
final class Nesting {
  /** The name is null for an anonymous class, and the method is null outside one. */
  private record Inner(String type, String outer, MethodReference method, String name, int access) {
    boolean isMember() {
      return method == null && name != null;
    }

    void list(ClassVisitor out) {
      out.visitInnerClass(Names.internal(type), isMember() ? Names.internal(outer) : null, name, access);
    }
  }

  private final Map<String, Inner> byType = new HashMap<>();
  private final Map<String, List<Inner>> byOuter = new HashMap<>();

  Nesting(Map<String, Program.AppClass> classes) {
    classes.forEach((type, found) -> {
      Inner inner = read(type, found.def().getAnnotations());
      if (inner != null && classes.containsKey(inner.outer())) {
        byType.put(type, inner);
        byOuter.computeIfAbsent(inner.outer(), key -> new ArrayList<>()).add(inner);
      }
    });
  }

  private static Inner read(String type, Iterable<? extends Annotation> annotations) {
    Annotation inner = Annotations.system(annotations, "InnerClass");
    if (inner == null || !(Annotations.element(inner, "accessFlags") instanceof IntEncodedValue access)) {
      return null;
    }
    String name = Annotations.element(inner, "name") instanceof StringEncodedValue text ? text.getValue() : null;
    EncodedValue method = Annotations.systemValue(annotations, "EnclosingMethod");
    if (method instanceof MethodEncodedValue in) {
      return new Inner(type, in.getValue().getDefiningClass(), in.getValue(), name, access.getValue());
    }
    return Annotations.systemValue(annotations, "EnclosingClass") instanceof TypeEncodedValue in
        ? new Inner(type, in.getValue(), null, name, access.getValue())
        : null;
  }

  void describe(String type, ClassVisitor out) {
    Inner self = byType.get(type);
    if (self != null) {
      MethodReference method = self.method();
      if (method != null) {
        out.visitOuterClass(Names.internal(self.outer()), method.getName(), Names.descriptor(method));
      } else if (!self.isMember()) {
        out.visitOuterClass(Names.internal(self.outer()), null, null);
      }
      self.list(out);
    }
    byOuter.getOrDefault(type, List.of()).forEach(inner -> inner.list(out));
  }
}

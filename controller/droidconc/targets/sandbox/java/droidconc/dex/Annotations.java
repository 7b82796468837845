package droidconc.dex;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jf.dexlib2.AnnotationVisibility;
import org.jf.dexlib2.iface.Annotation;
import org.jf.dexlib2.iface.AnnotationElement;
import org.jf.dexlib2.iface.BasicAnnotation;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.value.AnnotationEncodedValue;
import org.jf.dexlib2.iface.value.ArrayEncodedValue;
import org.jf.dexlib2.iface.value.EncodedValue;
import org.jf.dexlib2.iface.value.EnumEncodedValue;
import org.jf.dexlib2.iface.value.TypeEncodedValue;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.MethodVisitor;

/** What reflection sees. DEX keeps in {@code dalvik.annotation} annotations what class files keep in attributes. */
final class Annotations {
  private Annotations() {}

  static Annotation system(Iterable<? extends Annotation> annotations, String name) {
    for (Annotation annotation : annotations) {
      if (annotation.getVisibility() == AnnotationVisibility.SYSTEM
          && annotation.getType().equals("Ldalvik/annotation/" + name + ";")) {
        return annotation;
      }
    }
    return null;
  }

  static EncodedValue systemValue(Iterable<? extends Annotation> annotations, String name) {
    return element(system(annotations, name), "value");
  }

  static EncodedValue element(BasicAnnotation annotation, String name) {
    if (annotation != null) {
      for (AnnotationElement element : annotation.getElements()) {
        if (element.getName().equals(name)) {
          return element.getValue();
        }
      }
    }
    return null;
  }

  static String signature(Iterable<? extends Annotation> annotations) {
    return systemValue(annotations, "Signature") instanceof ArrayEncodedValue pieces
        ? pieces.getValue().stream().map(piece -> (String) Constants.plain(piece)).collect(Collectors.joining())
        : null;
  }

  static String[] exceptions(Method method) {
    return items(systemValue(method.getAnnotations(), "Throws")).stream()
        .map(type -> Names.internal(((TypeEncodedValue) type).getValue()))
        .toArray(String[]::new);
  }

  static void copy(Iterable<? extends Annotation> annotations, Function<String, AnnotationVisitor> open) {
    for (Annotation annotation : annotations) {
      if (annotation.getVisibility() == AnnotationVisibility.RUNTIME) {
        copyElements(annotation, open.apply(annotation.getType()));
      }
    }
  }

  static void copy(ClassDef owner, Method method, MethodVisitor out) {
    Annotation parameters = system(method.getAnnotations(), "MethodParameters");
    List<? extends EncodedValue> names = items(element(parameters, "names"));
    List<? extends EncodedValue> flags = items(element(parameters, "accessFlags"));
    for (int i = 0; i < names.size(); i++) {
      out.visitParameter((String) Constants.plain(names.get(i)), (Integer) Constants.plain(flags.get(i)));
    }
    if (systemValue(owner.getAnnotations(), "AnnotationDefault") instanceof AnnotationEncodedValue defaults
        && element(defaults, method.getName()) instanceof EncodedValue value) {
      AnnotationVisitor visitor = out.visitAnnotationDefault();
      copyValue(null, value, visitor);
      visitor.visitEnd();
    }
    copy(method.getAnnotations(), type -> out.visitAnnotation(type, true));
    int position = 0;
    for (var parameter : method.getParameters()) {
      int index = position++;
      copy(parameter.getAnnotations(), type -> out.visitParameterAnnotation(index, type, true));
    }
  }

  private static List<? extends EncodedValue> items(EncodedValue value) {
    return value instanceof ArrayEncodedValue array ? array.getValue() : List.of();
  }

  private static void copyElements(BasicAnnotation annotation, AnnotationVisitor out) {
    for (AnnotationElement element : annotation.getElements()) {
      copyValue(element.getName(), element.getValue(), out);
    }
    out.visitEnd();
  }

  private static void copyValue(String name, EncodedValue value, AnnotationVisitor out) {
    switch (value) {
      case EnumEncodedValue item -> out.visitEnum(name, item.getValue().getType(), item.getValue().getName());
      case AnnotationEncodedValue nested -> copyElements(nested, out.visitAnnotation(name, nested.getType()));
      case ArrayEncodedValue array -> {
        AnnotationVisitor items = out.visitArray(name);
        array.getValue().forEach(item -> copyValue(null, item, items));
        items.visitEnd();
      }
      default -> {
        if (Constants.plain(value) instanceof Object constant) {
          out.visit(name, constant);
        }
      }
    }
  }
}

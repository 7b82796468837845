package droidconc.link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The shadows of Robolectric that the sandbox uses: those in shadows.txt, which stand in for native code. */
final class Shadows {
  static final String PACKAGE = "org/robolectric/shadows/";

  enum Role { INSTEAD, BEFORE, AFTER }

  record Implementation(String owner, MethodNode method, Role role) {}

  /** One class's shadow, with its methods by the name of the method that each implements. */
  record Shadow(String name, boolean callsNatives, Map<String, List<Implementation>> methods) {
    Implementation find(String method, String descriptor) {
      for (Implementation candidate : methods.getOrDefault(method, List.of())) {
        if (accepts(candidate.method, Type.getArgumentTypes(descriptor))) {
          return candidate;
        }
      }
      return null;
    }
  }

  private final Sources sources;
  private final int api;
  private final Map<String, ClassNode> byTarget = new HashMap<>();

  Shadows(Sources sources, int api) {
    this.sources = sources;
    this.api = api;
    for (String name : sources.words("shadows.txt")) {
      add(sources.outline(PACKAGE + "Shadow" + name));
    }
  }

  /** The shadow of a class, or null. */
  Shadow of(String internalName) {
    ClassNode shadow = byTarget.get(internalName);
    if (shadow == null) {
      return null;
    }
    Map<String, List<Implementation>> methods = new HashMap<>();
    for (ClassNode level = shadow; internalName.equals(target(level)); level = sources.outline(level.superName)) {
      for (MethodNode method : level.methods) {
        AnnotationNode filter = Sources.annotation(method.visibleAnnotations, "Filter");
        AnnotationNode mark = filter != null ? filter : Sources.annotation(method.visibleAnnotations, "Implementation");
        if (mark != null && applies(mark)) {
          Role role = filter == null ? Role.INSTEAD : Role.valueOf(Sources.value(filter, "order", new String[] {"", "BEFORE"})[1]);
          methods.computeIfAbsent(Sources.value(mark, "methodName", method.name), _ -> new ArrayList<>())
              .add(new Implementation(level.name, method, role));
        }
      }
    }
    AnnotationNode mark = Sources.annotation(shadow.visibleAnnotations, "Implements");
    return new Shadow(shadow.name, Sources.value(mark, "callNativeMethodsByDefault", false), methods);
  }

  /** Adds a shadow, and those nested in it. */
  private void add(ClassNode shadow) {
    AnnotationNode mark = Sources.annotation(shadow.visibleAnnotations, "Implements");
    if (mark != null && applies(mark)) {
      byTarget.put(target(shadow), shadow);
    }
    for (InnerClassNode nested : shadow.innerClasses) {
      if (shadow.name.equals(nested.outerName) && nested.innerName.startsWith("Shadow")) {
        add(sources.outline(nested.name));
      }
    }
  }

  private boolean applies(AnnotationNode mark) {
    int newest = Sources.value(mark, "maxSdk", -1);
    return Sources.value(mark, "minSdk", -1) <= api && (newest == -1 || api <= newest);
  }

  private static String target(ClassNode shadow) {
    AnnotationNode mark = Sources.annotation(shadow.visibleAnnotations, "Implements");
    if (mark == null) {
      return null;
    }
    String name = Sources.value(mark, "className", "");
    return name.isEmpty() ? Sources.value(mark, "value", Type.VOID_TYPE).getInternalName() : name.replace('.', '/');
  }

  private static boolean accepts(MethodNode method, Type[] arguments) {
    Type[] parameters = Type.getArgumentTypes(method.desc);
    if (parameters.length != arguments.length) {
      return false;
    }
    for (int i = 0; i < parameters.length; i++) {
      List<AnnotationNode>[] marks = method.visibleParameterAnnotations;
      AnnotationNode hidden = marks == null ? null : Sources.annotation(marks[i], "ClassName");
      String expected = hidden == null ? parameters[i].getClassName() : Sources.value(hidden, "value", "");
      if (!expected.equals(arguments[i].getClassName())) {
        return false;
      }
    }
    return true;
  }
}

package droidconc.link;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/** Reads classes as files. The linker cannot use reflection, which would load the classes that it is linking. */
interface Sources {
  byte[] read(String file);

  /** A class without its code. */
  default ClassNode outline(String internalName) {
    byte[] bytes = read(internalName + ".class");
    if (bytes == null) {
      throw new NoClassDefFoundError(internalName);
    }
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return node;
  }

  /** The words of a list that lies beside the linker, less its comments. */
  default List<String> words(String file) {
    String text = new String(read("droidconc/link/" + file), StandardCharsets.UTF_8);
    return List.of(text.replaceAll("#.*", "").trim().split("\\s+"));
  }

  static AnnotationNode annotation(List<AnnotationNode> annotations, String simpleName) {
    for (AnnotationNode annotation : annotations == null ? List.<AnnotationNode>of() : annotations) {
      if (annotation.desc.endsWith("/" + simpleName + ";")) {
        return annotation;
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked")
  static <T> T value(AnnotationNode annotation, String name, T otherwise) {
    for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
      if (annotation.values.get(i).equals(name)) {
        return (T) annotation.values.get(i + 1);
      }
    }
    return otherwise;
  }
}

package droidconc.link;

import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The host's own changes to the framework: the {@link Replaces} and {@link Precedes} methods of patches.txt. */
final class Patches {
  private record Patch(String target, String owner, MethodNode method, boolean replaces) {}

  private final Map<String, List<Patch>> byClass = new HashMap<>();

  Patches(Sources sources) {
    for (String name : sources.words("patches.txt")) {
      ClassNode owner = sources.outline("droidconc/android/" + name);
      for (MethodNode method : owner.methods) {
        add(owner, method, Sources.annotation(method.invisibleAnnotations, "Replaces"), true);
        add(owner, method, Sources.annotation(method.invisibleAnnotations, "Precedes"), false);
      }
    }
  }

  Set<String> targets() {
    return byClass.keySet();
  }

  void apply(ClassNode node) {
    for (Patch patch : byClass.getOrDefault(node.name, List.of())) {
      Type[] parameters = Type.getArgumentTypes(patch.method.desc);
      boolean found = false;
      for (MethodNode method : node.methods) {
        List<Type> operands = Bodies.operands(node, method);
        if (method.name.equals(patch.target) && fit(parameters, operands)) {
          found = true;
          InsnList call = Bodies.load(operands, 0, parameters.length);
          call.add(new MethodInsnNode(INVOKESTATIC, patch.owner, patch.method.name, patch.method.desc));
          if (patch.replaces) {
            method.access &= ~ACC_NATIVE;
            Bodies.replace(method, call, Type.getReturnType(patch.method.desc));
          } else {
            method.instructions.insert(call);
            method.maxStack = Math.max(method.maxStack, method.maxLocals);
          }
        }
      }
      if (!found) {
        throw new LinkageError(patch.owner + "." + patch.method.name + " fits no " + patch.target + " of " + node.name);
      }
    }
  }

  private void add(ClassNode owner, MethodNode method, AnnotationNode mark, boolean replaces) {
    for (String target : mark == null ? List.<String>of() : Sources.value(mark, "value", List.<String>of())) {
      String[] parts = target.split("#");
      byClass.computeIfAbsent(parts[0].replace('.', '/'), _ -> new ArrayList<>())
          .add(new Patch(parts.length > 1 ? parts[1] : method.name, owner.name, method, replaces));
    }
  }

  private static boolean fit(Type[] parameters, List<Type> operands) {
    for (int i = 0; i < parameters.length; i++) {
      if (i == operands.size()) {
        return false;
      }
      boolean anyReference = parameters[i].equals(Bodies.OBJECT) && operands.get(i).getSort() >= Type.ARRAY;
      if (!anyReference && !parameters[i].equals(operands.get(i))) {
        return false;
      }
    }
    return true;
  }
}

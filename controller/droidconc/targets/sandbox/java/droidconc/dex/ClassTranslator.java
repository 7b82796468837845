package droidconc.dex;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jf.dexlib2.dexbacked.DexBackedClassDef;
import org.jf.dexlib2.dexbacked.DexBackedMethod;
import org.jf.dexlib2.iface.Field;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;

/** One DEX class as a class file. */
final class ClassTranslator {
  private static final int CLASS_FLAGS =
      ACC_PUBLIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM;
  /** The flags above these are DEX's own. A method that is declared synchronized locks by itself. */
  private static final int MEMBER_FLAGS = 0xffff;

  final Program program;
  final DexBackedClassDef def;
  final ClassWriter out = new ClassWriter(0);
  private final Program.AppClass source;
  private final Set<Integer> entries;
  private final Set<String> interfaces;

  private ClassTranslator(Program program, Program.AppClass source, Set<String> interfaces) {
    this.interfaces = interfaces;
    this.program = program;
    this.source = source;
    this.def = source.def();
    this.entries = Gate.entries(def.getType());
  }

  static byte[] translate(Program program, Program.AppClass source) {
    Set<String> oversized = new HashSet<>();
    Set<String> interfaces = new LinkedHashSet<>(source.def().getInterfaces());
    // Writing a class may show that it has to be written differently.
    while (true) {
      try {
        int declared = interfaces.size();
        byte[] bytes = new ClassTranslator(program, source, interfaces).write(oversized);
        if (interfaces.size() == declared) {
          return bytes;
        }
      } catch (MethodTooLargeException e) {
        if (!oversized.add(e.getMethodName() + e.getDescriptor())) {
          throw e;
        }
      }
    }
  }

  String name() {
    return Names.internal(def.getType());
  }

  boolean isInterface() {
    return (def.getAccessFlags() & ACC_INTERFACE) != 0;
  }

  /** After R8's inlining, a class may call the default method of any superinterface. The JVM wants a direct one. */
  void implementDirectly(String type) {
    if (!type.equals(def.getType())) {
      interfaces.add(type);
    }
  }

  boolean inScope() {
    return entries != null;
  }

  boolean isEntry(int methodId) {
    return inScope() && entries.contains(methodId);
  }

  private byte[] write(Set<String> oversized) {
    // Version 8 is the last that lets any of a class's methods set its final fields, as ART does.
    out.visit(
        V1_8,
        def.getAccessFlags() & CLASS_FLAGS | (isInterface() ? ACC_ABSTRACT : ACC_SUPER),
        name(),
        Annotations.signature(def.getAnnotations()),
        Names.internal(def.getSuperclass()),
        interfaces.stream().map(Names::internal).toArray(String[]::new));
    // With no file, the JVM would not print the line.
    out.visitSource(def.getSourceFile() == null ? "Unknown Source" : def.getSourceFile(), null);
    program.nesting().describe(def.getType(), out);
    Annotations.copy(def.getAnnotations(), type -> out.visitAnnotation(type, true));

    boolean needsInitialiser = false;
    for (Field field : def.getFields()) {
      Object value = Constants.of(field.getInitialValue(), program);
      needsInitialiser |= !Constants.fitsAttribute(value);
      FieldVisitor visitor = out.visitField(
          field.getAccessFlags() & MEMBER_FLAGS,
          field.getName(),
          field.getType(),
          Annotations.signature(field.getAnnotations()),
          Constants.fitsAttribute(value) ? value : null);
      Annotations.copy(field.getAnnotations(), type -> visitor.visitAnnotation(type, true));
    }

    Set<String> declared = new HashSet<>();
    for (DexBackedMethod method : def.getMethods()) {
      String key = method.getName() + Names.descriptor(method);
      declared.add(key);
      writeMethod(method, oversized.contains(key));
    }
    if (needsInitialiser && !declared.contains("<clinit>()V")) {
      writeInitialiser();
    }
    if (!isInterface() && !declared.contains("hashCode()I") && program.hashesByIdentity(def.getSuperclass())) {
      writeHashCode();
    }
    return out.toByteArray();
  }

  private void writeMethod(DexBackedMethod method, boolean oversized) {
    Class<?> standIn = Natives.standIn(program, method);
    MethodVisitor visitor = out.visitMethod(
        method.getAccessFlags() & (standIn == null ? MEMBER_FLAGS : MEMBER_FLAGS & ~ACC_NATIVE),
        method.getName(),
        Names.descriptor(method),
        Annotations.signature(method.getAnnotations()),
        Annotations.exceptions(method));
    Annotations.copy(def, method, visitor);
    if (standIn != null) {
      Natives.forward(method, standIn, visitor);
    } else if (method.getImplementation() != null) {
      new MethodTranslator(this, new Code(method, source.methodId(method)), visitor).write(oversized);
    }
  }

  /** Sets the static fields whose initial values a class file cannot declare. */
  void initialiseStatics(MethodVisitor code) {
    for (Field field : def.getStaticFields()) {
      Object value = Constants.of(field.getInitialValue(), program);
      if (!Constants.fitsAttribute(value)) {
        Constants.push(code, value);
        code.visitFieldInsn(PUTSTATIC, name(), field.getName(), field.getType());
      }
    }
  }

  private void writeInitialiser() {
    MethodVisitor code = out.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
    initialiseStatics(code);
    code.visitInsn(RETURN);
    code.visitMaxs(1, 0);
  }

  /** The JVM's identity hashes differ between lives, and the order of a hash table's keys would follow them. */
  private void writeHashCode() {
    MethodVisitor code = out.visitMethod(ACC_PUBLIC | ACC_SYNTHETIC, "hashCode", "()I", null, null);
    code.visitVarInsn(ALOAD, 0);
    Host.support(code, "identityHash");
    code.visitInsn(IRETURN);
    code.visitMaxs(1, 1);
  }
}

package droidconc.dex;

import org.jf.dexlib2.iface.reference.MethodProtoReference;
import org.jf.dexlib2.iface.reference.MethodReference;

/** DEX names in the JVM's spelling. */
final class Names {
  private Names() {}

  static String internal(String type) {
    return type.startsWith("L") ? type.substring(1, type.length() - 1) : type;
  }

  static String descriptor(MethodReference method) {
    return "(" + String.join("", method.getParameterTypes()) + ")" + method.getReturnType();
  }

  static String descriptor(MethodProtoReference proto) {
    return "(" + String.join("", proto.getParameterTypes()) + ")" + proto.getReturnType();
  }

  static String reference(MethodReference method) {
    return method.getDefiningClass() + "->" + method.getName() + descriptor(method);
  }
}

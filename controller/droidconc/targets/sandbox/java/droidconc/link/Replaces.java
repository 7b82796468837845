package droidconc.link;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a public static method that becomes the body of the framework's methods of the same name. Its parameters are
 * the first few of theirs, after the receiver if they have one. {@code Object} stands for any reference type.
 */
@Target(ElementType.METHOD)
public @interface Replaces {
  /** The binary name of the framework's class, then {@code #} and the method's name if that differs. */
  String[] value();
}

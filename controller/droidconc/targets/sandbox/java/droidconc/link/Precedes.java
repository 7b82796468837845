package droidconc.link;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Like {@link Replaces}, but the marked method returns nothing, and the framework's own body runs after it. */
@Target(ElementType.METHOD)
public @interface Precedes {
  String[] value();
}

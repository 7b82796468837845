package droidconc.android;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.annotation.RealObject;
import org.robolectric.annotation.ReflectorObject;
import org.robolectric.util.reflector.Reflector;

/** Makes the object in which a shadow keeps its state. Linked constructors call it. */
public final class ShadowObjects {
  private record Recipe(Constructor<?> constructor, List<Field> reals, List<Field> reflectors) {}

  private static final ClassValue<Recipe> RECIPES = new ClassValue<>() {
    @Override
    protected Recipe computeValue(Class<?> shadow) {
      Recipe recipe = new Recipe(Hidden.constructor(shadow, 0), new ArrayList<>(), new ArrayList<>());
      for (Class<?> level = shadow; level != Object.class; level = level.getSuperclass()) {
        for (Field field : level.getDeclaredFields()) {
          field.setAccessible(true);
          if (field.isAnnotationPresent(RealObject.class)) {
            recipe.reals.add(field);
          } else if (field.isAnnotationPresent(ReflectorObject.class)) {
            recipe.reflectors.add(field);
          }
        }
      }
      return recipe;
    }
  };

  private ShadowObjects() {}

  public static Object ensure(Object real, Object existing, Class<?> type) throws ReflectiveOperationException {
    if (existing != null) {
      return existing;
    }
    Recipe recipe = RECIPES.get(type);
    Object shadow = recipe.constructor.newInstance();
    for (Field field : recipe.reals) {
      field.set(shadow, real);
    }
    for (Field field : recipe.reflectors) {
      field.set(shadow, Reflector.reflector(field.getType(), real));
    }
    return shadow;
  }
}

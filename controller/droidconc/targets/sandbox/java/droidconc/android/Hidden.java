package droidconc.android;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.util.Util;

/** Cached access to the framework's private members. A class as the target means a static member. */
@SuppressWarnings("unchecked")
public final class Hidden {
  private static final ClassValue<Map<String, Object>> MEMBERS = new ClassValue<>() {
    @Override
    protected Map<String, Object> computeValue(Class<?> type) {
      return new ConcurrentHashMap<>();
    }
  };

  private Hidden() {}

  public static Class<?> type(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException error) {
      throw new LinkageError(name, error);
    }
  }

  public static <T> T get(Object target, String name) {
    try {
      return (T) field(target, name).get(target);
    } catch (IllegalAccessException error) {
      throw new LinkageError(name, error);
    }
  }

  public static void set(Object target, String name, Object value) {
    try {
      field(target, name).set(target, value);
    } catch (IllegalAccessException error) {
      throw new LinkageError(name, error);
    }
  }

  /** Calls the one method with that name and number of parameters. What it throws is thrown as it is. */
  public static <T> T call(Object target, String name, Object... arguments) {
    try {
      return (T) method(target, name, arguments.length).invoke(target, arguments);
    } catch (InvocationTargetException error) {
      throw Util.sneakyThrow(error.getCause());
    } catch (IllegalAccessException error) {
      throw new LinkageError(name, error);
    }
  }

  public static <T> T create(Class<T> type, Object... arguments) {
    try {
      return constructor(type, arguments.length).newInstance(arguments);
    } catch (ReflectiveOperationException error) {
      throw new LinkageError(type.getName(), error);
    }
  }

  static <T> Constructor<T> constructor(Class<T> type, int parameters) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == parameters) {
        constructor.setAccessible(true);
        return (Constructor<T>) constructor;
      }
    }
    throw new NoSuchMethodError(type.getName() + ".<init>/" + parameters);
  }

  private static Field field(Object target, String name) {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    Map<String, Object> members = MEMBERS.get(type);
    if (members.get(name) instanceof Field known) {
      return known;
    }
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : isApp(level) ? new Field[0] : level.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          members.put(name, field);
          return field;
        }
      }
    }
    throw new NoSuchFieldError(type.getName() + "." + name);
  }

  private static Method method(Object target, String name, int parameters) {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    Map<String, Object> members = MEMBERS.get(type);
    String key = name + "/" + parameters;
    if (members.get(key) instanceof Method known) {
      return known;
    }
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Method method : isApp(level) ? new Method[0] : level.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == parameters) {
          method.setAccessible(true);
          members.put(key, method);
          return method;
        }
      }
    }
    throw new NoSuchMethodError(type.getName() + "." + key);
  }

  /** An app's subclass may reuse the name of a private member. */
  static boolean isApp(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader != null && loader.getParent() == Hidden.class.getClassLoader();
  }
}

package droidconc.dex;

import droidconc.runtime.Randomness;
import droidconc.runtime.Threads;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** What translated code calls. A 32-bit value travels as an int's bits and a 64-bit one as a long's. */
public final class Support {
  private static final List<Object> POOL = new ArrayList<>();

  private Support() {}

  static synchronized int pool(Object constant) {
    POOL.add(constant);
    return POOL.size() - 1;
  }

  public static synchronized Object pooled(int index) {
    return POOL.get(index);
  }

  public static int aget(Object array, int index) {
    return array instanceof float[] floats ? Float.floatToRawIntBits(floats[index]) : ((int[]) array)[index];
  }

  public static long agetWide(Object array, int index) {
    return array instanceof double[] doubles ? Double.doubleToRawLongBits(doubles[index]) : ((long[]) array)[index];
  }

  public static void aput(Object array, int index, int bits) {
    if (array instanceof float[] floats) {
      floats[index] = Float.intBitsToFloat(bits);
    } else {
      ((int[]) array)[index] = bits;
    }
  }

  public static void aputWide(Object array, int index, long bits) {
    if (array instanceof double[] doubles) {
      doubles[index] = Double.longBitsToDouble(bits);
    } else {
      ((long[]) array)[index] = bits;
    }
  }

  /** As on ART, an array that is too short is left untouched. */
  public static void fill(Object array, Object payload) {
    long[] values = (long[]) payload;
    int length = Array.getLength(array);
    if (length < values.length) {
      throw new ArrayIndexOutOfBoundsException(
          "failed FILL_ARRAY_DATA; length=" + length + ", index=" + values.length);
    }
    for (int i = 0; i < values.length; i++) {
      switch (array) {
        case boolean[] booleans -> booleans[i] = values[i] != 0;
        case byte[] bytes -> bytes[i] = (byte) values[i];
        case char[] chars -> chars[i] = (char) values[i];
        case short[] shorts -> shorts[i] = (short) values[i];
        case int[] _, float[] _ -> aput(array, i, (int) values[i]);
        default -> aputWide(array, i, values[i]);
      }
    }
  }

  public static void loop() {
    Threads.tick(1);
  }

  public static int identityHash(Object object) {
    return Randomness.identityHashCode(object);
  }

  public static void initialising(String descriptor, boolean finished) {
    if (Gate.on) {
      Gate.initialiser(descriptor, finished);
    }
  }
}

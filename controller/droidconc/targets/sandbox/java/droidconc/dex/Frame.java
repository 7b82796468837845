package droidconc.dex;

/** The registers of one call to a method that had to be split. Setters take the value first, as the stack has it. */
public final class Frame {
  private final long[] numbers;
  private final Object[] objects;

  private Frame(int size) {
    numbers = new long[size];
    objects = new Object[size];
  }

  public static Frame create(int size) {
    return new Frame(size);
  }

  public static int getInt(Frame frame, int register) {
    return (int) frame.numbers[register];
  }

  public static long getLong(Frame frame, int register) {
    return frame.numbers[register];
  }

  public static Object getObject(Frame frame, int register) {
    return frame.objects[register];
  }

  public static void setInt(int value, Frame frame, int register) {
    frame.numbers[register] = value;
  }

  public static void setLong(long value, Frame frame, int register) {
    frame.numbers[register] = value;
  }

  public static void setObject(Object value, Frame frame, int register) {
    frame.objects[register] = value;
  }
}

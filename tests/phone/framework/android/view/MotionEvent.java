package android.view;

public final class MotionEvent extends InputEvent {
  private long down, time;
  private int action;
  private float x, y, rawX, rawY;

  public static MotionEvent obtain(long down, long time, int action, float x, float y, int meta) {
    MotionEvent event = new MotionEvent();
    event.down = down;
    event.time = time;
    event.action = action;
    event.x = event.rawX = x;
    event.y = event.rawY = y;
    return event;
  }

  public long getDownTime() { return down; }

  public long getEventTime() { return time; }

  public int getSource() { return InputDevice.SOURCE_TOUCHSCREEN; }

  public int getAction() { return action; }

  public int getActionMasked() { return action; }

  public int getPointerCount() { return 1; }

  public float getX() { return x; }

  public float getY() { return y; }

  public float getRawX() { return rawX; }

  public float getRawY() { return rawY; }

  public void offsetLocation(float right, float down) {
    x += right;
    y += down;
  }
}

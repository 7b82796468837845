package android.view;

public class KeyEvent extends InputEvent {
  private int mAction, mKeyCode;

  public KeyEvent(long down, long time, int action, int code, int repeat, int meta, int device, int scan, int flags, int source) {
    mAction = action;
    mKeyCode = code;
  }

  public int getAction() { return mAction; }

  public int getKeyCode() { return mKeyCode; }
}

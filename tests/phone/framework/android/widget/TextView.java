package android.widget;

import android.view.MotionEvent;
import android.view.View;

public class TextView extends View {
  private CharSequence mText = "";

  public final void setText(CharSequence text) { mText = text; }

  public CharSequence getText() { return mText; }

  public boolean onTouchEvent(MotionEvent event) { return super.onTouchEvent(event); }
}

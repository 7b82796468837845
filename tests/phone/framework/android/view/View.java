package android.view;

import android.content.res.Resources;
import android.os.Handler;
import java.util.ArrayList;

public class View {
  public interface OnClickListener { void onClick(View view); }

  private static final int CLICKABLE = 0x4000;

  protected int mLeft, mTop, mRight, mBottom;
  protected ViewParent mParent;
  int mViewFlags;
  int mID = -1;
  private OnClickListener listener;

  public void setOnClickListener(OnClickListener listener) {
    this.listener = listener;
    mViewFlags |= CLICKABLE;
  }

  public void layout(int left, int top, int right, int bottom) {
    mLeft = left;
    mTop = top;
    mRight = right;
    mBottom = bottom;
  }

  public Resources getResources() { return Resources.getSystem(); }

  public boolean hasIdentityMatrix() { return true; }

  public boolean hasWindowFocus() { return (Object) mParent instanceof ViewRootImpl && ((ViewRootImpl) (Object) mParent).focused; }

  public ArrayList<View> getTouchables() {
    ArrayList<View> views = new ArrayList<>();
    if (listener != null) views.add(this);
    return views;
  }

  public boolean dispatchTouchEvent(MotionEvent event) { return onTouchEvent(event); }

  /** As on Android, the click is posted. */
  public boolean onTouchEvent(MotionEvent event) {
    if (listener != null && event.getAction() == 1) new Handler().post(() -> listener.onClick(this));
    return listener != null;
  }
}

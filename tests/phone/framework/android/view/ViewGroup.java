package android.view;

import java.util.ArrayList;

/** It stacks its children from the top down. */
public class ViewGroup extends View {
  private View[] mChildren = new View[12];
  private int mChildrenCount;

  public void layout(int left, int top, int right, int bottom) { super.layout(left, top, right, bottom); }

  public void addView(View child, int width, int height) {
    int top = mChildrenCount == 0 ? 0 : mChildren[mChildrenCount - 1].mBottom;
    child.layout(0, top, width, top + height);
    mChildren[mChildrenCount++] = child;
  }

  public ArrayList<View> getTouchables() {
    ArrayList<View> views = super.getTouchables();
    for (int n = 0; n < mChildrenCount; n++) views.addAll(mChildren[n].getTouchables());
    return views;
  }

  public boolean dispatchTouchEvent(MotionEvent event) {
    for (int n = 0; n < mChildrenCount; n++) {
      View child = mChildren[n];
      if (event.getX() < child.mRight && event.getY() >= child.mTop && event.getY() < child.mBottom) {
        event.offsetLocation(0, -child.mTop);
        return child.dispatchTouchEvent(event);
      }
    }
    return false;
  }
}

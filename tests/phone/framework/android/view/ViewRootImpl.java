package android.view;

import android.graphics.Rect;
import android.os.Handler;

public final class ViewRootImpl {
  final Rect mWinFrame = new Rect(0, 0, 360, 640);
  final WindowManager.LayoutParams mWindowAttributes = new WindowManager.LayoutParams();
  boolean mStopped;
  boolean focused;
  View mView;
  private final Handler handler = new Handler();
  private final Runnable onBack;

  public ViewRootImpl(View view, Runnable onBack) {
    this.mView = view;
    this.onBack = onBack;
    mWindowAttributes.type = WindowManager.LayoutParams.TYPE_BASE_APPLICATION;
    view.layout(0, 0, 360, 640);
    view.mParent = (ViewParent) (Object) this;
    WindowManagerGlobal.getInstance().mViews.add(view);
  }

  public void show(boolean shown) {
    focused = shown;
    mStopped = !shown;
  }

  public void close() { WindowManagerGlobal.getInstance().mViews.remove(mView); }

  public void dispatchInputEvent(InputEvent event) { handler.post(() -> enqueue(event)); }

  public void enqueue(InputEvent event) { enqueueInputEvent(event, null, 0, true); }

  void enqueueInputEvent(InputEvent event, InputEventReceiver receiver, int flags, boolean immediately) {
    QueuedInputEvent queued = new QueuedInputEvent();
    queued.mEvent = event;
    InputStage stage = new ViewPostImeInputStage(this);
    stage.onProcess(queued);
  }

  static final class QueuedInputEvent { InputEvent mEvent; }

  abstract static class InputStage {
    protected int onProcess(QueuedInputEvent queued) { return 0; }
  }

  static final class ViewPostImeInputStage extends InputStage {
    private final ViewRootImpl root;

    ViewPostImeInputStage(ViewRootImpl root) { this.root = root; }

    @Override
    protected int onProcess(QueuedInputEvent queued) {
      root.deliver(queued.mEvent);
      return 0;
    }
  }

  void deliver(InputEvent event) {
    if (event instanceof MotionEvent) mView.dispatchTouchEvent((MotionEvent) event);
    else if (focused && ((KeyEvent) event).getKeyCode() == 4 && ((KeyEvent) event).getAction() == 1) onBack.run();
  }
}

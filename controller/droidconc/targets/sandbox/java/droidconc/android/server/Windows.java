package droidconc.android.server;

import static android.view.WindowManager.LayoutParams.*;

import android.app.WindowConfiguration;
import android.graphics.Rect;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.view.*;
import android.window.ClientWindowFrames;
import droidconc.android.Hidden;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** The app's windows: where each lies, which are shown, and which has the focus. */
final class Windows {
  private static final class Window {
    final IWindow client;
    final WindowManager.LayoutParams attributes = new WindowManager.LayoutParams();
    final Rect frame = new Rect();
    Window parent;
    ActivityRecord activity;
    boolean viewVisible;
    boolean appVisible = true;

    Window(IWindow client) {
      this.client = client;
    }

    ViewRootImpl root() {
      return Hidden.<WeakReference<ViewRootImpl>>get(client, "mViewAncestor").get();
    }
  }

  boolean touchMode = true;

  private final SystemServer server;
  private final List<Window> windows = new ArrayList<>();
  private Window focused;

  Windows(SystemServer server) {
    this.server = server;
  }

  /** Returns WindowManagerGlobal's ADD flags, or one of its errors. */
  int add(IWindow client, WindowManager.LayoutParams attributes, InsetsState insets, Rect parentFrame) {
    Window window = new Window(client);
    window.attributes.copyFrom(attributes);
    parentFrame.set(0, 0, -1, -1);
    if (attributes.type >= FIRST_SUB_WINDOW && attributes.type <= LAST_SUB_WINDOW) {
      window.parent = find(attributes.token);
      if (window.parent == null) {
        return WindowManagerGlobal.ADD_BAD_SUBWINDOW_TOKEN;
      }
      window.activity = window.parent.activity;
      parentFrame.set(window.parent.frame);
    } else if (attributes.type <= LAST_APPLICATION_WINDOW) {
      window.activity = server.activities.find(attributes.token);
      if (window.activity == null) {
        return WindowManagerGlobal.ADD_BAD_APP_TOKEN;
      }
    }
    windows.add(window);
    insets.setDisplayFrame(Screen.bounds());
    return WindowManagerGlobal.ADD_FLAG_APP_VISIBLE | (touchMode ? WindowManagerGlobal.ADD_FLAG_IN_TOUCH_MODE : 0);
  }

  void remove(IBinder token) {
    windows.remove(find(token));
    server.post(this::update);
  }

  /** Returns WindowManagerGlobal's RELAYOUT flags. */
  int layOut(IWindow client, WindowManager.LayoutParams attributes, int width, int height, int visibility, ClientWindowFrames frames) {
    Window window = find(client.asBinder());
    if (window == null) {
      return 0;
    }
    if (attributes != null) {
      window.attributes.copyFrom(attributes);
    }
    InsetsState insets = new InsetsState();
    insets.setDisplayFrame(Screen.bounds());
    frames.attachedFrame = window.parent == null ? null : new Rect(window.parent.frame);
    new WindowLayout().computeFrames(window.attributes, insets, Screen.bounds(), Screen.bounds(),
        WindowConfiguration.WINDOWING_MODE_FULLSCREEN, width, height, WindowInsets.Type.defaultVisible(), 1, frames);
    window.frame.set(frames.frame);
    boolean appears = visibility == View.VISIBLE && !window.viewVisible;
    window.viewVisible = visibility == View.VISIBLE;
    server.post(this::update);
    return appears ? WindowManagerGlobal.RELAYOUT_RES_FIRST_TIME : 0;
  }

  /** Tells an activity's windows that the display has turned. */
  void resize(ActivityRecord activity) throws android.os.RemoteException {
    for (Window window : List.copyOf(windows)) {
      if (window.activity == activity) {
        ClientWindowFrames frames = new ClientWindowFrames();
        layOut(window.client, null, window.frame.width(), window.frame.height(), window.viewVisible ? View.VISIBLE : View.GONE, frames);
        InsetsState insets = new InsetsState();
        insets.setDisplayFrame(Screen.bounds());
        MergedConfiguration unchanged = new MergedConfiguration(Hidden.<MergedConfiguration>get(window.root(), "mLastReportedMergedConfiguration"));
        window.client.resized(frames, false, unchanged, insets, true, false, Display.DEFAULT_DISPLAY, 0, false, null);
      }
    }
  }

  /** Hides the windows of stopped activities, and gives the focus to the resumed one's uppermost. */
  void update() throws android.os.RemoteException {
    Window uppermost = null;
    for (Window window : windows) {
      ActivityRecord.State state = window.activity == null ? ActivityRecord.State.RESUMED : window.activity.state;
      if (window.appVisible != (state != ActivityRecord.State.STOPPED)) {
        window.appVisible = !window.appVisible;
        window.client.dispatchAppVisibility(window.appVisible);
      }
      boolean focusable = state == ActivityRecord.State.RESUMED && window.viewVisible && (window.attributes.flags & FLAG_NOT_FOCUSABLE) == 0;
      // An activity's own window lies under its dialogs, even those that it showed before it was resumed.
      if (focusable && (uppermost == null || window.attributes.type != TYPE_BASE_APPLICATION)) {
        uppermost = window;
      }
    }
    if (uppermost != focused) {
      if (windows.contains(focused)) {
        focused.root().windowFocusChanged(false);
      }
      focused = uppermost;
      if (focused != null) {
        focused.root().touchModeChanged(touchMode);
        focused.root().windowFocusChanged(true);
      }
    }
  }

  private Window find(IBinder token) {
    return windows.stream().filter(window -> window.client.asBinder() == token).findFirst().orElse(null);
  }
}

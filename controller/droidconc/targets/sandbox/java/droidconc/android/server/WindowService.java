package droidconc.android.server;

import android.app.IApplicationThread;
import android.graphics.Point;
import android.graphics.Rect;
import android.os.Bundle;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.view.*;
import android.window.ClientWindowFrames;
import android.window.WindowContextInfo;

/** The window manager, as the app's process calls it. Its animation scale is the default answer, 0. */
final class WindowService extends IWindowManager.Default {
  private static Windows windows() {
    return SystemServer.current.windows;
  }

  @Override
  public IWindowSession openSession(IWindowSessionCallback callback) {
    return new Session();
  }

  @Override
  public boolean isInTouchMode(int display) {
    return windows().touchMode;
  }

  @Override
  public void setInTouchMode(boolean touchMode, int display) {
    windows().touchMode = touchMode;
  }

  /** As on a phone with soft keys, so that an action bar shows its overflow button. */
  @Override
  public boolean hasNavigationBar(int display) {
    return true;
  }

  @Override
  public void getInitialDisplaySize(int display, Point size) {
    size.set(Screen.WIDTH, Screen.HEIGHT);
  }

  @Override
  public boolean getWindowInsets(int display, IBinder token, InsetsState insets) {
    insets.setDisplayFrame(Screen.bounds());
    return false;
  }

  @Override
  public WindowContextInfo attachWindowContextToDisplayArea(IApplicationThread caller, IBinder token, int type, int display, Bundle options) {
    return new WindowContextInfo(Screen.configuration(), display);
  }

  private static final class Session extends IWindowSession.Default {
    @Override
    public int addToDisplayAsUser(IWindow window, WindowManager.LayoutParams attributes, int visibility, int display, int user,
        int visibleTypes, InputChannel channel, InsetsState insets, InsetsSourceControl.Array controls, Rect parentFrame, float[] scale) {
      return windows().add(window, attributes, insets, parentFrame);
    }

    @Override
    public void remove(IBinder token) {
      windows().remove(token);
    }

    @Override
    public int relayout(IWindow window, WindowManager.LayoutParams attributes, int width, int height, int visibility, int flags,
        int sequence, int syncId, WindowRelayoutResult result) {
      return relayoutLegacy(window, attributes, width, height, visibility, flags, sequence, syncId, result.frames,
          result.mergedConfiguration, result.surfaceControl, result.insetsState, result.activeControls, null);
    }

    @Override
    public int relayoutLegacy(IWindow window, WindowManager.LayoutParams attributes, int width, int height, int visibility,
        int flags, int sequence, int syncId, ClientWindowFrames frames, MergedConfiguration configuration, SurfaceControl surface,
        InsetsState insets, InsetsSourceControl.Array controls, Bundle extras) {
      insets.setDisplayFrame(Screen.bounds());
      return windows().layOut(window, attributes, width, height, visibility, frames);
    }

    @Override
    public void relayoutAsync(IWindow window, WindowManager.LayoutParams attributes, int width, int height, int visibility,
        int flags, int sequence, int syncId) {
      windows().layOut(window, attributes, width, height, visibility, new ClientWindowFrames());
    }

    @Override
    public IWindowId getWindowId(IBinder window) {
      return (IWindowId) Registry.answering(IWindowId.class, java.util.Map.of());
    }
  }
}

package droidconc.android.server;

import android.app.WindowConfiguration;
import android.content.res.Configuration;
import android.graphics.ColorSpace;
import android.graphics.Rect;
import android.hardware.display.IDisplayManager;
import android.hardware.display.WifiDisplayStatus;
import android.os.LocaleList;
import android.util.DisplayMetrics;
import android.view.Display;
import android.view.DisplayInfo;
import android.view.Surface;
import java.util.Locale;

/** The one display: with no system bars. */
public final class Screen extends IDisplayManager.Default {
  public static final int WIDTH = 360;
  public static final int HEIGHT = 640;
  public static final int DENSITY = DisplayMetrics.DENSITY_MEDIUM;

  /** {@link Rotation} sets it. */
  static boolean sideways;

  public static Rect bounds() {
    return sideways ? new Rect(0, 0, HEIGHT, WIDTH) : new Rect(0, 0, WIDTH, HEIGHT);
  }

  public static DisplayMetrics metrics() {
    DisplayMetrics metrics = new DisplayMetrics();
    info().getAppMetrics(metrics);
    return metrics;
  }

  public static Configuration configuration() {
    Configuration configuration = new Configuration();
    configuration.setToDefaults();
    configuration.screenLayout = Configuration.SCREENLAYOUT_SIZE_NORMAL | Configuration.SCREENLAYOUT_LONG_YES | Configuration.SCREENLAYOUT_ROUND_NO;
    configuration.setLocales(new LocaleList(Locale.US));
    configuration.densityDpi = DENSITY;
    configuration.smallestScreenWidthDp = WIDTH;
    configuration.screenWidthDp = bounds().width();
    configuration.screenHeightDp = bounds().height();
    configuration.orientation = sideways ? Configuration.ORIENTATION_LANDSCAPE : Configuration.ORIENTATION_PORTRAIT;
    configuration.uiMode = Configuration.UI_MODE_TYPE_NORMAL | Configuration.UI_MODE_NIGHT_NO;
    configuration.touchscreen = Configuration.TOUCHSCREEN_FINGER;
    configuration.keyboard = Configuration.KEYBOARD_NOKEYS;
    configuration.keyboardHidden = Configuration.KEYBOARDHIDDEN_NO;
    configuration.hardKeyboardHidden = Configuration.HARDKEYBOARDHIDDEN_YES;
    configuration.navigation = Configuration.NAVIGATION_NONAV;
    configuration.navigationHidden = Configuration.NAVIGATIONHIDDEN_YES;
    configuration.fontWeightAdjustment = 0;
    WindowConfiguration window = configuration.windowConfiguration;
    window.setBounds(bounds());
    window.setAppBounds(bounds());
    window.setMaxBounds(bounds());
    window.setRotation(rotation());
    window.setDisplayRotation(rotation());
    window.setWindowingMode(WindowConfiguration.WINDOWING_MODE_FULLSCREEN);
    return configuration;
  }

  @Override
  public DisplayInfo getDisplayInfo(int display) {
    return display == Display.DEFAULT_DISPLAY ? info() : null;
  }

  @Override
  public int[] getDisplayIds(boolean includeDisabled) {
    return new int[] {Display.DEFAULT_DISPLAY};
  }

  @Override
  public int getPreferredWideGamutColorSpaceId() {
    return ColorSpace.Named.SRGB.ordinal();
  }

  @Override
  public WifiDisplayStatus getWifiDisplayStatus() {
    return new WifiDisplayStatus();
  }

  private static int rotation() {
    return sideways ? Surface.ROTATION_90 : Surface.ROTATION_0;
  }

  private static DisplayInfo info() {
    DisplayInfo info = new DisplayInfo();
    info.name = "Built-in screen";
    info.uniqueId = "local:0";
    info.type = Display.TYPE_INTERNAL;
    info.state = Display.STATE_ON;
    info.rotation = rotation();
    info.appWidth = info.logicalWidth = bounds().width();
    info.appHeight = info.logicalHeight = bounds().height();
    info.smallestNominalAppWidth = info.smallestNominalAppHeight = WIDTH;
    info.largestNominalAppWidth = info.largestNominalAppHeight = HEIGHT;
    info.logicalDensityDpi = DENSITY;
    info.physicalXDpi = info.physicalYDpi = DENSITY;
    info.renderFrameRate = 60;
    info.modeId = info.defaultModeId = 1;
    info.supportedModes = info.appsSupportedModes = new Display.Mode[] {new Display.Mode(1, WIDTH, HEIGHT, 60)};
    return info;
  }
}

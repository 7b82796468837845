package droidconc.android.patches;

import android.hardware.Sensor;
import droidconc.android.Hidden;
import droidconc.link.Precedes;
import droidconc.link.Replaces;
import droidconc.runtime.Gaps;

/** The sensors and the camera that apps count on every phone to have. They report nothing. */
public final class Sensors {
  private static final int[] TYPES = {
    Sensor.TYPE_ACCELEROMETER, Sensor.TYPE_MAGNETIC_FIELD, Sensor.TYPE_ORIENTATION, Sensor.TYPE_GYROSCOPE, Sensor.TYPE_LIGHT,
    Sensor.TYPE_PROXIMITY, Sensor.TYPE_GRAVITY, Sensor.TYPE_LINEAR_ACCELERATION, Sensor.TYPE_ROTATION_VECTOR,
  };
  private static final String MANAGER = "android.hardware.SystemSensorManager";
  private static final String CAMERA = "android.hardware.Camera";

  private Sensors() {}

  @Replaces({MANAGER + "#nativeGetSensorAtIndex", MANAGER + "#nativeGetDefaultDeviceSensorAtIndex"})
  public static boolean describe(long manager, Sensor sensor, int index) {
    if (index >= TYPES.length) {
      return false;
    }
    Hidden.call(sensor, "setType", TYPES[index]);
    Hidden.call(sensor, "setRange", 40f, 0.01f);
    Hidden.set(sensor, "mHandle", index + 1);
    Hidden.set(sensor, "mName", sensor.getStringType());
    Hidden.set(sensor, "mVendor", "AOSP");
    return true;
  }

  @Replaces(MANAGER + "$BaseEventQueue")
  public static long nativeInitBaseEventQueue() {
    return 1;
  }

  @Replaces(CAMERA)
  public static int getNumberOfCameras() {
    return 1;
  }

  @Replaces(CAMERA)
  public static String native_getParameters() {
    return "preview-size=640x480;preview-size-values=640x480,320x240;picture-size=640x480;picture-size-values=640x480,320x240;"
        + "preview-format=yuv420sp;preview-format-values=yuv420sp;picture-format=jpeg;picture-format-values=jpeg;"
        + "preview-frame-rate=30;preview-frame-rate-values=30;preview-fps-range=30000,30000;preview-fps-range-values=(30000,30000);"
        + "flash-mode=off;flash-mode-values=off,auto,on,torch;focus-mode=auto;focus-mode-values=auto,continuous-picture;"
        + "whitebalance=auto;whitebalance-values=auto;effect=none;effect-values=none;scene-mode=auto;scene-mode-values=auto;"
        + "focal-length=4;horizontal-view-angle=60;vertical-view-angle=45";
  }

  @Precedes("android.hardware.camera2.CameraManager")
  public static void getCameraIdList() {
    Gaps.note("camera");
  }
}

package droidconc.android.patches;

import android.opengl.GLES20;
import com.google.android.gles_jni.EGLConfigImpl;
import droidconc.android.Hidden;
import droidconc.link.Replaces;
import javax.microedition.khronos.egl.EGL10;
import javax.microedition.khronos.egl.EGLConfig;

/** A driver that accepts everything and draws nothing, so that renderers run. Calls that are not listed return zero. */
public final class OpenGl {
  private static final String EGL = "com.google.android.gles_jni.EGLImpl";
  private static final String GL = "com.google.android.gles_jni.GLImpl";
  private static final String GL2 = "android.opengl.GLES20";
  private static final int LIMIT = 4096;

  private OpenGl() {}

  @Replaces({EGL + "#_eglGetDisplay", EGL + "#_eglCreateContext", EGL + "#_eglCreateWindowSurface", EGL + "#_eglGetCurrentContext",
    EGL + "#_eglGetCurrentDisplay", EGL + "#_eglGetCurrentSurface"})
  public static long handle() {
    return 1;
  }

  @Replaces({EGL + "#eglInitialize", EGL + "#eglMakeCurrent", EGL + "#eglDestroyContext", EGL + "#eglDestroySurface", EGL + "#eglTerminate"})
  public static boolean succeed() {
    return true;
  }

  @Replaces(EGL)
  public static int eglGetError() {
    return EGL10.EGL_SUCCESS;
  }

  @Replaces(EGL)
  public static boolean eglSwapBuffers() {
    Surfaces.awaitFrame();
    return true;
  }

  @Replaces(EGL)
  public static boolean eglChooseConfig(Object egl, Object display, int[] wanted, EGLConfig[] configs, int size, int[] count) {
    if (configs != null && size > 0) {
      configs[0] = Hidden.create(EGLConfigImpl.class, 1L);
    }
    if (count != null) {
      count[0] = 1;
    }
    return true;
  }

  /** The one configuration suits every chooser. */
  @Replaces("android.opengl.GLSurfaceView$ComponentSizeChooser")
  public static EGLConfig chooseConfig(Object chooser, Object egl, Object display, EGLConfig[] configs) {
    return configs[0];
  }

  @Replaces(EGL)
  public static boolean eglGetConfigAttrib(Object egl, Object display, Object config, int attribute, int[] value) {
    value[0] = attribute == EGL10.EGL_DEPTH_SIZE ? 24 : 8;
    return true;
  }

  @Replaces({GL + "#_glGetString", GL2 + "#glGetString", "android.opengl.GLES10#glGetString"})
  public static String describe() {
    return "OpenGL ES 2.0";
  }

  @Replaces({GL2 + "#glCreateShader", GL2 + "#glCreateProgram"})
  public static int name() {
    return 1;
  }

  @Replaces(GL2)
  public static int glCheckFramebufferStatus() {
    return GLES20.GL_FRAMEBUFFER_COMPLETE;
  }

  @Replaces({GL2 + "#glGetShaderiv", GL2 + "#glGetProgramiv"})
  public static void status(int name, int property, int[] values, int offset) {
    values[offset] = GLES20.GL_TRUE;
  }

  @Replaces(GL2)
  public static void glGetIntegerv(int property, int[] values, int offset) {
    values[offset] = LIMIT;
  }

  @Replaces(GL2 + "#glGenTextures")
  public static void generate(int count, int[] names, int offset) {
    java.util.Arrays.fill(names, offset, offset + count, 1);
  }
}

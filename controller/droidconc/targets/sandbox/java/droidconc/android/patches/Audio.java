package droidconc.android.patches;

import android.media.MediaMetadataRetriever;
import android.os.SystemClock;
import droidconc.android.providers.Samples;
import droidconc.link.Replaces;
import java.util.ArrayList;
import java.util.List;

/** The native side of the other sound classes. Output is dropped and input is silence, both at a device's pace. */
public final class Audio {
  private static final int BUFFER_BYTES = 4096;
  private static final int BUFFER_MILLIS = 50;

  private Audio() {}

  @Replaces({"android.media.AudioTrack#native_get_min_buff_size", "android.media.AudioRecord#native_get_min_buff_size",
    "android.media.AudioSystem#getPrimaryOutputFrameCount"})
  public static int bufferBytes() {
    return BUFFER_BYTES;
  }

  @Replaces({
    "android.media.AudioTrack#native_write_byte",
    "android.media.AudioTrack#native_write_short",
    "android.media.AudioTrack#native_write_float",
    "android.media.AudioRecord#native_read_in_byte_array",
    "android.media.AudioRecord#native_read_in_short_array",
    "android.media.AudioRecord#native_read_in_float_array",
  })
  public static int transfer(Object stream, Object samples, int offset, int count) {
    SystemClock.sleep(BUFFER_MILLIS);
    return count;
  }

  @Replaces({"android.media.AudioTrack#native_get_output_sample_rate", "android.media.AudioSystem#native_getMaxSampleRate",
    "android.media.AudioSystem#getPrimaryOutputSamplingRate"})
  public static int sampleRate() {
    return 48_000;
  }

  @Replaces("android.media.AudioSystem")
  public static int native_getMaxChannelCount() {
    return 8;
  }

  @Replaces({"android.media.SoundPool#_load", "android.media.SoundPool#_play", "android.media.AudioManager#generateAudioSessionId"})
  public static int sound() {
    return 1;
  }

  @Replaces("android.media.audiofx.Visualizer")
  public static int[] getCaptureSizeRange() {
    return new int[] {128, 1024};
  }

  @Replaces("android.media.audiopolicy.AudioProductStrategy")
  public static List<?> getAudioProductStrategies() {
    return new ArrayList<>();
  }

  /** There is no media provider to transcode a file. */
  @Replaces("android.os.FileUtils")
  public static void convertToModernFd() {}

  @Replaces("android.media.MediaMetadataRetriever")
  public static String nativeExtractMetadata(Object retriever, int key) {
    return key == MediaMetadataRetriever.METADATA_KEY_DURATION ? Integer.toString(Samples.SONG_MILLIS) : null;
  }
}

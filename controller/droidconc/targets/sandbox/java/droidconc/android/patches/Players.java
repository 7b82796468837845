package droidconc.android.patches;

import android.media.MediaPlayer;
import android.os.Handler;
import android.os.IBinder;
import android.os.Looper;
import droidconc.android.Hidden;
import droidconc.android.providers.Samples;
import droidconc.link.Replaces;
import droidconc.runtime.Clock;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The native half of MediaPlayer: its state machine, in virtual time. Every local source plays, for three minutes. */
public final class Players {
  private static final String PLAYER = "android.media.MediaPlayer";
  // The events of mediaplayer.h.
  private static final int PREPARED = 1;
  private static final int COMPLETE = 2;
  private static final int SEEK_COMPLETE = 4;
  private static final int ERROR = 100;
  private static final int INVALID_OPERATION = -38;

  private enum State { IDLE, INITIALISED, READY, PLAYING, PAUSED, STOPPED, FAILED }

  private static final Set<State> LOADED = EnumSet.of(State.READY, State.PLAYING, State.PAUSED);

  /** One player. As a message, it is the end of its track. */
  private static final class Playback implements Runnable {
    final MediaPlayer player;
    final Handler handler = new Handler(Looper.getMainLooper());
    State state = State.IDLE;
    boolean remote;
    boolean looping;
    long offset;
    long since;

    Playback(MediaPlayer player) {
      this.player = player;
    }

    long position() {
      return Math.min(Samples.SONG_MILLIS, offset + (state == State.PLAYING ? Clock.uptimeMillis() - since : 0));
    }

    void enter(State next, long position) {
      state = next;
      offset = position;
      since = Clock.uptimeMillis();
      handler.removeCallbacks(this);
      if (next == State.PLAYING) {
        handler.postDelayed(this, Samples.SONG_MILLIS - position);
      }
    }

    /** A call in the wrong state does not throw: it fails the player. */
    boolean isLoaded() {
      if (!LOADED.contains(state)) {
        fail(INVALID_OPERATION, 0);
      }
      return LOADED.contains(state);
    }

    void fail(int what, int extra) {
      enter(State.FAILED, 0);
      send(ERROR, what, extra);
    }

    void send(int event, int what, int extra) {
      Hidden.call(MediaPlayer.class, "postEventFromNative", new WeakReference<>(player), event, what, extra, null);
    }

    @Override
    public void run() {
      enter(looping ? State.PLAYING : State.PAUSED, 0);
      if (!looping) {
        send(COMPLETE, 0, 0);
      }
    }
  }

  private static final Map<MediaPlayer, Playback> PLAYBACKS = new LinkedHashMap<>();

  private Players() {}

  public static void reset() {
    PLAYBACKS.clear();
  }

  public static void describe(StringBuilder lines) {
    lines.append("players\t");
    PLAYBACKS.values().forEach(playback -> lines.append(playback.state).append(playback.looping ? "+" : " "));
    lines.append('\n');
  }

  @Replaces(PLAYER)
  public static void native_setup(MediaPlayer player) {
    PLAYBACKS.put(player, new Playback(player));
    Hidden.set(player, "mNativeContext", 1L); // Without one, the player drops its events.
  }

  @Replaces(PLAYER)
  public static void _setDataSource(MediaPlayer player) {
    in(player, State.IDLE, State.IDLE).enter(State.INITIALISED, 0);
  }

  @Replaces(PLAYER)
  public static void nativeSetDataSource(MediaPlayer player, IBinder http, String address) throws IOException {
    if (!address.contains("://")) {
      throw new IOException("setDataSource failed.");
    }
    _setDataSource(player);
    of(player).remote = true;
  }

  @Replaces(PLAYER)
  public static int _prepare(MediaPlayer player) throws IOException {
    if (in(player, State.INITIALISED, State.STOPPED).remote) {
      throw new IOException("Prepare failed.: status=0x1");
    }
    return _prepareAsync(player);
  }

  @Replaces(PLAYER)
  public static int _prepareAsync(MediaPlayer player) {
    Playback playback = in(player, State.INITIALISED, State.STOPPED);
    if (playback.remote) {
      playback.fail(MediaPlayer.MEDIA_ERROR_UNKNOWN, MediaPlayer.MEDIA_ERROR_IO);
    } else {
      playback.enter(State.READY, 0);
      playback.send(PREPARED, 0, 0);
    }
    return 0;
  }

  @Replaces(PLAYER)
  public static void _start(MediaPlayer player) {
    if (of(player).isLoaded()) {
      of(player).enter(State.PLAYING, of(player).position());
    }
  }

  @Replaces(PLAYER)
  public static void _pause(MediaPlayer player) {
    if (of(player).isLoaded()) {
      of(player).enter(State.PAUSED, of(player).position());
    }
  }

  @Replaces(PLAYER)
  public static void _stop(MediaPlayer player) {
    if (of(player).state == State.STOPPED || of(player).isLoaded()) {
      of(player).enter(State.STOPPED, 0);
    }
  }

  @Replaces(PLAYER)
  public static void _seekTo(MediaPlayer player, long millis) {
    if (of(player).isLoaded()) {
      of(player).enter(of(player).state, Math.clamp(millis, 0, Samples.SONG_MILLIS));
      of(player).send(SEEK_COMPLETE, 0, 0);
    }
  }

  @Replaces(PLAYER)
  public static void _reset(MediaPlayer player) {
    of(player).enter(State.IDLE, 0);
    native_setup(player);
  }

  @Replaces(PLAYER)
  public static void _release(MediaPlayer player) {
    if (PLAYBACKS.containsKey(player)) {
      PLAYBACKS.remove(player).enter(State.IDLE, 0);
      Hidden.set(player, "mNativeContext", 0L);
    }
  }

  @Replaces(PLAYER)
  public static boolean isPlaying(MediaPlayer player) {
    return of(player).state == State.PLAYING;
  }

  @Replaces(PLAYER)
  public static int getCurrentPosition(MediaPlayer player) {
    return (int) of(player).position();
  }

  @Replaces(PLAYER)
  public static int getDuration(MediaPlayer player) {
    return of(player).state == State.STOPPED || of(player).isLoaded() ? Samples.SONG_MILLIS : 0;
  }

  @Replaces(PLAYER)
  public static void setLooping(MediaPlayer player, boolean looping) {
    of(player).looping = looping;
  }

  @Replaces(PLAYER)
  public static boolean isLooping(MediaPlayer player) {
    return of(player).looping;
  }

  /** No source has subtitles, and looking for them would start a thread. */
  @Replaces(PLAYER)
  public static void scanInternalSubtitleTracks() {}

  private static Playback of(MediaPlayer player) {
    Playback playback = PLAYBACKS.get(player);
    if (playback == null) {
      throw new IllegalStateException();
    }
    return playback;
  }

  private static Playback in(MediaPlayer player, State one, State other) {
    if (of(player).state != one && of(player).state != other) {
      throw new IllegalStateException();
    }
    return of(player);
  }
}

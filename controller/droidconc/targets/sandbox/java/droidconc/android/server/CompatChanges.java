package droidconc.android.server;

import java.util.Arrays;

/** Changes of the framework's behaviour that apply only to apps that target a recent level. */
public final class CompatChanges {
  /** Each change's id, and the first target level at which it applies. */
  private static final long[][] SINCE = {
    {160794467L, 31}, // A pending intent must say whether it is mutable.
    {236704164L, 34}, // A mutable pending intent must be explicit.
    {147798919L, 30}, // Text toasts have no view.
    {150939131L, 30}, // A content observer is told flags.
    {171317480L, 31}, // Exact alarms need a permission.
    {309578419L, 35}, // Windows reach from edge to edge.
    {151861875L, 35}, // The configuration's size includes the system bars.
    {326900741L, 35}, // Text is measured by its bounds.
    {63938206L, 35}, // A text view's width comes from its glyphs' bounds.
    {303326708L, 35}, // A line's least height depends on the locale.
  };

  private CompatChanges() {}

  public static long[] disabledFor(int targetSdk) {
    return Arrays.stream(SINCE).filter(change -> targetSdk < change[1]).mapToLong(change -> change[0]).sorted().toArray();
  }
}

package droidconc.android.patches;

import com.android.i18n.timezone.internal.MemoryMappedFile;
import droidconc.android.Hidden;
import droidconc.link.Replaces;
import java.io.IOException;
import java.io.InputStream;
import org.robolectric.shadows.ShadowMemoryMappedFileS;

/** Reads the time zone database, which android.text.format.Time uses, from the framework's jar. */
public final class TimeZones {
  private static final String FILE = "com.android.i18n.timezone.internal.MemoryMappedFile";
  private static final ShadowMemoryMappedFileS CONTENTS = new ShadowMemoryMappedFileS();

  private TimeZones() {}

  @Replaces(FILE)
  public static MemoryMappedFile mmapRO() throws IOException {
    try (InputStream in = MemoryMappedFile.class.getResourceAsStream("/usr/share/zoneinfo/tzdata")) {
      byte[] bytes = in.readAllBytes();
      Hidden.set(CONTENTS, "bytes", bytes);
      return new MemoryMappedFile(0, bytes.length);
    }
  }

  @Replaces(FILE)
  public static Object bigEndianIterator() {
    return CONTENTS.bigEndianIterator();
  }
}

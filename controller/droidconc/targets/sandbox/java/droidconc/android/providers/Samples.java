package droidconc.android.providers;

import android.content.ContentValues;
import android.net.Uri;
import droidconc.android.Storage;
import droidconc.runtime.Clock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the device holds before the app starts: two songs, a picture, some documents, and two contacts with a call, a message and a meeting each. */
public final class Samples {
  public static final int SONG_MILLIS = 180_000;

  private static final List<String> SONGS = List.of("Aubade", "Berceuse");
  private static final List<String> PEOPLE = List.of("Ada Example", "Ben Sample");
  private static final LocalDate TODAY = LocalDate.ofEpochDay(Clock.EPOCH_MILLIS / 86_400_000);
  private static final String PICTURE = Storage.EXTERNAL + "/Pictures/Dot.png";
  private static final byte[] PNG = HexFormat.of().parseHex("89504e470d0a1a0a0000000d4948445200000001000000010806000000"
      + "1f15c4890000000d4944415478da6364f8cf500f00038601805a347d6b0000000049454e44ae426082");
  private static final byte[] WAV = tone();

  private Samples() {}

  public static void write() throws IOException {
    for (String song : SONGS) {
      write(file(song), WAV);
    }
    write(PICTURE, PNG);
    for (var document : Downloads.FILES.entrySet()) {
      write(Storage.EXTERNAL + "/Download/" + document.getKey(), document.getValue());
    }
  }

  /** What a user would pick from a collection or by a MIME type, or null. */
  public static Uri pick(Uri collection, String type) {
    if (collection != null && !rows(table(collection)).isEmpty()) {
      return Uri.withAppendedPath(collection, "1");
    }
    String kind = String.valueOf(type);
    String uri = kind.startsWith("image/") ? "media/external/images/media"
        : kind.startsWith("audio/") ? "media/external/audio/media"
        : kind.contains("phone") ? "com.android.contacts/data/phones"
        : kind.contains("contact") || kind.contains("person") ? "com.android.contacts/contacts"
        : null;
    return uri == null ? null : Uri.parse("content://" + uri + "/1");
  }

  /** The table that a URI names: the last word of its path that is one. */
  static String table(Uri uri) {
    List<String> words = uri.getPathSegments().stream().filter(word -> !word.matches("\\d+|media")).toList();
    for (String word : words.reversed()) {
      if (!rows(word).isEmpty()) {
        return words.getLast().matches("genres|playlists|members|thumbnails|albumart|photo|sent|draft|outbox") ? words.getLast() : word;
      }
    }
    return words.isEmpty() ? uri.getAuthority() : words.getLast();
  }

  static List<ContentValues> rows(String table) {
    return switch (table) {
      case "audio" -> SONGS.stream().map(song -> media(file(song), song, "audio/x-wav", WAV.length,
          "artist", "The Samples", "artist_id", 1, "album", "Examples", "album_id", 1, "duration", SONG_MILLIS, "year", 2024,
          "track", SONGS.indexOf(song) + 1, "title_key", song, "is_music", 1, "is_ringtone", SONGS.indexOf(song), "is_alarm", SONGS.indexOf(song),
          "is_notification", 0, "is_podcast", 0)).toList();
      case "artists" -> List.of(row("artist", "The Samples", "number_of_albums", 1, "number_of_tracks", SONGS.size()));
      case "albums" -> List.of(row("album", "Examples", "album_id", 1, "artist", "The Samples", "numsongs", SONGS.size()));
      case "images" -> List.of(media(PICTURE, "Dot", "image/png", PNG.length, "width", 1, "height", 1, "orientation", 0,
          "bucket_id", 1, "bucket_display_name", "Pictures", "datetaken", Clock.EPOCH_MILLIS));
      case "contacts", "raw_contacts", "people" -> PEOPLE.stream().map(Samples::person).toList();
      case "data" -> Stream.of("phones", "emails", "postals", "details").flatMap(each -> rows(each).stream()).toList();
      case "phones" -> details("phone_v2", n -> row("data1", "555-010" + n, "number", "555-010" + n, "data2", 2, "type", 2));
      case "emails" -> details("email_v2", n -> row("data1", PEOPLE.get(n).substring(0, 3) + "@example.com", "data2", 1));
      case "postals" -> details("postal-address_v2", n -> row("data1", n + 1 + " Sample Street", "data2", 1));
      case "details" -> Stream.of(
          details("name", n -> row("data1", PEOPLE.get(n), "data2", PEOPLE.get(n).split(" ")[0], "data3", PEOPLE.get(n).split(" ")[1])),
          // One birthday is today, and the other has no year.
          details("contact_event", n -> row("data1", n == 0 ? TODAY.minusYears(32).toString() : "--11-23", "data2", 3))
      ).flatMap(List::stream).toList();
      case "calls" -> each(n -> row("number", "555-010" + n, "name", PEOPLE.get(n), "type", n + 1, "date", hoursAgo(n + 1), "duration", 65, "new", 0));
      case "sms", "inbox" -> each(n -> row("address", "555-010" + n, "thread_id", n + 1, "body", "Hello from " + PEOPLE.get(n),
          "type", 1, "read", n, "date", hoursAgo(n + 1)));
      case "calendars" -> List.of(row("name", "Personal", "calendar_displayName", "Personal", "account_name", "local", "account_type", "LOCAL",
          "visible", 1, "calendar_access_level", 700, "calendar_color", 0xff3366cc));
      case "events", "instances" -> each(n -> row("calendar_id", 1, "event_id", n + 1, "title", "Meet " + PEOPLE.get(n), "allDay", 0, "eventTimezone", "UTC",
          "dtstart", hoursAgo(-24 * n - 1), "begin", hoursAgo(-24 * n - 1), "dtend", hoursAgo(-24 * n - 2), "end", hoursAgo(-24 * n - 2)));
      default -> List.of();
    };
  }

  /** A row for each person. */
  private static List<ContentValues> each(IntFunction<ContentValues> row) {
    return IntStream.range(0, PEOPLE.size()).mapToObj(row).toList();
  }

  private static List<ContentValues> details(String kind, IntFunction<ContentValues> detail) {
    return each(n -> {
      ContentValues row = person(PEOPLE.get(n), "mimetype", "vnd.android.cursor.item/" + kind);
      row.putAll(detail.apply(n));
      return row;
    });
  }

  private static long hoursAgo(int hours) {
    return Clock.EPOCH_MILLIS - hours * 3_600_000L;
  }

  private static ContentValues media(String path, String title, String type, int size, Object... more) {
    long seconds = Clock.EPOCH_MILLIS / 1000;
    ContentValues row = row("_data", path, "_display_name", Path.of(path).getFileName().toString(), "title", title,
        "mime_type", type, "_size", size, "date_added", seconds, "date_modified", seconds);
    row.putAll(row(more));
    return row;
  }

  private static ContentValues person(String name, Object... more) {
    int id = PEOPLE.indexOf(name) + 1;
    ContentValues row = row("display_name", name, "name", name, "sort_key", name, "lookup", "key" + id, "contact_id", id,
        "raw_contact_id", id, "has_phone_number", 1, "in_visible_group", 1, "starred", 0, "times_contacted", 0,
        "last_time_contacted", 0, "deleted", 0);
    row.putAll(row(more));
    return row;
  }

  private static ContentValues row(Object... namesAndValues) {
    ContentValues row = new ContentValues();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      row.putObject((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return row;
  }

  private static String file(String song) {
    return Storage.EXTERNAL + "/Music/" + song + ".wav";
  }

  private static void write(String path, byte[] bytes) throws IOException {
    Files.createDirectories(Path.of(path).getParent());
    Files.write(Path.of(path), bytes);
  }

  /** Half a second of a swelling note: one channel of 16 bits at 8 kHz. */
  private static byte[] tone() {
    int rate = 8000;
    int samples = rate / 2;
    ByteBuffer wav = ByteBuffer.allocate(44 + 2 * samples).order(ByteOrder.LITTLE_ENDIAN);
    wav.put("RIFF".getBytes(StandardCharsets.US_ASCII)).putInt(wav.capacity() - 8).put("WAVEfmt ".getBytes(StandardCharsets.US_ASCII));
    wav.putInt(16).putShort((short) 1).putShort((short) 1).putInt(rate).putInt(2 * rate).putShort((short) 2).putShort((short) 16);
    wav.put("data".getBytes(StandardCharsets.US_ASCII)).putInt(2 * samples);
    for (int i = 0; i < samples; i++) {
      wav.putShort((short) (4 * i * Math.sin(2 * Math.PI * 440 * i / rate)));
    }
    return wav.array();
  }
}

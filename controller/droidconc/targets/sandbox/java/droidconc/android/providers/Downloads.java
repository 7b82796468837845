package droidconc.android.providers;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A small, well-formed document of each common type, for apps that browse, import or unpack files. */
final class Downloads {
  private static final byte[] NOTES = bytes("Buy milk.\nCall Ada.\n");

  static final Map<String, byte[]> FILES = new TreeMap<>(Map.of(
      ".hidden", new byte[0],
      "archive.zip", zip(),
      "notes.txt", NOTES,
      "page.html", bytes("<!DOCTYPE html>\n<title>Page</title>\n<p>A page.</p>\n"),
      "paper.pdf", pdf(),
      "table.csv", bytes("name,amount\nAda,12.50\nBen,3\n")));

  private Downloads() {}

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static byte[] zip() {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      ZipEntry entry = new ZipEntry("notes.txt");
      entry.setTimeLocal(LocalDateTime.of(2024, 1, 1, 0, 0));
      zip.putNextEntry(entry);
      zip.write(NOTES);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return archive.toByteArray();
  }

  /** One blank page. */
  private static byte[] pdf() {
    List<String> objects = List.of("/Type/Catalog/Pages 2 0 R", "/Type/Pages/Kids[3 0 R]/Count 1",
        "/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<<>>");
    StringBuilder body = new StringBuilder("%PDF-1.4\n");
    StringBuilder index = new StringBuilder("xref\n0 4\n0000000000 65535 f \n");
    for (int i = 0; i < objects.size(); i++) {
      index.append("%010d 00000 n \n".formatted(body.length()));
      body.append("%d 0 obj<<%s>>endobj\n".formatted(i + 1, objects.get(i)));
    }
    return bytes("%s%strailer<</Size 4/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n".formatted(body, index, body.length()));
  }
}

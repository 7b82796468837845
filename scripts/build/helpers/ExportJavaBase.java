import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Usage: ExportJavaBase OUT.jar. Writes this JRE's core classes as a library for D8 and R8. They refuse class files
 * newer than themselves but read only the declarations, so the files are relabelled as Java 17's.
 */
public final class ExportJavaBase {
    private static final int MAJOR_VERSION_OFFSET = 7;
    private static final byte JAVA_17 = 61;

    public static void main(String[] args) throws Exception {
        Path module = Path.of(URI.create("jrt:/java.base"));
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[0])));
                Stream<Path> files = Files.walk(module)) {
            jar.setLevel(1);
            for (Path file : files.toList()) {
                String name = module.relativize(file).toString();
                if (!name.endsWith(".class") || name.equals("module-info.class")) continue;
                byte[] bytes = Files.readAllBytes(file);
                bytes[MAJOR_VERSION_OFFSET] = JAVA_17;
                jar.putNextEntry(new ZipEntry(name));
                jar.write(bytes);
            }
        }
    }
}

import java.util.Arrays;

/** Touches what the rig builds for itself: the core classes, their native code and ICU's regular expressions. */
public final class Check {
    public static void main(String[] args) {
        String parts = Arrays.toString("a12b".split("\\d+"));
        System.out.printf("%s %04d %s%n", System.getProperty("java.vm.name"), 42, parts);
    }
}

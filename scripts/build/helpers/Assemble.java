import java.util.List;
import org.jf.smali.Smali;
import org.jf.smali.SmaliOptions;

/**
 * Usage: Assemble API OUT.dex FILE.smali... On a syntax error, smali's own command exits with 0 or, because its
 * worker threads outlive an exception, never.
 */
public final class Assemble {
    public static void main(String[] args) {
        SmaliOptions options = new SmaliOptions();
        options.apiLevel = Integer.parseInt(args[0]);
        options.outputDexFile = args[1];
        try {
            System.exit(Smali.assemble(options, List.of(args).subList(2, args.length)) ? 0 : 1);
        } catch (Exception error) {
            error.printStackTrace();
            System.exit(1);
        }
    }
}

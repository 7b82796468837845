import com.android.apksig.ApkSigner;
import com.android.apksig.ApkVerifier;
import com.android.apksig.KeyConfig;
import java.io.File;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** Usage: Sign KEYSTORE PASSWORD IN.apk OUT.apk. Aligns and signs an APK, and checks it as a phone's installer would. */
public final class Sign {
    public static void main(String[] args) throws Exception {
        char[] password = args[1].toCharArray();
        KeyStore store = KeyStore.getInstance(new File(args[0]), password);
        String alias = store.aliases().nextElement();
        KeyConfig key = new KeyConfig.Jca((PrivateKey) store.getKey(alias, password));
        List<X509Certificate> chain = List.of((X509Certificate) store.getCertificate(alias));

        File signed = new File(args[3]);
        new ApkSigner.Builder(List.of(new ApkSigner.SignerConfig.Builder(alias, key, chain).build()))
                .setInputApk(new File(args[2]))
                .setOutputApk(signed)
                .setAlignmentPreserved(false)
                .build()
                .sign();

        ApkVerifier.Result result = new ApkVerifier.Builder(signed).build().verify();
        if (!result.isVerified()) throw new IllegalStateException("the signature is invalid: " + result.getAllErrors());
    }
}

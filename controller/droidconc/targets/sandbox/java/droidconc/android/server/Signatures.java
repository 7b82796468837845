package droidconc.android.server;

import android.content.pm.Signature;
import android.util.apk.ApkSignatureSchemeV2Verifier;
import android.util.apk.SignatureNotFoundException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The certificate that the app is signed with, which apps compare with the one that they expect. */
final class Signatures {
  private Signatures() {}

  /** An unsigned build gets a placeholder. */
  static Signature of(String apk) {
    try (ZipFile zip = new ZipFile(apk)) {
      for (ZipEntry entry : zip.stream().filter(entry -> entry.getName().matches("META-INF/[^/]+\\.(RSA|DSA|EC)")).toList()) {
        for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(zip.getInputStream(entry))) {
          return new Signature(certificate.getEncoded());
        }
      }
      return new Signature(ApkSignatureSchemeV2Verifier.unsafeGetCertsWithoutVerification(apk)[0][0].getEncoded());
    } catch (IOException | GeneralSecurityException | SignatureNotFoundException | SecurityException unsigned) {
      return new Signature("00");
    }
  }
}

package droidconc.runtime;

import java.io.InputStream;
import java.io.OutputStream;
import java.security.*;
import java.security.cert.Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.function.Supplier;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Android's key store. Its keys are ordinary ones, which any cipher takes, and last for one life. */
public final class Keys extends Provider {
  private static final long serialVersionUID = 1;
  private static final Map<String, Stored> STORED = new TreeMap<>();

  private record Stored(Key key, Certificate certificate) {}

  public Keys() {
    super("AndroidKeyStore", "1", "Android KeyStore security provider");
    offer("KeyStore", "AndroidKeyStore", () -> new Store(STORED));
    offer("KeyStore", "AndroidCAStore", () -> new Store(new TreeMap<>()));
    for (String algorithm : List.of("AES", "HmacSHA1", "HmacSHA256", "HmacSHA384", "HmacSHA512")) {
      offer("KeyGenerator", algorithm, () -> new Secrets(algorithm));
    }
    for (String algorithm : List.of("RSA", "EC")) {
      offer("KeyPairGenerator", algorithm, () -> new Pairs(algorithm));
    }
  }

  static void reset() {
    STORED.clear();
  }

  private void offer(String type, String algorithm, Supplier<Object> maker) {
    putService(new Service(this, type, algorithm, Keys.class.getName(), null, null) {
      @Override
      public Object newInstance(Object parameter) {
        return maker.get();
      }
    });
  }

  /** The specifications are the framework's classes, which this loader cannot see. */
  private static Object ask(AlgorithmParameterSpec specification, String getter) {
    return Jdk.invoke(Jdk.method(specification.getClass(), getter), specification);
  }

  private static int bits(AlgorithmParameterSpec specification, int otherwise) {
    return ask(specification, "getKeySize") instanceof Integer bits && bits > 0 ? bits : otherwise;
  }

  private static final class Secrets extends KeyGeneratorSpi {
    private final String algorithm;
    private AlgorithmParameterSpec specification;

    Secrets(String algorithm) {
      this.algorithm = algorithm;
    }

    @Override
    protected void engineInit(AlgorithmParameterSpec given, SecureRandom random) {
      specification = given;
    }

    @Override
    protected void engineInit(SecureRandom random) {
      throw new UnsupportedOperationException("Cannot initialize without a KeyGenParameterSpec parameter");
    }

    @Override
    protected void engineInit(int bits, SecureRandom random) {
      engineInit(random);
    }

    @Override
    protected SecretKey engineGenerateKey() {
      if (specification == null) {
        throw new IllegalStateException("Not initialized");
      }
      byte[] bytes = new byte[bits(specification, 128) / 8];
      Randomness.fill(bytes);
      SecretKey key = new SecretKeySpec(bytes, algorithm);
      STORED.put((String) ask(specification, "getKeystoreAlias"), new Stored(key, null));
      return key;
    }
  }

  private static final class Pairs extends KeyPairGeneratorSpi {
    private final String algorithm;
    private AlgorithmParameterSpec specification;

    Pairs(String algorithm) {
      this.algorithm = algorithm;
    }

    @Override
    public void initialize(AlgorithmParameterSpec given, SecureRandom random) {
      specification = given;
    }

    @Override
    public void initialize(int bits, SecureRandom random) {
      throw new IllegalArgumentException("KeyGenParameterSpec required to initialize this KeyPairGenerator");
    }

    @Override
    @SuppressWarnings("deprecation")
    public KeyPair generateKeyPair() {
      if (specification == null) {
        throw new IllegalStateException("Not initialized");
      }
      boolean isRsa = algorithm.equals("RSA");
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits(specification, isRsa ? 2048 : 256));
        KeyPair pair = generator.generateKeyPair();
        var signer = new org.bouncycastle.x509.X509V3CertificateGenerator();
        var name = new javax.security.auth.x500.X500Principal("CN=Fake");
        signer.setSubjectDN(name);
        signer.setIssuerDN(name);
        signer.setSerialNumber(java.math.BigInteger.ONE);
        signer.setNotBefore(new Date(0));
        signer.setNotAfter(new Date(2 * Clock.EPOCH_MILLIS));
        signer.setPublicKey(pair.getPublic());
        signer.setSignatureAlgorithm(isRsa ? "SHA256withRSA" : "SHA256withECDSA");
        STORED.put((String) ask(specification, "getKeystoreAlias"), new Stored(pair.getPrivate(), signer.generate(pair.getPrivate())));
        return pair;
      } catch (GeneralSecurityException error) {
        throw new ProviderException(error);
      }
    }
  }

  private static final class Store extends KeyStoreSpi {
    private final Map<String, Stored> entries;

    Store(Map<String, Stored> entries) {
      this.entries = entries;
    }

    @Override
    public Key engineGetKey(String alias, char[] password) {
      return entries.get(alias) instanceof Stored stored ? stored.key : null;
    }

    @Override
    public Certificate engineGetCertificate(String alias) {
      return entries.get(alias) instanceof Stored stored ? stored.certificate : null;
    }

    @Override
    public Certificate[] engineGetCertificateChain(String alias) {
      return engineGetCertificate(alias) instanceof Certificate one ? new Certificate[] {one} : null;
    }

    /** The inherited methods want a password. */
    @Override
    public KeyStore.Entry engineGetEntry(String alias, KeyStore.ProtectionParameter protection) {
      return switch (engineGetKey(alias, null)) {
        case SecretKey secret -> new KeyStore.SecretKeyEntry(secret);
        case PrivateKey key -> new KeyStore.PrivateKeyEntry(key, engineGetCertificateChain(alias));
        case null, default -> engineGetCertificate(alias) instanceof Certificate one ? new KeyStore.TrustedCertificateEntry(one) : null;
      };
    }

    @Override
    public void engineSetEntry(String alias, KeyStore.Entry entry, KeyStore.ProtectionParameter protection) {
      entries.put(alias, switch (entry) {
        case KeyStore.SecretKeyEntry secret -> new Stored(secret.getSecretKey(), null);
        case KeyStore.PrivateKeyEntry pair -> new Stored(pair.getPrivateKey(), pair.getCertificate());
        default -> new Stored(null, ((KeyStore.TrustedCertificateEntry) entry).getTrustedCertificate());
      });
    }

    @Override
    public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
      entries.put(alias, new Stored(key, chain == null ? null : chain[0]));
    }

    @Override
    public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) throws KeyStoreException {
      throw new KeyStoreException("Operation not supported because key encoding is unknown");
    }

    @Override
    public void engineSetCertificateEntry(String alias, Certificate certificate) {
      entries.put(alias, new Stored(null, certificate));
    }

    @Override
    public void engineDeleteEntry(String alias) {
      entries.remove(alias);
    }

    @Override
    public Date engineGetCreationDate(String alias) {
      return entries.containsKey(alias) ? new Date(Clock.EPOCH_MILLIS) : null;
    }

    @Override
    public Enumeration<String> engineAliases() {
      return Collections.enumeration(List.copyOf(entries.keySet()));
    }

    @Override
    public boolean engineContainsAlias(String alias) {
      return entries.containsKey(alias);
    }

    @Override
    public int engineSize() {
      return entries.size();
    }

    @Override
    public boolean engineIsKeyEntry(String alias) {
      return engineGetKey(alias, null) != null;
    }

    @Override
    public boolean engineIsCertificateEntry(String alias) {
      return entries.containsKey(alias) && !engineIsKeyEntry(alias);
    }

    @Override
    public String engineGetCertificateAlias(Certificate certificate) {
      return entries.keySet().stream().filter(alias -> certificate.equals(engineGetCertificate(alias))).findFirst().orElse(null);
    }

    @Override
    public void engineStore(OutputStream stream, char[] password) {
      throw new UnsupportedOperationException("Can not serialize AndroidKeyStore to OutputStream");
    }

    @Override
    public void engineLoad(InputStream stream, char[] password) {}
  }
}

package java.security;

import java.util.Locale;
import java.util.Objects;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;

/** The algorithms of java.base, with no provider. */
final class MessageDigestModel {
  private static String implementation(String algorithm) {
    return switch (algorithm) {
      case "MD2", "MD5" -> algorithm;
      case "SHA", "SHA1", "SHA-1" -> "SHA";
      case "SHA224", "SHA-224" -> "SHA2$SHA224";
      case "SHA256", "SHA-256" -> "SHA2$SHA256";
      case "SHA384", "SHA-384" -> "SHA5$SHA384";
      case "SHA512", "SHA-512" -> "SHA5$SHA512";
      case "SHA512/224", "SHA-512/224" -> "SHA5$SHA512_224";
      case "SHA512/256", "SHA-512/256" -> "SHA5$SHA512_256";
      case "SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512" -> "SHA3$SHA" + algorithm.substring(5);
      default -> null;
    };
  }

  static MessageDigest getInstance(String algorithm) throws NoSuchAlgorithmException {
    String name = implementation(
        Objects.requireNonNull(algorithm, "null algorithm name").toUpperCase(Locale.ROOT));
    if (name == null && algorithm.contains(".")) {
      throw Failures.unsupported("an algorithm that is named by its number");
    }
    if (name == null) {
      throw new NoSuchAlgorithmException(algorithm + " MessageDigest not available");
    }
    int type = Machine.findClass(Text.bytes("sun/security/provider/" + name));
    Calls constructor = new Calls(type, Metadata.find(type, true, "<init>", "()V"));
    return new Digest(algorithm, (MessageDigestSpi) constructor.call(new long[1], new Object[1]));
  }

  Provider getProvider() {
    throw Failures.unsupported("a security provider");
  }

  String getProviderName() {
    return (Object) this instanceof Digest ? "SUN" : "(no provider)";
  }
}

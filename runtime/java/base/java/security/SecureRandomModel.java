package java.security;

import java.util.Objects;
import java.util.Random;
import tine.machine.Failures;

/** It has no provider, and the clock is its seed. */
final class SecureRandomModel {
  private Random source;

  void getDefaultPRNG(boolean hasSeed, byte[] seed) {
    source = new Random(System.nanoTime());
  }

  boolean getThreadSafe() {
    return true;
  }

  private Provider get$provider() {
    throw Failures.unsupported("a security provider");
  }

  private String get$algorithm() {
    throw Failures.unsupported("a security provider");
  }

  private SecureRandomSpi get$secureRandomSpi() {
    throw Failures.unsupported("a security provider");
  }

  static SecureRandom getInstanceStrong() {
    return new SecureRandom();
  }

  void setSeed(byte[] seed) {
    Objects.requireNonNull(seed);
  }

  void nextBytes(byte[] bytes) {
    if (source == null) {
      throw Failures.unsupported("a security provider");
    }
    source.nextBytes(bytes);
  }

  byte[] generateSeed(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("numBytes cannot be negative");
    }
    byte[] bytes = new byte[count];
    nextBytes(bytes);
    return bytes;
  }
}

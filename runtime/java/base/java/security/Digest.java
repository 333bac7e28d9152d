package java.security;

/** One of the JDK's algorithms, as a MessageDigest. */
final class Digest extends MessageDigest implements Cloneable {
  private MessageDigestSpi engine;

  Digest(String algorithm, MessageDigestSpi engine) {
    super(algorithm);
    this.engine = engine;
  }

  @Override
  public Object clone() throws CloneNotSupportedException {
    Digest copy = (Digest) super.clone();
    copy.engine = (MessageDigestSpi) engine.clone();
    return copy;
  }

  @Override
  protected int engineGetDigestLength() {
    return engine.engineGetDigestLength();
  }

  @Override
  protected void engineUpdate(byte value) {
    engine.engineUpdate(value);
  }

  @Override
  protected void engineUpdate(byte[] bytes, int start, int count) {
    engine.engineUpdate(bytes, start, count);
  }

  @Override
  protected byte[] engineDigest() {
    return engine.engineDigest();
  }

  @Override
  protected int engineDigest(byte[] bytes, int start, int count) throws DigestException {
    return engine.engineDigest(bytes, start, count);
  }

  @Override
  protected void engineReset() {
    engine.engineReset();
  }
}

package java.net;

final class URLModel {
  static URLStreamHandler lookupViaProviders(String protocol) {
    return null;
  }
}

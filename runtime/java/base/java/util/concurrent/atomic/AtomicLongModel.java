package java.util.concurrent.atomic;

final class AtomicLongModel {
  static boolean VMSupportsCS8() {
    return true;
  }
}

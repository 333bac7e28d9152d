package java.lang.ref;

/** Every reference is strong, so nothing is ever queued. */
final class ReferenceModel {
  private Object referent;

  static void initialize$() {}

  boolean refersTo0(Object object) {
    return referent == object;
  }

  void clear0() {
    referent = null;
  }
}

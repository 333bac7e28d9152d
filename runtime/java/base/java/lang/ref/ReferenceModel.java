package java.lang.ref;

/** Every reference is strong, so nothing is ever queued. */
final class ReferenceModel {
  private Object referent;

  static void initialize$() {}

  Object get() {
    if ((Object) this instanceof WeakReference) {
      Collector.checkUnused();
    }
    return referent;
  }

  boolean refersTo0(Object object) {
    return referent == object;
  }

  void clear0() {
    referent = null;
  }
}

package java.lang.ref;

final class PhantomReferenceModel {
  boolean refersTo0(Object object) {
    return ((ReferenceModel) (Object) this).refersTo0(object);
  }
}

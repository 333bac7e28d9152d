package java.util;

final class ImmutableCollections$Set12Model<E> {
  private E e0;

  native int size();
  private native Iterator<E> real$iterator();

  /** One element has only one order. */
  Iterator<E> iterator() {
    return size() == 1 ? Collections.singletonIterator(e0) : real$iterator();
  }
}

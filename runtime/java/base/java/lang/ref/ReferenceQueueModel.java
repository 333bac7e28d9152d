package java.lang.ref;

final class ReferenceQueueModel<T> {
  private native Reference<? extends T> real$poll();
  private native Reference<? extends T> real$remove(long milliseconds);

  Reference<? extends T> poll() {
    Collector.checkUnused();
    return real$poll();
  }

  Reference<? extends T> remove(long milliseconds) {
    Collector.checkUnused();
    return real$remove(milliseconds);
  }
}

package tine.machine;

/**
 * The initialisation of one of the user's classes, with the lock of section 12.4.2 of the Java
 * Language Specification. If it ends while there are threads, each must still be ordered after it,
 * so the class is never marked and its uses keep coming here.
 */
final class Initialization {
  // In the tables, among the numbers that no type has: those that are not marked.
  private static final int FIRST = 8 * 13;

  private Initialization next;
  private int type;
  private long seenBy; // a bit for each thread that need not wait
  private volatile boolean hasEnded;

  static Initialization of(int type) {
    Threads.beginHidden();
    Initialization first =
        (Initialization) Machine.loadReference(Machine.tables(), FIRST, Machine.PLAIN);
    Initialization found = first;
    while (found != null && found.type != type) {
      found = found.next;
    }
    if (found == null) {
      found = new Initialization();
      found.type = type;
      found.next = first;
      Machine.storeReference(Machine.tables(), FIRST, found, Machine.PLAIN);
    }
    Threads.endHidden();
    return found;
  }

  /** Whether this thread has been here before. */
  private boolean visit() {
    Threads.beginHidden();
    long before = seenBy;
    seenBy |= 1L << Machine.threadNumber();
    boolean isKnown = seenBy == before;
    Threads.endHidden();
    return isKnown;
  }

  private synchronized void runOnce() {
    if (hasEnded) {
      return;
    }
    try {
      Types.runInitializers(type);
    } finally {
      hasEnded = true;
    }
    if (!Threads.areStarted()) {
      Types.markBegun(type);
      Machine.storeReference(Machine.tables(), FIRST,
          without((Initialization) Machine.loadReference(Machine.tables(), FIRST, Machine.PLAIN)),
          Machine.PLAIN);
    }
  }

  private Initialization without(Initialization list) {
    if (list == this) {
      return next;
    }
    list.next = without(list.next);
    return list;
  }

  void require() {
    if (!visit() && !hasEnded) {
      runOnce();
    }
    Types.checkUsable(type);
  }
}

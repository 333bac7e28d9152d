package tine.machine;

/**
 * Every object's header has its monitor: the owner's number plus 1, and how often it has entered.
 */
public final class Monitors {
  private Monitors() {}

  private static final int OWNER = Machine.MONITOR;
  private static final int DEPTH = Machine.MONITOR + 4;

  private static void step(Object object, int flags, long mask) {
    if (Threads.areStarted()) {
      Threads.step(object, OWNER, 4, flags, mask);
    }
  }

  /** Only the owner changes whether it is the owner, so this needs no step. */
  public static boolean isHeld(Object object) {
    Machine.typeOf(object);
    Threads.beginHidden();
    int owner = Machine.load32(object, OWNER, Machine.PLAIN);
    Threads.endHidden();
    return owner == Machine.threadNumber() + 1;
  }

  private static int addDepth(Object object, int more) {
    int depth = Machine.load32(object, DEPTH, Machine.PLAIN) + more;
    Machine.store32(object, DEPTH, depth, Machine.PLAIN);
    return depth;
  }

  private static void take(Object object) {
    step(object, Threads.LOCKS | Threads.ACQUIRES | Threads.WAIT_MUTEX, 0xFFFFFFFFL);
    Machine.store32(object, OWNER, Machine.threadNumber() + 1, Machine.PLAIN);
  }

  private static void release(Object object) {
    step(object, Threads.LOCKS | Threads.RELEASES, 0);
    Machine.store32(object, OWNER, 0, Machine.PLAIN);
    Threads.letOthersRun(0);
  }

  private static void requireHeld(Object object) {
    if (!isHeld(object)) {
      throw new IllegalMonitorStateException("current thread is not owner");
    }
  }

  static void enter(Object object) {
    if (isHeld(object)) {
      addDepth(object, 1);
    } else {
      take(object);
    }
  }

  static void exit(Object object) {
    requireHeld(object);
    if (Machine.load32(object, DEPTH, Machine.PLAIN) != 0) {
      addDepth(object, -1);
    } else {
      release(object);
    }
  }

  public static void await(Object object, long milliseconds) throws InterruptedException {
    if (milliseconds < 0) {
      throw new IllegalArgumentException("timeout value is negative");
    }
    requireHeld(object);
    Threads own = Threads.own();
    int flags = Threads.LOCKS | Threads.WAIT_CONDITION;
    int depth = addDepth(object, 0);
    boolean isSpurious = Threads.areStarted() && Machine.wakesSpuriously(object);
    Threads.step(own, Threads.WAITING_ON, 8, flags, 0);
    own.waitingOn = isSpurious ? null : object;
    boolean isInterrupted = Thread.currentThread().isInterrupted();
    addDepth(object, -depth);
    release(object);
    Threads.step(own, Threads.WAITING_ON, 8,
        flags | Threads.ACQUIRES | (milliseconds > 0 ? Threads.TIMES_OUT : 0),
        isInterrupted ? 0 : -1);
    if (own.waitingOn != null) {
      Threads.passMilliseconds(milliseconds);
    }
    own.waitingOn = null;
    take(object);
    addDepth(object, depth);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /** Whether the thread was still waiting on the object, or with null on any. */
  static boolean wake(Threads waiter, Object object) {
    Threads.step(waiter, Threads.WAITING_ON, 8, Threads.WRITES | Threads.RELEASES, 0);
    if (waiter.waitingOn == null || object != null && waiter.waitingOn != object) {
      return false;
    }
    waiter.waitingOn = null;
    Threads.letOthersRun(0);
    return true;
  }

  /** Any of the waiters may be the one that is woken first. */
  public static void signal(Object object, boolean wakesAll) {
    requireHeld(object);
    if (!Threads.areStarted()) {
      return;
    }
    Threads[] waiters = new Threads[Threads.MOST];
    int count = 0;
    Threads.beginHidden();
    for (Threads each : Threads.records()) {
      if (each != null && each.waitingOn == object) {
        waiters[count++] = each;
      }
    }
    Threads.endHidden();
    while (count > 0) {
      int chosen = wakesAll ? 0 : Machine.pick(count);
      if (wake(waiters[chosen], object) && !wakesAll) {
        return;
      }
      waiters[chosen] = waiters[--count];
    }
  }
}

package tine.machine;

/** Starts, joins and parks threads. An object of this class is the engine's record of one. */
public final class Threads {
  // The flags of a step; see runtime/threads/steps.h.
  static final int WRITES = 1;
  static final int ACQUIRES = 2;
  static final int RELEASES = 4;
  static final int LOCKS = WRITES | 16;
  static final int TRIES = 32;
  static final int NEEDS_BITS = 64;
  static final int YIELDS = 256;
  static final int ENDS = 512;
  static final int EXITS = 1024;
  static final int PEEKS = 4096;
  static final int IS_PATIENT = 1 << 30;
  static final int TIMES_OUT = TRIES | IS_PATIENT;
  static final int WAIT_MUTEX = 1 << 16;
  static final int WAIT_JOIN = 3 << 16;
  static final int WAIT_CONDITION = 4 << 16;
  static final int WAIT_SEMAPHORE = 6 << 16;

  // Where the three fields below are. The largest comes first.
  static final int WAITING_ON = Machine.HEADER;
  private static final int RUNNING = Machine.HEADER + 16;
  private static final int PERMIT = Machine.HEADER + 20;

  // In the tables, among the numbers that no type has.
  private static final int RECORDS = 8 * 10;
  private static final int ARE_STARTED = 8 * 11;
  private static final int CLOCK = 8 * 12;

  static final int MOST = 64;
  private static final long MILLISECOND = 1_000_000;

  Object waitingOn;
  private Thread thread;
  private int running; // its number plus 1
  private int permit;

  public static boolean areStarted() {
    return Machine.load32(Machine.tables(), ARE_STARTED, Machine.PLAIN) != 0;
  }

  /** What a thread does from here on is not interrupted, and races with nothing. */
  public static void beginHidden() {
    if (areStarted()) {
      Machine.hideAccesses(true);
    }
  }

  public static void endHidden() {
    if (areStarted()) {
      Machine.hideAccesses(false);
    }
  }

  static void step(Object object, int offset, int size, int flags, long mask) {
    if ((flags & IS_PATIENT) != 0) {
      Failures.noteFixed("timeouts");
    }
    Machine.step(object == null ? null : Machine.at(object, offset), size, flags, mask);
  }

  static void letOthersRun(int flags) {
    if (areStarted()) {
      step(null, 0, 0, flags, 0);
    }
  }

  static Threads[] records() {
    Threads[] records = (Threads[]) Machine.loadReference(Machine.tables(), RECORDS, Machine.PLAIN);
    if (records == null) {
      records = new Threads[MOST];
      Machine.storeReference(Machine.tables(), RECORDS, records, Machine.PLAIN);
      Threads main = records[0] = new Threads();
      main.running = 1;
      main.thread = (Thread) Machine.newObject(Types.numberOf(Thread.class));
      Types.initialize(Types.numberOf(Thread.class));
      MainThread.describe(main.thread, main);
    }
    return records;
  }

  static Threads own() {
    beginHidden();
    Threads own = records()[Machine.threadNumber()];
    endHidden();
    return own;
  }

  public static Thread current() {
    return own().thread;
  }

  public static int countAlive() {
    int count = 0;
    for (int number = 0; number < MOST; number++) {
      beginHidden();
      Threads record = records()[number];
      endHidden();
      count += record != null && record.isAlive() ? 1 : 0;
    }
    return count;
  }

  /** In nanoseconds. It moves a millisecond at each reading. */
  public static long now() {
    Failures.noteFixed("clock");
    Failures.unpredictable("it reads the clock");
    return pass(MILLISECOND);
  }

  static long pass(long nanoseconds) {
    long time =
        Machine.load64(Machine.tables(), CLOCK, Machine.PLAIN) + Math.min(nanoseconds, 1L << 56);
    Machine.store64(Machine.tables(), CLOCK, time, Machine.PLAIN);
    return time;
  }

  static void passMilliseconds(long milliseconds) {
    pass(Math.min(milliseconds, 1L << 36) * MILLISECOND);
  }

  public void start(Thread started) {
    int type = Types.numberOf(Threads.class);
    int key = Metadata.memberNumber(type, Metadata.find(type, true, "run", null));
    Threads[] records = records();
    thread = started;
    Machine.store32(Machine.tables(), ARE_STARTED, 1, Machine.PLAIN);
    int number = Machine.startThread(
        Machine.addressOf(key), this, null, null, 8 << 20, Machine.MONITOR, 0, started, 0);
    beginHidden();
    running = number + 1;
    records[number] = this;
    endHidden();
    Machine.claimThread(number);
    letOthersRun(0);
  }

  private void run() {
    try {
      thread.run();
    } catch (Throwable thrown) {
      Thread.UncaughtExceptionHandler handler = MainThread.handlerOf(thread);
      if (handler == null) {
        Failures.uncaught(thrown);
      }
      handler.uncaughtException(thread, thrown);
    }
    step(this, RUNNING, 4, WRITES | RELEASES | WAIT_JOIN, 0);
    running = 0;
    synchronized (thread) {
      Monitors.signal(thread, true);
    }
    step(null, 0, 0, ENDS, 0);
  }

  public boolean isAlive() {
    step(this, RUNNING, 4, ACQUIRES | TRIES | WAIT_JOIN, 0xFFFFFFFFL);
    return running != 0;
  }

  /** With 0 it waits for ever. */
  public void join(long milliseconds) {
    step(this, RUNNING, 4, ACQUIRES | WAIT_JOIN | (milliseconds > 0 ? TIMES_OUT : 0), 0xFFFFFFFFL);
    if (running != 0) {
      passMilliseconds(milliseconds);
    }
  }

  public static void sleep(long milliseconds) {
    letOthersRun(YIELDS);
    passMilliseconds(milliseconds);
  }

  public static void park(boolean isAbsolute, long time) {
    Threads own = own();
    if (own.thread.isInterrupted()) {
      return;
    }
    boolean isTimed = isAbsolute || time != 0;
    step(own, PERMIT, 4,
        WRITES | ACQUIRES | NEEDS_BITS | WAIT_SEMAPHORE | (isTimed ? TIMES_OUT : 0), 1);
    if (own.permit == 0) {
      pass(isAbsolute ? Math.max(time - System.currentTimeMillis(), 0) * MILLISECOND
                      : Math.max(time, 0));
    }
    own.permit = 0;
  }

  public void unpark() {
    step(this, PERMIT, 4, WRITES | RELEASES, 0);
    permit = 1;
    letOthersRun(0);
  }

  public void interrupt() {
    Monitors.wake(this, null);
    unpark();
  }

  /** The JVM ends when only daemons are left. */
  static void awaitOthers() {
    for (int number = 1; areStarted() && number < MOST; number++) {
      beginHidden();
      Threads other = records()[number];
      endHidden();
      if (other != null && !other.thread.isDaemon()) {
        other.join(0);
      }
    }
  }

  public static void exit(int status) {
    letOthersRun(EXITS);
    Machine.exit(status, 0);
  }
}

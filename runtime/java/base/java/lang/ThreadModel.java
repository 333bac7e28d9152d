package java.lang;

import tine.machine.Failures;
import tine.machine.Monitors;
import tine.machine.Threads;

public class ThreadModel {
  private static final int RUNNABLE = 5;

  volatile String name;
  int priority;
  long tid;
  ThreadGroup group;
  Object blockerLock;
  ClassLoader contextClassLoader;
  volatile int threadStatus;
  volatile boolean interrupted;
  volatile Thread.UncaughtExceptionHandler uncaughtExceptionHandler;
  public Threads record;

  static Thread currentThread() {
    return Threads.current();
  }

  static void yield$() {
    Threads.sleep(0);
  }

  static void sleep(long milliseconds) throws InterruptedException {
    if (milliseconds < 0) {
      throw new IllegalArgumentException("timeout value is negative");
    }
    Threads.sleep(milliseconds);
    if (Thread.interrupted()) {
      throw new InterruptedException("sleep interrupted");
    }
  }

  static boolean holdsLock(Object object) {
    return Monitors.isHeld(object);
  }

  static int activeCount() {
    return Threads.countAlive();
  }

  static void clearInterruptEvent() {}

  void start() {
    if (record != null) {
      throw new IllegalThreadStateException();
    }
    record = new Threads();
    threadStatus = RUNNABLE;
    record.start((Thread) (Object) this);
  }

  boolean isAlive() {
    return record != null && record.isAlive();
  }

  Thread.State getState() {
    if (isAlive()) {
      throw Failures.unsupported("asking for the state of a thread that is alive");
    }
    return record == null ? Thread.State.NEW : Thread.State.TERMINATED;
  }

  void join(long milliseconds) throws InterruptedException {
    if (milliseconds < 0) {
      throw new IllegalArgumentException("timeout value is negative");
    }
    if (Thread.currentThread().isInterrupted() && isAlive() && Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (record != null) {
      record.join(milliseconds);
    }
  }

  void interrupt() {
    interrupted = true;
    if (record != null) {
      record.interrupt();
    }
  }

  void setPriority0(int level) {}

  void setNativeName(String text) {}
}

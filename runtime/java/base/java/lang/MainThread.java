package java.lang;

import tine.machine.Calls;
import tine.machine.Metadata;
import tine.machine.Threads;
import tine.machine.Types;

/** What the JVM does to a thread's own fields. */
public final class MainThread {
  private MainThread() {}

  public static void describe(Thread thread, Threads record) {
    ThreadModel own = (ThreadModel) (Object) thread;
    own.name = "main";
    own.priority = Thread.NORM_PRIORITY;
    own.tid = 1;
    own.blockerLock = new Object();
    own.record = record;
    own.contextClassLoader = ApplicationLoader.get();
    Calls root = new Calls(Types.numberOf(ThreadGroup.class),
        Metadata.find(Types.numberOf(ThreadGroup.class), true, "<init>", "()V"));
    own.group = new ThreadGroup((ThreadGroup) root.call(new long[1], new Object[1]), "main");
  }

  /** One that the program has set, or null. */
  public static Thread.UncaughtExceptionHandler handlerOf(Thread thread) {
    Thread.UncaughtExceptionHandler handler =
        ((ThreadModel) (Object) thread).uncaughtExceptionHandler;
    return handler != null ? handler : Thread.getDefaultUncaughtExceptionHandler();
  }
}

package java.lang.ref;

import jdk.internal.util.Variations;
import tine.machine.Failures;
import tine.machine.Threads;

/** There is none, which a program may see once it has asked for a collection. */
public final class Collector {
  private Collector() {}

  private static boolean isAskedFor;

  public static void ask() {
    Threads.beginHidden();
    isAskedFor = true;
    Threads.endHidden();
  }

  static void checkUnused() {
    Threads.beginHidden();
    boolean wasAskedFor = isAskedFor;
    Threads.endHidden();
    if (wasAskedFor && Variations.isForUser()) {
      throw Failures.unsupported("a weak reference after System.gc");
    }
  }
}

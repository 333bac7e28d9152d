package jdk.internal.util;

import java.util.Arrays;
import java.util.HashSet;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** What differs from one run of the JVM to the next. */
public final class Variations {
  private Variations() {}

  private static final int DEEPEST = 24;
  private static final String[] GO_BETWEENS = {"java.util.Hash", "java.util.LinkedHash",
      "java.util.Identity", "java.util.Weak", "java.util.Abstract", "java.util.Array",
      "java.util.Collection", "java.util.Immutable", "java.util.Map", "java.util.Set",
      "java.util.Objects", "java.util.Optional", "java.util.Formatter", "java.util.Spliterator",
      "java.util.Iterator", "java.util.stream.", "java.util.concurrent.Concurrent",
      "java.lang.String", "java.lang.AbstractString", "java.lang.System", "java.lang.ref.",
      "java.io.Print"};

  /** For an order that no specification gives. */
  public static void noteOrder(String why) {
    Failures.noteFixed("java_orders");
    Failures.unpredictable(why);
  }

  private static boolean passesOn(String name) {
    for (String start : GO_BETWEENS) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return name.equals("java.lang.Object") || name.equals("java.lang.Enum");
  }

  /**
   * Whether the user's code is the caller, at most through collections and the like. The rest of
   * the JDK keeps the outcome to itself.
   */
  public static boolean isForUser() {
    for (int depth = 1, type; depth < DEEPEST && (type = Machine.callerType(depth)) != 0; depth++) {
      if (Metadata.isUsers(type)) {
        return true;
      }
      boolean seeksCycles = type == Types.numberOf(Arrays.class)
          && Machine.callerType(depth - 1) == Types.numberOf(HashSet.class);
      if (seeksCycles || !passesOn(Text.of(Metadata.name(type)))) {
        return false;
      }
    }
    return false;
  }
}

package tine.machine;

import tine.driver.Driver;
import tine.driver.Versions;

/**
 * Where a program starts. The JDK's own start-up is not run: each class is initialised when it is
 * first used.
 */
final class Launcher {
  private Launcher() {}

  static void boot(
      int longestString, int mostElements, int depth, boolean hasNulls, boolean hasAliases) {
    Types.initialize(Types.numberOf(String.class));
    Inputs.longestString = longestString;
    Inputs.mostElements = mostElements;
    Inputs.depth = depth;
    Inputs.hasNulls = hasNulls;
    Inputs.hasAliases = hasAliases;
    System.setIn(new StandardInput());
    System.setOut(Console.open(1));
    System.setErr(Console.open(2));
  }

  private static String argument(Object vector, int index) {
    Object text = Machine.loadReference(vector, 8 * index, Machine.PLAIN);
    int length = 0;
    while (Machine.load8(text, length, Machine.PLAIN) != 0) {
      length++;
    }
    byte[] bytes = new byte[length];
    Machine.copyElements(Machine.at(bytes, Machine.HEADER), text, length, 0);
    return new String(bytes, java.nio.charset.StandardCharsets.UTF_8);
  }

  private static void end() {
    Threads.awaitOthers();
    Threads.exit(0);
  }

  static void main(int type, int key, int count, Object vector) {
    String[] arguments = new String[count - 1];
    for (int i = 1; i < count; i++) {
      arguments[i - 1] = argument(vector, i);
    }
    Driver.runMain(type, key, arguments);
    end();
  }

  /** The last argument is "-max_len=N". */
  static void fuzzTarget(int type, int key, int count, Object vector) {
    String limit = argument(vector, count - 1);
    Driver.setUpFuzzTarget(type);
    Driver.runFuzzTarget(
        type, key, Inputs.fuzzData(Integer.parseInt(limit.substring(limit.indexOf('=') + 1))));
    end();
  }

  static void versions(int oldKey, int key, int count, Object vector) {
    Versions.compare(oldKey, key);
    end();
  }

  static void function(int type, int key, int count, Object vector) {
    Driver.runFunction(type, key);
    end();
  }
}

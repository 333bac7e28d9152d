package tine;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;

/**
 * Runs one test for `tine replay`. It has the assertions that exported tests use, so that replay
 * needs no JUnit. Its arguments are a class and a method.
 */
public final class Replay {
  private Replay() {}

  private static final String PREFIX = "tine-replay: ";
  private static final int FAILED = 99;

  /** As JUnit's. */
  public interface Executable {
    void execute() throws Throwable;
  }

  public static void main(String[] words) throws ReflectiveOperationException {
    Method test = Class.forName(words[0]).getDeclaredMethod(words[1]);
    test.setAccessible(true);
    try {
      test.invoke(null);
    } catch (InvocationTargetException failure) {
      failure.getCause().printStackTrace();
      fail("the program threw " + failure.getCause());
    }
  }

  private static void fail(String why) {
    System.out.flush();
    System.err.println("\n" + PREFIX + why);
    Runtime.getRuntime().halt(FAILED);
  }

  public static void assertEquals(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      fail("the result was " + Arrays.deepToString(new Object[] {actual}) + ", not "
          + Arrays.deepToString(new Object[] {expected}));
    }
  }

  public static void assertArrayEquals(Object expected, Object actual) {
    assertEquals(expected, actual);
  }

  public static void assertTrue(boolean actual) {
    assertEquals(true, actual);
  }

  public static void assertFalse(boolean actual) {
    assertEquals(false, actual);
  }

  public static void assertSame(Object expected, Object actual) {
    if (expected != actual) {
      fail("the result was another object");
    }
  }

  public static void assertNull(Object actual) {
    assertEquals(null, actual);
  }

  public static void assertNotNull(Object actual) {
    assertEquals(true, actual != null);
  }

  /** The stack trace is printed, so that replay can look for the finding's line. */
  public static void assertThrows(Class<?> expected, Executable call) {
    try {
      call.execute();
    } catch (Throwable thrown) {
      thrown.printStackTrace();
      if (!expected.isInstance(thrown)) {
        fail("the program threw " + thrown + ", not " + expected.getName());
      }
      System.out.flush();
      Runtime.getRuntime().halt(0);
    }
    fail("the program did not throw " + expected.getName());
  }
}

package tine.machine;

/** The exceptions that the JVM itself throws, and the ways in which a path falls short of it. */
public final class Failures {
  private Failures() {}

  static void nullPointer() {
    NullPointerException thrown = new NullPointerException();
    ((NullPointerExceptionModel) (Object) thrown).extendedMessageState = 1;
    throw thrown;
  }

  static void divisionByZero() {
    throw new ArithmeticException("/ by zero");
  }

  static void stackOverflow() {
    unpredictable("it overflows the stack, whose size varies");
    throw new StackOverflowError();
  }

  static void abstractMethod() {
    throw new AbstractMethodError();
  }

  public static void arrayIndex(int index, int length) {
    throw new ArrayIndexOutOfBoundsException(
        "Index " + index + " out of bounds for length " + length);
  }

  static void badCast(int type, int wanted) {
    noteOtherMessage();
    throw new ClassCastException("class " + Types.mirror(type).getName()
        + " cannot be cast to class " + Types.mirror(wanted).getName());
  }

  public static void noteOtherMessage() {
    unpredictable("the JVM words an exception's message otherwise");
  }

  /** Says why the JVM may do something else. */
  public static void unpredictable(String why) {
    Machine.unpredictable(Strings.forEngine(why));
  }

  /** Names a row of FIXED_VALUES, in src/base/counters.h, that the verdict rests on. */
  public static void noteFixed(String name) {
    Machine.noteFixed(Strings.forEngine(name));
  }

  /** Loses the path. The result only lets the caller write a throw. */
  public static Error unsupported(String what) {
    Machine.unsupported(Strings.forEngine(what));
    return null;
  }

  /** Ends the path with a finding, at the exception that caused the others. */
  public static void uncaught(Throwable thrown) {
    if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
      uncaught(thrown.getCause());
    }
    String message = ((ThrowableModel) (Object) thrown).detailMessage;
    Machine.failThrown(thrown, thrown instanceof AssertionError,
        Text.bytes(thrown.getClass().getName()), message == null ? null : Text.bytes(message));
  }
}

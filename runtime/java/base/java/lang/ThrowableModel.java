package java.lang;

import tine.machine.Failures;

/** The engine knows where an exception was made, so guest code keeps no stack trace. */
public class ThrowableModel {
  public String detailMessage;
  private StackTraceElement[] stackTrace;
  private static StackTraceElement[] UNASSIGNED_STACK;

  public Throwable fillInStackTrace() {
    if (stackTrace != null) {
      stackTrace = UNASSIGNED_STACK;
    }
    return (Throwable) (Object) this;
  }

  private StackTraceElement[] getOurStackTrace() {
    if (stackTrace == UNASSIGNED_STACK) {
      Failures.unpredictable("it prints a stack trace");
    }
    return stackTrace == null ? UNASSIGNED_STACK : stackTrace;
  }

  public StackTraceElement[] getStackTrace() {
    if (stackTrace == UNASSIGNED_STACK) {
      throw Failures.unsupported("reading a stack trace");
    }
    return getOurStackTrace().clone();
  }
}

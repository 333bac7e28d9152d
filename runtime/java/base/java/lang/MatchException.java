package java.lang;

/** Class files of Java 21 use it, and the JDK that Tine is built on lacks it. */
@SuppressWarnings("serial")
public final class MatchException extends RuntimeException {
  public MatchException(String message, Throwable cause) {
    super(message, cause);
  }
}

package java.lang;

import tine.machine.Failures;

public final class NullPointerExceptionModel {
  public int extendedMessageState; // 1 if the JVM would make up a message

  public Throwable fillInStackTrace() {
    return (Throwable) (Object) this;
  }

  String getExtendedNPEMessage() {
    Failures.noteOtherMessage();
    return "a reference is null";
  }
}

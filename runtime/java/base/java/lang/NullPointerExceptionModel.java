package java.lang;

import tine.machine.Failures;

final class NullPointerExceptionModel {
  public Throwable fillInStackTrace() {
    return (Throwable) (Object) this;
  }

  String getExtendedNPEMessage() {
    Failures.noteOtherMessage();
    return "a reference is null";
  }
}

package java.lang.reflect;

import tine.machine.Failures;

final class RecordComponentModel {
  Class<?> clazz;
  String name;
  Class<?> type;
  Method accessor;
  String signature;

  private byte[] get$annotations() {
    throw Failures.unsupported("reading an annotation");
  }
}

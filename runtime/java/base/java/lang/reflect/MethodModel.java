package java.lang.reflect;

import jdk.internal.reflect.MethodAccessor;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Types;

final class MethodModel {
  private Class<?> clazz;
  private int slot;
  private volatile MethodAccessor methodAccessor;

  MethodAccessor acquireMethodAccessor() {
    methodAccessor = new Calls(Types.numberOf(clazz), slot);
    return methodAccessor;
  }

  Object getDefaultValue() {
    if (clazz.isAnnotation()) {
      throw Failures.unsupported("reading an annotation");
    }
    return null;
  }
}

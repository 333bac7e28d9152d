package java.lang.reflect;

import jdk.internal.reflect.ConstructorAccessor;
import tine.machine.Calls;
import tine.machine.Types;

final class ConstructorModel {
  private Class<?> clazz;
  private int slot;
  private volatile ConstructorAccessor constructorAccessor;

  ConstructorAccessor acquireConstructorAccessor() {
    constructorAccessor = new Calls(Types.numberOf(clazz), slot);
    return constructorAccessor;
  }
}

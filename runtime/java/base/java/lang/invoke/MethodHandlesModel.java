package java.lang.invoke;

import tine.machine.Failures;
import tine.machine.Types;

final class MethodHandlesModel {
  static void initialize$() {}

  static VarHandle arrayElementVarHandle(Class<?> array) {
    return Handles.of(Types.numberOf(array), 0, Types.numberOf(array.getComponentType()));
  }

  static VarHandle byteArrayViewVarHandle(Class<?> view, java.nio.ByteOrder order) {
    throw Failures.unsupported("a VarHandle that views bytes");
  }

  static MethodHandles.Lookup privateLookupIn(Class<?> target, MethodHandles.Lookup caller) {
    return new MethodHandles.Lookup(target);
  }
}

package java.lang.invoke;

import tine.machine.Failures;
import tine.machine.Types;

final class MethodHandlesModel {
  static void initialize$() {}

  static VarHandle arrayElementVarHandle(Class<?> array) {
    return Handles.of(Types.numberOf(array), 0, Types.numberOf(array.getComponentType()));
  }

  static VarHandle byteArrayViewVarHandle(Class<?> view, java.nio.ByteOrder order) {
    return Handles.ofView(Types.numberOf(view.getComponentType()), order);
  }

  static MethodHandles.Lookup privateLookupIn(Class<?> target, MethodHandles.Lookup caller) {
    return new MethodHandles.Lookup(target);
  }

  static MethodHandles.Lookup publicLookup() {
    return new MethodHandles.Lookup(Object.class);
  }

  private static MethodHandle[] get$IDENTITY_MHS() {
    throw Failures.unsupported("a method handle");
  }

  private static MethodHandle[] get$ZERO_MHS() {
    throw Failures.unsupported("a method handle");
  }
}

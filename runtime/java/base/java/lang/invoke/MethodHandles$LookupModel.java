package java.lang.invoke;

import tine.machine.Metadata;
import tine.machine.Types;

/** It finds fields, and checks no access. */
final class MethodHandles$LookupModel {
  static void initialize$() {}

  private static VarHandle find(Class<?> holder, String name, Class<?> type, boolean isStatic)
      throws NoSuchFieldException {
    for (int each = Types.numberOf(holder); each != 0; each = Metadata.superclass(each)) {
      int member = Metadata.find(each, false, name, null);
      if (member != Metadata.NONE && Metadata.memberType(each, member) == Types.numberOf(type)) {
        int number = Metadata.memberNumber(each, member);
        if (isStatic) {
          Types.initialize(each);
        }
        return Handles.of(isStatic ? 0 : Types.numberOf(holder), isStatic ? 8 * number : number,
            Types.numberOf(type));
      }
    }
    throw new NoSuchFieldException(name);
  }

  VarHandle findVarHandle(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException {
    return find(holder, name, type, false);
  }

  VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type)
      throws NoSuchFieldException {
    return find(holder, name, type, true);
  }

  Class<?> ensureInitialized(Class<?> type) {
    Types.initialize(Types.numberOf(type));
    return type;
  }
}

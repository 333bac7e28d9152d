package jdk.internal.reflect;

import java.lang.reflect.Modifier;
import java.util.Set;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Types;

final class ReflectionModel {
  static void initialize$() {}

  static void registerFieldsToFilter(Class<?> type, Set<String> names) {}

  static void registerMethodsToFilter(Class<?> type, Set<String> names) {}

  static Class<?> getCallerClass() {
    int type = Machine.callerType(2);
    return type == 0 ? Object.class : Types.mirror(type);
  }

  static int getClassAccessFlags(Class<?> type) {
    int flags = type.getModifiers();
    return Modifier.isProtected(flags) ? flags | Modifier.PUBLIC : flags;
  }

  static boolean areNestMates(Class<?> a, Class<?> b) {
    return a.getNestHost() == b.getNestHost();
  }

  static boolean verifyModuleAccess(Module module, Class<?> type) {
    return true;
  }

  static boolean verifyMemberAccess(
      Class<?> caller, Class<?> declaring, Class<?> target, int flags) {
    boolean isNear = caller.getPackageName().equals(declaring.getPackageName());
    if (Modifier.isPrivate(flags)) {
      return areNestMates(caller, declaring);
    }
    return isNear
        || Modifier.isPublic(getClassAccessFlags(declaring))
        && (Modifier.isPublic(flags)
            || Modifier.isProtected(flags) && declaring.isAssignableFrom(caller));
  }

  static boolean verifyPublicMemberAccess(Class<?> declaring, int flags) {
    return Modifier.isPublic(getClassAccessFlags(declaring) & flags);
  }

  static IllegalAccessException newIllegalAccessException(
      Class<?> caller, Class<?> declaring, Class<?> target, int flags) {
    Failures.noteOtherMessage();
    return new IllegalAccessException(caller + " cannot access a member of " + declaring
        + " with modifiers \"" + Modifier.toString(flags) + "\"");
  }
}

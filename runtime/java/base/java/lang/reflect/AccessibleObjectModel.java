package java.lang.reflect;

import tine.machine.Failures;
import tine.machine.Metadata;
import tine.machine.Types;

final class AccessibleObjectModel {
  /** java.base opens nothing to the user's code. */
  boolean checkCanSetAccessible(Class<?> caller, Class<?> declaring, boolean throwsIfDenied) {
    boolean may = !Metadata.isUsers(Types.numberOf(caller))
        || Metadata.isUsers(Types.numberOf(declaring))
        || declaring.getName().equals("sun.misc.Unsafe")
        || Modifier.isPublic(declaring.getModifiers() & ((Member) (Object) this).getModifiers());
    if (!may && throwsIfDenied) {
      Failures.noteOtherMessage();
      throw new InaccessibleObjectException("Unable to make " + this + " accessible");
    }
    return may;
  }
}

package jdk.internal.reflect;

import java.lang.reflect.AccessibleObject;
import jdk.internal.access.JavaLangReflectAccess;
import jdk.internal.access.SharedSecrets;
import tine.machine.Types;

final class ReflectionFactoryModel {
  /** The JDK counts on its start-up to have initialised that class. */
  private JavaLangReflectAccess get$langReflectAccess() {
    Types.initialize(Types.numberOf(AccessibleObject.class));
    return SharedSecrets.getJavaLangReflectAccess();
  }
}

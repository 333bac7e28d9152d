package java.lang;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Reflected;
import java.security.ProtectionDomain;
import jdk.internal.util.Variations;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;
import tine.machine.Types;

/** A Class holds its type's number, and asks the front end for the rest. There are no modules. */
public final class ClassModel {
  private static final String PRIMITIVES = "boolean byte char short int long float double void";

  private String name;
  private Class<?> componentType;
  private volatile Object[] enumConstants;
  public int number;
  public Class<?> arrayClass;

  public ClassModel(ClassLoader loader, Class<?> element) {}

  native String getPackageName();
  private native Method[] real$getMethods();
  private native Method[] real$getDeclaredMethods();
  private native Constructor<?>[] real$getConstructors();
  private native Constructor<?>[] real$getDeclaredConstructors();
  private native Class<?>[] real$getDeclaredClasses();
  private native Field[] real$getDeclaredFields();

  private static String primitiveName(int type) {
    return PRIMITIVES.split(" ")[type - 1];
  }

  static Class<?> getPrimitiveClass(String name) {
    return Types.mirror(switch (name) {
      case "boolean" -> Types.BOOLEAN;
      case "byte" -> Types.BYTE;
      case "char" -> Types.CHAR;
      case "short" -> Types.SHORT;
      case "int" -> Types.INT;
      case "long" -> Types.LONG;
      case "float" -> Types.FLOAT;
      case "double" -> Types.DOUBLE;
      default -> Types.VOID;
    });
  }

  static Class<?> forName0(String name, boolean initializes, ClassLoader loader, Class<?> caller)
      throws ClassNotFoundException {
    if (Text.isSymbolic(name.value(), name.length())) {
      throw Failures.unsupported("a class whose name is symbolic");
    }
    int type = name.indexOf('/') < 0 ? Machine.findClass(name.replace('.', '/').value()) : 0;
    if (type == 0) {
      Failures.noteFixed("java_modules");
      throw new ClassNotFoundException(name);
    }
    if (initializes) {
      Types.initialize(type);
    }
    return Types.mirror(type);
  }

  static Class<?> forName(String name, boolean initializes, ClassLoader loader)
      throws ClassNotFoundException {
    if (loader != null && !(loader instanceof ApplicationLoader)) {
      throw Failures.unsupported("a class loader of the program's own");
    }
    if (loader == null && Metadata.isUsers(Machine.callerType(1))
        && forName0(name, false, null, null).getClassLoader() != null) {
      throw new ClassNotFoundException(name.replace('.', '/'));
    }
    return forName0(name, initializes, loader, null);
  }

  static boolean desiredAssertionStatus0(Class<?> type) {
    return Metadata.isUsers(Types.numberOf(type));
  }

  ClassLoader getClassLoader() {
    return Metadata.isUsers(number) ? ApplicationLoader.get() : null;
  }

  private native String resolveName(String relative);

  java.io.InputStream getResourceAsStream(String relative) {
    if (!Metadata.isUsers(number)) {
      throw Failures.unsupported("a resource of the JDK");
    }
    return getClassLoader().getResourceAsStream(resolveName(relative));
  }

  Module getModule() {
    throw Failures.unsupported("a module, or a resource on the class path");
  }

  Package getPackage() {
    return isPrimitive() || isArray() ? null : ApplicationLoader.packageNamed(getPackageName());
  }

  ProtectionDomain getProtectionDomain() {
    throw Failures.unsupported("a protection domain");
  }

  ProtectionDomain getProtectionDomain0() {
    return null;
  }

  String initClassName() {
    String own = isPrimitive() ? primitiveName(number) : Text.of(Metadata.name(number));
    Threads.beginHidden();
    name = own;
    Threads.endHidden();
    return own;
  }

  boolean isInstance(Object object) {
    return Types.isInstance(object, number);
  }

  boolean isAssignableFrom(Class<?> other) {
    return Machine.isSubtype(Types.numberOf(other), number);
  }

  boolean isInterface() {
    return Modifier.isInterface(getModifiers());
  }

  boolean isArray() {
    return Types.isArray(number);
  }

  boolean isPrimitive() {
    return Types.isPrimitive(number);
  }

  boolean isHidden() {
    return Metadata.isLambda(number);
  }

  boolean isRecord0() {
    return true;
  }

  boolean isSealed() {
    return Metadata.isSealed(number);
  }

  int getModifiers() {
    return Metadata.modifiers(number);
  }

  Class<?> getSuperclass() {
    return isInterface() ? null : Types.mirror(Metadata.superclass(number));
  }

  Class<?>[] getInterfaces0() {
    return Reflected.classes(index -> Metadata.interfaceAt(number, index));
  }

  Class<?>[] getDeclaredClasses0() {
    return Reflected.classes(index -> Metadata.innerAt(number, index));
  }

  Class<?> getDeclaringClass0() {
    return Types.mirror(Metadata.outer(number));
  }

  String getSimpleBinaryName0() {
    return Text.of(Metadata.simpleName(number));
  }

  Object[] getEnclosingMethod0() {
    byte[][] parts = {Metadata.enclosing(number, 0), Metadata.enclosing(number, 1),
        Metadata.enclosing(number, 2)};
    return parts[0] == null ? null
                            : new Object[] {Types.mirror(Machine.findClass(parts[0])),
                                  Text.of(parts[1]), Text.of(parts[2])};
  }

  Class<?> getNestHost0() {
    Class<?> outer = ((Class<?>) (Object) this).getEnclosingClass();
    return outer == null ? (Class<?>) (Object) this : outer.getNestHost();
  }

  String getGenericSignature0() {
    return Text.of(Metadata.signature(number, Metadata.NONE));
  }

  byte[] getRawAnnotations() {
    return Reflected.annotations(number, Metadata.NONE);
  }

  jdk.internal.reflect.ConstantPool getConstantPool() {
    return null;
  }

  Field[] getDeclaredFields0(boolean isPublicOnly) {
    return Reflected.fields(number, isPublicOnly);
  }

  Method[] getDeclaredMethods0(boolean isPublicOnly) {
    return Reflected.methods(number, isPublicOnly);
  }

  Constructor<?>[] getDeclaredConstructors0(boolean isPublicOnly) {
    return Reflected.constructors(number, isPublicOnly);
  }

  private static <T> T[] unordered(T[] members, int caller) {
    if (members.length > 1 && Metadata.isUsers(caller)) {
      Variations.noteOrder("it lists the members of a class, whose order varies");
    }
    return members;
  }

  Method[] getMethods() {
    return unordered(real$getMethods(), Machine.callerType(1));
  }

  Method[] getDeclaredMethods() {
    return unordered(real$getDeclaredMethods(), Machine.callerType(1));
  }

  Constructor<?>[] getConstructors() {
    return unordered(real$getConstructors(), Machine.callerType(1));
  }

  Constructor<?>[] getDeclaredConstructors() {
    return unordered(real$getDeclaredConstructors(), Machine.callerType(1));
  }

  Class<?>[] getDeclaredClasses() {
    return unordered(real$getDeclaredClasses(), Machine.callerType(1));
  }

  /** The JVM hides some fields of the JDK's classes. */
  Field[] getDeclaredFields() {
    Field[] fields = real$getDeclaredFields();
    return Metadata.isUsers(number) ? fields : unordered(fields, Machine.callerType(1));
  }

  RecordComponent[] getRecordComponents0() {
    return Reflected.components(number);
  }

  Object[] getEnumConstantsShared() {
    if (enumConstants == null && ((Class<?>) (Object) this).isEnum()) {
      enumConstants = (Object[]) new Calls(number, Metadata.find(number, true, "values", null))
                          .call(null, null);
    }
    return enumConstants;
  }
}

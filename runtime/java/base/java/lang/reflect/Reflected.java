package java.lang.reflect;

import java.util.ArrayList;
import java.util.function.IntUnaryOperator;
import tine.machine.Metadata;
import tine.machine.Types;

/** Makes the objects of java.lang.reflect. A member's number is their slot. */
public final class Reflected {
  private Reflected() {}

  /** The types at each index, up to the first that is 0. */
  public static Class<?>[] classes(IntUnaryOperator types) {
    int count = 0;
    while (types.applyAsInt(count) != 0) {
      count++;
    }
    Class<?>[] classes = new Class<?>[count];
    for (int i = 0; i < count; i++) {
      classes[i] = Types.mirror(types.applyAsInt(i));
    }
    return classes;
  }

  /** Bytes that say there is one, if there is. Parsing them loses the path. */
  public static byte[] annotations(int type, int member) {
    return Metadata.isAnnotated(type, member) ? new byte[] {0, 1} : null;
  }

  private static boolean isListed(int flags, boolean isPublicOnly) {
    return (flags & Metadata.ADDED) == 0 && (!isPublicOnly || Modifier.isPublic(flags));
  }

  private static String nameOf(int type, int member) {
    return Text.of(Metadata.memberName(type, member)).intern();
  }

  private static String signatureOf(int type, int member) {
    return Text.of(Metadata.signature(type, member));
  }

  public static Field[] fields(int type, boolean isPublicOnly) {
    ArrayList<Field> fields = new ArrayList<>();
    for (int member = 0, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
        member += 2) {
      if (isListed(flags, isPublicOnly)) {
        boolean isTrusted =
            Modifier.isFinal(flags) && (Modifier.isStatic(flags) || Types.mirror(type).isRecord());
        fields.add(new Field(Types.mirror(type), nameOf(type, member),
            Types.mirror(Metadata.memberType(type, member)), flags, isTrusted, member,
            signatureOf(type, member), annotations(type, member)));
      }
    }
    return fields.toArray(new Field[0]);
  }

  private static Executable executable(int type, int member, int flags, String name) {
    Class<?>[] parameters = classes(index -> Metadata.parameterAt(type, member, index));
    Class<?>[] thrown = classes(index -> Metadata.thrownAt(type, member, index));
    if (name.equals("<init>")) {
      return new Constructor<>(Types.mirror(type), parameters, thrown, flags, member,
          signatureOf(type, member), annotations(type, member), null);
    }
    return new Method(Types.mirror(type), name, parameters,
        Types.mirror(Metadata.memberType(type, member)), thrown, flags, member,
        signatureOf(type, member), annotations(type, member), null, null);
  }

  private static ArrayList<Executable> executables(
      int type, boolean isPublicOnly, boolean areConstructors) {
    ArrayList<Executable> found = new ArrayList<>();
    for (int member = 1, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
        member += 2) {
      String name = isListed(flags, isPublicOnly) ? nameOf(type, member) : "<clinit>";
      if (areConstructors ? name.equals("<init>") : name.charAt(0) != '<') {
        found.add(executable(type, member, flags, name));
      }
    }
    return found;
  }

  public static Method[] methods(int type, boolean isPublicOnly) {
    return executables(type, isPublicOnly, false).toArray(new Method[0]);
  }

  public static Constructor<?>[] constructors(int type, boolean isPublicOnly) {
    return executables(type, isPublicOnly, true).toArray(new Constructor<?>[0]);
  }

  /** They are its fields that are not static, in order. */
  public static RecordComponent[] components(int type) {
    ArrayList<RecordComponent> components = new ArrayList<>();
    for (Field field : fields(type, false)) {
      if (!Modifier.isStatic(field.getModifiers())) {
        RecordComponentModel component = new RecordComponentModel();
        int accessor =
            Metadata.find(type, true, field.getName(), "()" + field.getType().descriptorString());
        component.clazz = field.getDeclaringClass();
        component.name = field.getName();
        component.type = field.getType();
        component.signature = signatureOf(type, ((FieldModel) (Object) field).slot);
        component.accessor = (Method) executable(
            type, accessor, Metadata.memberFlags(type, accessor), field.getName());
        components.add((RecordComponent) (Object) component);
      }
    }
    return components.toArray(new RecordComponent[0]);
  }

  /** A static field's word, or any other's offset. */
  public static int numberOf(Field field) {
    return Metadata.memberNumber(
        Types.numberOf(field.getDeclaringClass()), ((FieldModel) (Object) field).slot);
  }
}

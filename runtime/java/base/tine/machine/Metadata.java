package tine.machine;

/**
 * What the front end knows of classes. A type is a number: 0 for none, and MISSING for one that
 * cannot be loaded. A class's fields are its even members and its methods the odd ones, and NONE
 * stands for the class itself. A text is the bytes of a string, or null.
 */
public final class Metadata {
  private Metadata() {}

  public static final int MISSING = -1;
  public static final int NONE = -1;
  /** Among a member's flags: it comes from a model. */
  public static final int ADDED = 1 << 16;
  public static final int SYNTHETIC = 0x1000;
  public static final int ENUM = 0x4000;

  public static native int modifiers(int type);
  public static native int superclass(int type);
  public static native int interfaceAt(int type, int index);
  public static native int elementShift(int type);
  public static native boolean isUsers(int type);
  public static native boolean isLambda(int type);
  public static native boolean isSealed(int type);
  /** The key of its static initialiser, or 0. */
  public static native int initializer(int type);
  public static native boolean needsInitializing(int type);
  public static native boolean hasDefaults(int type);
  /** The class that it is a member of. */
  public static native int outer(int type);
  public static native int innerAt(int type, int index);
  /** Among the user's classes. */
  public static native int subclassAt(int type, int index);
  /** Whether its constructors only put their parameters, or constants, in fields. */
  public static native boolean isPlain(int type);
  public static native int ownerOfKey(int key);
  public static native int memberOfKey(int key);
  /** MISSING after the last member. */
  public static native int memberFlags(int type, int member);
  /** A method's key, a static field's word, or any other field's offset. */
  public static native int memberNumber(int type, int member);
  /** Of a field, or of a method's result. */
  public static native int memberType(int type, int member);
  public static native int parameterAt(int type, int member, int index);
  public static native int thrownAt(int type, int member, int index);
  public static native boolean isAnnotated(int type, int member);
  /** As Class.getName has it, but a letter for a primitive type. */
  public static native byte[] name(int type);
  /** Of a nested class that is not anonymous. */
  public static native byte[] simpleName(int type);
  /**
   * Of a local class: the name of the class that it is in, and of any method, and that one's
   * descriptor.
   */
  public static native byte[] enclosing(int type, int part);
  public static native byte[] signature(int type, int member);
  public static native byte[] memberName(int type, int member);
  public static native byte[] descriptor(int type, int member);
  public static native byte[] parameterName(int type, int member, int index);
  /** The string constant that has this word. */
  public static native byte[] literal(int word);

  /** The member of that name and, unless it is null, that descriptor; or NONE. */
  public static int find(int type, boolean isMethod, String name, String descriptor) {
    for (int member = isMethod ? 1 : 0; memberFlags(type, member) != MISSING; member += 2) {
      if (name.equals(Text.of(memberName(type, member)))
          && (descriptor == null || descriptor.equals(Text.of(descriptor(type, member))))) {
        return member;
      }
    }
    return NONE;
  }

  public static int parameterCount(int type, int member) {
    int count = 0;
    while (parameterAt(type, member, count) != 0) {
      count++;
    }
    return count;
  }
}

package tine.machine;

import java.lang.reflect.Modifier;

/** Class objects, the initialisation of classes, and type tests. */
public final class Types {
  private Types() {}

  // The numbers of the primitive types.
  public static final int BOOLEAN = 1;
  public static final int BYTE = 2;
  public static final int CHAR = 3;
  public static final int SHORT = 4;
  public static final int INT = 5;
  public static final int LONG = 6;
  public static final int FLOAT = 7;
  public static final int DOUBLE = 8;
  public static final int VOID = 9;
  public static final int BYTES = BYTE + Machine.ONE_DIMENSION;

  // In a type's second word. The first half is 0 unless its initialisation has begun and not
  // failed.
  private static final int HAS_BEGUN = 8;
  private static final int HAS_FAILED = 12;

  public static boolean isPrimitive(int type) {
    return type <= VOID;
  }

  public static boolean isArray(int type) {
    return type >= Machine.ONE_DIMENSION;
  }

  public static int numberOf(Class<?> mirror) {
    return ((ClassModel) (Object) mirror).number;
  }

  public static Class<?> mirror(int type) {
    if (type > 0 && !isArray(type)) {
      Object known = Machine.loadReference(Machine.tables(), 8 * type, Machine.PLAIN);
      if (known != null) {
        return (Class<?>) known;
      }
    }
    return type == 0 ? null : newMirror(type);
  }

  private static Class<?> newMirror(int type) {
    if (type == Metadata.MISSING) {
      throw Failures.unsupported("reflection on a class that is missing");
    }
    ClassModel element =
        isArray(type) ? (ClassModel) (Object) mirror(type - Machine.ONE_DIMENSION) : null;
    if (element != null && element.arrayClass != null) {
      return element.arrayClass;
    }
    Threads.beginHidden();
    ClassModel mirror = new ClassModel((ClassLoader) null, (Class<?>) (Object) element);
    mirror.number = type;
    if (element != null) {
      element.arrayClass = (Class<?>) (Object) mirror;
    } else {
      Machine.storeReference(Machine.tables(), 8 * type, mirror, Machine.PLAIN);
    }
    Threads.endHidden();
    return (Class<?>) (Object) mirror;
  }

  public static boolean isInitialized(int type) {
    return isArray(type) || isPrimitive(type)
        || Machine.load32(Machine.tables(), 8 * type + HAS_BEGUN, Machine.PLAIN) != 0
        || !Metadata.needsInitializing(type);
  }

  public static void initialize(int type) {
    if (isInitialized(type)) {
      return;
    }
    if (Metadata.isUsers(type)) {
      Initialization.of(type).require();
      return;
    }
    // Nothing of the program sees into a library's initialisers, so they take no turns.
    Threads.beginHidden();
    try {
      checkUsable(type);
      markBegun(type);
      runInitializers(type);
    } finally {
      Threads.endHidden();
    }
  }

  static void checkUsable(int type) {
    if (Machine.load32(Machine.tables(), 8 * type + HAS_FAILED, Machine.PLAIN) != 0) {
      throw new NoClassDefFoundError("Could not initialize class " + mirror(type).getName());
    }
  }

  /** From then on, code uses the class with no call of `initialize`. */
  static void markBegun(int type) {
    Machine.store32(Machine.tables(), 8 * type + HAS_BEGUN, 1, Machine.PLAIN);
  }

  static void runInitializers(int type) {
    try {
      if ((Metadata.modifiers(type) & Modifier.INTERFACE) == 0 && Metadata.superclass(type) != 0) {
        initialize(Metadata.superclass(type));
        initializeInterfaces(type);
      }
      int key = Metadata.initializer(type);
      if (key != 0) {
        Machine.invoke(Machine.addressOf(key), null, null);
      }
    } catch (Throwable thrown) {
      Machine.store64(Machine.tables(), 8 * type + HAS_BEGUN, 1L << 32, Machine.PLAIN);
      throw thrown instanceof Error ? (Error) thrown : new ExceptionInInitializerError(thrown);
    }
  }

  private static void initializeInterfaces(int type) {
    for (int i = 0, each; (each = Metadata.interfaceAt(type, i)) != 0; i++) {
      initializeInterfaces(each);
      if (Metadata.hasDefaults(each)) {
        initialize(each);
      }
    }
  }

  public static boolean isInstance(Object object, int type) {
    if (object == null) {
      return false;
    }
    int own = Machine.typeOf(object);
    return own == type || Machine.isSubtype(own, type);
  }

  static void checkCast(Object object, int type) {
    if (object != null) {
      int own = Machine.typeOf(object);
      if (own != type && !Machine.isSubtype(own, type)) {
        Failures.badCast(own, type);
      }
    }
  }
}

package tine.machine;

/**
 * What guest code asks of the engine. The front end lowers a few of these methods to instructions,
 * and each of the rest to the builtin of its name, up to any dollar sign.
 */
public final class Machine {
  private Machine() {}

  // An object's header; see src/frontends/objects/types.h.
  public static final int TYPE = 0;
  public static final int MONITOR = 4;
  public static final int HEADER = 16;
  public static final int ONE_DIMENSION = 1 << 27;

  // How an access is ordered among threads; see src/ir/atomics.h.
  public static final int PLAIN = 0;
  public static final int READ = 1 | 5 << 3;
  public static final int WRITE = 2 | 5 << 3;
  public static final int UPDATE = 3 | 5 << 3;
  public static final int REST_OF_UPDATE = 4;

  // Memory, with no checks. An order must be a constant, and a narrow load has no sign.

  public static native int load8(Object object, int offset, int order);
  public static native int load16(Object object, int offset, int order);
  public static native int load32(Object object, int offset, int order);
  public static native long load64(Object object, int offset, int order);
  public static native Object loadReference(Object object, int offset, int order);
  public static native void store8(Object object, int offset, int value, int order);
  public static native void store16(Object object, int offset, int value, int order);
  public static native void store32(Object object, int offset, int value, int order);
  public static native void store64(Object object, int offset, long value, int order);
  public static native void storeReference(Object object, int offset, Object value, int order);
  /** A pointer into the object, which only this class may be given. */
  public static native Object at(Object object, int offset);
  /** The same, to an element of 1 << shift bytes. */
  public static native Object element(Object array, int index, int shift);
  /** The static fields, a word for each. */
  public static native Object statics();
  /** The words of types and of string literals. No thread races on them. */
  public static native Object tables();

  // Numbers

  public static native int asBits(float value);
  public static native long asBits(double value);
  public static native int asBits(boolean value);
  public static native boolean asBoolean(int bit);
  public static native float asFloat(int bits);
  public static native double asDouble(long bits);
  /** A choice that does not fork. */
  public static native int choose(boolean condition, int yes, int no);
  public static native long choose(boolean condition, long yes, long no);
  /** Without signs. */
  public static native boolean isBelow(int a, int b);
  public static native boolean isBelow(long a, long b);
  public static native long divideUnsigned(long a, long b);
  public static native int divideUnsigned(int a, int b);
  public static native long remainderUnsigned(long a, long b);
  public static native int remainderUnsigned(int a, int b);
  public static native int countOnes(int value);
  public static native int countOnes(long value);
  public static native int countLeadingZeros(int value);
  public static native int countLeadingZeros(long value);
  public static native int countTrailingZeros(int value);
  public static native int countTrailingZeros(long value);
  public static native double squareRoot(double value);
  /** A function of the host's C library, by its number in Numbers. */
  public static native double math(int function, double a, double b);

  // Symbolic values; see runtime/engine.h.

  public static native boolean isSymbolic(boolean value);
  public static native boolean isSymbolic(int value);
  public static native boolean isSymbolic(long value);
  /** Bounds on a number that is not negative, as far as they are cheap to know. */
  public static native int least(int value);
  public static native int most(int value);
  /** A number that is known to be from 0 to `most`, as a term whose own bounds show that. */
  public static native int narrow(int value, int most);
  /** How many bytes of its object lie from a pointer on. */
  public static native int room(Object pointer);
  public static native int split(int value);
  public static native long settle(long value, Object why);
  public static native long seededValue(long value);
  public static native void assume(boolean condition);
  public static native void prefer(boolean condition);
  public static native void makeSymbolic(Object place, long size, Object name);
  /** Names and types are the bytes of strings. It borrows a word that is zero. */
  public static native long inputNumber(byte[] name, byte[] type, Object word, int size);
  /** Fills the array, and gives a count of elements. The caller must then set its length. */
  public static native int inputArray(byte[] name, byte[] type, Object array, int most);
  /** Adds a record to the test's script; see src/frontends/objects/script.h. */
  public static native void tell(int tag, long word, Object array);

  // Objects and calls

  public static native Object newObject(int type);
  public static native Object newArray(int type, int length);
  public static native Object duplicate(Object object);
  public static native int identity(Object object);
  /** Each element has 1 << shift bytes. */
  public static native void copyElements(Object to, Object from, int count, int shift);
  public static native boolean isSubtype(int type, int other);
  /** The type of that name, with slashes; or 0. */
  public static native int findClass(byte[] name);
  /** A file on the user's class path, or null. */
  public static native byte[] readResource(byte[] name);
  /** The class of the method that is so many calls down. */
  public static native int callerType(int depth);
  public static native long addressOf(int key);
  /** The address that a virtual call goes to. */
  public static native long findMethod(int type, int key);
  /** Each argument is in one of the arrays, at its own place. */
  public static native void invoke(long address, long[] words, Object[] references);
  public static native long invoke$word(long address, long[] words, Object[] references);
  public static native Object invoke$reference(long address, long[] words, Object[] references);
  public static native void throwValue(Throwable exception);

  // Output and endings. A text comes from Strings.forEngine.

  public static native void output(int stream, Object bytes, long length);
  public static native void unpredictable(Object why);
  public static native void noteFixed(Object name);
  public static native void unsupported(Object what);
  public static native void exit(int status, int checksLeaks);
  public static native void failThrown(
      Throwable thrown, boolean isAssertion, byte[] type, byte[] message);

  public static native void failDifferent(long newVersion, byte[] message);

  // Threads; see runtime/threads/steps.h.

  public static native int threadNumber();
  public static native int startThread(long start, Object record, Object output, Object errors,
      long stackSize, long identityOffset, long function, Object argument, long variety);
  public static native void step(Object object, long size, int flags, long mask);
  public static native int pick(int count);
  public static native void hideAccesses(boolean isOn);
  public static native void claimThread(int number);
  public static native boolean wakesSpuriously(Object lock);

  /** Whether the condition is true, and concrete. It never forks. */
  public static boolean surely(boolean condition) {
    return asBoolean(choose(isSymbolic(condition), 0, asBits(condition)));
  }

  public static int typeOf(Object object) {
    return load32(object, TYPE, PLAIN);
  }
}

package tine.driver;

import tine.machine.Boxes;
import tine.machine.Elements;
import tine.machine.Machine;
import tine.machine.Types;

/**
 * Tells the front end how to write the path's test in Java. Texts and literals make up a phrase,
 * and the record that ends it says what it is for; see src/languages/java/phrases.c. A literal
 * stays symbolic until the test is made, so nothing here forks.
 */
public final class Script {
  private Script() {}

  /** It comes before the call. */
  public static final int STATEMENT = 'x';
  /** The next value that the class Tine gives. */
  public static final int GIVEN = 'g';
  static final int CALL = 'c';
  /** What stands to the left and to the right of the call, to check its result. */
  static final int LEFT = 'l';
  static final int RIGHT = 'r';
  /** A statement that comes after the call. */
  static final int CHECK = 'k';
  /** The class of the exception that the call throws. */
  static final int THROWS = 'w';
  /** The result, in words. */
  static final int OUTCOME = 'o';
  /** The program ends the JVM. */
  public static final int EXIT = 'e';

  private static final int TEXT = 't';
  private static final int STRING = 's';
  private static final int ARRAY = 16; // plus the type of its elements

  public static void text(String source) {
    Machine.tell(TEXT, 0, Text.bytes(source));
  }

  /** It does not fork on the condition. */
  static void textIf(boolean condition, String source) {
    if (!Machine.surely(condition ^ true)) {
      byte[] units = Text.bytes(source).clone();
      Elements.setLength(units, Machine.choose(condition, units.length, 0));
      Machine.tell(TEXT, 0, units);
    }
  }

  public static void end(String source, int use) {
    Machine.tell(use, 0, Text.bytes(source));
  }

  public static void number(int type, long bits) {
    Machine.tell(type, bits, null);
  }

  static boolean isLiteral(Object value) {
    return value == null || value instanceof String || Boxes.primitiveOf(value) != 0
        || holdsPrimitives(value);
  }

  static boolean holdsPrimitives(Object value) {
    return Types.isArray(Machine.typeOf(value)) && !(value instanceof Object[]);
  }

  public static void literal(Object value) {
    if (value == null) {
      text("null");
    } else if (value instanceof String string) {
      Machine.tell(STRING, 0, Text.bytes(string));
    } else if (holdsPrimitives(value)) {
      Machine.tell(ARRAY + Machine.typeOf(value) - Machine.ONE_DIMENSION, 0, value);
    } else {
      number(Boxes.primitiveOf(value), Boxes.bits(value));
    }
  }
}

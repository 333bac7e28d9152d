package tine.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** What a test may name, and how. It lies in the package of the class under test. */
final class Names {
  private Names() {}

  /** Keywords, and the packages that a variable would hide. */
  private static final String RESERVED = " abstract assert boolean break byte case catch char "
      + "class com const continue default do double "
      + "else enum extends false final finally float for goto if implements import instanceof int "
      + "interface java long native net new null org package private protected public return short "
      + "static strictfp super switch synchronized this throw throws transient true try void "
      + "volatile while ";

  private static int tested;
  private static String testsPackage;
  private static ArrayList<String> variables;

  static void start(int type) {
    tested = type;
    testsPackage = packageOf(type);
    variables = new ArrayList<>();
  }

  static int tested() {
    return tested;
  }

  static String binary(int type) {
    return Text.of(Metadata.name(type));
  }

  private static String packageOf(int type) {
    String name = binary(type);
    return name.substring(0, name.lastIndexOf('.') + 1);
  }

  static boolean mayUse(int type, int flags) {
    return isVisible(type) && permits(type, flags);
  }

  private static boolean permits(int type, int flags) {
    return (flags & Metadata.SYNTHETIC) == 0
        && (Modifier.isPublic(flags)
            || !Modifier.isPrivate(flags) && Metadata.isUsers(type)
                && packageOf(type).equals(testsPackage));
  }

  static boolean isVisible(int type) {
    if (Types.isArray(type)) {
      return isVisible(type % Machine.ONE_DIMENSION);
    }
    if (Types.isPrimitive(type)) {
      return true;
    }
    int outer = Metadata.outer(type);
    return Metadata.enclosing(type, 0) == null && permits(type, Metadata.modifiers(type))
        && (outer == 0 || isVisible(outer));
  }

  static int nearestVisible(int type) {
    return isVisible(type) ? type : nearestVisible(Metadata.superclass(type));
  }

  /** Of the type, or of its nearest superclass that is visible. */
  static String source(int type) {
    if (!isVisible(type)) {
      return source(Metadata.superclass(type));
    }
    if (Types.isArray(type)) {
      return source(type - Machine.ONE_DIMENSION) + "[]";
    }
    if (Types.isPrimitive(type)) {
      return Types.mirror(type).getName();
    }
    if (Metadata.outer(type) != 0) {
      return source(Metadata.outer(type)) + "." + Text.of(Metadata.simpleName(type));
    }
    String own = packageOf(type);
    return binary(type).substring(
        own.equals(testsPackage) || own.equals("java.lang.") ? own.length() : 0);
  }

  /** A new variable for the input at that path, such as `listNext` for "list.next". */
  static String variable(String path) {
    StringBuilder words = new StringBuilder();
    boolean startsWord = false;
    for (int i = path.equals("this") || path.startsWith("this.") ? "this".length() : 0;
        i < path.length(); i++) {
      char letter = path.charAt(i);
      boolean isLower = letter >= 'a' && letter <= 'z';
      boolean isKept = isLower || letter >= 'A' && letter <= 'Z'
          || letter >= '0' && letter <= '9' && words.length() > 0;
      if (isKept) {
        words.append(words.length() == 0 ? (char) (letter | ' ')
                : startsWord && isLower  ? (char) (letter - 'a' + 'A')
                                         : letter);
      }
      startsWord = !isKept && words.length() > 0;
    }
    String stem = words.length() == 0 ? "subject" : words.toString();
    String name = stem;
    for (int count = 2; variables.contains(name) || testsPackage.startsWith(name + ".")
        || RESERVED.contains(" " + name + " ");
        count++) {
      name = stem + count;
    }
    variables.add(name);
    return name;
  }
}

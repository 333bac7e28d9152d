package tine.machine;

/** Switches on patterns. */
final class Patterns {
  private Patterns() {}

  /** A constant of an enum is the name of that class, in an array, and then its own name. */
  private static boolean matches(Object subject, Object label) {
    if (label instanceof Class<?> type) {
      return type.isInstance(subject);
    }
    if (subject instanceof Enum<?> constant) {
      return label instanceof Object[] pair
          ? ((Object[]) pair[0])[0].equals(constant.getDeclaringClass().getName())
              && pair[1].equals(constant.name())
          : label.equals(constant.name());
    }
    if (label instanceof Integer number) {
      return subject instanceof Number own
          ? own.intValue() == number
          : subject instanceof Character unit && (char) unit == number;
    }
    return label.equals(subject);
  }

  static int firstMatch(Object subject, int start, Object[] labels) {
    if (subject == null) {
      return -1;
    }
    int index = start;
    while (index < labels.length && !matches(subject, labels[index])) {
      index++;
    }
    return index;
  }
}

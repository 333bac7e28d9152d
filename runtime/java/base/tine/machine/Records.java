package tine.machine;

import java.util.Arrays;
import java.util.Objects;

/** The methods that a record gets from the JVM, on its boxed components. */
final class Records {
  private Records() {}

  static String show(Class<?> type, String names, Object[] values) {
    StringBuilder text = new StringBuilder(type.getSimpleName()).append('[');
    String[] each = names.split(";");
    for (int i = 0; i < values.length; i++) {
      text.append(i == 0 ? "" : ", ").append(each[i]).append('=').append(values[i]);
    }
    return text.append(']').toString();
  }

  static int hash(Object[] values) {
    int hash = 0;
    for (Object value : values) {
      hash = 31 * hash + Objects.hashCode(value);
    }
    return hash;
  }

  static boolean areEqual(Object[] values, Object[] others) {
    return Arrays.equals(values, others);
  }
}

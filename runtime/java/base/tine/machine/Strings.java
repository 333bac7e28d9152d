package tine.machine;

import java.util.ArrayList;

/** String literals, the table of interned strings, and concatenation. */
public final class Strings {
  private Strings() {}

  // Open addressing. Strings that are symbolic have no hash, and are kept apart.
  private static String[] table;
  private static int count;
  private static ArrayList<String> symbolic;

  static String literal(int word) {
    Threads.beginHidden();
    String text = intern(Text.of(Metadata.literal(word)), true);
    Threads.endHidden();
    Machine.storeReference(Machine.tables(), 8 * word, text, Machine.PLAIN);
    return text;
  }

  private static int place(String[] strings, String text) {
    int index = text.hashCode() * 0x9E3779B9 >>> 8 & strings.length - 1;
    while (strings[index] != null && !strings[index].equals(text)) {
      index = index + 1 & strings.length - 1;
    }
    return index;
  }

  private static void grow() {
    String[] old = table;
    table = new String[old == null ? 512 : 2 * old.length];
    for (int i = 0; old != null && i < old.length; i++) {
      if (old[i] != null) {
        table[place(table, old[i])] = old[i];
      }
    }
  }

  private static String equalAmong(Object[] strings, String text) {
    for (Object known : strings) {
      if (text.equals(known)) {
        return (String) known;
      }
    }
    return null;
  }

  public static String intern(String text, boolean isConcrete) {
    Threads.beginHidden();
    if (table == null || 2 * count >= table.length) {
      grow();
    }
    int index = isConcrete ? place(table, text) : -1;
    String known = isConcrete ? table[index] : equalAmong(table, text);
    if (known == null && symbolic != null) {
      known = equalAmong(symbolic.toArray(), text);
    }
    if (known == null && isConcrete) {
      table[index] = text;
      count++;
    } else if (known == null) {
      symbolic = symbolic == null ? new ArrayList<>() : symbolic;
      symbolic.add(text);
    }
    known = known == null ? Boxes.share(text) : known;
    Threads.endHidden();
    return known;
  }

  /** The receiver is the stream that will print the result and do nothing else with it, or null. */
  static StringBuilder startConcatenation(Object receiver) {
    StringBuilder builder = new StringBuilder(32);
    ((AbstractStringBuilderModel) (Object) builder).isOnlyPrinted = receiver instanceof Console;
    return builder;
  }

  /** As a string of C. */
  public static Object forEngine(String ascii) {
    byte[] bytes = new byte[ascii.length() + 1];
    for (int i = 0; i < ascii.length(); i++) {
      bytes[i] = (byte) ascii.charAt(i);
    }
    return Machine.at(bytes, Machine.HEADER);
  }
}

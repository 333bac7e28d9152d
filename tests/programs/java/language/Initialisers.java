// Classes are initialised once, on first use, and one that has failed stays so.
import tine.Tine;

public class Initialisers {
  static int say(String word, int value) {
    System.out.println(word);
    return value;
  }

  interface Quiet {
    int UNUSED = say("never", 1);
  }

  interface Loud {
    int USED = say("has a default method", 2);

    default void greet() {}
  }

  static class Base {
    static int base = say("base", 3);
  }

  static class Derived extends Base implements Quiet, Loud {
    static final int CONSTANT = 4;
    static int own = say("derived", 5);
  }

  static class Broken {
    static int value = 1 / say("broken", 0);
  }

  public static void main(String[] args) {
    System.out.println(Derived.CONSTANT + Derived.base);
    if (Tine.anyBoolean("uses")) {
      System.out.println(new Derived().own);
    }
    for (int i = 0; i < 2; i++) {
      try {
        System.out.println(Broken.value);
      } catch (LinkageError failure) {
        System.out.println(failure.getClass());
      }
    }
  }
}

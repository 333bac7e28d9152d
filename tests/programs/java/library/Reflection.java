// Fields, methods, constructors, generics, records, packages and the class loader.
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class Reflection {
  record Pair(int number, List<String> names) {}

  static class Box<T extends Comparable<T>> extends ArrayList<T> {
    static String label = "box";
    private int count;

    private Box(int count) {
      this.count = count;
    }

    public int share(int ways) {
      return count / ways;
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Object box = Box.class.getDeclaredConstructor(int.class).newInstance(7);
    Box.class.getDeclaredField("count").setInt(box, 12);
    for (Field field : Box.class.getDeclaredFields()) {
      System.out.println(field + " = " + field.get(box));
    }
    Method share = Box.class.getMethod("share", int.class);
    System.out.println(share + " " + share.invoke(box, 4));
    try {
      share.invoke(box, 0);
    } catch (InvocationTargetException expected) {
      System.out.println(expected.getCause());
    }
    System.out.println(Box.class.toGenericString() + " " + Box.class.getGenericSuperclass());
    System.out.println(Pair.class.getRecordComponents()[1].getGenericType());
    System.out.println(Arrays.deepToString((Object[]) Array.newInstance(int.class, 2, 3)));

    ClassLoader loader = ClassLoader.getSystemClassLoader();
    System.out.println(loader == Box.class.getClassLoader());
    System.out.println(loader.loadClass("java.util.List").getPackage().getName());
    System.out.println(System.getProperty("file.encoding") + System.getProperty("none"));
  }
}

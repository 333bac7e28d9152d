package java.lang;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Properties;
import tine.machine.Boxes;
import tine.machine.Elements;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;

final class SystemModel {
  private static final long START_MILLISECONDS = 1_700_000_000_000L;

  static InputStream in;
  static PrintStream out;
  static PrintStream err;
  private static Properties props;
  private static String lineSeparator;

  private static native void setJavaLangAccess();

  static void initialize$() {
    lineSeparator = "\n";
    setJavaLangAccess();
  }

  static void setIn0(InputStream stream) {
    in = stream;
  }

  static void setOut0(PrintStream stream) {
    out = stream;
  }

  static void setErr0(PrintStream stream) {
    err = stream;
  }

  /** Replay gives the JVM the same locale, encoding and time zone. */
  private static Properties get$props() {
    if (props == null) {
      Threads.beginHidden();
      String[] words = ("line.separator \n file.separator / path.separator : file.encoding UTF-8 "
          + "native.encoding UTF-8 "
          + "sun.jnu.encoding UTF-8 user.language en user.country US user.timezone UTC os.name "
          + "Linux os.arch amd64 "
          + "java.version 17 java.specification.version 17 java.vm.name Tine java.home /jdk "
          + "user.home /tmp/work "
          + "user.dir /tmp/work user.name nobody java.io.tmpdir /tmp")
                           .split(" ");
      props = new Properties();
      for (int i = 0; i < words.length; i += 2) {
        props.put(words[i], words[i + 1]);
      }
      Threads.endHidden();
    }
    return props;
  }

  static String getenv(String name) {
    Failures.noteFixed("java_environment");
    return Map.<String, String>of().get(name);
  }

  static Map<String, String> getenv() {
    Failures.noteFixed("java_environment");
    return Map.of();
  }

  static void arraycopy(Object from, int start, Object to, int place, int count) {
    Elements.copy(from, start, to, place, count);
  }

  static int identityHashCode(Object object) {
    if (object == null) {
      return 0;
    }
    if (Boxes.isShared(object)) {
      throw Failures.unsupported("the identity of a symbolic number's box");
    }
    if (Metadata.isUsers(Machine.typeOf(object)) || object.getClass() == Object.class) {
      Failures.noteFixed("identity_hashes");
      Failures.unpredictable("it uses an object's identity hash");
    }
    return Machine.identity(object);
  }

  static long currentTimeMillis() {
    return START_MILLISECONDS + Threads.now() / 1_000_000;
  }

  static long nanoTime() {
    return Threads.now();
  }
}

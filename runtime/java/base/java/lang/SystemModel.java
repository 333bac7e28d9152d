package java.lang;

import java.io.Console;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import jdk.internal.util.Variations;
import tine.machine.Boxes;
import tine.machine.Elements;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;
import tine.machine.Types;

final class SystemModel {
  private static final long START_MILLISECONDS = 1_700_000_000_000L;

  static InputStream in;
  static PrintStream out;
  static PrintStream err;
  private static Properties props;
  private static String lineSeparator;

  private static native void setJavaLangAccess();
  private static native void checkKey(String name);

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

  private static Properties get$props() {
    Threads.beginHidden();
    if (props == null) {
      props = SystemProperties.make();
    }
    Properties properties = props;
    Threads.endHidden();
    return properties;
  }

  static Properties getProperties() {
    if (Metadata.isUsers(Machine.callerType(1))) {
      SystemProperties.noteVarying();
    }
    return get$props();
  }

  static void setProperties(Properties properties) {
    props = properties;
  }

  private static String property(String name, int caller) {
    checkKey(name);
    if (Metadata.isUsers(caller)) {
      SystemProperties.noteRead(name);
    }
    return get$props().getProperty(name);
  }

  static String getProperty(String name) {
    return property(name, Machine.callerType(1));
  }

  static String getProperty(String name, String otherwise) {
    String value = property(name, Machine.callerType(1));
    return value == null ? otherwise : value;
  }

  private static ModuleLayer get$bootLayer() {
    throw Failures.unsupported("a module");
  }

  static Console console() {
    Failures.noteFixed("terminals");
    return null;
  }

  @SuppressWarnings("removal")
  static void setSecurityManager(SecurityManager manager) {
    if (manager != null) {
      throw Failures.unsupported("a security manager");
    }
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
    if (Boxes.isShared(object) && !(object instanceof String)) {
      throw Failures.unsupported("the identity of a symbolic number's box");
    }
    if (Metadata.isUsers(Machine.typeOf(object))
        || object.getClass() == Object.class || Variations.isForUser()) {
      Failures.noteFixed("identity_hashes");
      Failures.unpredictable("it uses an object's identity hash");
    }
    return Machine.identity(object);
  }

  static long currentTimeMillis() {
    return START_MILLISECONDS + Threads.now() / 1_000_000;
  }

  static long nanoTime() {
    return Machine.callerType(1) == Types.numberOf(Random.class) ? 0 : Threads.now();
  }
}

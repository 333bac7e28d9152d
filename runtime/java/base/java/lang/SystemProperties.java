package java.lang;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import tine.machine.Failures;

final class SystemProperties {
  private SystemProperties() {}

  /** Names and values. Replay gives the JVM the same. */
  private static final String FIXED = "line.separator \n file.separator / path.separator : "
      + "file.encoding UTF-8 user.language en user.country US user.timezone UTC os.name Linux "
      + "user.dir /tmp/work java.io.tmpdir /tmp java.specification.version 17";
  private static final String VARYING = "native.encoding UTF-8 sun.jnu.encoding UTF-8 "
      + "os.arch amd64 os.version 6.1 java.home /jdk java.class.path . java.library.path /jdk/lib "
      + "java.vm.name Tine java.vm.vendor Tine java.vm.version 17 java.vm.info symbolic "
      + "java.vm.specification.name Java java.vm.specification.vendor Oracle "
      + "java.vm.specification.version 17 sun.arch.data.model 64 sun.cpu.endian little "
      + "sun.java.command Main user.home /tmp/work user.name nobody";

  static Properties make() {
    Properties properties = new Properties();
    String[] words = (FIXED + " " + VARYING).split(" ");
    for (int i = 0; i < words.length; i += 2) {
      properties.put(words[i], words[i + 1]);
    }
    Map<String, String> version = new HashMap<>();
    VersionProps.init(version);
    properties.putAll(version);
    return properties;
  }

  static void noteVarying() {
    Failures.noteFixed("java_properties");
    Failures.unpredictable("it reads a system property that varies");
  }

  static void noteRead(String name) {
    boolean isStandard = name.startsWith("java.") || name.startsWith("os.")
        || name.startsWith("user.") || name.startsWith("sun.") || name.startsWith("jdk.")
        || name.startsWith("native.");
    if (!(" " + FIXED).contains(" " + name + " ")) {
      if (isStandard) {
        noteVarying();
      } else {
        Failures.noteFixed("java_properties");
      }
    }
  }
}

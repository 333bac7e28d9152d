package java.lang;

import java.lang.ref.Collector;
import tine.driver.Script;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;

final class RuntimeModel {
  private static final long MEMORY = 1L << 30;

  void exit(int status) {
    halt(status);
  }

  void halt(int status) {
    Script.end("", Script.EXIT);
    Threads.exit(status);
  }

  void addShutdownHook(Thread hook) {
    throw Failures.unsupported("a shutdown hook");
  }

  int availableProcessors() {
    if (Metadata.isUsers(Machine.callerType(1))) {
      Failures.noteFixed("machine");
      Failures.unpredictable("it counts the processors");
    }
    return 2;
  }

  long maxMemory() {
    Failures.unpredictable("it measures the memory");
    return MEMORY;
  }

  long totalMemory() {
    return maxMemory();
  }

  long freeMemory() {
    return maxMemory();
  }

  void gc() {
    Collector.ask();
  }

  void runFinalization() {}

  void load0(Class<?> caller, String path) {
    throw Failures.unsupported("a native library");
  }

  void loadLibrary0(Class<?> caller, String name) {
    throw Failures.unsupported("a native library");
  }
}

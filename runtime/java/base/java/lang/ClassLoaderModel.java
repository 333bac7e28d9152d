package java.lang;

import java.util.concurrent.ConcurrentHashMap;
import tine.machine.Failures;

final class ClassLoaderModel {
  private ClassLoader parent;
  private Object assertionLock;

  static ClassLoader getSystemClassLoader() {
    return ApplicationLoader.get();
  }

  private void requireConstructed() {
    if ((Object) this instanceof ApplicationLoader) {
      throw Failures.unsupported("the state of the system class loader");
    }
  }

  private ClassLoader get$parent() {
    requireConstructed();
    return parent;
  }

  private Object get$assertionLock() {
    requireConstructed();
    return assertionLock;
  }

  private ConcurrentHashMap<String, NamedPackage> get$packages() {
    throw Failures.unsupported("the packages of a class loader");
  }

  Module getUnnamedModule() {
    throw Failures.unsupported("a module");
  }
}

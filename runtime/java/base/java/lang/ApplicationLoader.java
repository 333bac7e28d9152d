package java.lang;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import java.util.HashMap;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Threads;
import tine.machine.Types;

/** The loader of the user's classes. No constructor of it is run. */
final class ApplicationLoader extends ClassLoader {
  private static ClassLoader instance;
  private static HashMap<String, Package> packagesByName;

  static ClassLoader get() {
    Threads.beginHidden();
    if (instance == null) {
      instance = (ClassLoader) Machine.newObject(Types.numberOf(ApplicationLoader.class));
    }
    ClassLoader loader = instance;
    Threads.endHidden();
    return loader;
  }

  static Package packageNamed(String name) {
    Threads.beginHidden();
    if (packagesByName == null) {
      packagesByName = new HashMap<>();
    }
    Package found = packagesByName.get(name);
    if (found == null) {
      found = (Package) Machine.newObject(Types.numberOf(Package.class));
      ((NamedPackageModel) (Object) found).name = name;
      packagesByName.put(name, found);
    }
    Threads.endHidden();
    return found;
  }

  @Override
  public String getName() {
    return "app";
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
    if (name.startsWith("[")) {
      throw new ClassNotFoundException(name);
    }
    return Class.forName(name, false, this);
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    if (Text.isSymbolic(name.value(), name.length())) {
      throw Failures.unsupported("a resource whose name is symbolic");
    }
    byte[] bytes = Machine.readResource(name.value());
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public URL getResource(String name) {
    throw Failures.unsupported("a resource on the class path");
  }

  @Override
  public Enumeration<URL> getResources(String name) {
    throw Failures.unsupported("a resource on the class path");
  }
}

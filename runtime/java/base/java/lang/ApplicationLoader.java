package java.lang;

import java.net.URL;
import java.util.Enumeration;
import tine.machine.Failures;

/** The loader of the user's classes. No constructor of it is run. */
final class ApplicationLoader extends ClassLoader {
  @Override
  protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
    return Class.forName(name, false, this);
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

package java.io;

import java.util.LinkedHashMap;
import java.util.Map;
import jdk.internal.util.Variations;
import tine.machine.Failures;

/**
 * A file or a folder of a file system in memory, which starts with an empty /tmp/work. There are no
 * links, permissions or times.
 */
public final class Disk {
  /** Its number is errno's. */
  public static final class Failure extends Exception {
    private static final long serialVersionUID = 1;
    public final int number;

    Failure(int number) {
      super(describe(number));
      this.number = number;
    }
  }

  public static final String WORK = "/tmp/work";
  /** Of every file, in seconds. */
  public static final long TIME = 1_700_000_000;

  static final int MISSING = 2;
  static final int EXISTS = 17;
  static final int NOT_FOLDER = 20;
  static final int IS_FOLDER = 21;
  static final int INVALID = 22;
  static final int NOT_EMPTY = 39;
  static final int LONGEST_NAME = 255;

  private static long count;
  private static final Disk root = new Disk(null, "", true);
  private static final Disk work = new Disk(new Disk(root, "tmp", true), "work", true);

  public final long number = ++count;
  private final Map<String, Disk> children; // null for a file
  private Disk parent;
  private String name;
  byte[] bytes = {};
  int size;

  private Disk(Disk parent, String name, boolean isFolder) {
    children = isFolder ? new LinkedHashMap<>() : null;
    attach(parent, name);
  }

  private void attach(Disk folder, String given) {
    parent = folder == null ? this : folder;
    name = given;
    if (folder != null) {
      folder.children.put(given, this);
    }
  }

  public static String describe(int error) {
    return switch (error) {
      case MISSING -> "No such file or directory";
      case EXISTS -> "File exists";
      case NOT_FOLDER -> "Not a directory";
      case IS_FOLDER -> "Is a directory";
      case NOT_EMPTY -> "Directory not empty";
      default -> "Invalid argument";
    };
  }

  public static void noteTime() {
    Failures.noteFixed("clock");
    Failures.unpredictable("it reads the time of a file");
  }

  public boolean isFolder() {
    return children != null;
  }

  public long size() {
    if (isFolder()) {
      Failures.unpredictable("it measures a folder");
    }
    synchronized (Disk.class) {
      return isFolder() ? 4096 : size;
    }
  }

  public String path() {
    return this == root ? "/" : (parent == root ? "" : parent.path()) + "/" + name;
  }

  /** Or null. */
  private Disk child(String step) throws Failure {
    if (!isFolder()) {
      throw new Failure(NOT_FOLDER);
    }
    if (step.length() > LONGEST_NAME / 3
        && step.getBytes(java.nio.charset.StandardCharsets.UTF_8).length > LONGEST_NAME) {
      throw Failures.unsupported("a file whose name is too long");
    }
    Disk child = step.isEmpty() || step.equals(".") ? this
        : step.equals("..")                         ? parent
                                                    : children.get(step);
    if (child == null && this == root) {
      if (step.equals("jdk") || step.equals("dev") || step.equals("proc") || step.equals("sys")) {
        throw Failures.unsupported("a file of the JDK or of the kernel");
      }
      Failures.unpredictable("it looks for a file outside /tmp");
    }
    return child;
  }

  private static String lastOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static Disk folderOf(String path) throws Failure {
    Failures.noteFixed("java_files");
    if (path.isEmpty()) {
      throw new Failure(MISSING);
    }
    Disk folder = path.startsWith("/") ? root : work;
    for (int start = 0, end; (end = path.indexOf('/', start)) >= 0; start = end + 1) {
      folder = folder.child(path.substring(start, end));
      if (folder == null) {
        throw new Failure(MISSING);
      }
    }
    return folder;
  }

  public static synchronized Disk find(String path) throws Failure {
    Disk found = folderOf(path).child(lastOf(path));
    if (found == null) {
      throw new Failure(MISSING);
    }
    return found;
  }

  public static Disk findOrNull(String path) {
    try {
      return find(path);
    } catch (Failure failure) {
      return null;
    }
  }

  private static void checkChange(boolean isOfSystem) {
    if (isOfSystem) {
      throw Failures.unsupported("changing the working folder, or what is outside /tmp");
    }
  }

  public static synchronized Disk create(String path, boolean isFolder, boolean mayExist)
      throws Failure {
    Disk folder = folderOf(path);
    Disk old = folder.child(lastOf(path));
    if (old != null && !mayExist) {
      throw new Failure(EXISTS);
    }
    checkChange(old == null && folder == root);
    return old != null ? old : new Disk(folder, lastOf(path), isFolder);
  }

  private static Disk findToMove(String path) throws Failure {
    Disk found = find(path);
    checkChange(found.number <= work.number || !found.name.equals(lastOf(path)));
    return found;
  }

  public static synchronized void remove(String path) throws Failure {
    Disk found = findToMove(path);
    if (found.isFolder() && !found.children.isEmpty()) {
      throw new Failure(NOT_EMPTY);
    }
    found.parent.children.remove(found.name);
  }

  public static synchronized void rename(String from, String to) throws Failure {
    Disk moved = findToMove(from);
    Disk folder = folderOf(to);
    Disk old = folder.child(lastOf(to));
    checkChange(folder == root);
    for (Disk above = folder; above != root; above = above.parent) {
      if (above == moved) {
        throw new Failure(INVALID);
      }
    }
    if (old != null && old != moved) {
      if (old.isFolder() != moved.isFolder()) {
        throw new Failure(old.isFolder() ? IS_FOLDER : NOT_FOLDER);
      }
      remove(to);
    }
    moved.parent.children.remove(moved.name);
    moved.attach(folder, lastOf(to));
  }

  public static synchronized String[] list(String path) throws Failure {
    Disk folder = find(path);
    if (!folder.isFolder()) {
      throw new Failure(NOT_FOLDER);
    }
    if (folder.children.size() > 1 || folder.number < work.number) {
      Variations.noteOrder("it lists a folder, whose order varies");
    }
    return folder.children.keySet().toArray(new String[0]);
  }
}

package java.io;

import java.util.ArrayList;
import tine.machine.Failures;

final class UnixFileSystemModel {
  String canonicalize0(String path) {
    ArrayList<String> steps = new ArrayList<>();
    for (String step : path.split("/")) {
      if (step.equals("..") && !steps.isEmpty()) {
        steps.remove(steps.size() - 1);
      } else if (!step.isEmpty() && !step.equals(".") && !step.equals("..")) {
        steps.add(step);
      }
    }
    Failures.noteFixed("java_files");
    return "/" + String.join("/", steps);
  }

  int getBooleanAttributes0(File file) {
    Disk found = Disk.findOrNull(file.getPath());
    return found == null ? 0
                         : FileSystem.BA_EXISTS
            | (found.isFolder() ? FileSystem.BA_DIRECTORY : FileSystem.BA_REGULAR);
  }

  boolean checkAccess(File file, int access) {
    Disk found = Disk.findOrNull(file.getPath());
    return found != null && (found.isFolder() || access != FileSystem.ACCESS_EXECUTE);
  }

  long getLastModifiedTime(File file) {
    if (Disk.findOrNull(file.getPath()) == null) {
      return 0;
    }
    Disk.noteTime();
    return 1000 * Disk.TIME;
  }

  long getLength(File file) {
    Disk found = Disk.findOrNull(file.getPath());
    return found == null ? 0 : found.size();
  }

  long getNameMax0(String path) {
    return Disk.LONGEST_NAME;
  }

  boolean createFileExclusively(String path) throws IOException {
    try {
      Disk.create(path, false, false);
      return true;
    } catch (Disk.Failure failure) {
      if (failure.number != Disk.EXISTS) {
        throw new IOException(failure.getMessage());
      }
      return false;
    }
  }

  boolean createDirectory(File file) {
    try {
      Disk.create(file.getPath(), true, false);
      return true;
    } catch (Disk.Failure failure) {
      return false;
    }
  }

  boolean delete0(File file) {
    try {
      Disk.remove(file.getPath());
      return true;
    } catch (Disk.Failure failure) {
      return false;
    }
  }

  boolean rename0(File from, File to) {
    try {
      Disk.rename(from.getPath(), to.getPath());
      return true;
    } catch (Disk.Failure failure) {
      return false;
    }
  }

  String[] list(File file) {
    try {
      return Disk.list(file.getPath());
    } catch (Disk.Failure failure) {
      return null;
    }
  }
}

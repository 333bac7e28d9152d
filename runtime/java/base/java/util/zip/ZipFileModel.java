package java.util.zip;

import tine.machine.Failures;

final class ZipFileModel {
  static void initialize$() {
    throw Failures.unsupported("a zip file");
  }
}

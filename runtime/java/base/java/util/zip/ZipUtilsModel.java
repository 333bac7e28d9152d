package java.util.zip;

final class ZipUtilsModel {
  static void loadLibrary() {}
}

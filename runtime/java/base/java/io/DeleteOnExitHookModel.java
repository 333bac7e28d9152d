package java.io;

final class DeleteOnExitHookModel {
  static void initialize$() {}

  static void add(String path) {}
}

package java.security;

final class AccessControllerModel {
  static AccessControlContext getStackAccessControlContext() {
    return null;
  }

  static AccessControlContext getInheritedAccessControlContext() {
    return null;
  }

  static void ensureMaterializedForStackWalk(Object object) {}
}

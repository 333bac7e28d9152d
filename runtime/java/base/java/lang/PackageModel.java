package java.lang;

import tine.machine.Failures;

/** It has only a name. */
final class PackageModel {
  private Package.VersionInfo get$versionInfo() {
    throw Failures.unsupported("the manifest of a package");
  }
}

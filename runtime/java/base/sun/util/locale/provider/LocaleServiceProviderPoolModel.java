package sun.util.locale.provider;

import tine.machine.Failures;

final class LocaleServiceProviderPoolModel {
  static void initialize$() {
    throw Failures.unsupported("this part of a locale's data");
  }
}

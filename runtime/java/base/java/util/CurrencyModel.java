package java.util;

import tine.machine.Failures;

final class CurrencyModel {
  static void initialize$() {
    throw Failures.unsupported("a currency");
  }
}

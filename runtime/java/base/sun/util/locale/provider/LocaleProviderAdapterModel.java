package sun.util.locale.provider;

import java.text.spi.NumberFormatProvider;
import java.util.List;
import java.util.Locale;
import java.util.spi.LocaleServiceProvider;
import tine.machine.Machine;
import tine.machine.Types;

/** All that is left of it is the pattern that DecimalFormat's constructor asks for. */
final class LocaleProviderAdapterModel {
  static void initialize$() {}

  static LocaleProviderAdapter getAdapter(
      Class<? extends LocaleServiceProvider> kind, Locale locale) {
    English.require(locale);
    if (kind != NumberFormatProvider.class) {
      throw English.missing();
    }
    return (LocaleProviderAdapter) Machine.newObject(
        Types.numberOf(JRELocaleProviderAdapter.class));
  }

  static LocaleProviderAdapter forType(LocaleProviderAdapter.Type type) {
    throw English.missing();
  }

  static List<LocaleProviderAdapter.Type> getAdapterPreference() {
    throw English.missing();
  }
}

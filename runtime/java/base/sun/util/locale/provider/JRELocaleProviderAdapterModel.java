package sun.util.locale.provider;

import java.util.Locale;
import tine.machine.Machine;
import tine.machine.Types;

final class JRELocaleProviderAdapterModel {
  LocaleResources getLocaleResources(Locale locale) {
    return (LocaleResources) Machine.newObject(Types.numberOf(LocaleResources.class));
  }
}

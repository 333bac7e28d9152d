package java.time.zone;

import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Set;
import sun.util.calendar.Zones;

/** There is no database of time zones. */
final class ZoneRulesProviderModel {
  static void initialize$() {}

  static ZoneRules getRules(String zone, boolean isForCaching) {
    if (!Zones.isUniversal(Objects.requireNonNull(zone, "zoneId"))) {
      throw Zones.missing();
    }
    return ZoneOffset.UTC.getRules();
  }

  static ZoneRulesProvider getProvider(String zone) {
    throw Zones.missing();
  }

  static Set<String> getAvailableZoneIds() {
    throw Zones.missing();
  }

  static void registerProvider(ZoneRulesProvider provider) {
    throw Zones.missing();
  }

  static boolean refresh() {
    return false;
  }
}

package sun.util.locale.provider;

import java.util.Locale;
import java.util.TimeZone;
import sun.util.calendar.Zones;

final class TimeZoneNameUtilityModel {
  static String retrieveDisplayName(String zone, boolean isSummer, int style, Locale locale) {
    English.require(locale);
    if (Zones.isOffset(zone)) {
      return null;
    }
    if (isSummer || !Zones.isUniversal(zone) || style == TimeZone.LONG && English.isRoot(locale)) {
      throw English.missing();
    }
    if (style == TimeZone.SHORT) {
      return zone.substring(zone.indexOf('/') + 1);
    }
    return zone.endsWith("UTC") ? "Coordinated Universal Time" : "Greenwich Mean Time";
  }
}

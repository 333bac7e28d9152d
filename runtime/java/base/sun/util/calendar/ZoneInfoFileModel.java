package sun.util.calendar;

import java.util.Map;

final class ZoneInfoFileModel {
  static void initialize$() {}

  private static String[] get$regions() {
    throw Zones.missing();
  }

  static Map<String, String> getAliasMap() {
    throw Zones.missing();
  }

  /** The caller parses an offset itself. */
  static ZoneInfoModel getZoneInfo0(String zone) {
    if (!Zones.isUniversal(zone) && !Zones.isOffset(zone)) {
      throw Zones.missing();
    }
    return Zones.isOffset(zone) ? null : new ZoneInfoModel(zone, 0);
  }
}

package sun.util.calendar;

import tine.machine.Failures;

/** There is no database of time zones: only UTC, and offsets from it. */
public final class Zones {
  private Zones() {}

  public static boolean isUniversal(String zone) {
    return zone.equals("UTC") || zone.equals("GMT") || zone.equals("Etc/UTC")
        || zone.equals("Etc/GMT");
  }

  public static boolean isOffset(String zone) {
    return zone.startsWith("GMT+") || zone.startsWith("GMT-");
  }

  public static Error missing() {
    return Failures.unsupported("a time zone other than UTC");
  }
}

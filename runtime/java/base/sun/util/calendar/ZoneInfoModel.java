package sun.util.calendar;

/** The compiler warns of each use of the class's own name. */
final class ZoneInfoModel {
  ZoneInfoModel(String zone, int offset) {}
}

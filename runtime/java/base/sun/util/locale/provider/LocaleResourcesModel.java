package sun.util.locale.provider;

final class LocaleResourcesModel {
  String[] getNumberPatterns() {
    return new String[] {English.NUMBER_PATTERN};
  }
}

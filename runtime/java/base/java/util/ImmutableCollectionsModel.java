package java.util;

import jdk.internal.util.Variations;

final class ImmutableCollectionsModel {
  private static boolean REVERSE;

  private static boolean get$REVERSE() {
    Variations.noteOrder("it goes through a Set.of or a Map.of, whose order varies");
    return REVERSE;
  }
}

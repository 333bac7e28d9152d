package java.lang.reflect;

final class RecordComponentModel {
  Class<?> clazz;
  String name;
  Class<?> type;
  Method accessor;
  String signature;
}

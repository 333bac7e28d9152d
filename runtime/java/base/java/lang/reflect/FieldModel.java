package java.lang.reflect;

final class FieldModel {
  int slot;
}

package com.code_intelligence.jazzer.api;

import java.util.ArrayList;
import java.util.Collection;

/** The methods of Jazzer's interface of this name, so that its harnesses run as they are. */
public interface FuzzedDataProvider {
  int remainingBytes();

  long consumeLong(long min, long max);

  byte[] consumeBytes(int maxLength);

  String consumeString(int maxLength);

  String consumeRemainingAsString();

  default byte[] consumeRemainingAsBytes() {
    return consumeBytes(remainingBytes());
  }

  private static String ascii(String text) {
    char[] units = text.toCharArray();
    for (int i = 0; i < units.length; i++) {
      units[i] &= 0x7F;
    }
    return new String(units);
  }

  default String consumeAsciiString(int maxLength) {
    return ascii(consumeString(maxLength));
  }

  default String consumeRemainingAsAsciiString() {
    return ascii(consumeRemainingAsString());
  }

  default boolean consumeBoolean() {
    return consumeLong(0, 1) != 0;
  }

  default long consumeLong() {
    return consumeLong(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  default char consumeCharNoSurrogates() {
    char unit = consumeChar();
    return Character.isSurrogate(unit) ? (char) (unit - Character.MIN_SURROGATE) : unit;
  }

  default float consumeFloat() {
    return Float.intBitsToFloat((int) consumeLong(0, 0xFFFFFFFFL));
  }

  default double consumeDouble() {
    return Double.longBitsToDouble(consumeLong() - Long.MIN_VALUE);
  }

  default byte consumeByte(byte min, byte max) {
    return (byte) consumeLong(min, max);
  }

  default byte consumeByte() {
    return consumeByte(Byte.MIN_VALUE, Byte.MAX_VALUE);
  }

  default short consumeShort(short min, short max) {
    return (short) consumeLong(min, max);
  }

  default short consumeShort() {
    return consumeShort(Short.MIN_VALUE, Short.MAX_VALUE);
  }

  default char consumeChar(char min, char max) {
    return (char) consumeLong(min, max);
  }

  default char consumeChar() {
    return consumeChar(Character.MIN_VALUE, Character.MAX_VALUE);
  }

  default int consumeInt(int min, int max) {
    return (int) consumeLong(min, max);
  }

  default int consumeInt() {
    return consumeInt(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  default float consumeRegularFloat(float min, float max) {
    float value = consumeFloat();
    return value >= min && value <= max ? value : min;
  }

  default float consumeRegularFloat() {
    return consumeRegularFloat(-Float.MAX_VALUE, Float.MAX_VALUE);
  }

  default float consumeProbabilityFloat() {
    return consumeRegularFloat(0, 1);
  }

  default double consumeRegularDouble(double min, double max) {
    double value = consumeDouble();
    return value >= min && value <= max ? value : min;
  }

  default double consumeRegularDouble() {
    return consumeRegularDouble(-Double.MAX_VALUE, Double.MAX_VALUE);
  }

  default double consumeProbabilityDouble() {
    return consumeRegularDouble(0, 1);
  }

  default boolean[] consumeBooleans(int maxLength) {
    boolean[] values = new boolean[Math.min(maxLength, remainingBytes())];
    for (int i = 0; i < values.length; i++) {
      values[i] = consumeBoolean();
    }
    return values;
  }

  default short[] consumeShorts(int maxLength) {
    short[] values = new short[Math.min(maxLength, remainingBytes() / Short.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = consumeShort();
    }
    return values;
  }

  default int[] consumeInts(int maxLength) {
    int[] values = new int[Math.min(maxLength, remainingBytes() / Integer.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = consumeInt();
    }
    return values;
  }

  default long[] consumeLongs(int maxLength) {
    long[] values = new long[Math.min(maxLength, remainingBytes() / Long.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = consumeLong();
    }
    return values;
  }

  default<T> T pickValue(T[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default boolean pickValue(boolean[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default byte pickValue(byte[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default char pickValue(char[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default short pickValue(short[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default int pickValue(int[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default long pickValue(long[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default float pickValue(float[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default double pickValue(double[] array) {
    return array[consumeInt(0, array.length - 1)];
  }

  default<T> T pickValue(Collection<T> collection) {
    return new ArrayList<>(collection).get(consumeInt(0, collection.size() - 1));
  }
}

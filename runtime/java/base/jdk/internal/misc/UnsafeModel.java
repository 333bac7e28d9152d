package jdk.internal.misc;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Reflected;
import tine.driver.Promises;
import tine.machine.Atomics;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;
import tine.machine.Types;

/** It reaches fields and elements, and no memory outside the heap. */
final class UnsafeModel {
  long objectFieldOffset0(Field field) {
    return Reflected.numberOf(field);
  }

  long objectFieldOffset1(Class<?> holder, String name) {
    int type = Types.numberOf(holder);
    return Metadata.memberNumber(type, Metadata.find(type, false, name, null));
  }

  long staticFieldOffset0(Field field) {
    return 8L * Reflected.numberOf(field);
  }

  Object staticFieldBase0(Field field) {
    return Machine.statics();
  }

  int arrayBaseOffset0(Class<?> array) {
    return Machine.HEADER;
  }

  int arrayIndexScale0(Class<?> array) {
    return 1 << Metadata.elementShift(Types.numberOf(array));
  }

  boolean shouldBeInitialized0(Class<?> type) {
    return !Types.isInitialized(Types.numberOf(type));
  }

  void ensureClassInitialized0(Class<?> type) {
    Types.initialize(Types.numberOf(type));
  }

  Object allocateInstance(Class<?> type) throws InstantiationException {
    if (Modifier.isAbstract(type.getModifiers())) {
      throw new InstantiationException(type.getName());
    }
    ensureClassInitialized0(type);
    return Machine.newObject(Types.numberOf(type));
  }

  void throwException(Throwable exception) {
    Machine.throwValue(exception);
  }

  void copyMemory0(Object from, long start, Object to, long place, long count) {
    Machine.copyElements(
        Machine.at(to, (int) place), Machine.at(from, (int) start), Machine.split((int) count), 0);
  }

  void copySwapMemory0(Object from, long start, Object to, long place, long count, long size) {
    byte[] bytes = new byte[Machine.split((int) count)];
    copyMemory0(from, start, bytes, Machine.HEADER, bytes.length);
    for (int i = 0; i < bytes.length; i++) {
      putByte(to, place + i, bytes[i ^ (int) size - 1]);
    }
  }

  void park(boolean isAbsolute, long time) {
    Threads.park(isAbsolute, time);
  }

  void unpark(Object thread) {
    if (((ThreadModel) thread).record != null) {
      ((ThreadModel) thread).record.unpark();
    }
  }

  void loadFence() {}

  void storeFence() {}

  void fullFence() {}

  Object compareAndExchangeReference(Object base, long offset, Object expected, Object value) {
    return Atomics.exchangeReference(base, (int) offset, expected, value);
  }

  int compareAndExchangeInt(Object base, long offset, int expected, int value) {
    return (int) Atomics.exchange(base, (int) offset, 4, expected, value);
  }

  long compareAndExchangeLong(Object base, long offset, long expected, long value) {
    return Atomics.exchange(base, (int) offset, 8, expected, value);
  }

  boolean compareAndSetReference(Object base, long offset, Object expected, Object value) {
    return compareAndExchangeReference(base, offset, expected, value) == expected;
  }

  boolean compareAndSetInt(Object base, long offset, int expected, int value) {
    return compareAndExchangeInt(base, offset, expected, value) == expected;
  }

  boolean compareAndSetLong(Object base, long offset, long expected, long value) {
    return compareAndExchangeLong(base, offset, expected, value) == expected;
  }

  // One step each, in place of a loop.

  int getAndAddInt(Object base, long offset, int more) {
    int old = Machine.load32(base, (int) offset, Machine.UPDATE);
    Machine.store32(base, (int) offset, old + more, Machine.REST_OF_UPDATE);
    return old;
  }

  long getAndAddLong(Object base, long offset, long more) {
    long old = Machine.load64(base, (int) offset, Machine.UPDATE);
    Machine.store64(base, (int) offset, old + more, Machine.REST_OF_UPDATE);
    return old;
  }

  Object getReference(Object base, long offset) {
    return Promises.read(base, (int) offset);
  }

  Object getReferenceVolatile(Object base, long offset) {
    return Machine.loadReference(base, (int) offset, Machine.READ);
  }

  void putReference(Object base, long offset, Object value) {
    Machine.storeReference(base, (int) offset, value, Machine.PLAIN);
  }

  void putReferenceVolatile(Object base, long offset, Object value) {
    Machine.storeReference(base, (int) offset, value, Machine.WRITE);
  }

  boolean getBoolean(Object base, long offset) {
    return Machine.asBoolean(Machine.load8(base, (int) offset, Machine.PLAIN));
  }

  void putBoolean(Object base, long offset, boolean value) {
    Machine.store8(base, (int) offset, Machine.asBits(value), Machine.PLAIN);
  }

  boolean getBooleanVolatile(Object base, long offset) {
    return Machine.asBoolean(Machine.load8(base, (int) offset, Machine.READ));
  }

  void putBooleanVolatile(Object base, long offset, boolean value) {
    Machine.store8(base, (int) offset, Machine.asBits(value), Machine.WRITE);
  }

  byte getByte(Object base, long offset) {
    return (byte) Machine.load8(base, (int) offset, Machine.PLAIN);
  }

  void putByte(Object base, long offset, byte value) {
    Machine.store8(base, (int) offset, value, Machine.PLAIN);
  }

  byte getByteVolatile(Object base, long offset) {
    return (byte) Machine.load8(base, (int) offset, Machine.READ);
  }

  void putByteVolatile(Object base, long offset, byte value) {
    Machine.store8(base, (int) offset, value, Machine.WRITE);
  }

  char getChar(Object base, long offset) {
    return (char) Machine.load16(base, (int) offset, Machine.PLAIN);
  }

  void putChar(Object base, long offset, char value) {
    Machine.store16(base, (int) offset, value, Machine.PLAIN);
  }

  char getCharVolatile(Object base, long offset) {
    return (char) Machine.load16(base, (int) offset, Machine.READ);
  }

  void putCharVolatile(Object base, long offset, char value) {
    Machine.store16(base, (int) offset, value, Machine.WRITE);
  }

  short getShort(Object base, long offset) {
    return (short) Machine.load16(base, (int) offset, Machine.PLAIN);
  }

  void putShort(Object base, long offset, short value) {
    Machine.store16(base, (int) offset, value, Machine.PLAIN);
  }

  short getShortVolatile(Object base, long offset) {
    return (short) Machine.load16(base, (int) offset, Machine.READ);
  }

  void putShortVolatile(Object base, long offset, short value) {
    Machine.store16(base, (int) offset, value, Machine.WRITE);
  }

  int getInt(Object base, long offset) {
    return Machine.load32(base, (int) offset, Machine.PLAIN);
  }

  void putInt(Object base, long offset, int value) {
    Machine.store32(base, (int) offset, value, Machine.PLAIN);
  }

  int getIntVolatile(Object base, long offset) {
    return Machine.load32(base, (int) offset, Machine.READ);
  }

  void putIntVolatile(Object base, long offset, int value) {
    Machine.store32(base, (int) offset, value, Machine.WRITE);
  }

  long getLong(Object base, long offset) {
    return Machine.load64(base, (int) offset, Machine.PLAIN);
  }

  void putLong(Object base, long offset, long value) {
    Machine.store64(base, (int) offset, value, Machine.PLAIN);
  }

  long getLongVolatile(Object base, long offset) {
    return Machine.load64(base, (int) offset, Machine.READ);
  }

  void putLongVolatile(Object base, long offset, long value) {
    Machine.store64(base, (int) offset, value, Machine.WRITE);
  }

  float getFloat(Object base, long offset) {
    return Machine.asFloat(Machine.load32(base, (int) offset, Machine.PLAIN));
  }

  void putFloat(Object base, long offset, float value) {
    Machine.store32(base, (int) offset, Machine.asBits(value), Machine.PLAIN);
  }

  float getFloatVolatile(Object base, long offset) {
    return Machine.asFloat(Machine.load32(base, (int) offset, Machine.READ));
  }

  void putFloatVolatile(Object base, long offset, float value) {
    Machine.store32(base, (int) offset, Machine.asBits(value), Machine.WRITE);
  }

  double getDouble(Object base, long offset) {
    return Machine.asDouble(Machine.load64(base, (int) offset, Machine.PLAIN));
  }

  void putDouble(Object base, long offset, double value) {
    Machine.store64(base, (int) offset, Machine.asBits(value), Machine.PLAIN);
  }

  double getDoubleVolatile(Object base, long offset) {
    return Machine.asDouble(Machine.load64(base, (int) offset, Machine.READ));
  }

  void putDoubleVolatile(Object base, long offset, double value) {
    Machine.store64(base, (int) offset, Machine.asBits(value), Machine.WRITE);
  }
}

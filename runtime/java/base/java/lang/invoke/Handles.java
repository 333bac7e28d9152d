package java.lang.invoke;

import java.nio.ByteOrder;
import java.util.Objects;
import tine.machine.Atomics;
import tine.machine.Boxes;
import tine.machine.Elements;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/**
 * The VarHandle of a field, or of the elements of arrays. The front end turns each access into a
 * call of a method here, with the coordinates and then the values in an array. No constructor of it
 * is run.
 */
final class Handles extends VarHandle {
  private enum Update { SET, ADD, AND, OR, XOR }

  private int type; // of the variable
  private int offset;
  private int holder; // the type of the object or the array; 0 for a static field
  private ByteOrder order; // of a number that is viewed in an array of bytes; otherwise null

  private Handles() {
    super(null);
  }

  static VarHandle of(int holder, int offset, int type) {
    Handles handle = (Handles) Machine.newObject(Types.numberOf(Handles.class));
    handle.holder = holder;
    handle.offset = offset;
    handle.type = type;
    return handle;
  }

  static VarHandle ofView(int type, ByteOrder order) {
    Handles handle = (Handles) of(Types.BYTES, 0, type);
    handle.order = order;
    return handle;
  }

  @Override
  public VarHandle withInvokeExactBehavior() {
    return this;
  }

  @Override
  public VarHandle withInvokeBehavior() {
    return this;
  }

  @Override
  MethodType accessModeTypeUncached(AccessType access) {
    throw Failures.unsupported("the type of a VarHandle");
  }

  private Object base(Object[] arguments) {
    return holder == 0 ? Machine.statics()
                       : Types.mirror(holder).cast(Objects.requireNonNull(arguments[0]));
  }

  private int place(Object[] arguments) {
    if (!Types.isArray(holder)) {
      return offset;
    }
    if (order != null) {
      throw Failures.unsupported("an atomic access to a view of bytes");
    }
    int index = (Integer) arguments[1];
    if (!Machine.isBelow(index, Elements.length(arguments[0]))) {
      Failures.arrayIndex(index, Elements.length(arguments[0]));
    }
    return Machine.HEADER + (index << Metadata.elementShift(holder));
  }

  private static Object last(Object[] arguments, int before) {
    return arguments[arguments.length - 1 - before];
  }

  private long bits(Object box) {
    return Boxes.widened(box, type);
  }

  private int size() {
    return 1 << Metadata.elementShift(type + Machine.ONE_DIMENSION);
  }

  /** The index of the viewed number's lowest byte. */
  private int placeInView(Object[] arguments) {
    int index = (Integer) arguments[1];
    int limit = ((byte[]) base(arguments)).length - (size() - 1);
    if (index < 0 | index >= limit) {
      Failures.arrayIndex(index, limit);
    }
    return index + (order == ByteOrder.BIG_ENDIAN ? size() - 1 : 0);
  }

  private Object getInView(Object[] arguments) {
    int first = placeInView(arguments);
    int step = order == ByteOrder.BIG_ENDIAN ? -1 : 1;
    long bits = 0;
    for (int i = 0, size = size(); i < size; i++) {
      bits |= (((byte[]) arguments[0])[first + step * i] & 0xFFL) << 8 * i;
    }
    return Boxes.of(type, bits);
  }

  private void setInView(Object[] arguments) {
    int first = placeInView(arguments);
    int step = order == ByteOrder.BIG_ENDIAN ? -1 : 1;
    long bits = bits(last(arguments, 0));
    for (int i = 0, size = size(); i < size; i++) {
      ((byte[]) arguments[0])[first + step * i] = (byte) (bits >> 8 * i);
    }
  }

  private static Object update(VarHandle given, Object[] arguments, Update how) {
    Handles handle = (Handles) given;
    Object base = handle.base(arguments);
    int place = handle.place(arguments);
    if (!Types.isPrimitive(handle.type)) {
      return Atomics.swapReference(base, place, last(arguments, 0));
    }
    long operand = handle.bits(last(arguments, 0));
    long old = Atomics.beginUpdate(base, place, handle.size());
    Atomics.endUpdate(base, place, handle.size(), switch (how) {
      case SET -> operand;
      case AND -> old & operand;
      case OR -> old | operand;
      case XOR -> old ^ operand;
      case ADD ->
        handle.type == Types.DOUBLE
            ? Machine.asBits(Machine.asDouble(old) + Machine.asDouble(operand))
            : handle.type == Types.FLOAT
            ? Machine.asBits(Machine.asFloat((int) old) + Machine.asFloat((int) operand))
            : old + operand;
    });
    return Boxes.of(handle.type, old);
  }

  static Object get(VarHandle given, Object[] arguments, boolean isPlain) {
    Handles handle = (Handles) given;
    if (isPlain && handle.order != null) {
      return handle.getInView(arguments);
    }
    Object base = handle.base(arguments);
    int place = handle.place(arguments);
    if (!Types.isPrimitive(handle.type)) {
      return isPlain ? Machine.loadReference(base, place, Machine.PLAIN)
                     : Machine.loadReference(base, place, Machine.READ);
    }
    return Boxes.of(handle.type,
        isPlain ? Boxes.load(base, place, handle.type) : Atomics.read(base, place, handle.size()));
  }

  static Object set(VarHandle given, Object[] arguments, boolean isPlain) {
    Handles handle = (Handles) given;
    if (!isPlain) {
      update(given, arguments, Update.SET);
    } else if (handle.order != null) {
      handle.setInView(arguments);
    } else if (Types.isPrimitive(handle.type)) {
      Boxes.store(handle.base(arguments), handle.place(arguments), handle.type,
          handle.bits(last(arguments, 0)));
    } else {
      Machine.storeReference(
          handle.base(arguments), handle.place(arguments), last(arguments, 0), Machine.PLAIN);
    }
    return null;
  }

  static Object compareAndExchange(VarHandle given, Object[] arguments, boolean isPlain) {
    Handles handle = (Handles) given;
    Object base = handle.base(arguments);
    int place = handle.place(arguments);
    if (!Types.isPrimitive(handle.type)) {
      return Atomics.exchangeReference(base, place, last(arguments, 1), last(arguments, 0));
    }
    return Boxes.of(handle.type,
        Atomics.exchange(base, place, handle.size(), handle.bits(last(arguments, 1)),
            handle.bits(last(arguments, 0))));
  }

  static Object compareAndSet(VarHandle given, Object[] arguments, boolean isPlain) {
    Handles handle = (Handles) given;
    Object old = compareAndExchange(given, arguments, isPlain);
    return Types.isPrimitive(handle.type) ? Boxes.bits(old) == handle.bits(last(arguments, 1))
                                          : old == last(arguments, 1);
  }

  static Object weakCompareAndSet(VarHandle given, Object[] arguments, boolean isPlain) {
    return compareAndSet(given, arguments, isPlain);
  }

  static Object getAndSet(VarHandle given, Object[] arguments, boolean isPlain) {
    return update(given, arguments, Update.SET);
  }

  static Object getAndAdd(VarHandle given, Object[] arguments, boolean isPlain) {
    return update(given, arguments, Update.ADD);
  }

  static Object getAndBitwiseAnd(VarHandle given, Object[] arguments, boolean isPlain) {
    return update(given, arguments, Update.AND);
  }

  static Object getAndBitwiseOr(VarHandle given, Object[] arguments, boolean isPlain) {
    return update(given, arguments, Update.OR);
  }

  static Object getAndBitwiseXor(VarHandle given, Object[] arguments, boolean isPlain) {
    return update(given, arguments, Update.XOR);
  }
}

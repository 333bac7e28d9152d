package tine.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import tine.machine.Boxes;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;
import tine.machine.Types;

/**
 * Lazy initialisation. A field that is an input, and holds a reference, gets a promise. When the
 * program reads that, the field is given a value. So a run builds only the lists and trees that the
 * method tells apart.
 *
 * <p>A field is an input if it is not final, and either it is public or its class's constructors do
 * nothing but fill fields in. Any other class may have invariants, which only its own code keeps.
 */
public final class Promises {
  private Promises() {}

  private static final long PROMISE = 1;

  private record Slot(Value owner, Shape shape, int type, int member, String path, int depth) {
    int offset() {
      return Metadata.memberNumber(type, member);
    }
  }

  private static ArrayList<Slot> open;

  /** Whether its constructors' arguments make no difference. */
  static boolean areAllInputs(int own) {
    for (int type = own; type != 0; type = Metadata.superclass(type)) {
      for (int member = 0, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
          member += 2) {
        if (!Modifier.isStatic(flags) && Modifier.isFinal(flags)) {
          return false;
        }
      }
    }
    return Metadata.isPlain(own);
  }

  static void open(Value owner, Shape shape, String path, int depth) {
    int own = Machine.typeOf(owner.object);
    for (int type = own; Metadata.isUsers(type); type = Metadata.superclass(type)) {
      for (int member = 0, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
          member += 2) {
        if ((flags & (Modifier.STATIC | Modifier.FINAL | Metadata.SYNTHETIC)) != 0
            || !(Modifier.isPublic(flags) || Metadata.isPlain(own))) {
          continue;
        }
        Slot slot = new Slot(owner, shape, type, member,
            path + "." + Text.of(Metadata.memberName(type, member)), depth + 1);
        if (Types.isPrimitive(Metadata.memberType(type, member))) {
          fill(slot);
        } else {
          Machine.store64(owner.object, slot.offset(), PROMISE, Machine.PLAIN);
          open = open == null ? new ArrayList<>() : open;
          open.add(slot);
        }
      }
    }
  }

  private static void write(Slot slot, Shape shape, Value value) {
    String name = Text.of(Metadata.memberName(slot.type, slot.member));
    if (slot.owner.type == slot.type
        && Names.mayUse(slot.type, Metadata.memberFlags(slot.type, slot.member))
        && Names.isVisible(shape.type)) {
      Script.text(slot.owner.variable + "." + name + " = ");
      value.writeAssigned(shape.type);
      Script.end("", Script.STATEMENT);
    } else {
      Script.text("reflectField(\"" + Names.binary(slot.type) + "\", \"" + name + "\").set("
          + slot.owner.variable + ", ");
      value.write();
      Script.end(")", Script.STATEMENT);
    }
  }

  private static Object fill(Slot slot) {
    Shape shape = slot.shape.field(slot.type, slot.member);
    Value value = Values.make(shape, slot.path, slot.depth, true);
    if (Types.isPrimitive(shape.type)) {
      Boxes.store(slot.owner.object, slot.offset(), shape.type, value.bits);
    } else {
      Machine.storeReference(slot.owner.object, slot.offset(), value.object, Machine.PLAIN);
    }
    write(slot, shape, value);
    return value.object;
  }

  /** The front end calls it where a read has found a promise. */
  static Object keep(Object object, int offset) {
    int index = 0;
    while (open.get(index).owner.object != object || open.get(index).offset() != offset) {
      index++;
    }
    Threads.beginHidden();
    Object value = fill(open.remove(index));
    Threads.endHidden();
    return value;
  }

  static boolean isOpen(Object object, int offset) {
    return open != null && Machine.load64(object, offset, Machine.PLAIN) == PROMISE;
  }

  public static Object read(Object object, int offset) {
    return isOpen(object, offset) ? keep(object, offset)
                                  : Machine.loadReference(object, offset, Machine.PLAIN);
  }

  public static void keepAll(Object object) {
    if (open != null) {
      for (Object each : open.toArray()) {
        if (((Slot) each).owner.object == object) {
          read(object, ((Slot) each).offset());
        }
      }
    }
  }
}

package tine.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/**
 * An object that keeps its state to itself gets other states only from its own methods. So some of
 * those may be called before the entry is. All of a path's objects share a few such calls.
 */
final class Histories {
  private Histories() {}

  private static final int MOST_METHODS = 255;
  /** A method with a result is taken to change its object if its name starts with one of these. */
  private static final String VERBS =
      " add append decrement delete dequeue enqueue increment insert next offer peek poll pop push "
      + "put read remove set skip take update write ";

  private static int calls;
  private static int underWay;

  /** Its arguments are never aliases, which would put a container into itself. */
  static boolean isUnderWay() {
    return underWay > 0;
  }

  private static boolean holdsState(int type) {
    return Types.isArray(type) || type == Types.numberOf(StringBuilder.class)
        || Machine.isSubtype(type, Types.numberOf(Collection.class))
        || Machine.isSubtype(type, Types.numberOf(Map.class));
  }

  /** A transient field is taken for a cache. */
  private static boolean hasState(int own, boolean looksInside) {
    for (int type = own; Metadata.isUsers(type); type = Metadata.superclass(type)) {
      for (int member = 0, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
          member += 2) {
        int held = Modifier.isStatic(flags) ? Metadata.MISSING : Metadata.memberType(type, member);
        if (held != Metadata.MISSING
            && ((flags & (Modifier.FINAL | Modifier.TRANSIENT)) == 0 || holdsState(held)
                || looksInside && hasState(held, false))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean changes(int type, int member, String name) {
    int result = Metadata.memberType(type, member);
    if (result == Types.VOID) {
      return name.charAt(0) != '<' && !name.equals("finalize");
    }
    int end = 0;
    while (end < name.length() && name.charAt(end) >= 'a') {
      end++;
    }
    String verb = name.substring(0, end);
    return result == type ? !verb.equals("get") && !verb.equals("clone") && !name.endsWith("Copy")
                          : VERBS.contains(" " + verb + " ");
  }

  /** Each as its class and its member. One that is overridden is there once. */
  private static ArrayList<int[]> list(int own) {
    ArrayList<int[]> methods = new ArrayList<>();
    ArrayList<String> seen = new ArrayList<>();
    for (int type = own; Metadata.isUsers(type); type = Metadata.superclass(type)) {
      for (int member = 1, flags;
          Names.isVisible(type) && (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
          member += 2) {
        if ((flags & (Modifier.STATIC | Metadata.SYNTHETIC | Modifier.PRIVATE)) != 0
            || !Modifier.isPublic(flags) && Modifier.isPublic(Metadata.modifiers(own))) {
          continue;
        }
        String name = Text.of(Metadata.memberName(type, member));
        if (changes(type, member, name)) {
          String key = name.concat(Text.of(Metadata.descriptor(type, member)));
          if (type == own || !seen.contains(key)) {
            seen.add(key);
            methods.add(new int[] {type, member});
          }
        }
      }
    }
    return methods;
  }

  /** A call that throws is in no history. */
  private static void call(Value object, Shape shape, Calls method, String path, int depth) {
    Value[] arguments = new Value[method.count];
    underWay++;
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = Values.make(shape.parameter(method, i),
          path + "." + Invocation.parameterName(method, i), depth + 1, false);
    }
    underWay--;
    Invocation invocation = new Invocation(method, object, arguments);
    invocation.runOrDrop();
    invocation.write();
    Script.end("", Script.STATEMENT);
  }

  private static boolean goesOn(String path, int step) {
    return calls < Inputs.depth - 1 && Inputs.choice(path + ".call" + step, 2) == 1;
  }

  static void extend(Value object, Shape shape, String path, int depth) {
    int type = Machine.typeOf(object.object);
    if (depth > 1 || isUnderWay() || Metadata.isPlain(type) || !hasState(type, true)
        || !goesOn(path, 0)) {
      return;
    }
    ArrayList<int[]> methods = list(type);
    Machine.assume(!methods.isEmpty());
    if (methods.size() > MOST_METHODS) {
      Failures.noteFixed("java_makers");
    }
    int step = 0;
    do {
      calls++;
      int[] chosen = methods.get(
          Inputs.choice(path + ".method" + step, Math.min(methods.size(), MOST_METHODS)));
      Calls method = new Calls(chosen[0], chosen[1]);
      call(object, shape, method, path + "." + method.name() + (step == 0 ? "" : step + 1), depth);
    } while (goesOn(path, ++step));
  }
}

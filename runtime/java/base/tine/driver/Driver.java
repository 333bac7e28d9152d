package tine.driver;

import java.lang.reflect.Modifier;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/**
 * Calls the entry, and tells the script of that. Each method gets the class that was named, and
 * the entry's key.
 */
public final class Driver {
  private Driver() {}

  private static Calls start(int type, int key) {
    Names.start(type);
    return new Calls(Metadata.ownerOfKey(key), Metadata.memberOfKey(key));
  }

  private static boolean isDeclared(Calls callee, Throwable thrown) {
    for (int i = 0, type; (type = Metadata.thrownAt(callee.type, callee.member, i)) != 0; i++) {
      if (type != Metadata.MISSING && Types.isInstance(thrown, type)) {
        return !(thrown instanceof Error);
      }
    }
    return false;
  }

  private static void run(Invocation invocation, boolean isFunction) {
    invocation.write();
    Script.end("", Script.CALL);
    Value receiver = invocation.receiver;
    Object before = receiver != null && Metadata.isUsers(Machine.typeOf(receiver.object))
        ? Machine.duplicate(receiver.object)
        : null;
    Object result;
    try {
      result = invocation.run();
    } catch (Throwable thrown) {
      Results.threw(thrown);
      if (!isFunction || !isDeclared(invocation.callee, thrown)) {
        Failures.uncaught(thrown);
      }
      return;
    }
    if (isFunction) {
      Results.returned(invocation, before, result);
    }
  }

  public static void runMain(int type, int key, String[] words) {
    Calls main = start(type, key);
    Value arguments = Value.declare(Machine.typeOf(words), words, "args");
    for (int i = 0; i < words.length; i++) {
      Script.text(i == 0 ? "{" : ", ");
      Script.literal(words[i]);
    }
    Script.end(words.length == 0 ? "{}" : "}", Script.STATEMENT);
    run(new Invocation(main, null, new Value[] {arguments}), false);
  }

  public static void setUpFuzzTarget(int type) {
    int member = Metadata.find(type, true, "fuzzerInitialize", "()V");
    Names.start(type);
    try {
      Types.initialize(type);
      if (member != Metadata.NONE) {
        Invocation setUp = new Invocation(new Calls(type, member), null, new Value[0]);
        setUp.write();
        Script.end("", Script.STATEMENT);
        setUp.run();
      }
    } catch (Throwable thrown) {
      Failures.uncaught(thrown);
    }
  }

  public static void runFuzzTarget(int type, int key, byte[] bytes) {
    Calls target = start(type, key);
    Value data = new Value(Types.BYTES, 0, bytes, null);
    if (target.parameter(0) != Types.BYTES) {
      int provider = Machine.findClass(Text.bytes("tine/FuzzedData"));
      Invocation making =
          new Invocation(new Calls(provider, Metadata.find(provider, true, "<init>", null)), null,
              new Value[] {data});
      data = Value.declare(target.parameter(0), making.run(), "data");
      making.write();
      Script.end("", Script.STATEMENT);
    }
    run(new Invocation(target, null, new Value[] {data}), false);
  }

  public static void runFunction(int type, int key) {
    Calls callee = start(type, key);
    try {
      Types.initialize(type);
    } catch (Throwable thrown) {
      Failures.uncaught(thrown);
    }
    if (callee.isConstructor
        && (Metadata.modifiers(type) & (Modifier.ABSTRACT | Metadata.ENUM)) != 0) {
      throw Failures.unsupported("a constructor of an abstract class or an enum, as the entry");
    }
    Invocation.prepare(type, callee);
    Shape owner = new Shape(type);
    Shape[] shapes = new Shape[callee.count];
    for (int i = 0; i < shapes.length; i++) {
      shapes[i] = owner.parameter(callee, i);
    }
    if (callee.first == 1 && !callee.isConstructor) {
      Values.receiver = Makers.makeReceiver(owner, callee);
    }
    Value[] arguments = new Value[callee.count];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = Values.make(shapes[i], Invocation.parameterName(callee, i), 0,
          i > 0 || !Invocation.takesOuter(callee));
    }
    run(new Invocation(callee, Values.receiver, arguments), true);
  }
}

package tine.driver;

import java.lang.reflect.Modifier;
import java.util.LinkedList;
import java.util.concurrent.Callable;
import java.util.function.*;
import tine.machine.Calls;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Threads;
import tine.machine.Types;

/**
 * Makes a lambda for a functional interface of the JDK. Each call of it returns a new input, which
 * the test has put in a queue.
 */
final class Functions {
  private String path;
  private int depth;
  private Shape result;
  private String queue;
  private int calls;

  private Functions() {}

  private Value next() {
    Threads.beginHidden();
    Value value = Values.make(result, path + ".result" + calls++, depth + 1, true);
    Script.text(queue + ".add(");
    value.writeAssigned(value.type);
    Script.end(")", Script.STATEMENT);
    Threads.endHidden();
    return value;
  }

  private boolean test() {
    return Machine.asBoolean((int) next().bits);
  }

  private double real() {
    return Machine.asDouble(next().bits);
  }

  private Object lambda(String name) {
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "Runnable" -> (Runnable) () -> {};
      case "Consumer" -> (Consumer<?>) a -> {};
      case "IntConsumer" -> (IntConsumer) a -> {};
      case "LongConsumer" -> (LongConsumer) a -> {};
      case "DoubleConsumer" -> (DoubleConsumer) a -> {};
      case "BiConsumer" -> (BiConsumer<?, ?>) (a, b) -> {};
      case "Callable" -> (Callable<?>) () -> next().object;
      case "Supplier" -> (Supplier<?>) () -> next().object;
      case "Function" -> (Function<?, ?>) a -> next().object;
      case "IntFunction" -> (IntFunction<?>) a -> next().object;
      case "LongFunction" -> (LongFunction<?>) a -> next().object;
      case "DoubleFunction" -> (DoubleFunction<?>) a -> next().object;
      case "UnaryOperator" -> (UnaryOperator<Object>) a -> next().object;
      case "BiFunction" -> (BiFunction<?, ?, ?>) (a, b) -> next().object;
      case "BinaryOperator" -> (BinaryOperator<Object>) (a, b) -> next().object;
      case "BooleanSupplier" -> (BooleanSupplier) () -> test();
      case "Predicate" -> (Predicate<?>) a -> test();
      case "IntPredicate" -> (IntPredicate) a -> test();
      case "LongPredicate" -> (LongPredicate) a -> test();
      case "DoublePredicate" -> (DoublePredicate) a -> test();
      case "BiPredicate" -> (BiPredicate<?, ?>) (a, b) -> test();
      case "IntSupplier" -> (IntSupplier) () -> (int) next().bits;
      case "ToIntFunction" -> (ToIntFunction<?>) a -> (int) next().bits;
      case "IntUnaryOperator" -> (IntUnaryOperator) a -> (int) next().bits;
      case "IntBinaryOperator" -> (IntBinaryOperator) (a, b) -> (int) next().bits;
      case "LongSupplier" -> (LongSupplier) () -> next().bits;
      case "ToLongFunction" -> (ToLongFunction<?>) a -> next().bits;
      case "LongUnaryOperator" -> (LongUnaryOperator) a -> next().bits;
      case "LongBinaryOperator" -> (LongBinaryOperator) (a, b) -> next().bits;
      case "DoubleSupplier" -> (DoubleSupplier) () -> real();
      case "ToDoubleFunction" -> (ToDoubleFunction<?>) a -> real();
      case "DoubleUnaryOperator" -> (DoubleUnaryOperator) a -> real();
      case "DoubleBinaryOperator" -> (DoubleBinaryOperator) (a, b) -> real();
      default -> null;
    };
  }

  private static Calls abstractMethod(int type) {
    for (int member = 1, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
        member += 2) {
      if (Modifier.isAbstract(flags)) {
        return new Calls(type, member);
      }
    }
    return abstractMethod(Metadata.interfaceAt(type, 0));
  }

  /** Null unless the interface of that name is one of them. */
  static Value make(String name, Shape shape, String path, int depth) {
    Functions own = new Functions();
    Object lambda = name.startsWith("java.util.function.") || name.equals("java.lang.Runnable")
            || name.equals("java.util.concurrent.Callable")
        ? own.lambda(name)
        : null;
    if (lambda == null) {
      return null;
    }
    Calls method = abstractMethod(shape.type);
    String body = "{}";
    if (method.result() != Types.VOID) {
      own.path = path;
      own.depth = depth;
      own.result = shape.result(method);
      own.queue =
          Value.declare(LinkedList.class, null, path + ".results", "new java.util.LinkedList()")
              .variable;
      body = (Types.isPrimitive(method.result()) ? "(" + Names.source(method.result()) + ") " : "")
          + own.queue + ".remove()";
    }
    String parameters = method.count == 0 ? "()"
        : method.count == 1               ? Names.variable("x")
                            : "(" + Names.variable("x") + ", " + Names.variable("y") + ")";
    return Value.declare(Types.mirror(shape.type), lambda, path, parameters + " -> " + body);
  }
}

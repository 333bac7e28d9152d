package tine.machine;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** A method or a constructor that is called by reflection, or by the driver. */
public final class Calls implements MethodAccessor, ConstructorAccessor {
  public final int type;
  public final int member;
  public final int flags;
  public final boolean isConstructor;
  /** Where the first parameter is among the arguments, which start with any receiver. */
  public final int first;
  public final int count;

  public Calls(int type, int member) {
    this.type = type;
    this.member = member;
    flags = Metadata.memberFlags(type, member);
    isConstructor = name().equals("<init>");
    first = Modifier.isStatic(flags) ? 0 : 1;
    count = Metadata.parameterCount(type, member);
  }

  public String name() {
    return Text.of(Metadata.memberName(type, member));
  }

  public int parameter(int index) {
    return Metadata.parameterAt(type, member, index);
  }

  public int result() {
    return isConstructor ? type : Metadata.memberType(type, member);
  }

  /** A result that is a number is left in words[0], and so that array has a spare element. */
  public Object call(long[] words, Object[] references) {
    int key = Metadata.memberNumber(type, member);
    long address = Machine.addressOf(key);
    if (first == 0 || isConstructor) {
      Types.initialize(type);
    } else {
      address = Machine.findMethod(Machine.typeOf(references[0]), key);
    }
    if (isConstructor) {
      references[0] = Machine.newObject(type);
    }
    if (isConstructor || result() == Types.VOID) {
      Machine.invoke(address, words, references);
      return isConstructor ? references[0] : null;
    }
    if (!Types.isPrimitive(result())) {
      return Machine.invoke$reference(address, words, references);
    }
    words[0] = Machine.invoke$word(address, words, references);
    return null;
  }

  @Override
  public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
    if (first == 1 && !isConstructor && !Machine.isSubtype(Machine.typeOf(receiver), type)) {
      throw new IllegalArgumentException("object is not an instance of declaring class");
    }
    if ((arguments == null ? 0 : arguments.length) != count) {
      throw new IllegalArgumentException("wrong number of arguments");
    }
    long[] words = new long[count + 1];
    Object[] references = new Object[count + 1];
    references[0] = first == 1 ? receiver : null;
    for (int i = 0; i < count; i++) {
      if (Types.isPrimitive(parameter(i))) {
        words[first + i] = Boxes.widened(arguments[i], parameter(i));
      } else if (arguments[i] == null || Types.isInstance(arguments[i], parameter(i))) {
        references[first + i] = arguments[i];
      } else {
        throw new IllegalArgumentException("argument type mismatch");
      }
    }
    Types.initialize(type);
    try {
      Object result = call(words, references);
      return Types.isPrimitive(result()) ? Boxes.of(result(), words[0]) : result;
    } catch (Throwable thrown) {
      throw new InvocationTargetException(thrown);
    }
  }

  @Override
  public Object newInstance(Object[] arguments)
      throws InstantiationException, InvocationTargetException {
    if (Modifier.isAbstract(Metadata.modifiers(type))) {
      throw new InstantiationException();
    }
    return invoke(null, arguments);
  }
}

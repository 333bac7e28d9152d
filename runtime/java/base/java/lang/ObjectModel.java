package java.lang;

import tine.driver.Promises;
import tine.machine.Machine;
import tine.machine.Monitors;
import tine.machine.Types;

final class ObjectModel {
  public Class<?> getClass$() {
    return Types.mirror(Machine.typeOf(this));
  }

  public int hashCode() {
    return System.identityHashCode(this);
  }

  protected Object clone() throws CloneNotSupportedException {
    if (!((Object) this instanceof Cloneable)) {
      throw new CloneNotSupportedException(getClass().getName());
    }
    Promises.keepAll(this);
    return Machine.duplicate(this);
  }

  public void wait$(long milliseconds) throws InterruptedException {
    Monitors.await(this, milliseconds);
  }

  public void notify$() {
    Monitors.signal(this, false);
  }

  public void notifyAll$() {
    Monitors.signal(this, true);
  }
}

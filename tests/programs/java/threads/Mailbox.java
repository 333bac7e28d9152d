// wait and notify hand two values over.
public class Mailbox {
  private Integer item;

  synchronized void put(int value) throws InterruptedException {
    while (item != null) {
      wait();
    }
    item = value;
    notifyAll();
  }

  synchronized int take() throws InterruptedException {
    while (item == null) {
      wait();
    }
    int value = item;
    item = null;
    notify();
    return value;
  }

  public static void main(String[] args) throws InterruptedException {
    Mailbox box = new Mailbox();
    new Thread(() -> {
      try {
        box.put(1);
        box.put(2);
      } catch (InterruptedException interruption) {
        throw new AssertionError(interruption);
      }
    }).start();
    assert box.take() == 1 && box.take() == 2;
  }
}

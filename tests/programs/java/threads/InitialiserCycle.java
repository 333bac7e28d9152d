// Two threads each start to initialise a class that the other needs.
public class InitialiserCycle {
  static class First {
    static int value = Second.value + 1; // finding: deadlock
  }

  static class Second {
    static int value = First.value + 1;
  }

  public static void main(String[] args) throws InterruptedException {
    Thread other = new Thread(() -> System.out.println(Second.value));
    other.start();
    System.out.println(First.value);
    other.join();
  }
}

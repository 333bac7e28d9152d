// Two threads add to a field with no lock.
public class LostUpdate {
  static int count;

  public static void main(String[] args) throws InterruptedException {
    Runnable add = () -> count++; // finding: data-race
    Thread a = new Thread(add);
    Thread b = new Thread(add);
    a.start();
    b.start();
    a.join();
    b.join();
    assert count == 2; // finding: assertion
  }
}

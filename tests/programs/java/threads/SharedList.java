// Two threads add to one ArrayList.
import java.util.ArrayList;
import java.util.List;

public class SharedList {
  public static void main(String[] args) throws InterruptedException {
    List<Integer> list = new ArrayList<>();
    Runnable add = () -> list.add(1); // finding: data-race
    Thread other = new Thread(add);
    other.start();
    add.run();
    other.join();
  }
}

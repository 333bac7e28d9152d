// More objects are made than the heap has slots for, and those that are reachable stay whole.
import java.util.ArrayList;
import java.util.List;

public class Garbage {
  record Cell(int value, Cell next) {}

  public static void main(String[] args) {
    List<Cell> kept = new ArrayList<>();
    Cell chain = null;
    for (int i = 0; i < 4_300_000; i++) {
      chain = new Cell(i, i % 4 == 0 ? null : chain);
      if (i % 10_000 == 3) {
        kept.add(chain);
      }
    }
    System.out.println(kept.stream().mapToLong(cell -> cell.next().next().value()).sum());
  }
}

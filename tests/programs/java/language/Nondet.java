// SV-COMP's inputs, a lambda, a record, a switch on a string, and standard input.
import java.io.IOException;
import java.util.function.IntBinaryOperator;
import org.sosy_lab.sv_benchmarks.Verifier;

public class Nondet {
  record Pair(int left, int right) {}

  public static void main(String[] args) throws IOException {
    IntBinaryOperator operator = switch (Verifier.nondetString()) {
      case "add" -> Integer::sum;
      case "max" -> Math::max;
      default -> (a, b) -> 0;
    };
    Pair pair = new Pair(Verifier.nondetByte(), Verifier.nondetByte());
    Verifier.assume(!pair.equals(new Pair(100, 100)));
    int result = operator.applyAsInt(pair.left(), pair.right());
    assert result != 200 || System.in.read() != 'x'; // finding: assertion
  }
}

// Makes and drops many small objects.
public class Trees {
  record Node(Node left, Node right) {
    int size() {
      return left == null ? 1 : 1 + left.size() + right.size();
    }
  }

  static Node grow(int depth) {
    return depth == 0 ? new Node(null, null) : new Node(grow(depth - 1), grow(depth - 1));
  }

  public static void main(String[] args) {
    Node old = grow(14);
    long total = 0;
    for (int round = 0; round < 2000; round++) {
      total += grow(10).size();
    }
    System.out.println(total + old.size());
  }
}

package java.util;

import java.util.HashMap.Node;
import tine.machine.Boxes;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Threads;

/**
 * A key whose hash is symbolic goes in no bucket. Its node is loose: it waits in a list, as do all
 * later ones, and is found by comparing keys. The nodes go to their buckets when the JDK's code
 * reads the table, as iterating does, so the order is the JDK's own.
 */
final class HashMapModel<K, V> {
  private Node<K, V>[] table;
  private int size;
  private int modCount;
  private int threshold;
  private ArrayList<Node<K, V>> loose; // null if there is none

  native Node<K, V>[] resize();
  native Node<K, V> newNode(int hash, K key, V value, Node<K, V> next);
  native void afterNodeAccess(Node<K, V> node);
  native void afterNodeInsertion(boolean evicts);
  native void afterNodeRemoval(Node<K, V> node);
  private native V real$putVal(int hash, K key, V value, boolean isOnlyIfAbsent, boolean evicts);
  private native Node<K, V> real$removeNode(
      int hash, Object key, Object value, boolean matchesValue, boolean isMovable);

  private native void real$reinitialize();

  void reinitialize() {
    loose = null;
    real$reinitialize();
  }

  private Node<K, V>[] get$table() {
    if (loose != null) {
      Threads.beginHidden();
      settle();
      Threads.endHidden();
    }
    return table;
  }

  private void settle() {
    ArrayList<Node<K, V>> nodes = loose;
    loose = null;
    for (Node<K, V> node : nodes) {
      int index = Machine.split(table.length - 1 & node.hash);
      int chained = 0;
      Node<K, V> last = table[index];
      for (; last != null && last.next != null; last = last.next) {
        chained++;
      }
      if (chained >= HashMap.TREEIFY_THRESHOLD - 1 || last instanceof HashMap.TreeNode) {
        throw Failures.unsupported(
            "nine keys in one bucket of a HashMap, of which some are symbolic");
      }
      if (last == null) {
        table[index] = node;
      } else {
        last.next = node;
      }
    }
  }

  /** Equal keys of these classes have equal hashes. */
  private static boolean isValue(Object key) {
    return key instanceof String || Boxes.primitiveOf(key) != 0;
  }

  private static boolean matches(Node<?, ?> node, int hash, Object key) {
    boolean isSame = node.hash == hash;
    if (!(Machine.isSymbolic(isSame) && isValue(key)) && !isSame) {
      return false;
    }
    if (node.key == key || key == null) {
      return node.key == key;
    }
    return key.equals(node.key);
  }

  private Node<K, V> findIn(Node<K, V> first, int hash, Object key) {
    Node<K, V> node = first;
    while (node != null && !matches(node, hash, key)) {
      node = node.next;
    }
    return node;
  }

  private Node<K, V> find(int hash, Object key) {
    Node<K, V> found = null;
    if (table != null && !Machine.isSymbolic(hash)) {
      Node<K, V> first = table[table.length - 1 & hash];
      found = first instanceof HashMap.TreeNode<K, V> tree ? tree.getTreeNode(hash, key)
                                                           : findIn(first, hash, key);
    }
    for (int i = 0; Machine.isSymbolic(hash) && found == null && table != null && i < table.length;
        i++) {
      found = findIn(table[i], hash, key);
    }
    for (int i = 0; found == null && loose != null && i < loose.size(); i++) {
      found = findIn(loose.get(i), hash, key);
    }
    return found;
  }

  Node<K, V> getNode(Object key) {
    return table == null ? null : find(HashMap.hash(key), key);
  }

  private void grow() {
    ArrayList<Node<K, V>> nodes = loose;
    loose = null;
    resize();
    loose = nodes;
  }

  V putVal(int hash, K key, V value, boolean isOnlyIfAbsent, boolean evicts) {
    if (loose == null && !Machine.isSymbolic(hash)) {
      return real$putVal(hash, key, value, isOnlyIfAbsent, evicts);
    }
    if (table == null) {
      grow();
    }
    Node<K, V> node = find(hash, key);
    if (node != null) {
      V old = node.value;
      node.value = isOnlyIfAbsent && old != null ? old : value;
      afterNodeAccess(node);
      return old;
    }
    loose = loose == null ? new ArrayList<>() : loose;
    loose.add(newNode(hash, key, value, null));
    modCount++;
    if (++size > threshold) {
      grow();
    }
    afterNodeInsertion(evicts);
    return null;
  }

  Node<K, V> removeNode(
      int hash, Object key, Object value, boolean matchesValue, boolean isMovable) {
    if (loose == null && !Machine.isSymbolic(hash)) {
      return real$removeNode(hash, key, value, matchesValue, isMovable);
    }
    Node<K, V> node = find(hash, key);
    if (node == null || matchesValue && !Objects.equals(value, node.value)) {
      return null;
    }
    ArrayList<Node<K, V>> nodes = loose;
    if (nodes != null && nodes.removeIf(each -> each == node)) {
      loose = nodes.isEmpty() ? null : nodes;
      modCount++;
      size--;
      afterNodeRemoval(node);
      return node;
    }
    loose = null;
    real$removeNode(node.hash, node.key, null, false, isMovable);
    loose = nodes;
    return node;
  }
}

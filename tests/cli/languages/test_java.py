"""Java as users meet it: jars, methods, exported tests, and files that cannot be read."""
import struct
import unittest
import zipfile

from features import Features
from support import BUILD, TineTest

JUNIT = ":".join(f"/usr/share/java/{name}.jar" for name in (
    "junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons", "junit-platform-console",
    "junit-platform-engine", "junit-platform-launcher", "junit-platform-reporting", "opentest4j",
    "apiguardian-api", "picocli"))
SHELF = """package shop;
import java.util.*;
public class Shelf {
  public static final class Item {
    public int price;
    public Item next;
  }
  public static String label(List<String> names, int at) throws NoSuchElementException {
    if (names == null || names.isEmpty()) throw new NoSuchElementException();
    return "mug".equals(names.get(at)) ? "a mug" : "other";
  }
  public static int total(Item item) {
    if (item == null) return ++calls;
    if (item.next == item) return --calls;
    return item.next != null && item.next.price == 77 ? item.price : 1;
  }
  public static void main(String[] words) { System.out.println(Stock.count()); }
  static int calls;
}
class Stock { static int count() { return 3; } }
"""
# Each comparison needs the one before it, and the solver cannot see through a sine.
WAVES = """class Waves {
  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length > 1 && Math.sin(data[0]) > 0.99 && Math.sin(data[1] + data[0]) < -0.99)
      throw new IllegalStateException("in phase");
  }
}"""
NATIVE = """class Sensor {
  static native int read();
  public static void main(String[] words) { if (tine.Tine.anyInt("n") == 5) read(); }
}"""


def old_class(code: bytes) -> bytes:
    """The class Old of Java 1.4, with the method `static int f(int)`."""
    texts = [b"Old", b"java/lang/Object", b"f", b"(I)I", b"Code"]
    pool = b"".join(struct.pack(">BH", 1, len(text)) + text for text in texts)
    body = struct.pack(">HHI", 2, 2, len(code)) + code + bytes(4)
    return (struct.pack(">IHHH", 0xCAFEBABE, 0, 48, 8) + pool + struct.pack(">BHBH", 7, 1, 7, 2)
            + struct.pack(">11HI", 0x21, 6, 7, 0, 0, 1, 9, 3, 4, 1, 5, len(body)) + body + bytes(2))


class JavaTest(Features, TineTest):
    SUFFIX, BUG, CLASSIFY = ".java", "assertion", "Shop.classify"
    PATHS = """import tine.Tine;
class Shop {
  static void classify(int... sizes) {
    int code = 0;
    for (int size : sizes) {
      code = code * 3 + (size < 10 ? 0 : size < 20 ? 1 : 2);
    }
    assert code != 11; // the bug
  }
  public static void main(String[] words) {
    classify(Tine.anyInt("a"), Tine.anyInt("b"), Tine.anyInt("c"));
  }
}
"""
    FUZZ_TARGET = """class Target {
  public static void fuzzerTestOneInput(byte[] data) {
    long sum = 0xcbf29ce484222325L;
    for (byte each : data) sum = (sum ^ each & 255) * 0x100000001b3L;
    assert sum != %sL;
  }
}
""" % Features.SEED_HASH
    OLD = """class Limits {
  static void clamp(int[] numbers) {
    if (numbers[numbers.length - 1] > 100) numbers[numbers.length - 1] = 0;
  }
}
"""

    def build_shelf(self) -> str:
        self.execute("javac", "-g", "-d", "classes", self.source(SHELF, "Shelf"), status=0)
        return self.jar_of("shelf.jar", "*.class")

    def jar_of(self, name: str, pattern: str) -> str:
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as jar:
            for file in (self.folder / "classes/shop").glob(pattern):
                jar.write(file, f"shop/{file.name}")
        return name

    def test_exported_tests_pass_under_junit(self):
        jar = self.build_shelf()
        self.tine("run", jar, "--function=Shelf.total", "--out=total")
        self.assertIn("77", (self.folder / "total/ShelfTotalTest.java").read_text())
        self.tine("run", jar, "--function=Shelf.label", "--out=label", "--max-time=20", status=1)
        self.assertEqual([found["line"] for found in self.summary("label")["findings"]], [10])
        self.assertIn("1 confirmed", self.tine("replay", "label"))
        path = f"{jar}:{BUILD / 'runtime/tine.jar'}:{JUNIT}"
        self.execute("javac", "-cp", path, "-d", "tests", "total/ShelfTotalTest.java",
                     "label/ShelfLabelTest.java", status=0)
        said = self.execute("java", "-cp", f"tests:{path}",
                            "org.junit.platform.console.ConsoleLauncher", "--scan-class-path=tests",
                            status=0)
        passed = self.summary("total")["tests"] + self.summary("label")["tests"]
        self.assertIn(f" {passed} tests successful", said)

    def test_a_folder_of_classes_can_move_and_is_not_taken_for_another(self):
        for project, text in ("one", self.PATHS), ("other", NATIVE):
            self.execute("javac", "-cp", BUILD / "runtime/tine.jar", "-d", f"{project}/classes",
                         self.source(text), status=0)
        home = self.folder
        self.folder = home / "one"
        self.tine("run", "classes", "--out=../run", "--stop-on-finding", status=1)
        self.folder = home / "other"
        self.assertIn("1 confirmed", self.tine("replay", "../run"))
        self.folder = (home / "one").rename(home / "moved")
        self.tine("resume", "../run", status=1)

    def test_mutation_goes_where_the_solver_cannot(self):
        self.tine("run", self.source(WAVES), "--stop-on-finding", "--max-time=60", status=1)
        self.assertGreater(self.summary()["fuzzer"]["fuzzer_runs"], 0)
        self.assertIn("1 confirmed", self.tine("replay"))

    def test_a_missing_class_is_named_and_can_be_added(self):
        self.build_shelf()
        part = self.jar_of("part.jar", "Shelf*.class")
        self.assertIn("shop.Stock is missing", self.tine("run", part, status=2))
        self.tine("run", part, "--class-path", self.jar_of("stock.jar", "Stock.class"),
                  "--require-safe")

    def test_damaged_and_newer_files_are_named(self):
        whole = (self.folder / self.build_shelf()).read_bytes()
        self.assertIn("cut.jar", self.tine("run", self.write("cut.jar", whole[:-30]), status=2))
        file = "classes/shop/Shelf.class"
        good = (self.folder / file).read_bytes()
        self.write(file, good[:7] + bytes([66]) + good[8:])
        self.assertRegex(self.tine("run", file, status=2), "Shelf.class.*Java 22")
        self.write(file, good[:200])
        self.assertIn("Shelf.class is cut short", self.tine("run", file, status=2))

    def test_the_compilers_errors_are_shown_as_it_writes_them(self):
        said = self.tine("run", self.source('class A { int f() { return "a"; } }'), status=2)
        self.assertRegex(said, r"(?m)^a.java:1: error: .*\nclass A")

    def test_an_unknown_native_loses_one_path(self):
        self.assertIn("Sensor.read", self.tine("run", self.source(NATIVE)))
        summary = self.summary()
        self.assertEqual((summary["verdict"], summary["incomplete"][0]["count"]), ("unknown", 1))

    def test_a_subroutine_of_an_old_class_file(self):
        # jsr twice; return 100 / x. The subroutine adds 3 to x.
        code = bytes.fromhex("a8000b a80008 1064 1a 6c ac 4c 840003 a901")
        self.tine("run", self.write("Old.class", old_class(code)), "--function=f", status=1)
        self.assertIn("-6", self.tine("show", self.finding_test()))
        self.assertIn("1 confirmed", self.tine("replay"))


if __name__ == "__main__":
    unittest.main()

"""--function on machine code, whose types come from DWARF."""
import unittest

from binaries import MachineTest

SOURCE = """#include <stdbool.h>
#include <stddef.h>
enum mode { OFF = -1, ON, AUTO = 7 };
typedef struct node {
  int value;
  struct node *next;
  union { char rows[2][3]; long word; };
  unsigned low : 3, high : 2;
} node;
struct __attribute__((packed)) tight { char tag; int number; };
struct large { long numbers[5]; double part; };
int share(const node *n, enum mode mode) { return n && mode == AUTO ? 10 / (n->low - 5) : 0; }
struct large pass(struct large l, struct tight t, bool flag, int (*callback)(int)) {
  l.numbers[0] = flag ? t.number : callback(1);
  return l;
}
int count(int n, ...) { return n; }
int odd(_Complex double z) { return 0; }
static int hidden(int x) { return 5 / (x - 3); }
int main(int argc, char **argv) { return hidden(argc); }
"""


class Function(MachineTest):
    def test_library(self) -> None:
        library = self.library(SOURCE, "-gdwarf-4")
        said = self.tine("run", library, "--function=share", status=1)
        self.assertIn("mode = AUTO", said)
        self.assertIn("share at own.c:12", said)
        self.assertIn("1 confirmed", self.tine("replay"))
        self.tine("run", library, "--function=pass", "--require-safe")
        self.assertIn("2 tests: 2 as predicted", self.tine("replay"))

    def test_static_function_of_a_program(self) -> None:
        program = self.link(self.write("own.c", SOURCE), "prog", "-gdwarf-4")
        self.assertIn("x = 3", self.tine("run", program, "--function=hidden", status=1))
        self.assertIn("only if a shared library exports it", self.tine("replay", status=2))

    def test_refusals(self) -> None:
        library = self.library(SOURCE, "-gdwarf-4")
        for name, message in [("count", "variable number"), ("odd", "not those of C"),
                              ("absent", "no input defines")]:
            self.assertIn(message, self.tine("run", library, "--function", name, status=2))
        self.assertIn("no debug information",
                      self.tine("run", self.library(SOURCE), "--function=share", status=2))


if __name__ == "__main__":
    unittest.main()

"""tine replay of programs that are machine code, in whole or in part."""
import json
import os
import unittest
from typing import Any

from binaries import BUGS, MAGIC, MachineTest
from support import BUILD, THREE_PATHS

HAS_VALGRIND = os.path.exists("/usr/bin/valgrind")
LIBRARY = """void fill(char *to, int count) { for (int i = 0; i < count; i++) to[i] = 'x'; }"""


class Replay(MachineTest):
    def replay(self, *options: str, status: int = 0) -> list[Any]:
        self.said = self.tine("replay", "--json", "replay.json", *options, status=status)
        return list(json.loads((self.folder / "replay.json").read_text())["results"])

    def outcomes(self, *options: str) -> set[str]:
        return {test["result"] for test in self.replay(*options)}

    def test_arguments_input_and_files(self) -> None:
        program = self.binary("""FILE *file = fopen("A", "r");
        int a = getchar(), b = file ? fgetc(file) : 0;
        if (a == 'a' && b == 'b' && argv[1][0] == 'c') return puts(argv[0]), 3;
        return 0;""")
        self.tine("run", program, "--", "--sym-arg", "1", "--sym-stdin", "1",
                  "--sym-files", "1", "1")
        self.assertEqual(self.outcomes(), {"as-predicted"})
        self.assertIn("is machine code", self.tine("replay", "--sanitize=address", status=2))

    def test_another_binary_contradicts(self) -> None:
        self.tine("run", self.binary(MAGIC), "--", "--sym-arg", "2")
        self.binary("return 7;")
        self.replay(status=1)
        self.assertIn("has changed", self.said)

    def test_findings(self) -> None:
        self.tine("run", self.binary(BUGS), "--", "--sym-arg", "1", status=1)
        self.replay()
        for kind in ["division-by-zero", "null-dereference", "abort", "double-free"]:
            self.assertRegex(self.said, f"confirmed: {kind} at .*SIG")
        for kind in ["out-of-bounds", "use-after-free", "memory-leak"]:
            self.assertRegex(self.said, f"confirmed: {kind} at .*Valgrind reports" if HAS_VALGRIND
                             else f"cannot be confirmed: {kind}")

    def test_access_that_starts_a_function(self) -> None:
        source = self.write("a.c", """#include <stdlib.h>
        __attribute__((noipa)) int get(int *at) { return *at; }
        int main(void) { int *all = calloc(7, 4), last = get(all + 7); free(all); return last; }""")
        self.execute("gcc", "-O2", "-s", source, status=0)
        self.tine("run", "a.out", status=1)
        self.assertEqual(self.outcomes(), {"confirmed" if HAS_VALGRIND else "unconfirmable"})

    def test_finding_with_lines(self) -> None:
        self.tine("run", self.binary(BUGS, "-gdwarf-4"), "--", "o", status=1)
        self.replay()
        self.assertIn("out-of-bounds at a.c:13: " + ("Valgrind" if HAS_VALGRIND else ""), self.said)

    def test_what_nothing_shows_is_not_contradicted(self) -> None:
        program = self.binary("""char *a = malloc(8), *b = malloc(4096);
        a[1000] = 0;
        free(a), free(b);
        return 0;""")
        self.tine("run", program, status=1)
        self.assertEqual(self.outcomes(), {"unconfirmable"})

    def test_harness_with_the_static_library(self) -> None:
        self.execute("cc", f"-I{BUILD / 'include'}", self.program(THREE_PATHS), "-o", "prog",
                     BUILD / "libtine-replay.a", status=0)
        self.tine("run", "prog")
        self.assertEqual([test["result"] for test in self.replay()], ["as-predicted"] * 3)
        self.execute("strip", "prog", status=0)
        self.assertIn("keep its symbols", self.tine("run", "prog", status=2))

    def test_harness_whose_library_is_gone(self) -> None:
        self.library("void klee_make_symbolic() {}", name="libkleeRuntest.so")
        program = self.binary("""void klee_make_symbolic(void *, size_t, const char *);
        int x;
        klee_make_symbolic(&x, sizeof x, "x");
        if (x == 1234) puts("magic");
        return 0;""", "-L.", "-lkleeRuntest")
        (self.folder / "libkleeRuntest.so").unlink()
        self.tine("run", program)
        self.assertEqual([test["result"] for test in self.replay()], ["as-predicted"] * 2)

    def test_mixed_program(self) -> None:
        library = self.library(LIBRARY)
        source = self.program("""void fill(char *, int);
        char *text = malloc(4);
        int choice = tine_range(0, 3, "choice"), divisor = choice - 2;
        fill(text, choice == 1 ? 5 : 4);
        if (text[0] == 'x') printf("%d\\n", 8 / divisor);
        free(text);
        return 0;""")
        for inputs in [["--native-lib", library], [library]]:
            self.tine("run", source, *inputs, status=1)
            self.assertEqual(self.kinds(), ["division-by-zero", "out-of-bounds"])
            self.assertEqual(self.outcomes(), {"as-predicted", "confirmed"}
                             | (set() if HAS_VALGRIND else {"unconfirmable"}))

    def test_memory_sanitizer_is_not_believed(self) -> None:
        source = self.program("""void fill(char *, int);
        char *text = malloc(4);
        fill(text, 2);
        if (text[0] == 'x') puts("filled");
        if (tine_int("x") && text[3] == 'x') puts("unset");
        free(text);
        return 0;""")
        self.tine("run", source, "--native-lib", self.library(LIBRARY), status=1)
        self.replay()
        self.assertNotIn("MemorySanitizer reports", self.said)
        self.replay("--sanitize=memory")


if __name__ == "__main__":
    unittest.main()

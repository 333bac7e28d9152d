"""Executables from GCC and clang print under Tine what they print by themselves."""
import itertools
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import CLANG, TineTest

HERE = Path(__file__).resolve().parent
HARDENED = ["-Os", "-no-pie", "-fno-pie", "-fstack-protector-all", "-D_FORTIFY_SOURCE=2"]


class Programs(TineTest):
    def check(self, compiler, source, *flags):
        with self.subTest(compiler=compiler, flags=flags):
            self.execute(compiler, "-w", "-s", *flags, HERE / source, "-o", "program", "-lm",
                         "-lstdc++", "-Wl,--as-needed", status=0)
            self.tine("run", "program", "--tests=all")
            self.assertEqual(self.summary()["verdict"], "safe")
            with closing(sqlite3.connect(self.folder / "tine-last/run.db")) as database:
                printed = {row.decode() for row, in database.execute("SELECT stdout FROM tests")}
            self.assertEqual(printed, {self.execute("./program", status=0)})

    def test_calls_and_jumps(self):
        for compiler in "gcc", CLANG:
            for flags in ["-O0"], ["-O3"], HARDENED:
                self.check(compiler, "calls.c", *flags)

    def test_static(self):
        self.check("gcc", "calls.c", "-O2", "-static", "-DSTATIC")

    def test_exceptions(self):
        for compiler in "gcc", CLANG:
            self.check(compiler, "exceptions.cc", "-O2")

    def test_own_unwinder_is_no_finding(self):
        self.execute("g++", "-O2", "-static", "-s", HERE / "exceptions.cc", "-o", "program",
                     status=0)
        self.assertIn("its own unwinder", self.tine("run", "program"))
        self.assertEqual(self.kinds(), [])

    def test_bounds_of_variables(self):
        for storage in "", "static":
            source = self.program(f"""{storage} char before[64], name[8], after[64];
strcpy(before, argv[0]);
strcpy(after, argv[0]);
puts(strcpy(name, argv[1]));
return strcmp(before, after);""")
            for compiler, level in itertools.product(["gcc", CLANG], ["-O0", "-O2"]):
                with self.subTest(storage=storage, compiler=compiler, level=level):
                    self.execute(compiler, level, "-g", f"-I{HERE.parent.parent}/include", source,
                                 status=0)
                    self.tine("run", "a.out", "--", "1234567")
                    self.assertIn("8-byte variable",
                                  self.tine("run", "a.out", "--", "12345678", status=1))

    def test_block_in_a_dead_register_is_no_leak(self):
        source = self.program("""char *text = strdup(argv[0]);
if (puts(text) >= 0) exit(0);
free(text);""")
        self.execute("gcc", "-O2", "-s", f"-I{HERE.parent.parent}/include", source, status=0)
        self.tine("run", "a.out")
        self.assertEqual(self.kinds(), [])


if __name__ == "__main__":
    unittest.main()

"""Executables from GCC and clang print under Tine what they print by themselves."""
import itertools
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import CLANG, TineTest

HERE = Path(__file__).resolve().parent
HARDENED = ["-Os", "-no-pie", "-fno-pie", "-fstack-protector-all", "-D_FORTIFY_SOURCE=2"]
SHARED_BYTES = """#include <stdio.h>
#include <string.h>
int main(int c,char**v){
  volatile int n = v[1][0]&1 ? 64 : 8;
  if (v[1][0]&1) { char big[64];  memset(big,0,n);   puts(big); }
  else           { char small[8]; memset(small,0,n); puts(small); }
  return 0;
}
"""
RECURSION = """
__attribute__((noipa)) static int down(int calls, int bytes) {
  volatile char array[bytes];
  array[0] = 1;
  return calls ? down(calls - 1, bytes) + array[0] : 0;
}
int main(void) { return !down(CALLS, BYTES); }
"""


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

    def kinds_in(self, source, *flags, status=0):
        self.execute("gcc", "-O2", "-w", *flags, self.write("a.c", source), status=0)
        self.tine("run", "a.out", "--", "--sym-arg", "1", status=status)
        return self.kinds()

    def test_arrays_that_share_their_bytes(self):
        self.assertEqual(self.kinds_in(SHARED_BYTES, "-g"), [])

    def test_depth_of_the_stack(self):
        probes = "-fstack-clash-protection"
        self.assertEqual(self.kinds_in(RECURSION, "-DCALLS=3000", "-DBYTES=1", probes), [])
        self.assertEqual(self.kinds_in(RECURSION, "-DCALLS=200", "-DBYTES=100000", status=1),
                         ["stack-overflow"])

    def test_block_in_a_dead_register_is_no_leak(self):
        source = self.program("""char *text = strdup(argv[0]);
if (puts(text) >= 0) exit(0);
free(text);""")
        self.execute("gcc", "-O2", "-s", f"-I{HERE.parent.parent}/include", source, status=0)
        self.tine("run", "a.out")
        self.assertEqual(self.kinds(), [])


if __name__ == "__main__":
    unittest.main()

"""Every supported form of instruction gives what the host processor gives."""
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import BUILD, TineTest

HERE = Path(__file__).resolve().parent
FEATURES = {"avx2", "bmi1", "bmi2", "fma", "f16c", "abm", "movbe", "adx", "pclmulqdq", "aes"}


@unittest.skipUnless(FEATURES <= set(Path("/proc/cpuinfo").read_text().split()), "an old processor")
class Forms(TineTest):
    def check(self, cases, *options, terms=False):
        self.write("forms.s", self.execute(BUILD / "write_forms", status=0))
        self.execute("gcc", "-O1", f"-I{HERE.parent.parent}/include", HERE / "check_forms.c",
                     "forms.s", "-o", "forms", status=0)
        expected = self.execute("./forms", str(cases), status=0).splitlines()
        self.tine("run", "forms", "--tests=all", "--out=run", "--max-time=500s", *options, "--",
                  str(cases), *["terms"] * terms)
        with closing(sqlite3.connect(self.folder / "run/run.db")) as database:
            [(printed,)] = database.execute("SELECT stdout FROM tests")
        self.assertGreater(len(expected), 10000)
        self.assertEqual([ours for ours, theirs in
                          zip(printed.decode().splitlines(), expected, strict=True)
                          if ours != theirs], [])

    def test_on_numbers(self):
        self.check(64)

    def test_on_terms(self):
        self.check(3, "--disable=equalities", terms=True)


if __name__ == "__main__":
    unittest.main()

"""Bitcode from older versions of clang gives the same findings, and a newer one's is refused."""
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, CLANG, TineTest

OWN = int(subprocess.check_output([CLANG, "-dumpversion"], text=True).split(".")[0])
CASES = Path(__file__).parents[2] / "programs/cases"
# What the older versions write otherwise: thread-local variables, variadic calls, structures passed
# by value, and casts between types of pointer.
CHANGED = """#include <stdarg.h>
#include <tine.h>
struct large { long items[4]; };
static _Thread_local int local[2] = {1, 2};
static int first(int count, ...) {
  va_list list;
  va_start(list, count);
  struct large large = va_arg(list, struct large);
  va_end(list);
  return *(char *)&large.items[1];
}
int main(void) {
  int index = first(1, (struct large){{0, tine_range(0, 3, "index")}});
  return local[index]; // finding: out-of-bounds
}
"""


def installed(versions: range) -> list[int]:
    return [version for version in versions if shutil.which(f"clang-{version}")]


class OtherClangs(TineTest):
    def compile(self, version: int, source: Path) -> None:
        self.execute(f"clang-{version}", "-g", "-c", "-emit-llvm", f"-I{BUILD / 'include'}", source,
                     "-o", "a.bc", status=0)

    def test_older(self) -> None:
        self.assertIn(14, installed(range(14, OWN)), "scripts/setup installs clang-14")
        sources = [self.folder / self.write("a.c", CHANGED),
                   *(CASES / f"{name}.c" for name in ("function_table", "leak", "uninitialised"))]
        for version in installed(range(14, min(OWN, 19))):
            for source in sources:
                with self.subTest(version=version, source=source.name):
                    lines = enumerate(source.read_text().splitlines(), 1)
                    marked = [(mark[1], number) for number, line in lines
                              if (mark := re.search("// finding: (.*)", line))]
                    self.compile(version, source)
                    self.tine("run", "a.bc", status=1)
                    found = [(it["kind"], it["line"]) for it in self.summary()["findings"]]
                    self.assertCountEqual(found, marked)
                    self.assertTrue(self.summary()["complete"])

    def test_newer(self) -> None:
        for version in installed(range(OWN + 1, OWN + 10)):
            self.compile(version, self.folder / self.write("a.c", CHANGED))
            self.assertRegex(self.tine("run", "a.bc", status=2),
                             rf"made by LLVM {version},.*reads bitcode up to LLVM {OWN}")


if __name__ == "__main__":
    unittest.main()

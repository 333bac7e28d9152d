"""What the tests of stored runs share: a program whose true result is known, and copies of it."""
import shutil
import subprocess
from typing import Any

from support import TINE, TineTest

# One of its 64 paths has the bug.
BITS = """unsigned char b[6];
volatile int n = 0;
TINE_SYMBOLIC(b);
for (int i = 0; i < 6; i++) if (b[i] > 9) n = 2 * n + 1; else n = 2 * n;
tine_assert(n != 42);"""
RUN = ("a.bc", "--exact", "--search=bfs")
STOP = "--max-instructions=900"


class StoredRunTest(TineTest):
    def setUp(self) -> None:
        super().setUp()
        self.clang("-c", "-emit-llvm", self.program(BITS))

    def attempt(self, *words: str, **options: Any) -> tuple[int, str]:
        done = subprocess.run([TINE, *words], cwd=self.folder, input=b"", stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, check=False, timeout=120, **options)
        return done.returncode, done.stdout.decode(errors="replace")

    def remove(self, name: str) -> None:
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def copy(self, source: str, target: str) -> None:
        self.remove(target)
        shutil.copytree(self.folder / source, self.folder / target, symlinks=True)

    def assert_true_result(self, run: str, context: object = None) -> None:
        summary = self.summary(run)
        self.assertEqual((summary["verdict"], summary["complete"], summary["paths"],
                          [finding["line"] for finding in summary["findings"]]),
                         ("bugs", True, 64, [10]), context)

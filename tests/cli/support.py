"""What the command-line tests share: a scratch folder to work in, and ways to run Tine there."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

TINE = os.path.abspath(os.environ.get("TINE", "build/tine"))
BUILD = Path(TINE).parent
CLANG = os.environ.get("CLANG", "clang-22")
HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <tine.h>\n"

# Bodies of main. Each starts on line 6 of its file.
THREE_PATHS = """int x = tine_int("x");
if (x < 0) { puts("negative"); return 1; }
if (x == 1234) { puts("magic"); return 2; }
return 0;"""
DIVIDES = """int x = tine_range(0, 10, "x");
return 100 / (x - 7);"""
TWO_FINDINGS = """int x = tine_range(0, 10, "x");
if (x == 3) abort();
return 100 / (x - 7);"""
SPINS = """tine_int("x");
for (volatile unsigned i = 0;; i++) {}"""
# Paths that hold different pointers, and read them all, can be neither merged nor pruned.
EXPLODES = """unsigned char text[200];
TINE_SYMBOLIC(text);
const char *volatile marks[200] = {0};
for (int i = 0; i < 200; i++) if (text[i] > 'm') marks[i] = "";
for (int i = 0; i < 200; i++) (void)marks[i]; return 0;"""
# Factoring a product of two 64-bit primes.
HARD_QUERY = """unsigned long long a, b;
TINE_SYMBOLIC(a);
TINE_SYMBOLIC(b);
unsigned __int128 product = (unsigned __int128)12764787846358441471ULL * 15795224379403546901ULL;
return (unsigned __int128)a * b == product ? puts("factored") : 0;"""


class TineTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, contents: str | bytes) -> str:
        encoded = contents.encode() if isinstance(contents, str) else contents
        (self.folder / name).write_bytes(encoded)
        return name

    def program(self, body: str, name: str = "a.c") -> str:
        return self.write(name, f"{HEADERS}int main(int argc, char **argv) {{\n{body}\n}}\n")

    def execute(self, *command: str | Path, status: int, **options: Any) -> str:
        """Run a command, check its exit status, and return all that it printed."""
        options.setdefault("input", "")
        done = subprocess.run(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            encoding="utf-8", check=False, **options,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return str(done.stdout)

    def tine(self, *arguments: str, status: int = 0, **options: Any) -> str:
        return self.execute(TINE, *arguments, status=status, **options)

    def clang(self, *arguments: str | Path) -> None:
        self.execute(CLANG, "-g", f"-I{BUILD / 'include'}", *arguments, status=0)

    def summary(self, run: str = "tine-last") -> Any:
        return json.loads((self.folder / run / "summary.json").read_text(encoding="utf-8"))

    def reasons(self) -> set[str]:
        return {entry["reason"] for entry in self.summary()["incomplete"]}

    def kinds(self) -> list[str]:
        return sorted(finding["kind"] for finding in self.summary()["findings"])

    def finding_test(self) -> str:
        return f"tine-last/{self.summary()['findings'][0]['test']}"

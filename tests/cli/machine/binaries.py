"""Builds programs and libraries that are machine code alone."""
import re
import shutil

from support import BUILD, CLANG, TineTest

# The first byte of the argument chooses a bug.
BUGS = """char *volatile block = malloc(8);
volatile int zero = 0;
int *volatile nowhere = 0;
switch (argv[1][0]) {
case 'd': return 100 / zero;
case 'n': return *nowhere;
case 'a': abort();
case 'o': block[8] = 1; break;
case 'u': free(block); return block[0];
case 'f': free(block); break;
case 'l': block = 0; break;
}
free(block);
puts("done");
return 0;"""
MAGIC = """if (argv[1][0] != 'h') return 0;
if (argv[1][1] != 'i') return 1;
puts("magic");
return 2;"""


class MachineTest(TineTest):
    def binary(self, body: str, *flags: str, name: str = "prog") -> str:
        """A stripped program, whose source is gone."""
        return self.link(self.program(body), name, *flags)

    def library(self, source: str, *flags: str, name: str = "libown.so") -> str:
        return self.link(self.write("own.c", source), name, "-shared", "-fPIC", *flags)

    def link(self, source: str, name: str, *flags: str) -> str:
        self.execute(CLANG, "-w", f"-I{BUILD / 'include'}", source, "-o", name,
                     *([] if "-gdwarf-4" in flags else ["-s"]), *flags, status=0)
        (self.folder / source).unlink()
        return f"./{name}"

    def address(self, file: str, pattern: str) -> int:
        """Of the last instruction that matches, as objdump shows it."""
        if not shutil.which("objdump"):
            self.skipTest("objdump is not installed")
        listing = self.execute("objdump", "-d", "-Mintel", "--no-show-raw-insn", "-j", ".text",
                               file, status=0)
        return int(re.findall(rf"^ *([0-9a-f]+):\s+{pattern}", listing, re.M)[-1], 16)

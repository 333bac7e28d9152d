"""Functions are lowered at their first call, and no result depends on the order of those calls."""
import resource
import shutil
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import CLANG, DIVIDES, TINE, TineTest

ALL = ("--exact", "--tests=all")
COUNT = 6

# Each function is the first to name a variable, a label and its part of libc. It prints their
# addresses and the start of a jmp_buf, and forks on them, so that they are in a state's conditions.
STEP = r"""
static char cells@[4];
static int step@(unsigned x) {
  static void *const labels[] = {&&even, &&odd};
  jmp_buf place;
  unsigned start[2];
  if (!setjmp(place))
    longjmp(place, 1);
  memcpy(start, place, sizeof start);
  printf("%p %p %p %u %d;", (void *)step@, (void *)cells@, labels[1], start[1], CALL);
  for (volatile int spin = 0; spin < SPIN; spin++) {}
  if ((char *)(cells@ + x % 4) == cells@ + @ % 4)
    return 100 / (int)(x - @ % 4 - 8);
  if (x > 1000 && x < 10)
    return never_called(@);
  goto *labels[x & 1];
even:
  return 1;
odd:
  return 2;
}
"""
CALLS = ('atoi("1")', '(int)strtod("2", 0)', "toupper('a')", '(int)strspn("ab", "a")',
         "(int)__builtin_floor(rand() % 1 + 0.5)", '!!strstr("abc", "c")')
PROGRAM = r"""#include <ctype.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
int lacking(int), lacking_but_unreachable(int);
int unreachable(int x) { return x ? lacking_but_unreachable(x) : 0; }
int (*unreachable_table[])(int) = {unreachable};
static int never_called(int x) {
  if (x > 2)
    return lacking(x);
  return 0;
}
""" + "".join(STEP.replace("@", str(i)).replace("CALL", CALLS[i]) for i in range(COUNT)) + f"""
int (*const steps[])(unsigned) = {{{", ".join(f"step{i}" for i in range(COUNT))}}};
int main(void) {{
  int which = tine_range(0, {COUNT}, "which"), x = tine_range(0, 16, "x");
  return steps[which](x) + (x > 14 ? steps[{COUNT - 1} - which](x - 1) : 0);
}}
"""

# Large enough to be read lazily. `invalid` uses a value that does not dominate the use.
LARGE = """@padding = constant [300000 x i8] c"{padding}"
declare void @klee_warning(ptr)
@text = constant [8 x i8] c"started\\00"
define i32 @invalid() {{
  %a = add i32 {operand}, 1
  %b = add i32 2, 1
  ret i32 %a
}}
define i32 @main(i32 %count) {{
  call void @klee_warning(ptr @text)
  %many = icmp sgt i32 %count, 5
  br i1 %many, label %call, label %leave
call:
  %result = call i32 @invalid()
  ret i32 %result
leave:
  ret i32 0
}}
"""


class Growth(TineTest):
    def prepare(self, spin: int = 0) -> list[str]:
        """--focus lowers everything before the search, so the run `whole` is the reference."""
        self.clang("-c", "-emit-llvm", f"-DSPIN={spin}", self.write("a.c", PROGRAM))
        self.tine("run", "a.bc", *ALL, "--focus=*.c", "--out=whole", status=1)
        self.assertEqual(len(self.summary("whole")["findings"]), COUNT)
        return ["a.bc", *ALL]

    def outcome(self, run: str) -> dict[str, object]:
        summary = self.summary(run)
        with closing(sqlite3.connect(self.folder / run / "run.db")) as database:
            outputs = sorted(database.execute("SELECT stdout FROM tests WHERE outcome = 'exit'"))
            lines = database.execute("SELECT line, covered FROM lines").fetchall()
            digest = database.execute(
                "SELECT value FROM setup WHERE name = 'program_digest'").fetchall()
        return {**{key: summary[key] for key in ("complete", "paths", "coverage")},
                "outputs": outputs, "lines": lines, "digest": digest,
                "findings": sorted((each["kind"], each["line"]) for each in summary["findings"])}

    def assert_as_whole(self, run: str) -> None:
        self.assertEqual(self.outcome(run), self.outcome("whole"))

    def test_searchers(self):
        words = self.prepare()
        for searcher in "dfs", "bfs", "random-path", "coverage":
            said = self.tine("run", *words, f"--search={searcher}", f"--out={searcher}", status=1)
            self.assert_as_whole(searcher)
            self.assertEqual(said.count("what is undefined: lacking\n"), 1)

    def test_workers_and_a_run_that_outlasts_its_first_checkpoint(self):
        words = self.prepare(spin=500000)
        for jobs in 1, 3:
            self.tine("run", *words, f"--jobs={jobs}", f"--out={jobs}", status=1)
            self.assert_as_whole(str(jobs))
            self.assertIn("step3", self.tine("profile", str(jobs)))

    def test_resuming(self):
        words = self.prepare()
        self.tine("run", *words, "--search=dfs", "--stop-on-finding", "--out=out", status=1)
        self.tine("resume", "out", "--max-instructions=20000", status=1)
        self.assertFalse(self.summary("out")["complete"])
        self.tine("resume", "out", "--jobs=2", status=1)
        self.assert_as_whole("out")

    def test_shards(self):
        words = self.prepare()
        self.tine("split", *words, "--shards=2", "--depth=3", "--out=split", status=1)
        for shard in 2, 1:
            self.tine("resume", f"split/shards/{shard}", status=1)
        self.tine("merge", "split", "--out=merged", status=1)
        self.assert_as_whole("merged")

    def test_reuse_finds_nothing_changed(self):
        self.prepare()
        self.tine("run", "a.bc", "--search=bfs", "--out=first", status=1)
        self.tine("run", "a.bc", "--reuse=first", "--out=second", status=1)
        self.assertEqual(self.summary("second")["coverage"], self.summary("whole")["coverage"])
        self.assertEqual(len(self.summary("second")["findings"]), COUNT)

    def test_a_run_whose_addresses_have_moved_cannot_be_resumed(self):
        self.write("a.c", PROGRAM)
        self.tine("run", "a.c", "-DSPIN=0", "--max-instructions=1000", "--out=out")
        self.write("a.c", PROGRAM.replace("int lacking(", "char unused[9000]; int lacking(", 1))
        self.assertIn("--reuse", self.tine("resume", "out", status=2))
        self.write("a.c", PROGRAM.replace("unreachable(x) : 0;", "unreachable(x) : 1;"))
        self.tine("resume", "out", status=1)

    def test_little_address_space(self):
        if b"libasan.so" in Path(TINE).read_bytes():
            self.skipTest("AddressSanitizer needs terabytes")
        words = self.prepare()
        self.tine("run", *words, "--out=out", status=1,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2))
        self.assert_as_whole("out")

    def large(self, operand: str) -> str:
        self.write("a.ll", LARGE.format(padding="x" * 300000, operand=operand))
        assembler = Path(shutil.which(CLANG) or CLANG).resolve().with_name("llvm-as")
        self.execute(assembler, "--disable-verify", "a.ll", status=0)
        return "a.bc"

    def test_a_function_that_is_not_called_is_not_read_before_the_search(self):
        said = self.tine("run", self.large("%b"), status=2)
        self.assertLess(said.index("started"), said.index("a.bc is not a valid LLVM module"))
        self.assertNotIn("verdict", said)
        self.tine("run", self.large("3"), "--require-safe")

    def test_a_baseline_keeps_bitcode_that_was_read_lazily(self):
        self.tine("cc", "-g", self.program(DIVIDES), "-o", "built")
        self.tine("run", "built", "--max-instructions=1", "--out=base")
        self.tine("run", "built", "--baseline=base")  # only the copy can show that it is no news
        self.assertEqual(self.kinds(), ["division-by-zero"])


if __name__ == "__main__":
    unittest.main()

"""--reuse repeats little of an earlier run's work, and finds what a fresh run finds."""
import sys
import unittest
from pathlib import Path

from checksums import rewrite
from support import TINE, TineTest

ROOT = Path(__file__).resolve().parents[3]
COMMANDS = (ROOT / "bench/reuse/commands.c").read_text().replace("% 4093", "% 4096")

# The second subtree's fault is a repeat, until an edit mends the first.
REPEAT = """#include <tine.h>
static int ratio(int divisor) { return 9 / divisor; }
static int first(int x) { return x - 3; }
int main(void) {
  int x = tine_int("x");
  if (x < 100)
    return ratio(first(x & 3));
  if (x & 64)
    return 1;
  if (x & 32)
    return 2;
  return ratio(x & 1);
}
"""

# The only way to `ratio` is through a pointer, which HOLDER declares and POINTER reads.
POINTED = """#include <tine.h>
int ratio(int x);
#ifdef ZERO
int ratio(int x) { return 9 / ((x & 255) - ZERO); }
#endif
HOLDER;
int main(void) {
  int x = tine_int("x");
  return x < 0 ? 1 : ((int (*)(int))(POINTER))(x);
}
"""

# Only a back end's answers are stored, and these stages would leave it few questions.
ASK_THE_BACKEND = "--disable=integers,diagrams,bit-slicing,congruence"


class Reuse(TineTest):
    def explore(self, out, *options, status=1):
        self.tine("run", "a.c", f"--out={out}", ASK_THE_BACKEND, *options, status=status)
        return self.summary(out)

    def test_an_unchanged_program_asks_no_back_end(self):
        self.write("a.c", COMMANDS)
        for tests in ("new", "all"):
            first = self.explore(f"{tests}1", f"--tests={tests}")
            second = self.explore(f"{tests}2", f"--tests={tests}", f"--reuse={tests}1")
            self.assertGreater(first["solver"]["backend_queries"], 10)
            self.assertEqual(second["solver"]["backend_queries"], 0)
            for key in ("verdict", "complete", "paths", "coverage"):
                self.assertEqual(second[key], first[key])

    def test_it_says_what_it_reused(self):
        self.write("a.c", COMMANDS)
        first = self.explore("first", "--exact")
        self.assertNotIn("reuse", first)
        for tests, key in ("new", "subtrees_skipped"), ("all", "answers_taken"):
            said = self.tine("run", "a.c", "--exact", "--reuse=first", f"--tests={tests}",
                             ASK_THE_BACKEND, status=1)
            reuse = self.summary()["reuse"]
            self.assertGreater(reuse[key], 0)
            self.assertEqual(reuse["tests_rerun"], first["tests"] if tests == "new" else 0)
            self.assertRegex(said, "reused from first: {tests_rerun} tests rerun, {answers_taken} "
                             "answers? taken, {subtrees_skipped} finished".format(**reuse))

    def test_an_edited_leaf_costs_a_fraction(self):
        self.write("a.c", COMMANDS)
        first = self.explore("first", "--exact")
        self.write("a.c", COMMANDS.replace("== LIMIT", "== LIMIT || a * b == 6"))
        kept = self.explore("kept", "--exact", "--reuse=first")
        self.assertGreater(kept["engine"]["skipped"], 0)
        # The finding in main is mended, and the edit moves its line.
        self.write("a.c", "\n" + COMMANDS.replace("== LIMIT", "== LIMIT + 7"))  # a prime
        mended = self.explore("mended", "--exact", "--reuse=first", status=0)
        self.assertEqual(mended["verdict"], "safe")
        for run in kept, mended:
            self.assertLess(5 * run["solver"]["backend_queries"],
                            first["solver"]["backend_queries"])

    def test_a_repeat_of_a_mended_finding_is_not_skipped(self):
        self.write("a.c", REPEAT)
        self.explore("first", "--search=dfs")
        self.write("a.c", REPEAT.replace("x - 3", "x + 3"))
        second = self.explore("second", "--reuse=first")
        self.assertEqual([each["line"] for each in second["findings"]], [2])

    def test_an_edit_behind_a_pointer_is_not_skipped(self):
        for name, holder, pointer in (
            ("plain", "int (*held)(int) = ratio", "held"),
            ("packed", "struct __attribute__((packed)) { char tag; void *to; } held = {1, ratio}",
             "held.to"),
            ("tagged", "long held = (long)ratio + 1", "held - 1"),
        ):
            with self.subTest(name):
                self.write("a.c", POINTED.replace("HOLDER", holder).replace("POINTER", pointer))
                self.assertEqual(self.explore(name, "-DZERO=777", status=0)["verdict"], "safe")
                self.explore(f"{name}-edited", "-DZERO=77", f"--reuse={name}")

    def test_a_definition_that_is_removed_is_a_change(self):
        holder = "int other(int); void *to[] = {ratio, other}"
        self.write("a.c", POINTED.replace("HOLDER", holder).replace("POINTER", "to[0]"))
        self.explore("first", "-DZERO=777", "--tests=none", status=0)
        self.assertEqual(self.explore("second", "--reuse=first", status=0)["verdict"], "unknown")

    def test_exact_counts_its_own_paths(self):
        self.program("""char text[4];
TINE_SYMBOLIC(text);
int sum = 0;
for (int i = 0; i < 4; i++) if (text[i] > 9) sum += i;
return sum;""")
        self.assertLess(self.explore("first", "--enable=merge", status=0)["paths"], 16)
        self.assertEqual(self.explore("second", "--exact", "--reuse=first", status=0)["paths"], 16)

    def test_faults_that_need_confirming_skip_nothing(self):
        self.write("a.c", REPEAT)
        for name, option in ("passes", "--passes=O2"), ("checked", "--cross-check=z3"):
            self.explore(name, option)
            second = self.explore(f"{name}-again", option, f"--reuse={name}")
            self.assertEqual(second["engine"]["skipped"], 0)

    def test_a_checkpoint_ahead_of_its_findings_skips_nothing(self):
        """That is what a reader sees of a run that is still going."""
        self.write("a.c", REPEAT)
        self.explore("first", "--tests=none")
        rewrite(self.folder / "first",
                "DELETE FROM frames; DELETE FROM notes; DELETE FROM findings; DELETE FROM tests")
        self.explore("second", "--tests=none", "--reuse=first")

    def test_a_larger_bound_goes_further(self):
        self.program('int n = tine_int("n"), i = 0;\nwhile (i < n) i++;\nreturn 7 / (i - 5);')
        self.assertEqual(self.explore("first", "--loop-bound=3", status=0)["verdict"], "unknown")
        self.explore("second", "--loop-bound=6", "--reuse=first")

    def test_other_checks_skip_nothing(self):
        self.write("a.c", REPEAT)
        self.explore("first", "--no-check=division-by-zero", status=0)
        self.explore("second", "--reuse=first")

    def test_seeded_edits_agree_with_fresh_runs(self):
        printed = self.execute(sys.executable, ROOT / "scripts/check-reuse", "--count=6",
                               "--edits=5", status=0, env={"TINE": TINE, "PATH": "/usr/bin:/bin"})
        self.assertRegex(printed, r"0 differing, \d+ runs, [1-9]\d* skipping")


if __name__ == "__main__":
    unittest.main()

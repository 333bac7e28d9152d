"""Hot code is compiled, wherever that is allowed, and nothing else changes."""
import os
import unittest
from pathlib import Path

from support import CLANG, HEADERS, TineTest

HOT = HEADERS + """
static unsigned table[64];
static unsigned churn(unsigned seed) {
  for (int i = 0; i < 400000; i++)
    seed = table[seed % 64] += seed * 33u + (unsigned)i;
  return seed;
}
int main(void) {
  int choice = tine_split(tine_range(0, 8, "choice"));
  printf("%u\\n", churn((unsigned)choice));
  return 100 / (choice - 5);
}
"""


class Compiler(TineTest):
    def run_hot(self, *options, **environment):
        self.tine("run", self.write("hot.c", HOT), "--tests=all", *options, status=1,
                  env=os.environ | environment)
        summary = self.summary()
        self.assertEqual((summary["paths"], self.kinds()), (8, ["division-by-zero"]))
        return summary["jit"]["compiled_instructions"] / summary["engine"]["instructions"]

    def shimmed(self):
        self.execute(CLANG, "-shared", "-fPIC", Path(__file__).parents[1] / "code_pages.c",
                     "-o", "shim.so", status=0)
        return {"LD_PRELOAD": str(self.folder / "shim.so"),
                "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0"}

    def test_hot_code_is_compiled_and_never_writable(self):
        self.assertGreater(self.run_hot(**self.shimmed()), 0.9)
        self.tine("replay", "tine-last")

    def test_the_interpreter_runs_where_code_is_forbidden(self):
        self.assertEqual(self.run_hot(REFUSE_CODE="1", **self.shimmed()), 0)
        refused = self.summary()["engine"]
        self.assertEqual(self.run_hot("--disable=jit"), 0)
        self.assertEqual(self.summary()["engine"], refused)

    def test_workers_compile(self):
        self.assertGreater(self.run_hot("--jobs=2"), 0.5)

    def test_the_profile_shows_compiled_code(self):
        self.run_hot()
        self.tine("profile", "tine-last", "--folded", "stacks")
        stacks = dict(line.rsplit(" ", 1)
                      for line in (self.folder / "stacks").read_text().splitlines())
        in_churn = sum(int(count) for stack, count in stacks.items() if "churn" in stack)
        self.assertGreater(in_churn, 0.5 * sum(map(int, stacks.values())))


if __name__ == "__main__":
    unittest.main()

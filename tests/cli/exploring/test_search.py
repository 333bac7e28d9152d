"""The order of a search, and how hard it tries, change nothing that it finds."""
import unittest

from support import TineTest

SORTS = """
int a[4];
TINE_SYMBOLIC(a);
for (int i = 1; i < 4; i++)
  for (int j = i; j > 0 && a[j - 1] > a[j]; j--) {
    int kept = a[j];
    a[j] = a[j - 1];
    a[j - 1] = kept;
  }
switch (a[0] * 3u) {
case 3: return 1;
case 6: case 7: return 2;
}
tine_assert(a[1] <= a[2]);
"""
# The error needs four turns of a loop that need never end, and all other code is soon covered.
FOUR_TURNS = """
int stage = 0, is_open = 0;
while (tine_int("more"))
  switch (tine_int("command")) {
  case 0: if (stage == 0) { if (!tine_int("fails")) is_open = 1; stage++; } break;
  case 1: if (stage == 1) stage++; break;
  case 2: if (stage == 2) stage++; break;
  case 3: if (stage == 3) { tine_assert(is_open); is_open = stage = 0; } break;
  }
"""
# Makes far more terms than are kept, while other states wait with terms of their own.
CHURNS = """
unsigned x = tine_int("x"), kept[2] = {x * 3, x * 5};
for (unsigned bit = 1; bit < 4; bit *= 2)
  if (x & bit)
    kept[0] += bit;
for (unsigned i = 0; i < 100000; i++) {
  volatile unsigned unused = (x ^ i) * (x + i);
  (void)unused;
}
tine_assert(kept[0] == x * 3 + (x & 3) && kept[1] == x * 5);
"""
# Nobody factors this number, and the other bug must not wait for it.
FACTORS = """
unsigned long long a, b;
TINE_SYMBOLIC(a);
TINE_SYMBOLIC(b);
tine_assert((unsigned __int128)(a | 1) * (b | 1) !=
            (unsigned __int128)11400714819323198549u * 14029467366897019727u);
for (volatile int i = 0; i < 1000000; i++) {}
return 1 / tine_int("divisor");
"""


class Search(TineTest):
    def test_an_endless_dive_does_not_starve_shallow_paths(self) -> None:
        self.tine("cc", "-c", self.program(FOUR_TURNS), "-o", "a.o")
        for seed in range(40):
            self.tine("run", "a.o", "--random-seed", str(seed), "--stop-on-finding",
                      "--max-instructions", "1000000", status=1)

    def test_every_searcher_finds_the_same_paths(self) -> None:
        source = self.program(SORTS)
        for searcher in ("dfs", "bfs", "random-path", "coverage", "dfs,bfs,random-path,coverage"):
            for lazily in ("--enable", "--disable"):
                self.tine("run", source, "--exact", "--require-safe", "--search", searcher,
                          lazily, "lazy-fork")
                self.assertEqual(self.summary()["paths"], 24 * 3, searcher)

    def test_terms_are_reclaimed_under_waiting_states(self) -> None:
        self.tine("run", self.program(CHURNS), "--require-safe", "--search=bfs")
        self.assertGreater(self.summary()["engine"]["collections"], 0)
        self.assertEqual(self.summary()["paths"], 4)

    def test_a_hard_query_waits(self) -> None:
        self.tine("run", self.program(FACTORS), "--stop-on-finding", "--max-solver-time=1h",
                  status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])
        self.assertGreater(self.summary()["engine"]["deferrals"], 0)


if __name__ == "__main__":
    unittest.main()

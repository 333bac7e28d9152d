"""The cache of states and symmetry, on thread pools and their kin."""
import unittest
from pathlib import Path

from support import TineTest

POOLS = Path(__file__).resolve().parents[2] / "programs/threads/pools"
# A program, some of its text, what replaces that, and a finding that it then has.
BUGS = [
    ("pool", "while (pool.head == pool.tail &&", "if (pool.head == pool.tail &&", "assertion"),
    ("pool", "cond_broadcast", "cond_signal", "deadlock"),
    ("pool", "    pthread_mutex_lock(&pool.lock);\n    pool.total += job + 1;\n",
     "    pool.total += job + 1;\n    pthread_mutex_lock(&pool.lock);\n", "data-race"),
    ("pool", "if (pool.head == pool.tail) {", "if (pool.is_shut) {", "assertion"),
    ("pool", "pool.total += job + 1;", "pool.total += job + 1 + (!job && pool.total == 5);",
     "assertion"),
    ("heap_pool", "while (pool->unfinished)", "while (pool->first)", "data-race"),
    ("heap_pool", "    pool->last = &pool->first;\n  pthread_mutex_unlock",
     "    {}\n  pthread_mutex_unlock", "use-after-free"),
    ("heap_pool", "  free(first);", "  if (pool->unfinished != 3)\n    free(first);",
     "memory-leak"),
    ("bounded_buffer", "while (count == 2)", "if (count == 2)", "assertion"),
    ("bounded_buffer", "    pthread_cond_signal(&has_item);",
     "    if (count == 1)\n      pthread_cond_signal(&has_item);", "deadlock"),
    ("counter", "counter += amount;", "counter += amount + (amount == 77 && counter == 616);",
     "assertion"),
    ("readers_and_writers", "while (is_written || readers)", "while (is_written || readers > 1)",
     "data-race"),
    ("phases", "    pthread_barrier_wait(&barrier);",
     "    if (phase < 2)\n      pthread_barrier_wait(&barrier);", "assertion"),
    ("philosophers", "left < right ? left : right", "left", "deadlock"),
]


class ThreadPools(TineTest):
    def prove(self, *words):
        self.tine("run", str(POOLS / "pool.c"), "--require-safe", *words)
        return self.summary()

    def test_each_reduction_has_its_name(self):
        names = {"state-cache": "cached_schedules", "symmetry": "mirrored_schedules"}
        small = ["-DWORKERS=2", "-DJOBS=1"]
        every = self.prove(*small, "--exact")
        self.assertEqual([every["engine"][counter] for counter in names.values()], [0, 0])
        for off in names:
            summary = self.prove(*small, f"--disable={off}")
            self.assertLess(summary["paths"], every["paths"])
            for name, counter in names.items():
                self.assertEqual(summary["engine"][counter] > 0, name != off, (off, name))

    def test_every_way_of_searching_proves_a_pool_in_few_paths(self):
        for options in ([], ["--search=dfs"], ["--search=bfs"], ["--jobs=3"]):
            self.assertLess(self.prove(*options)["paths"], 1000, options)

    def plant(self, name, old, new):
        text = (POOLS / f"{name}.c").read_text()
        self.assertIn(old, text)
        return self.write("a.c", text.replace(old, new))

    def test_planted_bugs_are_found_and_replay(self):
        for name, old, new, kind in BUGS:
            with self.subTest(name=name, new=new):
                self.tine("run", self.plant(name, old, new), "--stop-on-finding", status=1)
                self.assertIn(kind, [each["kind"] for each in self.summary()["findings"]])
                self.assertIn("confirmed", self.tine("replay", self.finding_test()))

    def test_a_rare_order_is_found_by_workers_and_across_sessions(self):
        source = self.plant(*BUGS[4][:3])
        self.tine("run", source, "--jobs=3", status=1)
        self.tine("run", source, "--out=stopped", "--max-instructions=5000", "--require-safe",
                  status=4)
        self.tine("resume", "stopped", "--max-instructions=100000000", status=1)
        self.assertTrue(self.summary("stopped")["complete"])


if __name__ == "__main__":
    unittest.main()

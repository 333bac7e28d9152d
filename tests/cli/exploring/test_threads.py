"""Schedules: that none is missed, that they replay, and that they survive being shared out."""
import subprocess
import sys
import unittest
from pathlib import Path

from support import TINE, TineTest

ROOT = Path(__file__).resolve().parents[3]
PROGRAMS = ROOT / "tests/programs/threads"

# Each order of the six holds of the lock prints its own number: there are 6! / 2^3 of them.
ORDERS = r"""#include <pthread.h>
#include <stdio.h>
#include <tine.h>
static pthread_mutex_t lock;
static unsigned order;
static void *work(void *number) {
  for (int i = 0; i < 2; i++) {
    pthread_mutex_lock(&lock);
    order = order * 4 + (unsigned)(long)number;
    pthread_mutex_unlock(&lock);
    for (volatile int spin = 0; spin < 300; spin++) {}
  }
  return NULL;
}
int main(void) {
  pthread_t threads[3];
  for (long i = 0; i < 3; i++)
    pthread_create(&threads[i], NULL, work, (void *)i);
  for (int i = 0; i < 3; i++)
    pthread_join(threads[i], NULL);
  if (tine_int("late") > 0)
    printf("%u", order);
}
"""


class Threads(TineTest):
    def test_reduction_misses_no_interleaving(self):
        self.assertRegex(self.execute(sys.executable, ROOT / "scripts/check-schedules",
                                      "--count=72", status=0),
                         r" [1-9]\d* cached, [1-9]\d* mirrored, 0 differing")

    def test_no_order_of_system_calls_is_missed(self):
        self.assertRegex(self.execute(sys.executable, ROOT / "scripts/check-processes",
                                      "--first=70", "--count=42", status=0),
                         r" [1-9]\d{2,} outcomes, \d+ paths, 0 differing")

    def test_every_way_of_searching_takes_each_order_of_processes(self):
        words = ["run", ROOT / "tests/programs/processes/orders/file_locks.c", "--require-safe"]
        for options in (["--search=dfs"], ["--search=bfs"], ["--jobs=2"], ["-m32"]):
            self.tine(*words, *options)
        self.tine(*words, "-DCHILDREN=2", "--out=stopped", "--max-instructions=40000", status=4)
        while not self.summary("stopped")["complete"]:
            self.tine("resume", "stopped", "--max-instructions=400000")
        self.assertEqual(self.summary("stopped")["verdict"], "safe")

    def test_every_way_of_searching_takes_each_order_once(self):
        words = ["run", self.write("a.c", ORDERS), "--require-safe"]
        for options in ([], ["--search=dfs"], ["--search=bfs"], ["--jobs=3"]):
            self.tine(*words, *options)
            self.assertEqual(self.summary()["paths"], 180, options)
        self.tine(*words, "--out=stopped", "--max-instructions=40000", status=4)
        while not self.summary("stopped")["complete"]:
            self.tine("resume", "stopped", "--max-instructions=400000")
        self.assertEqual(self.summary("stopped")["paths"], 180)
        self.tine("split", "a.c", "--shards=3", "--queue=5", "--out=split")
        for shard in "123":
            self.tine("resume", f"split/shards/{shard}")
        self.tine("merge", "split", "--out=whole", "--require-safe")
        self.assertEqual(self.summary("whole")["paths"], 180)

    def test_a_bound_on_preemptions(self):
        source = str(PROGRAMS / "atomics/lost_update_with_no_race.c")
        self.tine("run", source, "--max-preemptions=1", status=1)
        self.tine("run", str(PROGRAMS / "races/lost_update_repaired.c"), "--max-preemptions=2",
                  "--require-safe")

    def test_a_test_shows_and_keeps_to_its_schedule(self):
        source = self.write("a.c", (PROGRAMS / "schedules/input_and_schedule.c").read_text())
        self.assertIn("amount = 77", self.tine("run", source, status=1))
        for command in ("show", "replay"):
            self.assertRegex(self.tine(command, self.finding_test()),
                             r"thread \d takes \d+ steps?, up to a.c:\d+ in withdraw")
        self.tine("run", source, "--follow", self.finding_test(), "--out=again", status=1)
        self.assertEqual(self.summary("again")["paths"], 1)
        self.write("a.c", (self.folder / "a.c").read_text().replace("balance -= ", "balance += "))
        self.assertIn("CONTRADICTED", self.tine("replay", self.finding_test(), status=1))

    def test_a_race_has_both_stacks(self):
        text = self.tine("run", self.write("a.c", """#include <pthread.h>
static int shared;
static void set(void) { shared = 1; }
static void *through_set(void *unused) { set(); return unused; }
static int get(void) { return shared; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, through_set, NULL);
  return get() + pthread_join(thread, NULL);
}
"""), status=1)
        for place in ("a.c:3", "a.c:4", "a.c:5", "a.c:9"):
            self.assertIn(place, text)

    def test_a_spurious_event_is_in_the_schedule(self):
        source = str(ROOT / "tests/programs/verdicts/threads/spurious_wakeup.c")
        self.assertRegex(self.tine("run", source, status=1), r"spurious 0, at \S+:\d+ in main")
        self.assertIn("confirmed", self.tine("replay", self.finding_test()))

    def test_thread_sanitizer_agrees(self):
        for name, races in (("races/lost_update", True), ("races/write_under_a_read_lock", True),
                            ("races/lost_update_repaired", False), ("every_primitive", False),
                            ("../verdicts/threads/relaxed_publish", True),
                            ("spinning/spin_locks", False)):
            self.execute(TINE, "cc", "-fsanitize=thread", PROGRAMS / f"{name}.c", "-o", "native",
                         status=0)
            native = subprocess.run(["setarch", "-R", "./native"], cwd=self.folder, text=True,
                                    capture_output=True, check=False)
            self.assertEqual("data race" in native.stderr, races, name)


if __name__ == "__main__":
    unittest.main()

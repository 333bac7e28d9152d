"""Workers, clusters, shards and resumed runs all follow the paths of a plain run."""
import fcntl
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing
from pathlib import Path

from checksums import rewrite, rewrite_journal_list
from support import BUILD, DIVIDES, HARD_QUERY, THREE_PATHS, TINE, TineTest

ROOT = Path(__file__).resolve().parents[3]
ALL = ("--exact", "--tests=all", "--quiet", "--disable=jit")  # so that a spin takes a while

# Each path prints its own name. It has hard conditions, a late input, choices and three findings.
PROGRAM = r"""#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>
int main(void) {
  unsigned char text[N];
  TINE_SYMBOLIC(text);
  unsigned name = 1;
  for (int i = 0; i < N; i++) {
    for (volatile int spin = 0; spin < SPIN; spin++) {}
    name *= 2;
    if (text[i] > text[(i + 1) % N] + i % 2)
      name++;
  }
  int late = tine_range(0, 3, "late");
  char *block = malloc(1);
  name = name * 2 + !block;
  if (late == 1)
    name += 1 << 20;
  printf("%x", name);
  assert(name != (1u << (N + 1)) + 10);
  if (name % 64 == 6)
    return 100 / (late - 2);
  free(block);
  return 0;
}
"""


class Sharing(TineTest):
    def prepare(self, size: int = 7, spin: int = 0) -> list[str]:
        self.write("a.c", PROGRAM)
        self.clang("-c", "-emit-llvm", f"-DN={size}", f"-DSPIN={spin}", "a.c", "-o", "a.bc")
        words = ["a.bc", *ALL, "--fail-allocations"]
        self.tine("run", *words, "--out=plain", status=1)
        return words

    def outcome(self, run: str) -> tuple[object, ...]:
        summary = self.summary(run)
        with closing(sqlite3.connect(self.folder / run / "run.db")) as database:
            names = sorted(database.execute("SELECT stdout FROM tests WHERE outcome = 'exit'"))
        self.assertEqual(len(list((self.folder / run).glob("tests/*"))), summary["tests"])
        return (summary["complete"], summary["paths"], summary["coverage"], names,
                sorted((each["kind"], each["line"]) for each in summary["findings"]))

    def assert_as_plain(self, run: str) -> None:
        self.assertEqual(self.outcome(run), self.outcome("plain"))
        self.assertEqual(len(self.summary(run)["findings"]), 3)
        self.assertFalse((self.folder / run / "frontier").exists())

    def wait_for(self, condition) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def test_jobs(self):
        words = self.prepare(spin=20000)
        for jobs in (2, 8):
            self.tine("run", *words, f"--jobs={jobs}", f"--out={jobs}", status=1)
            self.assert_as_plain(str(jobs))
        self.assertGreater(self.summary("8")["engine"]["rebuilt"], 0)
        self.assertIn("main", self.tine("profile", "8"))
        self.tine("replay", "8")
        self.tine("report", "8")

    def test_a_dead_worker_loses_nothing(self):
        words = self.prepare(spin=100000)
        with subprocess.Popen([TINE, "run", *words, "--jobs=2", "--out=out"], cwd=self.folder,
                              stderr=subprocess.DEVNULL) as run:
            self.wait_for((self.folder / "out/frontier/2.log").exists)
            workers = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
            os.kill(int(workers[0]), signal.SIGKILL)
        self.assert_as_plain("out")
        self.assertEqual(self.summary("out")["engine"]["worker_deaths"], 1)

    @unittest.skipUnless((BUILD / "runtime/tine-mpi.so").exists(), "built without MPI")
    def test_mpi_ranks_need_no_files(self):
        words = self.prepare(spin=2000)
        (self.folder / "empty").mkdir()
        command = [TINE, "run", *words, "--out=out"]
        self.execute("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl",
                     "self,vader", "-n", "1", *command, ":", "-n", "3", "--wdir", "empty", *command,
                     status=1, env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})
        self.assert_as_plain("out")
        self.assertEqual(os.listdir(self.folder / "empty"), [])

    def test_resume_after_each_kind_of_stop(self):
        words = self.prepare()
        self.tine("run", *words, "--out=out", "--stop-on-finding", status=1)
        self.tine("resume", "out", "--max-instructions=3000", status=1)
        self.tine("resume", "out", "--max-instructions=3000", "--jobs=2", status=1)
        said = self.tine("resume", "out", "--max-instructions=1", status=1)
        self.assertIn("to go on: tine resume out", said)
        (self.folder / "elsewhere").mkdir()
        for _ in range(2):
            self.execute("env", "-C", "elsewhere", TINE, "resume", "../out", status=1)
            self.assert_as_plain("out")

    def test_a_rebuilt_state_need_not_prove_its_checksum_again(self):
        demo = str(Path(__file__).resolve().parents[3] / "examples/demo.c")
        self.tine("run", demo, "--exact", "--max-instructions=10000", "--no-check=out-of-bounds")
        self.tine("resume", "tine-last", "--max-time=20")
        self.assertEqual(self.summary()["solver"]["backend_queries"], 0)

    def test_a_finding_just_after_a_stop_is_not_lost(self):
        source = self.program("""unsigned x = tine_int("x"), y = tine_int("y");
unsigned first = 9 / (x - 7);
return first + 9 / (y - 3);""")
        self.tine("run", source, "--stop-on-finding", status=1)
        self.assertEqual((len(self.kinds()), self.reasons()), (1, {"stop-on-finding"}))
        self.tine("run", source, "--reuse=tine-last", "--out=reused", status=1)
        self.assertEqual(len(self.summary("reused")["findings"]), 2)
        for _ in range(2):
            self.tine("resume", status=1)
            self.assertEqual((len(self.kinds()), self.reasons()), (2, set()))

    def test_resume_after_kills(self):
        command, draw = ["run", *self.prepare(spin=100000), "--out=out"], random.Random(1)
        for _ in range(6):
            with subprocess.Popen([TINE, *command], cwd=self.folder,
                                  stderr=subprocess.DEVNULL) as run:
                self.wait_for((self.folder / "out/tests/test000001.ktest").exists)
                time.sleep(draw.uniform(0, 0.12))
                run.kill()
            command = ["resume", "out", f"--jobs={draw.randint(1, 2)}"]
            self.tine("show", "out")
        self.tine(*command, status=1)
        self.assert_as_plain("out")

    def test_resume_after_a_full_disk(self):
        words = self.prepare(size=10, spin=3000)

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (110000, 110000))
        self.assertIn("run.db", self.tine("run", *words, "--out=out", status=3, preexec_fn=limit))
        self.tine("resume", "out", status=1)
        self.assert_as_plain("out")

    def test_a_query_that_a_stop_cuts_is_not_lost(self):
        self.tine("run", self.program(HARD_QUERY), "--max-time=0.5", "--search=dfs")
        self.tine("resume", "--max-solver-time=100ms")
        self.assertEqual(self.reasons(), {"solver-timeout"})

    def test_a_memory_limit_loses_nothing(self):
        source = self.program("""unsigned char text[10];
TINE_SYMBOLIC(text);
static char big[1 << 18];
for (int i = 0; i < 10; i++)
  for (int at = 0, mark = text[i] > 9 ? i + putchar(i) : 0; at < 1 << 18; at += 256)
    big[at] = mark;
return 0;""")
        self.tine("run", source, "--exact", "--search=bfs", "--max-memory=128M", "--require-safe")
        self.assertEqual(self.summary()["paths"], 1024)
        self.assertGreater(self.summary()["engine"]["shelved"], 0)

    def test_what_cannot_be_resumed_is_refused(self):
        self.tine("run", self.program("return tine_int(\"x\") > 0;"), "--out=out")
        before = (self.folder / "out/summary.json").read_bytes()
        self.program("return tine_int(\"x\") > 1;")
        self.assertIn("--reuse out", self.tine("resume", "out", status=2))
        self.assertEqual((self.folder / "out/summary.json").read_bytes(), before)
        self.assertIn("does not exist", self.tine("resume", "none", status=2))

    def test_damaged_rows_are_refused(self):
        for number, change in enumerate(["UPDATE kept SET bytes = bytes || x'0205'"
                                         " WHERE name = 'standing'",
                                         "INSERT INTO tests(number) VALUES(4000000000)"]):
            self.tine("run", self.program(HARD_QUERY), "--max-instructions=1", f"--out={number}")
            rewrite(self.folder / str(number), change)
            self.assertIn("is damaged", self.tine("resume", str(number), status=2))

    def test_a_damaged_journal_is_refused(self):
        words = self.prepare()
        self.execute(TINE, "run", *words, "--out=out", "--max-instructions=1500", status=0)
        journal = self.folder / "out/frontier/1.log"
        journal.write_bytes(journal.read_bytes()[:-3])
        before = self.summary("out"), (self.folder / "out/run.db").read_bytes()
        self.assertIn("cut short", self.tine("resume", "out", status=2))
        self.assertEqual((self.summary("out"), (self.folder / "out/run.db").read_bytes()), before)

    def test_a_state_that_a_worker_cannot_rebuild_fails_the_run(self):
        self.tine("split", self.program(THREE_PATHS), "--exact", "--shards=2", "--depth=1",
                  "--out=split")
        journal = self.folder / "split/shards/1/frontier/1.log"
        whole = journal.read_bytes()
        journal.write_bytes(whole[:1] + bytes([whole[1] & 0xf0 | 7]) + whole[2:])  # another kind
        rewrite_journal_list(self.folder / "split/shards/1")
        self.assertIn("damaged", self.tine("resume", "split/shards/1", "--jobs=2", status=3))
        journal.write_bytes(whole)
        rewrite_journal_list(self.folder / "split/shards/1")
        for shard in 1, 2:
            self.tine("resume", f"split/shards/{shard}")
        self.tine("merge", "split", "--require-safe")
        self.assertEqual(self.summary()["paths"], 3)

    def test_the_last_run_is_the_one_before_the_first_session(self):
        source = self.program(DIVIDES)
        self.tine("run", source, status=1)
        self.tine("run", source, "--baseline=tine-last", "--max-instructions=1")
        self.tine("resume")
        self.assertEqual(self.kinds(), ["division-by-zero"])

    def test_a_shard_that_was_never_filled_is_not_taken_as_done(self):
        self.tine("split", self.program(THREE_PATHS), "--exact", "--shards=2", "--depth=1",
                  "--out=split")
        self.tine("resume", "split/shards/1")
        rewrite(self.folder / "split/shards/2", "DELETE FROM kept")
        self.tine("merge", "split", "--require-safe", "--out=out", status=4)
        self.tine("resume", "out", "--require-safe")
        self.assertEqual(self.summary("out")["paths"], 3)

    def test_a_split_that_stops_among_its_seeds_loses_nothing(self):
        (self.folder / "seeds").mkdir()
        for seed in "ab":
            self.write(f"seeds/{seed}", seed * 4)
        self.tine("split", self.program(DIVIDES), "--seeds=seeds", "--shards=1",
                  "--max-instructions=1", "--out=split")
        self.tine("resume", "split/shards/1")
        self.tine("merge", "split", "--out=out")
        self.tine("resume", "out", status=1)

    def test_a_running_shard_is_not_merged(self):
        self.tine("split", self.program(THREE_PATHS), "--shards=1", "--out=split")
        lock = os.open(self.folder / "split/shards/1/run.lock", os.O_RDWR)
        self.addCleanup(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        self.assertIn("shards/1 is still running", self.tine("merge", "split", status=2))

    def test_more_shards_than_the_usual_limit_on_files(self):
        self.tine("split", self.program(THREE_PATHS), "--shards=40", "--out=split")

        def limit():
            hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, (32, hard))
        self.tine("merge", "split", "--require-safe", preexec_fn=limit)

    def test_shards(self):
        words = self.prepare()
        subprocess.run([TINE, "split", *words, "--shards=16", "--queue=40", "--out=split"],
                       cwd=self.folder, capture_output=True, check=False)
        for shard in range(1, 16):
            subprocess.run([TINE, "resume", f"split/shards/{shard}"], cwd=self.folder,
                           capture_output=True, check=False)
            self.assertNotEqual(self.summary(f"split/shards/{shard}")["verdict"], "safe")
        said = self.tine("merge", "split", "--out=early", status=1)
        self.assertIn("shard 16 of 16 is not finished", said)
        shutil.move(self.folder / "split/shards/16", self.folder / "moved")
        said = self.tine("merge", "split", "--out=part", status=1)
        self.assertIn("shard 16 of 16 is missing", said)
        losses = self.summary("part")["incomplete"]
        self.assertEqual([each["reason"] for each in losses], ["shards"])
        self.tine("resume", "part", status=1)
        self.assert_as_plain("part")

        subprocess.run([TINE, "resume", "moved"], cwd=self.folder, capture_output=True, check=False)
        shards = [f"split/shards/{shard}" for shard in range(1, 16)] + ["moved"]
        self.tine("merge", "split", *shards, "--out=whole", status=1)
        self.assert_as_plain("whole")
        said = self.tine("merge", "split", *shards, "moved", status=2)
        self.assertIn("shard 16 is doubled", said)
        self.assertIn("not a shard", self.tine("merge", "split", "plain", status=2))

    def test_a_split_stops_at_its_depth(self):
        self.prepare()
        said = self.tine("split", "a.bc", "--exact", "--shards=2", "--depth=3")
        self.assertIn("8 waiting states", said)

    def test_a_driver_and_passes_work_with_jobs(self):
        source = ROOT / "examples/functions/unescape.c"
        for options in (["--function=unescape"], ["--function=unescape", "--passes=O1"]):
            outcomes = []
            for jobs in (1, 2):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.tine("run", str(source), *options, "-DFAULTY", "--max-elements=4",
                          f"--jobs={jobs}", "--out=out", status=1)
                findings = self.summary("out")["findings"]
                outcomes.append(sorted((each["kind"], each["line"]) for each in findings))
                self.assertIn("unescape(", (self.folder / "out/tests.c").read_text())
            self.assertEqual(*outcomes)


if __name__ == "__main__":
    unittest.main()

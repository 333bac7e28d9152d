"""A reader of run.db never holds a run up, and a finished folder needs no writing to be read."""
import signal
import sqlite3
import subprocess
import time
import unittest
from collections.abc import Callable

from stored_runs import RUN, STOP, StoredRunTest
from support import EXPLODES, TINE


class Readers(StoredRunTest):
    def hold(self, run: str) -> sqlite3.Connection:
        reader = sqlite3.connect(f"file:{self.folder / run}/run.db?mode=rw", uri=True, timeout=60)
        self.addCleanup(reader.close)
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
        return reader

    def wait_for(self, condition: Callable[[], object], run: "subprocess.Popen[bytes]") -> None:
        while not condition():
            self.assertIsNone(run.poll())
            time.sleep(0.001)

    def test_a_reader_of_a_run_that_is_resumed(self) -> None:
        self.tine("run", *RUN, STOP, "--out=run")
        reader = self.hold("run")
        before = list(reader.iterdump())
        self.tine("resume", "run", status=1)
        self.assert_true_result("run")
        self.assertIn("a.c:10", self.tine("show", "run"))
        self.assertEqual(list(reader.iterdump()), before)

    def test_readers_from_the_start_to_the_last_commit(self) -> None:
        source = self.program(EXPLODES, "b.c")
        database = self.folder / "run/run.db"
        with subprocess.Popen([TINE, "run", source, "--out=run", "--quiet"],
                              cwd=self.folder) as run:
            try:
                self.wait_for(database.exists, run)
                first = self.hold("run")
                held = database.stat().st_ino
                self.wait_for(lambda: database.stat().st_ino != held, run)
                first.rollback()
                for _ in range(100):  # it must not take the new file's journal for its own
                    self.assertEqual(first.execute("PRAGMA quick_check").fetchall(), [("ok",)])
                    time.sleep(0.002)
                self.hold("run")
            finally:
                run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, 0)
        paths = self.summary("run")["paths"]
        self.tine("resume", "run", "--max-instructions=100000")
        self.assertGreater(self.summary("run")["paths"], paths)

    def test_a_folder_on_a_read_only_disk(self) -> None:
        self.tine("run", *RUN, "--out=run", status=1)
        self.tine("split", *RUN, "--shards=1", "--queue=4", "--out=split")
        self.tine("resume", "split/shards/1", status=1)
        self.assertEqual({path.name for path in self.folder.glob("run/*")},
                         {"run.db", "run.lock", "summary.json", "tests"})
        mounts = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", "run", str(self.folder / "run"),
                  "--ro-bind", "split", str(self.folder / "split")]
        if subprocess.run([*mounts, "true"], cwd=self.folder, check=False).returncode:
            self.skipTest("bubblewrap cannot work here")
        self.assertIn("a.c:10", self.execute(*mounts, TINE, "show", "run", status=0))
        self.execute(*mounts, TINE, "profile", "run", status=0)
        self.execute(*mounts, TINE, "run", *RUN, "--baseline=run", "--reuse=run", status=0)
        self.execute(*mounts, TINE, "merge", "split", "--out=merged", status=1)
        self.assert_true_result("merged")


if __name__ == "__main__":
    unittest.main()

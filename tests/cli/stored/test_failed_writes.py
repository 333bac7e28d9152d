"""Fails the first write, sync, close or rename of each command, then the second, and so on.

Each time there must be a clear error, and what was stored before must still give the true result.
The suite tries each kind of call on each file once; FAIL_EVERY_CALL=1 tries every call, both alone
and with all that follow it.
"""
import os
import re
import sqlite3
import unittest
from collections.abc import Callable
from pathlib import Path

from stored_runs import RUN, STOP, StoredRunTest
from support import CLANG

EVERY_CALL = "FAIL_EVERY_CALL" in os.environ
# Nothing is left to write by then: a commit has ended, the line is synced, or the file is empty.
HARMLESS = re.compile(r"close .*(run\.db(-journal)?( \(deleted\))?|run\.lock|journal\.jsonl)$"
                      # SQLite goes on where a folder cannot be synced.
                      r"|sync +/(run|out)$"
                      # It keeps a write-ahead log that it cannot copy into the database.
                      r"|close .*run\.stats.*|write .*run\.stats$")


class FailedWrites(StoredRunTest):
    has_reader = False

    def setUp(self) -> None:
        super().setUp()
        self.execute(CLANG, "-shared", "-fPIC", Path(__file__).parents[1] / "failing_writes.c",
                     "-o", "shim.so", status=0)
        (self.folder / "before").mkdir()

    def failing(self, command: str, number: int, **more: str) -> tuple[int, str, list[str]]:
        """Run it on a fresh copy of 'before', named 'disk'. Also return the calls that it made."""
        self.copy("before", "disk")
        reader = sqlite3.connect(self.folder / "disk/run/run.db" if self.has_reader else ":memory:")
        reader.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        log = self.folder / self.write("calls", "")
        status, said = self.attempt(*command.split(), env=os.environ | more | {
            "LD_PRELOAD": str(self.folder / "shim.so"), "FAIL_AT": str(number),
            "FAIL_UNDER": str((self.folder / "disk").resolve()), "FAIL_LOG": str(log),
            "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0"})
        reader.close()
        return status, said, [line.strip() for line in log.read_text().splitlines()]

    def sweep(self, command: str, usual: int, check: Callable[[], object] | None = None) -> None:
        """`check` looks at what is left. Without it, the same command must work afterwards."""
        status, said, calls = self.failing(command, 0)
        self.assertEqual(status, usual, said)
        self.assertTrue(calls)
        numbers = list(range(1, len(calls) + 1))
        if not EVERY_CALL:  # the first and the last of each
            pairs = list(zip(calls, numbers))
            numbers = sorted({*dict(pairs).values(), *dict(reversed(pairs)).values()})
        for number in numbers:
            for more in ({}, {"FAIL_ON": "1"}) if EVERY_CALL else ({},):
                status, said, made = self.failing(command, number, **more)
                if number > len(made):  # checkpoints follow the clock
                    continue
                with self.subTest(command, number=number, call=made[number - 1], **more):
                    if status != usual or not HARMLESS.match(made[number - 1]):
                        self.assertIn(status, (1,) if "klee" in command else (2, 3), said)
                        self.assertRegex(said, r"(?i)error: .*disk/")
                    self.assertEqual(list(self.folder.glob("disk/**/*.part")), [])
                    if check:
                        check()
                    else:
                        self.tine(*command.split(), status=usual)
        print(f"{command}: {len(numbers)} of {len(calls)} calls")

    def resumes(self, run: str = "disk/run") -> None:
        self.tine("resume", run, status=1)
        self.assert_true_result(run)

    def resumes_if_made(self, run: str = "disk/run") -> None:
        if (self.folder / run).exists():
            self.resumes(run)

    def opens_if_made(self) -> None:
        if (self.folder / "disk/run/run.db").exists():
            self.tine("show", "disk/run")

    def merges(self) -> None:
        self.remove("merged")
        self.assertIn(self.attempt("merge", "disk/run", "--out=merged")[0], (0, 1))
        self.resumes("merged")

    def test_run(self) -> None:
        for options, status in ("", 1), (STOP, 0), ("--jobs=2", 1):
            self.sweep(f"run {' '.join(RUN)} --out=disk/run {options}", status,
                       self.resumes_if_made)

    def test_diff(self) -> None:
        self.write("old.c", "int f(int x) { return x; }")
        self.write("new.c", "int f(int x) { return x == 5 ? 0 : x; }")
        self.clang("-c", "-emit-llvm", "old.c", "new.c")
        self.sweep("diff old.bc new.bc --function=f --out=disk/run", 1,
                   lambda: not (self.folder / "disk/run").exists()
                   or self.tine("resume", "disk/run", status=1))

    def test_resume(self) -> None:
        self.tine("run", *RUN, STOP, "--out=before/run")
        self.sweep("resume disk/run", 1, self.resumes)

    def test_the_journal_is_synced_before_the_commit_that_counts_it(self) -> None:
        self.tine("run", *RUN, "--max-instructions=400", "--out=before/run")
        calls = [call.split() for call in
                 self.failing("resume disk/run --max-instructions=300", 0)[2]]
        rest = calls[calls.index(["write", "/run/frontier/2.log"]):]
        self.assertLess(rest.index(["sync", "/run/frontier/2.log"]),
                        rest.index(["write", "/run/run.db"]))
        self.assertIn(["sync", "/run/run.db"], rest)

    def test_split(self) -> None:
        self.sweep(f"split {' '.join(RUN)} --shards=2 --queue=4 --out=disk/run", 0,
                   lambda: not (self.folder / "disk/run").exists() or self.merges())

    def test_merge(self) -> None:
        self.tine("split", *RUN, "--shards=2", "--queue=4", "--out=before/run")
        self.attempt("resume", "before/run/shards/1")

        def check() -> None:
            self.resumes_if_made("disk/out")
            self.merges()
        self.sweep("merge disk/run --out=disk/out", 0, check)

    def test_what_is_made_from_a_run(self) -> None:
        self.tine("run", *RUN, "--out=before/run", status=1)
        self.sweep("report disk/run", 0)
        self.sweep("profile disk/run --folded=disk/stacks", 0)
        self.sweep("replay disk/run/tests/test000001.ktest --json=disk/results", 0)
        self.sweep(f"run {' '.join(RUN)} --dump-ir=disk/a.ll", 1)

    def test_klee(self) -> None:
        self.sweep("klee --output-dir=disk/run --only-output-states-covering-new a.bc", 0,
                   self.opens_if_made)

    def test_lc3(self) -> None:
        self.write("a.asm", ".ORIG x3000\nHALT\n.END\n")
        self.sweep("lc3 --assemble a.asm --out=disk", 0)
        self.sweep("lc3 a.asm --out=disk/run", 0, self.opens_if_made)

    def test_study(self) -> None:
        self.write("a.plan", "version 1\ntime-limits 60s\nprogram a a.c\n")
        self.sweep("study a.plan --out=disk/out", 0)

    def test_a_commit_that_goes_round_a_reader(self) -> None:
        self.tine("run", *RUN, STOP, "--out=before/run")
        self.has_reader = True
        self.sweep("resume disk/run", 1, self.resumes)

    def test_cc(self) -> None:
        self.sweep("cc -c a.c -o disk/a.o", 0)


if __name__ == "__main__":
    unittest.main()

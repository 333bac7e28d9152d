"""Each limit and signal stops a run, says so, and leaves a whole run folder."""
import os
import signal
import subprocess
import unittest

from support import EXPLODES, HARD_QUERY, SPINS, THREE_PATHS, TINE, TWO_FINDINGS, TineTest

# Prints a finding, which shows that exploring has begun, and then never ends.
ANNOUNCES = f'volatile int big = 2147483647; big++;\n{SPINS}'


class Limits(TineTest):
    def assert_stopped(self, reason: str) -> None:
        self.assertIn(reason, self.reasons())
        summary = self.summary()
        self.assertFalse(summary["complete"])
        self.assertEqual(len(list(self.folder.glob("tine-last/tests/*"))), summary["tests"])
        self.assertIn(f"[{reason}]", self.tine("show", status=0))

    def status_after(self, number: int) -> int:
        command = [TINE, "run", self.program(ANNOUNCES)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            assert run.stderr
            for line in run.stderr:
                if "replay:" in line:
                    run.send_signal(number)
            return run.wait()

    def test_time_in_a_concrete_loop(self) -> None:
        self.tine("run", self.program(SPINS), "--max-time=0.5")
        self.assert_stopped("max-time")
        self.assertEqual(self.summary()["verdict"], "unknown")

    def test_time_inside_the_solver(self) -> None:
        for solver in ("sat", "z3"):
            self.tine("run", self.program(HARD_QUERY), "--max-time=1s", "--max-solver-time=1h",
                      "--solver", solver)
            self.assert_stopped("max-time")

    def test_solver_time(self) -> None:
        self.tine("run", self.program(HARD_QUERY), "--max-solver-time=200ms")
        self.assert_stopped("solver-timeout")

    def test_instructions(self) -> None:
        self.tine("run", self.program(SPINS), "--max-instructions=1000000")
        self.assert_stopped("max-instructions")
        self.assertAlmostEqual(self.summary()["instructions"], 1000000, delta=100000)

    def test_memory(self) -> None:
        hoards = EXPLODES.replace('marks[i] = "";', "memset(malloc(1 << 16), i + 1, 1 << 16);")
        self.tine("run", self.program(hoards), "--search=bfs", "--exact", "--max-memory=64M",
                  "--no-check=memory-leak", "--max-instructions=1000000")
        self.assertGreater(self.summary()["engine"]["shelved"], 0)
        self.assertEqual(self.reasons(), {"max-instructions"})

    def test_memory_for_one_path(self) -> None:
        self.tine("run", self.program("for (;;) memset(malloc(1 << 10), 1, 1 << 10);"),
                  "--max-memory=64M")
        self.assert_stopped("max-memory")

    def test_symbolic_size(self) -> None:
        source = self.program('free(malloc(tine_range(1, 1000, "size")));')
        self.tine("run", source, "--require-safe")
        self.tine("run", source, "--max-symbolic-size=100")
        self.assert_stopped("size-cap")

    def test_stop_on_finding(self) -> None:
        self.tine("run", self.program(TWO_FINDINGS), "--stop-on-finding", status=1)
        self.assertEqual(len(self.kinds()), 1)
        self.assert_stopped("stop-on-finding")

    def test_require_safe(self) -> None:
        self.tine("run", self.program(THREE_PATHS), "--require-safe")
        self.tine("run", self.program(SPINS), "--require-safe", "--max-instructions=999", status=4)

    def test_signals_end_the_run_in_order(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            self.assertEqual(self.status_after(number), 1)
            self.assert_stopped("interrupted")

    def never_compiles(self) -> str:
        os.mkfifo(self.folder / "slow.h")
        return self.write("a.c", '#include "slow.h"\n')

    def test_time_while_compiling(self) -> None:
        self.tine("run", self.never_compiles(), "--max-time=0.2", "--require-safe", status=4)
        self.assert_stopped("max-time")

    def test_signal_while_compiling(self) -> None:
        with subprocess.Popen([TINE, "run", self.never_compiles(), "--quiet"],
                              cwd=self.folder) as run:
            with open(self.folder / "slow.h", "w"):  # returns once clang is reading it
                run.send_signal(signal.SIGINT)
                self.assertEqual(run.wait(), 0)
        self.assert_stopped("interrupted")

    def test_a_crash_is_not_a_finding(self) -> None:
        self.assertEqual(self.status_after(signal.SIGABRT), 3)

    def test_a_file_that_cannot_be_written(self) -> None:
        source = self.program("static char big[1 << 20]; TINE_SYMBOLIC(big);")
        said = self.execute("prlimit", f"--fsize={1 << 19}", TINE, "run", source, status=3)
        self.assertIn("File too large", said)
        self.assertEqual(list(self.folder.glob("tine-last/tests/*")), [])
        self.assertIn("no verdict", self.tine("show"))


if __name__ == "__main__":
    unittest.main()

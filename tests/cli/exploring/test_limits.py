"""Each limit and signal stops a run, says so, and leaves a whole run folder."""
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from support import EXPLODES, HARD_QUERY, SPINS, THREE_PATHS, TINE, TWO_FINDINGS, TineTest

# Prints a finding, which shows that exploring has begun, and then never ends.
ANNOUNCES = f'volatile int big = 2147483647; big++;\n{SPINS}'
# One query, which would take gigabytes.
LONG_SUM = """static unsigned char bytes[100000];
unsigned sum = 0;
TINE_SYMBOLIC(bytes);
for (int i = 0; i < 100000; i++) sum += bytes[i];
tine_assert(sum != 12345);"""
HOARDS = "import time; [time.sleep(0.003) or bytes([1]) * 2**20 for _ in range(1000)]"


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

    def assert_memory_held(self, megabytes: int, *words: str, **options: Any) -> None:
        """The summary's peak is within a quarter of the limit, and no less than the kernel's."""
        command = [TINE, *words, f"--max-memory={megabytes}M", "--max-solver-time=1h"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL,
                              **options) as run:
            _, status, usage = os.wait4(run.pid, 0)
            run.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(run.returncode, 0)
        self.assertEqual(self.reasons(), {"max-memory"})
        if "__asan_init" not in Path(TINE).read_text(encoding="latin-1"):
            peak = self.summary()["memory_bytes"] / 2**20
            self.assertLess(max(peak, usage.ru_maxrss / 1024), megabytes * 1.25)
            self.assertGreater(peak, usage.ru_maxrss / 1024 * 0.85)

    def bitcode(self, source: str) -> str:
        """Compiled beforehand, so that the compiler's memory is not measured."""
        self.clang("-c", "-emit-llvm", source, "-o", f"{source}.bc")
        return f"{source}.bc"

    def test_memory_inside_each_solver(self) -> None:
        program = self.bitcode(self.program(LONG_SUM))
        for solver in ("auto", "sat", "z3", *filter(shutil.which, ("cvc5", "boolector"))):
            with self.subTest(solver):
                # Local search would invert the sum, and leave the back end nothing to do.
                self.assert_memory_held(100, "run", program, "--solver", solver,
                                        "--disable=local-search")

    def test_memory_of_a_solver_behind_a_script(self) -> None:
        self.write("cvc5", f"#!/bin/sh\n{sys.executable} -c '{HOARDS}'\nexit\n")
        (self.folder / "cvc5").chmod(0o755)
        self.assert_memory_held(100, "run", self.bitcode(self.program(HARD_QUERY)), "--solver=cvc5",
                                env=os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"})
        self.assertGreater(self.summary()["memory_bytes"], 100 << 20)

    def real_diff(self) -> list[str]:
        """The two are equal in the reals, and Z3 cannot show it."""
        function = ("double g(double a, double b, double c) {{ double s = a;\n"
                    "for (int i = 0; i < 12; i++) s = {}; return s; }}\n")
        return ["diff", self.write("old.c", function.format("(s * b + c) / (s + a)")),
                self.write("new.c", function.format("s * b / (s + a) + c / (a + s)")),
                "--function=g", "--float=real"]

    def test_limits_on_real_numbers(self) -> None:
        self.tine(*self.real_diff(), "--max-time=1s", "--max-solver-time=1h")
        self.assertEqual(self.reasons(), {"max-time"})
        self.tine(*self.real_diff(), "--max-solver-time=50ms")
        self.assertEqual(self.reasons(), {"solver-timeout"})
        self.tine(*self.real_diff(), "--max-memory=64M", "--max-solver-time=1h")
        self.assertIn("max-memory", self.reasons())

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

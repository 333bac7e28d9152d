"""Solvers that misbehave, the cross-check, dumped queries, and what is said of the stages."""
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import TINE, TineTest

MAZES = Path(__file__).resolve().parents[3] / "bench/mazes"
ASK_THE_BACKEND = ("--search=dfs", "--disable=order-graph,local-search,enumeration,model-cache,"
                   "integers,diagrams,bit-slicing,congruence")
# Three questions for a back end, of which the last has no solution, and then a bug that the first
# model already reaches.
PRODUCTS = """unsigned a = tine_int("a"), b = tine_int("b");
if (a * b == 91) return 1;
if (a + b * b == 12345) return 2;
if (a * a == 2 + 4 * b) return 3;
return 1 / tine_int("divisor");"""
FLOATS = """double x;
TINE_SYMBOLIC(x);
if (x * x < 0) return 1;
return 0;"""
WILD_SHIFTS = """unsigned x = tine_int("x"), count = tine_int("count"), y = tine_int("y");
for (int i = 0; i < 3; i++) {
  unsigned shifted = (x + i) << count;
  if (shifted * shifted * y == 0x12345679u + 2 * i) puts("");
  if (shifted * shifted == 2 + 4 * y) return 1;
}
return 0;"""
# Fixing one of these indexes fixes no input, so it makes no later query easier.
TANGLED = """unsigned char in[3];
TINE_SYMBOLIC(in);
signed char table[7] = {1, 2, 3};
unsigned short words[4] = {9, 8};
unsigned x = in[0] + ((in[0] - 3) >> (in[1] & 7));
words[in[1] % 3] = in[1] - in[0];
memcpy(table + in[2] % 4, &x, 4);
table[((unsigned long)in[0] << (x & 63) >> 20) % 7] = words[in[0] % 3];
unsigned y = ((255u << (in[0] & 31)) - x) & 2 ? in[1] ^ 300 : in[1];
x = (x + y * 3 + table[in[2] % 16 % 7] + words[in[1] & 3]) & 1023;
return x == 23 ? puts("a") : x == 26 ? puts("b") : x == 19 ? puts("c") : 0;"""
FAULTS = {
    "crashes": "kill -SEGV $$",
    "hangs": "sleep 1000 & echo $! >>pids; wait",
    "floods": "exec yes",
    "floods with answers": "exec yes unsat",
    "takes its answer back": r"sed -n '/check-sat/q'; printf 'unsat\n(error)\n'",
    "babbles": "echo saturday; exec cat >/dev/null",
    "invents a model": "sed -n '/check-sat/q'; echo sat; read -r _; echo '((in0 #x00))'",
    "breaks off": "sed -n '/check-sat/q'; echo sat; read -r _; echo '((in0 #b01'",
}


def is_running(pid: str) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Solvers(TineTest):
    def with_cvc5_that(self, script: str) -> dict[str, str]:
        self.write("cvc5", f"#!/bin/sh\necho $$ >>pids\n{script}\n")
        (self.folder / "cvc5").chmod(0o755)
        return {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}"}

    def assert_no_solver_is_left(self) -> None:
        pids = (self.folder / "pids").read_text().split()
        for _ in range(1000):  # a killed process takes a moment to go
            if not any(map(is_running, pids)):
                return
            time.sleep(0.01)
        self.fail(f"one of {pids} is still running")

    def test_a_faulty_solver_costs_only_its_queries(self) -> None:
        for fault, script in FAULTS.items():
            with self.subTest(fault):
                self.tine("run", self.program(PRODUCTS), "--solver=cvc5", "--max-solver-time=0.2s",
                          *ASK_THE_BACKEND, status=1, env=self.with_cvc5_that(script))
                self.assertEqual(self.kinds(), ["division-by-zero"])
                self.assertEqual(self.reasons(), {"solver-timeout"})
                self.assert_no_solver_is_left()

    def test_a_solver_that_crashes_once_is_started_again(self) -> None:
        script = f'[ "$(wc -l <pids)" = 1 ] && exit 1\nexec {shutil.which("cvc5")} "$@"'
        self.tine("run", self.program(PRODUCTS), "--solver=cvc5", *ASK_THE_BACKEND, status=1,
                  env=self.with_cvc5_that(script))
        self.assertTrue(self.summary()["complete"])
        self.assertEqual(self.summary()["solver"]["process_failures"], 1)
        self.assert_no_solver_is_left()

    def test_a_solver_that_never_works_is_not_passed_over_in_silence(self) -> None:
        for option, words in (("--solver=cvc5", r"crashed or printed nonsense \d+ times"),
                              ("--cross-check=cvc5", r"left \d+ answers unchecked")):
            self.assertRegex(self.tine("run", self.program(PRODUCTS), option, *ASK_THE_BACKEND,
                                       status=1, env=self.with_cvc5_that("exit 1")), words)

    def test_a_solver_dies_with_tine(self) -> None:
        with subprocess.Popen([TINE, "run", self.program(PRODUCTS), "--solver=cvc5",
                               *ASK_THE_BACKEND], cwd=self.folder,
                              env=self.with_cvc5_that("touch ready; exec sleep 1000")) as tine:
            while not (self.folder / "ready").exists() and tine.poll() is None:
                time.sleep(0.01)
            tine.send_signal(signal.SIGKILL)
        self.assert_no_solver_is_left()

    def test_a_missing_solver_is_named(self) -> None:
        for option in ("--solver=stp", "--cross-check=stp"):
            self.assertIn("stp is not on PATH", self.tine(
                "run", self.program(PRODUCTS), option, status=2, env={"PATH": str(self.folder)}))

    def test_the_cross_check_sees_answers_of_the_fast_stages(self) -> None:
        self.tine("run", str(MAZES / "recursive.c"), "-DROWS=2", "-DCOLUMNS=2", "--require-safe",
                  "--cross-check=z3")
        solver = self.summary()["solver"]
        self.assertGreater(solver["cross_checks"], solver["backend_queries"] + 10)
        self.assertEqual(solver["disagreements"], 0)

    def test_a_disagreement_is_never_safe(self) -> None:
        liar = self.with_cvc5_that("exec sed -un 's/(check-sat)/unsat/p'")
        source = self.program('return tine_int("a") * 3u == tine_int("b") + 1u ? puts("") : 0;')
        self.tine("run", source, "--solver=cvc5", "--cross-check=sat", "--require-safe",
                  *ASK_THE_BACKEND, status=4, env=liar)
        self.assertEqual(self.reasons(), {"solver-disagreement"})
        query = next(self.folder.glob("tine-last/queries/disagreement*.smt2"))
        self.assertIn(":status unsat", query.read_text())
        self.write("unstated.smt2", query.read_text().replace("unsat", "unknown"))
        self.assertEqual(self.execute("cvc5", "--quiet", "unstated.smt2", status=0), "sat\n")

    def test_dumped_queries_have_their_stated_answers(self) -> None:
        self.tine("run", self.program(PRODUCTS), "--dump-queries", *ASK_THE_BACKEND, status=1)
        queries = list(self.folder.glob("tine-last/queries/query*.smt2"))
        self.assertGreaterEqual(len(queries), self.summary()["solver"]["backend_queries"])
        answers = [self.execute("cvc5", query, status=0).strip() for query in queries]
        self.assertEqual(set(answers), {"sat", "unsat"})
        for query, answer in zip(queries, answers):
            self.assertRegex(query.read_text(), f":status ({answer}|unknown)")

    def test_floating_point_goes_to_z3_and_is_dumped_too(self) -> None:
        self.tine("run", self.program(FLOATS), "--solver=boolector", "--dump-queries",
                  "--require-safe")
        self.assertGreater(self.summary()["solver"]["z3_queries"], 0)
        self.assertIn("fp.mul", next(self.folder.glob("tine-last/queries/*")).read_text())

    def test_stages_are_counted_and_timed(self) -> None:
        printed = self.tine("run", self.program(PRODUCTS), "--stats", *ASK_THE_BACKEND, status=1)
        solver = self.summary()["solver"]
        self.assertEqual(sum(stage["answers"] for stage in solver["stages"].values()),
                         solver["queries"])
        self.assertGreater(solver["stages"]["backend"]["seconds"], 0)
        line = rf"\nbackend +{solver['stages']['backend']['tries']} +4 "
        self.assertRegex(printed, line)
        shown = self.tine("show", "tine-last", "--stats")
        self.assertRegex(shown, line)
        for name, stage in solver["stages"].items():
            self.assertRegex(shown, rf"\n{name} +{stage['tries']} +{stage['answers']} ")
        hits, misses = solver["set_cache_hits"], solver["set_cache_misses"]
        self.assertAlmostEqual(solver["set_cache_hit_rate"], hits / (hits + misses), places=5)
        self.assertIn(f"{100 * hits / (hits + misses):.1f}%  solver.set_cache_hit_rate", printed)

    def test_index_fork_keeps_to_its_bound(self) -> None:
        for bound, forks in (("12", True), ("1", False)):
            self.tine("run", str(MAZES / "recursive.c"), "-DROWS=3", "-DCOLUMNS=4",
                      "--require-safe", "--max-index-forks", bound)
            self.assertEqual(self.summary()["engine"]["index_forks"] > 0, forks)

    def test_index_fork_takes_only_the_bits_of_a_count_that_matter(self) -> None:
        self.tine("run", self.program(WILD_SHIFTS), "--max-time=20s", status=1)
        self.assertEqual(self.kinds(), ["invalid-shift"])
        self.assertGreater(self.summary()["engine"]["index_forks"], 0)
        self.assertLessEqual(self.summary()["paths"], 4 * 32)

    def test_index_forks_that_do_not_help_are_few(self) -> None:
        linked = TANGLED.replace("in[2] % 16 % 7", "(unsigned char)table[in[2] % 16 % 7] % 7")
        for program, spare in ((TANGLED, 16), (linked, 70)):
            self.tine("run", self.program(program), "--require-safe", "--search=dfs")
            engine = self.summary()["engine"]
            self.assertLess(engine["index_forks"], engine["forks"] / 4 + spare)
        self.assertGreater(engine["index_forks"], 0)


if __name__ == "__main__":
    unittest.main()

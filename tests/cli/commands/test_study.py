"""tine study: plans, what is measured, failed cells, and continuing."""
import csv
import html
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import SPINS, THREE_PATHS, TINE, TineTest

BENCH = Path(__file__).resolve().parents[3] / "bench"
# Three of its four lines and three of its four branches can be reached.
PARTLY_DEAD = """#include <tine.h>
int main(void) { int x = tine_range(0, 9, "x");
  if (x > 20)
    return 7;
  if (x == 3) return 1; return 0; }
"""


class Study(TineTest):
    def plan(self, *lines: str) -> str:
        return self.write("a.plan", "\n".join(["version 1", *lines, ""]))

    def rows(self) -> list[dict[str, str]]:
        with open(self.folder / "tine-study-a/results.csv", encoding="utf-8") as table:
            return list(csv.DictReader(table))

    def journal(self) -> list[str]:
        path = self.folder / "tine-study-a/journal.jsonl"
        return path.read_text().splitlines() if path.exists() else []

    def page(self) -> str:
        return (self.folder / "tine-study-a/report.html").read_text(encoding="utf-8")

    def test_coverage_is_measured_natively(self) -> None:
        self.write("a b.c", PARTLY_DEAD)
        self.tine("cc", "a b.c", "-o", "built")
        self.tine("cc", "--coverage", "a b.c", "-o", "counted")
        self.plan("time-limits 60s  # never reached", "program source 'a b.c'",
                  "program built built", 'native counted "a b.c"',
                  "program misnamed built", "native counted other.c")
        self.assertIn("no lines of other.c", self.tine("study", "a.plan", "--jobs=2", status=1))
        self.assertEqual([(row["line_coverage"], row["branch_coverage"]) for row in self.rows()],
                         [("75.00", "75.00"), ("75.00", "75.00"), ("", "")])

    def test_apostrophes_are_text_and_quotes_still_join(self) -> None:
        files = {"bob's.c": "bob's.c", "O'Brien.c": "O'Brien.c", "'ann's file.c'": "ann's file.c",
                 "-I'x y' students'.c": "students'.c", '"it\'s b.c"': "it's b.c",
                 "'q'\"'\"'s.c'": "q's.c"}
        for name in files.values():
            self.program("return 0;", name)
        for typed in files:
            self.plan("time-limits 1s", f"program a {typed} # Bob's")
            self.tine("study", "a.plan", "--dry-run")
        self.write("a.config", "version 1\n--out Bob's -DA=O'Brien -DB='a b'\n")
        self.tine("run", "bob's.c", "--config=a.config")
        self.assertTrue((self.folder / "Bob's").is_dir())

    def test_names_stay_text_in_the_table_and_the_title(self) -> None:
        self.program("return 0;")
        self.plan("title Bob's and Ann's parser", "measure completion", "time-limits 60s",
                  *(f"program {name} a.c" for name in ("=1+1", "+a", "@b", "' =c'", "d=e")))
        self.tine("study", "a.plan")
        self.assertEqual([row["program"] for row in self.rows()],
                         ["'=1+1", "'+a", "'@b", "' =c", "d=e"])
        self.assertIn("Bob's and Ann's parser", html.unescape(self.page()))

    def test_a_grid_survives_failed_cells(self) -> None:
        self.program(THREE_PATHS)
        self.plan("measure completion", "program a a.c", "pipelines NO SRA,IC no-such-pass",
                  "options --preset traditional", "time-limits 60s", "repeats 2")
        said = self.tine("study", "a.plan", "--jobs", "2", status=1)
        self.assertIn("4 of 6 cells measured, 2 failed", said)
        rows = self.rows()
        self.assertEqual([(row["pipeline"], row["status"]) for row in rows],
                         [("NO", "ok"), ("SRA,IC", "ok"), ("no-such-pass", "failed")] * 2)
        self.assertIn("no-such-pass", rows[2]["problem"])
        self.tine("run", "a.c", "--preset=traditional", "--passes=NO")
        self.assertEqual(int(rows[0]["queries"]), self.summary()["solver"]["queries"])
        for view in ("solvers", "changed", "direction", "boxes", "programs", "problems"):
            self.assertIn(f"<section id='{view}'>", self.page())
        self.assertNotRegex(self.page(), r"<script|src=|https?:|\bnan\b|\binf\b")

    def test_only_new_or_changed_cells_are_run(self) -> None:
        self.program(THREE_PATHS)
        lines = ["measure completion", "program a a.c", "time-limits 60s"]
        self.tine("study", self.plan(*lines))
        [first] = self.rows()
        with open(self.folder / "tine-study-a/journal.jsonl", "a") as journal:
            journal.write('{"format": 1, "ce')  # as if it was killed while writing
        self.plan(*lines, "repeats 2")
        self.assertIn("1 of 2 cells are already", self.tine("study", "a.plan"))
        self.assertEqual(self.rows()[0], first)
        self.assertIn("2 of 2 cells are already", self.tine("study", "a.plan"))
        self.program("return 0;")
        self.tine("study", self.plan(*lines))
        self.assertEqual((first["paths"], self.rows()[0]["paths"]), ("3", "1"))

    def test_an_interrupted_cell_is_not_kept(self) -> None:
        self.program(THREE_PATHS)
        self.program(SPINS, "b.c")
        self.plan("measure completion", "program a a.c", "program b b.c", "time-limits 500s")
        with subprocess.Popen([TINE, "study", "a.plan", "--quiet"], cwd=self.folder,
                              stderr=subprocess.PIPE, text=True) as study:
            try:
                while not self.journal() and study.poll() is None:
                    time.sleep(0.02)
                self.assertIn("another study", self.tine("study", "a.plan", status=2))
            finally:
                study.send_signal(signal.SIGINT)
            self.assertIn("the same command continues it", study.communicate()[1])
        self.assertEqual((study.returncode, len(self.journal())), (3, 1))
        self.assertIn("1 have not been run yet", self.page())
        self.program("return 0;", "b.c")
        self.assertIn("1 of 2 cells are already", self.tine("study", "a.plan"))
        self.assertEqual([row["status"] for row in self.rows()], ["ok", "ok"])

    def test_a_run_that_must_finish_and_does_not(self) -> None:
        self.program(SPINS)
        self.tine("study", self.plan("measure completion", "program a a.c", "time-limits 200ms"))
        self.assertEqual(self.rows()[0]["status"], "unfinished")

    def test_bad_plans(self) -> None:
        self.program(THREE_PATHS)
        self.write("a.bc", "")
        for line, cause in {
            "repeat 3": "a.plan:4: unknown keyword 'repeat'; did you mean 'repeats'?",
            "repeats 0": "a whole number from 1",
            "repeats 1 2": "write this as 'repeats N'",
            "repeats 99999999999": "a study can have",
            "solvers z4": "did you mean 'z3'?",
            "pipelines NO NO": "'NO' is named twice",
            "time-limits soon": "'soon' is not a time",
            "measure speed": "not 'speed'",
            "options --max-time 3": "the plan's grid sets it too",
            "options --out x": "cannot give --out",
            "options b.c": "belong on a 'program' line",
            "program b missing.c": "a.plan:4: there is no file",
            "program b a.bc": "coverage needs C sources",
            "title 'open": "a quote is not closed",
            "include a.plan": "named twice",
            "directory nowhere": "cannot enter nowhere",
        }.items():
            with self.subTest(line):
                self.plan("program a a.c", "time-limits 1s", line)
                self.assertIn(cause, self.tine("study", "a.plan", status=2))
        self.assertIn("too deeply", self.tine("study", self.plan("include a.plan"), status=2))
        self.assertIn("no 'time-limits'", self.tine("study", self.plan("program a a.c"), status=2))
        self.plan("program a a.c", "time-limits 1s")
        self.assertIn("other than a study", self.tine("study", "a.plan", "--out=.", status=2))
        self.assertIn("at least 1", self.tine("study", "a.plan", "--jobs=0", status=2))
        self.assertFalse((self.folder / "tine-study-a").exists())

    def test_the_plans_in_bench_are_valid(self) -> None:
        for build in ("tine", "gcov"):
            (self.folder / build / "src").mkdir(parents=True)
            for row in (BENCH / "coreutils.tsv").read_text().splitlines():
                self.write(f"{build}/src/{row.split()[0]}", "")
        for plan in (BENCH / "studies").glob("*.plan"):
            elsewhere = [] if plan.stem == "loops" else ["--directory=."]
            self.assertRegex(self.tine("study", str(plan), "--dry-run", *elsewhere), r"^\d+ cells")

    def test_the_loop_programs_are_safe(self) -> None:
        programs = [line for line in (BENCH / "studies/loops.plan").read_text().splitlines()
                    if line.startswith("program ")]
        self.plan("measure completion", "time-limits 100s", *programs)
        self.tine("study", "a.plan", "--jobs=2", "--directory", str(BENCH / "loops"))
        self.assertEqual([(row["status"], row["findings"]) for row in self.rows()],
                         [("ok", "0")] * len(programs))


if __name__ == "__main__":
    unittest.main()

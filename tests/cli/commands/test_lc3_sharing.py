"""tine lc3 on one submission with workers, or stopped and resumed, gives the same feedback."""
import shutil
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import TINE, TineTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/lc3"
SUBMISSIONS = [("capitals", "misses_z"), ("insert", "wrong_direction"),
               ("schedule", "borrows_an_exit"), ("schedule", "greedy")]
GOLD = ("--gold=gold.asm", "--rules=rules.json", "--time-after-error=1000")


class Lc3Sharing(TineTest):
    def copy(self, assignment: str) -> None:
        shutil.copytree(EXAMPLES / assignment, self.folder, dirs_exist_ok=True)

    def grade(self, name: str, *options: str, status: int = 1) -> str:
        return self.tine("lc3", f"submissions/{name}.asm", "input.asm", *options, status=status)

    def feedback(self) -> object:
        """All that a student is told. The numbers of tests depend on the order of the search."""
        run, summary = self.folder / "tine-last", self.summary()
        files = {path.relative_to(run): path.read_bytes()
                 for path in [run / "report.md", *run.glob("issue*/*")]}
        findings = [{**finding, "test": None} for finding in summary["findings"]]
        return files, findings, summary["paths"], summary["complete"], summary["assumptions"]

    def stop_then_finish(self, name: str, *options: str) -> None:
        step = f"--max-instructions={self.summary()['instructions'] // 3}"
        for words in (["lc3", f"submissions/{name}.asm", "input.asm", *options], ["resume"]):
            self.assertIn("to go on: tine resume",
                          self.execute("sh", "-c", '"$0" "$@"; [ $? -le 1 ]', TINE, *words, step,
                                       status=0))
        self.tine("resume", "--jobs=2", status=1)

    def test_workers_and_sessions_find_the_same_least_inputs(self) -> None:
        for assignment, name in SUBMISSIONS:
            with self.subTest(name):
                self.copy(assignment)
                self.grade(name, *GOLD)
                alone = self.feedback()
                self.grade(name, *GOLD, "--jobs=3")
                self.assertEqual(self.feedback(), alone)
                self.stop_then_finish(name, *GOLD, "--resumable")
                self.assertEqual(self.feedback(), alone)
                self.tine("resume", status=1)  # with nothing left to do
                self.assertEqual(self.feedback(), alone)

    def test_a_run_with_no_gold_program_can_always_go_on(self) -> None:
        self.copy("insert")
        self.grade("stores_too_far")
        alone = self.feedback()
        self.stop_then_finish("stores_too_far")
        self.assertEqual(self.feedback(), alone)

    def test_the_gold_program_is_kept_out_of_an_unfinished_folder(self) -> None:
        self.copy("schedule")
        (self.folder / "gold.asm").rename(self.folder / "secret.asm")
        for jobs in ("--jobs=1", "--jobs=2"):
            self.grade("correct", "--gold=secret.asm", "--max-instructions=20000", jobs, status=0)
            run = self.folder / "tine-last"
            self.assertFalse(self.summary()["complete"])
            self.assertFalse((run / "frontier").exists())
            with closing(sqlite3.connect(run / "run.db")) as database:
                self.assertEqual(database.execute("SELECT name FROM kept").fetchall(), [])
            self.assertNotIn(b"secret", (run / "run.db").read_bytes())
            self.assertIn("--resumable", self.tine("resume", status=2))

    def test_a_changed_assignment_is_refused(self) -> None:
        self.copy("insert")
        self.grade("correct", *GOLD, "--resumable", "--max-instructions=2000", status=0)
        shutil.copy(self.folder / "submissions/never_first.asm", self.folder / "gold.asm")
        self.assertIn("gold.asm", self.tine("resume", status=2))

    def test_a_worker_s_issue_stops_the_run(self) -> None:
        self.copy("schedule")
        self.grade("no_stack", *GOLD, "--jobs=2", "--stop-on-finding")
        self.assertLessEqual(self.reasons(), {"stop-on-finding"})

    def test_other_forms_are_refused(self) -> None:
        self.copy("insert")
        self.assertIn("'tine lc3'", self.tine("run", "gold.asm", status=2))
        self.assertIn("one submission", self.tine("lc3", "submissions", "--resumable", status=2))


if __name__ == "__main__":
    unittest.main()

"""What the first release stored, in release/, opens whole in every command."""
import csv
import json
import shutil
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import TineTest

RELEASE = Path(__file__).parents[1] / "release"
RUNS = {"finished": "bits.c:8", "known": "bits.c:8", "threads": "[data-race]", "stopped": None,
        "split": None, "split/shards/1": None}


class Release(TineTest):
    def setUp(self) -> None:
        """The folders were made in /mnt. Make them as they would be if made here."""
        super().setUp()
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)
        for path in self.folder.rglob("run.db"):
            (path.parent / "tests").mkdir(exist_ok=True)  # git keeps no empty folder
            with closing(sqlite3.connect(path)) as database, database:
                for table, column in database.execute(
                        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
                        "WHERE c.name IN ('value', 'path', 'directory')").fetchall():
                    database.execute(f"UPDATE {table} SET {column} = ? || substr({column}, 5) "
                                     f"WHERE {column} LIKE '/mnt%'", [str(self.folder)])

    def assert_whole(self, run: str) -> None:
        summary = self.summary(run)
        self.assertEqual((summary["complete"], summary["paths"], len(summary["findings"])),
                         (True, 64, 1))
        self.assertIn("bits.c:8", self.tine("show", run))

    def test_each_is_shown_reported_profiled_and_replayed_without_being_changed(self) -> None:
        for run, finding in RUNS.items():
            with self.subTest(run):
                before, summary = (self.folder / run / "run.db").read_bytes(), self.summary(run)
                self.assertIn(finding or "verdict: ", self.tine("show", run))
                self.tine("report", run)
                sarif = json.loads((self.folder / run / "findings.sarif").read_text())
                self.assertEqual(len(sarif["runs"][0]["results"]), len(summary["findings"]))
                self.assertTrue(json.loads(self.tine("profile", run, "--json"))["finished"])
                self.tine("replay", run, "--json=replay.json")
                replay = json.loads((self.folder / "replay.json").read_text())
                self.assertEqual(replay["tests"], summary["tests"])
                self.assertEqual((self.folder / run / "run.db").read_bytes(), before)

    def test_a_run_of_lc3_has_its_own_kinds(self) -> None:
        shown = self.tine("show", "lc3")
        self.assertRegex(shown, r"(?s)\[read-only-write\].*\[wild-read\]")
        self.assertNotRegex(shown, "severity|tine replay")
        self.tine("report", "lc3")
        run = json.loads((self.folder / "lc3/findings.sarif").read_text())["runs"][0]
        rule = run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"]]
        self.assertEqual(rule["shortDescription"]["text"], "write to read-only data")
        self.assertIn("LC-3", self.tine("replay", "lc3", status=2))

    def test_a_run_is_a_baseline_is_reused_and_gives_seeds(self) -> None:
        for run in "finished", "known":
            self.tine("run", "bits.c", f"--baseline={run}")
            self.assertTrue(self.summary()["findings"][0]["known"])
        for option in "--reuse=finished", "--seeds=finished":
            self.tine("run", "bits.c", "--exact", option, status=1)
            self.assert_whole("tine-last")

    def test_a_stopped_run_is_resumed_and_keeps_its_tests(self) -> None:
        tests = {path: path.read_bytes() for path in self.folder.glob("stopped/tests/*")}
        self.tine("resume", "stopped", "--max-instructions=100")
        self.tine("resume", "stopped", status=1)
        self.assert_whole("stopped")
        self.assertEqual({path: path.read_bytes() for path in tests}, tests)

    def test_a_split_is_finished(self) -> None:
        self.tine("resume", "split/shards/2")
        self.tine("merge", "split", "--out=merged", status=len(
            self.summary("split/shards/1")["findings"]))
        self.tine("resume", "merged", status=1)
        self.assert_whole("merged")

    def test_a_schedule_is_followed(self) -> None:
        test = f"threads/{self.summary('threads')['findings'][0]['test']}"
        self.tine("run", "race.c", f"--follow={test}", status=1)
        self.assertEqual((self.kinds(), self.summary()["paths"]), (["data-race"], 1))

    def test_a_study_goes_on(self) -> None:
        self.assertIn("1 of 1 cells are already measured",
                      self.tine("study", "bits.plan", "--out=study"))
        with open(self.folder / "study/results.csv", encoding="utf-8") as table:
            self.assertEqual([float(row["paths"]) for row in csv.DictReader(table)], [49])


if __name__ == "__main__":
    unittest.main()

"""A Tine with one more front end and one more feature, which get all that the others have."""
import json
import os
import sqlite3
import unittest
from contextlib import closing
from typing import Any

from support import BUILD, TineTest

TOSSES = 8
COINS = "".join(f"toss coin{i}\n" for i in range(TOSSES))
STOP = "--max-instructions=300"


class Seams(TineTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.coins", f"{COINS}forbid {TOSSES}\n")

    def toy(self, *arguments: str, status: int = 0) -> str:
        return self.execute(BUILD / "tine-seams", *arguments, status=status)

    def assert_exhausted(self, kinds: list[str]) -> None:
        summary = self.summary()
        self.assertEqual((summary["complete"], summary["paths"]), (True, 2**TOSSES))
        self.assertEqual(self.kinds(), kinds)

    def sarif(self) -> Any:
        self.toy("report", "tine-last")
        return json.loads((self.folder / "tine-last/findings.sarif").read_text())["runs"][0]

    def test_alone_and_with_workers(self) -> None:
        for jobs in ("--jobs=1", "--jobs=3"):
            printed = self.toy("run", "a.coins", "--exact", jobs, status=1)
            self.assert_exhausted(["forbidden-count"])
            for text in (printed, self.toy("show", "tine-last")):
                self.assertIn("a.coins:9: error: that many heads [forbidden-count]", text)
                self.assertIn("severity: medium", text)
                self.assertEqual(text.count("= heads"), TOSSES)
                self.assertNotIn("tine replay", text)

    def test_resuming_keeps_the_part_of_a_state(self) -> None:
        self.write("a.coins", f"{COINS}audit\nforbid {TOSSES}\n")
        self.toy("run", "a.coins", "--exact", status=1)
        self.assert_exhausted(["forbidden-count"])
        for jobs in ("--jobs=1", "--jobs=2"):
            self.toy("run", "a.coins", "--exact", "--search=bfs", STOP)
            self.assertRegex(self.toy("resume", jobs, status=1), r"journeys: [1-9] \[travelled\]")
            self.assert_exhausted(["forbidden-count", "travelled"])

    @unittest.skipUnless((BUILD / "runtime/tine-mpi.so").exists(), "built without MPI")
    def test_workers_that_inherit_nothing(self) -> None:
        self.execute("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl",
                     "self,vader", "-n", "3", BUILD / "tine-seams", "run", "a.coins", "--exact",
                     status=1, env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})
        self.assert_exhausted(["forbidden-count"])

    def test_shards(self) -> None:
        self.toy("split", "a.coins", "--exact", "--shards=2", "--queue=4", "--out=s",
                 "--no-check=forbidden-count")
        for shard in "12":
            self.toy("resume", f"s/shards/{shard}")
        self.toy("merge", "s")
        self.assert_exhausted([])

    def test_the_report(self) -> None:
        self.toy("run", "a.coins", status=1)
        run = self.sarif()
        [result] = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual((result["ruleId"], rule["id"], rule["shortDescription"]["text"]),
                         ("forbidden-count", "forbidden-count", "Forbidden count"))
        self.assertIn("Too many heads.", (self.folder / "tine-last/report.html").read_text())
        self.assertIn("DA:9,1", (self.folder / "tine-last/coverage.info").read_text())

    def test_silencing_a_kind(self) -> None:
        self.write("rules", "forbidden-* a.coins:9\n")
        for option, sentence in (("--no-check=forbidden-count", "not checked"),
                                 ("--suppressions=rules", "suppressed in some places")):
            self.toy("run", "a.coins", "--exact", option, STOP)
            self.toy("resume", "--jobs=2")
            self.assert_exhausted([])
            self.assertEqual(self.summary()["assumptions"],
                             [f"forbidden-count is {sentence}, and a path ends where it happens"])

    def test_a_baseline(self) -> None:
        self.toy("run", "a.coins", "--out=old", status=1)
        self.assertIn("known: that many heads", self.toy("run", "a.coins", "--baseline=old"))
        self.write("a.coins", COINS)
        for words in (["run", "a.coins", "--baseline=old"], ["show", "tine-last"]):
            self.assertRegex(self.toy(*words), r"fixed.*\n.*forbidden-count")

    def test_the_folder_names_its_front_end(self) -> None:
        self.toy("run", "a.coins", "--no-check=forbidden-count")
        with closing(sqlite3.connect(self.folder / "tine-last/run.db")) as database:
            self.assertIn(("frontend", "coins"), database.execute("SELECT * FROM setup").fetchall())
        self.assertIn("cannot replay", self.toy("replay", "tine-last", status=2))
        for command in ("show", "report", "resume", "replay"):
            self.assertIn("'coins', which this Tine lacks", self.tine(command, status=2))

    def test_what_belongs_to_another_language_is_refused(self) -> None:
        self.write("rules", "wild-read *\n")
        for option, cause in (("--function=main", "means nothing to the front end 'coins'"),
                              ("--no-check=wild-read", "another language"),
                              ("--suppressions=rules", "not a kind of finding")):
            self.assertIn(cause, self.toy("run", "a.coins", option, status=2))
        self.assertIn("b.coins:2:", self.toy("run", self.write("b.coins", "audit\n?\n"), status=2))

    def test_a_symbol_is_named_as_its_language_writes_it(self) -> None:
        source = self.program('extern int f(int) __asm__("_ZN1n1fEi"), g(void); return f(g());')
        self.assertRegex(self.toy("run", source), r"undefined: (g, n::f\(int\)|n::f\(int\), g)")

    def test_c_is_as_before(self) -> None:
        self.toy("run", self.program("abort();"), status=1)
        rules = {rule["id"] for rule in self.sarif()["tool"]["driver"]["rules"]}
        self.assertEqual(rules & {"abort", "travelled", "forbidden-count", "wild-read"},
                         {"abort", "travelled"})


if __name__ == "__main__":
    unittest.main()

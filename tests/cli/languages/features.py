"""What every language must be able to do. A language's test case gives the programs."""
import json
from typing import TYPE_CHECKING

from support import TineTest

Base = TineTest if TYPE_CHECKING else object


class Features(Base):
    SUFFIX: str
    # Its function `classify` has 27 paths, and a bug of the kind BUG on the line marked so.
    PATHS: str
    BUG: str
    CLASSIFY: str  # as a report names it
    FUZZ_TARGET: str  # it fails on an input whose FNV-1a hash is SEED_HASH
    OLD: str  # its function `clamp` has a `> 100`
    SEED, SEED_HASH = b"open sesame", "0x973571b0f8a8c691"

    def source(self, text: str, stem: str = "a") -> str:
        return self.write(stem + self.SUFFIX, text)

    def line_of_bug(self) -> int:
        return self.PATHS[:self.PATHS.index("// the bug")].count("\n") + 1

    def outcome(self) -> tuple[int, list[tuple[str, int]]]:
        summary = self.summary()
        return summary["paths"], [(found["kind"], found["line"]) for found in summary["findings"]]

    def test_jobs_and_resuming_give_the_same_paths(self):
        words = ["run", self.source(self.PATHS), "--exact"]
        self.tine(*words, status=1)
        whole = self.outcome()
        self.assertEqual(whole, (27, [(self.BUG, self.line_of_bug())]))
        self.tine(*words, "--jobs=2", status=1)
        self.assertEqual(self.outcome(), whole)
        self.tine(*words, "--stop-on-finding", "--search=bfs", status=1)
        self.assertLess(self.outcome()[0], 27)
        self.tine("resume", "--jobs=2", status=1)
        self.assertEqual(self.outcome(), whole)

    def test_a_seed_leads_past_a_hash(self):
        self.write("seed", self.SEED)
        self.tine("run", self.source(self.FUZZ_TARGET), "--seeds=seed", "--stop-on-finding",
                  "--max-time=20", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))

    def test_diff_finds_a_change_and_proves_a_rewrite(self):
        old = self.source(self.OLD, "old")
        same = self.source(self.OLD.replace("> 100", ">= 101"), "same")
        self.tine("diff", old, same, "--function=clamp", "--require-safe")
        changed = self.source(self.OLD.replace("> 100", "> 101"), "changed")
        self.assertIn("101", self.tine("diff", old, changed, "--function=clamp", status=1))
        self.assertIn("confirmed: difference", self.tine("replay"))

    def test_the_profile_and_the_report_name_the_users_code(self):
        source = self.source(self.PATHS)
        self.tine("run", source, "--exact", status=1)
        functions = json.loads(self.tine("profile", "--json"))["functions"]
        self.assertIn(self.CLASSIFY, [function["name"] for function in functions])
        self.tine("report")
        run = self.folder / "tine-last"
        result, = json.loads((run / "findings.sarif").read_text())["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((result["ruleId"], place["region"]["startLine"]),
                         (self.BUG, self.line_of_bug()))
        files = [line for line in (run / "coverage.info").read_text().splitlines()
                 if line.startswith("SF:")]
        self.assertEqual(files, [f"SF:{self.folder / source}"])
        self.assertIn(self.CLASSIFY, (run / "report.html").read_text())

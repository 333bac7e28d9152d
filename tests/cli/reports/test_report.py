"""tine report: the SARIF and the LCOV, and what it says of runs that lack something."""
import json
import shutil
import unittest
from typing import Any

from support import DIVIDES, TWO_FINDINGS, TineTest

FREED = """#include <stdlib.h>
#include <tine.h>
static int peek(int *block) { return /* é */ *block; }
int main(void) {
  int *block = calloc(1, sizeof *block);
  free(block);
  return tine_int("x") ? peek(block) : 0;
}
"""
PARTLY_DEAD = """#include <tine.h>
static int never(int x) {
  return x > 30 ? tine_int("y") : 2;
}
int main(void) {
  int x = tine_range(0, 9, "x");
  if (x > 20)
    return never(x);
  return 0;
}
"""
LEAVES_SCOPES = """#include <tine.h>
int main(void) {
  int x = tine_range(0, 4, "x");
  for (int i = 0; i < 2; i++) {
    char local[4] = {0};
    if (x == 0) continue;
    if (x == 1) break;
    if (x == 2) return local[i];
  }
  switch (x & 1) {
  case 0: return 1;
  case 1: return 2;
  default: __builtin_unreachable();
  }
}
"""


class Report(TineTest):
    def sarif(self, *arguments: str) -> Any:
        run = self.tine("report", *arguments).splitlines()[-2]
        return json.loads((self.folder / run).read_text(encoding="utf-8"))["runs"][0]

    def lcov(self) -> list[str]:
        return (self.folder / "tine-last/coverage.info").read_text().splitlines()

    def test_a_result_has_its_place_stack_and_notes(self) -> None:
        (self.folder / "my src").mkdir()
        self.tine("run", self.write("my src/a.c", FREED), status=1)
        run = self.sarif()
        [result] = run["results"]
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"],
                         "use-after-free")
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "my%20src/a.c", "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": 3, "startColumn": FREED.splitlines()[2].index("*block;") + 1}})
        self.assertEqual(run["originalUriBaseIds"]["%SRCROOT%"]["uri"],
                         f"{self.folder.resolve().as_uri()}/")

        def lines(locations: list[Any]) -> list[int]:
            return [each.get("location", each)["physicalLocation"]["region"]["startLine"]
                    for each in locations]
        self.assertEqual(lines(result["stacks"][0]["frames"]), [3, 7])
        self.assertEqual(lines(result["codeFlows"][0]["threadFlows"][0]["locations"]), [7, 3])
        self.assertEqual(sorted(lines(result["relatedLocations"])), [5, 6, 7])
        self.assertNotIn("baselineState", result)
        self.assertEqual(result["properties"]["replay"],
                         f"tine replay tine-out-1/{self.summary()['findings'][0]['test']}")

    def test_files_are_named_from_the_source_root(self) -> None:
        (self.folder / "build").mkdir()
        self.tine("run", f"build/../{self.program(DIVIDES)}", status=1)

        def uri(*options: str) -> Any:
            [result] = self.sarif(*options)["results"]
            return result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertEqual(uri(), "a.c")
        self.assertEqual(uri("--source-root=.."), f"{self.folder.name}/a.c")
        self.assertEqual(uri("--source-root=build"), (self.folder / "a.c").resolve().as_uri())

    def test_a_finding_keeps_its_fingerprint_when_its_line_moves(self) -> None:
        self.tine("run", self.program(DIVIDES), "--out=old", status=1)
        [old] = self.sarif("old")["results"]
        self.tine("run", self.program(TWO_FINDINGS), "--baseline=old", status=1)
        self.assertEqual(
            {result["ruleId"]: (result["baselineState"],
                                result["partialFingerprints"] == old["partialFingerprints"])
             for result in self.sarif()["results"]},
            {"division-by-zero": ("unchanged", True), "abort": ("new", False)})

    def test_an_incomplete_run_says_so(self) -> None:
        self.tine("run", self.program("void nowhere(void);\nnowhere();"))
        run = self.sarif()
        [notification] = run["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("nowhere", notification["message"]["text"])
        self.assertEqual((run["results"], run["properties"]["verdict"]), ([], "unknown"))

    def test_genhtml_accepts_the_lcov(self) -> None:
        self.tine("run", self.write("a.c", PARTLY_DEAD))
        self.tine("report")
        self.assertEqual(self.lcov(), f"""TN: SF:{self.folder.resolve()}/a.c
            FN:2,never FN:5,main FNDA:0,never FNDA:1,main FNF:2 FNH:1
            BRDA:3,0,0,- BRDA:3,0,1,- BRDA:7,0,0,0 BRDA:7,0,1,1 BRF:4 BRH:1
            DA:2,0 DA:3,0 DA:5,1 DA:6,1 DA:7,1 DA:8,0 DA:9,1 DA:10,1 LF:8 LH:5
            end_of_record""".split())
        said = self.execute("genhtml", "--branch-coverage", "-o", "html", "tine-last/coverage.info",
                            status=0)
        for figures in ("5 of 8 lines", "1 of 2 functions", "1 of 4 branches"):
            self.assertIn(figures, said)
        self.assertNotIn("WARNING", said)

    def test_only_switches_in_the_source_are_branches(self) -> None:
        self.tine("run", self.write("a.c", LEAVES_SCOPES))
        self.tine("report")
        sides = [line[5:].split(",") for line in self.lcov() if line.startswith("BRDA:")]
        self.assertEqual([int(side[0]) for side in sides], [4, 4, 6, 6, 7, 7, 8, 8, 10, 10])
        self.assertEqual({side[3] for side in sides}, {"1"})

    def test_a_header_with_two_names_is_one_file(self) -> None:
        (self.folder / "x").mkdir()
        self.write("sign.h", "static int sign(int x) {\nif (x < 0)\nreturn -1;\nreturn 1;\n}\n")
        self.write("a.c", '#include "sign.h"\nint b(void);\nint main(void) { return sign(1)+b(); }')
        self.write("b.c", '#include "x/../sign.h"\nint b(void) { return sign(-1); }')
        self.tine("run", "a.c", "b.c")
        self.tine("report")
        lcov = self.lcov()
        self.assertEqual(sum(line.endswith("sign.h") for line in lcov), 1)
        self.assertEqual([line for line in lcov if line.startswith(("BRDA:2", "DA:4"))],
                         ["BRDA:2,0,0,1", "BRDA:2,0,1,1", "DA:4,1"])

    def test_a_finding_without_debug_information_is_put_in_the_input(self) -> None:
        self.clang("-g0", "-c", "-emit-llvm", self.program(DIVIDES))
        self.tine("run", "a.bc", status=1)
        self.assertIn("compiled with -g?", self.tine("report"))
        [location] = self.sarif()["results"][0]["locations"]
        self.assertEqual(location["physicalLocation"]["artifactLocation"]["uri"], "a.bc")
        self.assertEqual(location["logicalLocations"][0]["name"], "main")
        self.assertEqual(self.lcov(), [])

    def test_bad_requests_are_refused(self) -> None:
        self.assertIn("name one run folder", self.tine("report", status=2))
        self.assertIn("is not a run folder", self.tine("report", ".", status=2))
        self.tine("run", self.program("return 0;"))
        self.assertIn("a.c is not a folder", self.tine("report", "--source-root=a.c", status=2))
        (self.folder / "tine-last/report.html").mkdir()
        self.assertIn("cannot write tine-out-1/report.html", self.tine("report", status=3))
        shutil.copyfile(self.folder / "a.c", self.folder / "tine-last/run.db")
        self.assertIn("run.db", self.tine("report", status=2))


if __name__ == "__main__":
    unittest.main()

"""The page of tine report, used in Chromium as a person would use it."""
import shutil
import subprocess
import time
import unittest

from browser import VIEWS, PageTest
from support import DIVIDES, EXPLODES, THREE_PATHS, TINE, TWO_FINDINGS

CALLS = """#include <string.h>
#include <tine.h>
static int count(const char *text) {
  volatile int high = 0;
  for (int i = 0; i < 3; i++) if (text[i] > 'm') high++;
  return high;
}
static int scan(const char *text) { return count(text); }
static int compare(const char *text) { return strcmp(text, "abcdefg"); }
int main(void) {
  char first[3], second[8];
  TINE_SYMBOLIC(first);
  tine_string(second, sizeof second, "second");
  compare(second);
  return scan(first);
}
"""
SWITCHES = """int x = tine_range(0, 3, "x"), y = 0;
switch (x) {
case 1: y = 5;
case 2: y++; break;
case 9: y = 9;
}
return y;"""


class Page(PageTest):
    def frames(self) -> dict[str, int]:
        """The widths in the flame graph."""
        return dict(self.browser.each(".frame", "[it.title, it.offsetWidth]"))

    def test_a_line_leads_to_its_test(self) -> None:
        self.tine("run", self.program(THREE_PATHS.replace("{ puts", "{\nputs")))
        self.open_report()
        self.assertIn("Safe", self.visit("overview"))
        self.visit("source")
        self.browser.click("#line-10")
        [panel] = self.browser.texts("#line-10 + .panel")
        for expected in ("x = 1234", "Exits with status 2", "magic"):
            self.assertIn(expected, panel)
        [command] = self.browser.texts(".panel .copyable code")
        self.assertIn("x = 1234", self.tine("show", command.removeprefix("tine replay ")))

        self.browser.press("ArrowUp", "ArrowUp", "Enter")
        self.assertIn("negative", self.browser.texts("#line-8 + .panel")[0])
        self.browser.press("Escape")
        self.assertEqual(self.browser.texts(".panel"), [])

    def test_each_side_of_a_branch_has_its_test(self) -> None:
        self.tine("run", self.program(SWITCHES))
        self.open_report()
        self.browser.press("3")
        self.assertEqual(self.browser.each(".line.missed", "it.id"), ["line-10"])
        self.browser.press("Tab", "n", "Enter")
        self.assertEqual(self.browser.texts("#line-7 .mark, .side"),
                         ["3/4", "✓ to line 8", "✓ to line 9", "✗ to line 10", "✓ to line 12"])
        self.browser.click(".side:nth-child(2)")
        self.assertIn("x = 2", self.browser.texts(".panel .test")[0])

    def test_a_finding_has_its_source_stack_input_and_replay(self) -> None:
        self.tine("run", self.program(TWO_FINDINGS), status=1)
        self.open_report()
        self.assertIn("2 findings", self.visit("overview"))
        self.browser.click(f".finding-list li:nth-child({self.position('division-by-zero')}) a")
        self.assertEqual(self.browser.texts("[open] .faulty code"), ["return 100 / (x - 7);"])
        self.assertEqual(self.browser.texts("[open] .stack li"), ["main a.c:8"])
        self.assertEqual(self.browser.texts("[open] .test pre"), ["x = 7"])
        [command] = self.browser.texts("[open] .copyable code")
        self.assertIn("confirmed", self.tine(*command.split()[1:]))
        self.browser.click("[open] .stack a")
        self.assertIn("division-by-zero", self.browser.texts("#line-8 ~ .annotation")[0])

        self.visit("findings")
        self.browser.press("/", *"abort")
        self.assertEqual(self.browser.texts(".finding:not([hidden]) .pill"), ["abort", "high"])

    def position(self, kind: str) -> int:
        return 1 + [finding["kind"] for finding in self.summary()["findings"]].index(kind)

    def test_the_flame_graph_zooms_searches_and_unfolds(self) -> None:
        self.tine("run", self.write("a.c", CALLS))
        self.open_report()
        self.visit("profile")
        self.browser.press("Tab", "Tab", "f")  # widths by forks, which unlike times are exact
        whole = self.frames()
        self.assertEqual(whole.keys(), {"all", "main", "scan", "count", "compare"})
        self.assertLess(whole["scan"], whole["all"])
        self.browser.click(".frame[title=scan]")
        zoomed = dict.fromkeys(("all", "main", "scan", "count"), whole["all"])
        self.assertEqual(self.frames(), zoomed)
        self.browser.press("Escape")
        self.assertEqual(self.frames(), whole)
        self.browser.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter")
        self.assertEqual(self.frames().keys(), {"all", "main", "compare"})

        self.browser.click("input[type=checkbox]")
        self.browser.press("/", *"STRC")
        self.assertEqual(self.browser.each(".frame.match", "it.title"), ["strcmp"])
        self.assertRegex(self.browser.texts(".found")[0], r"1 frame, \d+% of forks")
        self.browser.press("Enter")
        self.assertEqual(self.frames()["strcmp"], whole["all"])

    def test_the_tree_leads_to_a_finding(self) -> None:
        self.tine("run", self.program(TWO_FINDINGS), status=1)
        self.open_report()
        self.assertIn("3 ended, 0 waiting", self.visit("tree"))
        self.assertEqual(len(self.browser.texts(".leaf.bad")), 2)
        self.browser.press("Tab", "Tab", "ArrowDown")
        seen = self.browser.texts(".test")
        self.browser.press("ArrowRight")
        self.assertEqual(sorted("x = 3" in text for text in seen + self.browser.texts(".test")),
                         [False, True])

    def test_only_the_tests_that_it_leads_to_are_embedded(self) -> None:
        self.tine("run", self.program(EXPLODES.replace("200", "12")), "--tests=all")
        self.open_report()
        self.assertIn("Tests4,096", self.visit("overview"))
        self.assertLess(self.browser.evaluate("Object.keys(run.tests).length"), 500)
        self.visit("tree")
        self.browser.press("Tab", "Tab", *["ArrowDown"] * 3, "Enter")
        self.assertIn("512 ended", self.browser.texts("main")[0])

    def test_themes_and_narrow_windows(self) -> None:
        self.tine("run", self.program(TWO_FINDINGS), status=1)
        self.open_report()

        def is_dark() -> bool:
            colour = self.browser.each("body", "getComputedStyle(it).backgroundColor")[0]
            return int(colour.removeprefix("rgb(").split(",")[0]) < 128
        self.assertFalse(is_dark())
        self.browser.prefer("dark")
        self.addCleanup(self.browser.prefer, "light")
        self.assertTrue(is_dark())
        self.browser.click("#theme")
        self.assertFalse(is_dark())

        self.browser.resize(360, 640)
        self.addCleanup(self.browser.resize, 1280, 800)
        for view in VIEWS:
            self.visit(view)
            [overflow] = self.browser.each("html", "it.scrollWidth - it.clientWidth")
            self.assertEqual(overflow, 0, view)

    def test_a_long_file_is_shown_in_parts(self) -> None:
        self.tine("run", self.program("\n" * 9000 + DIVIDES), status=1)
        self.open_report()
        self.visit("findings")
        self.browser.click(".stack a")
        self.assertIn("100 / (x - 7)", self.browser.texts("#line-9007")[0])
        self.assertEqual(self.browser.texts("#line-8000"), [])
        self.browser.click(".listing > button")
        self.assertEqual(self.browser.texts("#line-8000"), ["8000"])

    def test_sources_and_tests_that_changed_or_went(self) -> None:
        self.tine("run", self.program(DIVIDES), status=1)
        self.program("return 12345;")
        self.assertIn("changed or missing since the run: a.c", self.open_report())
        views = self.visit_all()
        self.assertIn("a.c has changed since the run", views["source"])
        self.assertIn("100 / (x - 7)", views["findings"])
        self.assertNotIn("12345", views["source"] + views["findings"])

        (self.folder / "a.c").unlink()
        shutil.rmtree(self.folder / "tine-last/tests")
        self.open_report()
        self.assertIn("a.c cannot be read", self.visit("source"))
        self.assertIn("Cannot read", self.visit("findings"))

    def test_a_run_without_a_profile_or_tests(self) -> None:
        self.tine("run", self.program(THREE_PATHS), "--no-profile", "--tests=none")
        self.open_report()
        self.assertIn("--no-profile", self.visit_all()["profile"])
        self.visit("source")
        self.browser.click("#line-8")
        self.assertIn("No test was kept", self.browser.texts(".panel")[0])

    def test_klees_folder_without_debug_information(self) -> None:
        self.clang("-g0", "-c", "-emit-llvm", self.program(DIVIDES))
        self.tine("klee", "a.bc")
        self.open_report("klee-last")
        views = self.visit_all()
        self.assertRegex(views["findings"], r"tine replay klee-out-0/test\d+\.ktest")
        self.assertIn("compiled with -g", views["source"])

    def test_a_run_that_is_going_or_was_killed_is_not_safe(self) -> None:
        command = [TINE, "run", self.program(EXPLODES), "--quiet", "--out=live", "--max-time=60s"]
        with subprocess.Popen(command, cwd=self.folder) as run:
            try:
                while subprocess.run([TINE, "report", "live"], cwd=self.folder,
                                     capture_output=True, check=False).returncode:
                    self.assertIsNone(run.poll())
                    time.sleep(0.1)
                self.assertIn("still going", self.tine("report", "live"))
            finally:
                run.kill()
        self.open_report("live")
        self.assertEqual(self.browser.texts("#verdict"), ["unknown"])
        views = self.visit_all()
        for view in ("overview", "source", "tree", "solver"):
            self.assertIn("was killed", views[view])


if __name__ == "__main__":
    unittest.main()

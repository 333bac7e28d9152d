"""Markup, quotes, control bytes and invalid UTF-8 stay text in everything that Tine writes."""
import csv
import json
import os
import unittest
from typing import Any
from urllib.parse import unquote_to_bytes

from browser import PageTest

ODD = b"</script><!--<img src=x onerror=alert(1)>'\",&amp;\x1b[31m\x01\xff\xc3"
SHOWN = r"""</script><!--<img src=x onerror=alert(1)>'",&amp;\x1b[31m\x01\xff\xc3"""
# ODD as a name, as an input, as output, as a message, and bare in a comment.
SOURCE = b"""#include <stdio.h>
#include <string.h>
#include <tine.h>
static const char odd[] = "%s";
int main(void) {
  char text[sizeof odd];
  tine_make_symbolic(text, sizeof text, odd);
  if (memcmp(text, odd, sizeof odd)) return 0;
  puts(odd), fflush(stdout);
  tine_fail(text[0] ? odd : ""); // %s
}
""" % (b"".join(b"\\%03o" % byte for byte in ODD), ODD)


class OddText(PageTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "<").mkdir()
        self.source = self.write(os.fsdecode(ODD + b".c"), SOURCE)

    def assert_plain(self, text: str) -> str:
        """Whatever gets here was decoded strictly, so it was valid UTF-8."""
        self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f\x7f]")
        return text

    def read(self, name: str) -> str:
        return self.assert_plain((self.folder / name).read_text(encoding="utf-8"))

    def test_on_the_terminal_and_in_json(self) -> None:
        said = self.assert_plain(self.tine("run", self.source, status=1))
        self.assertIn(f"{SHOWN}.c:10:", said)
        self.assertIn(f"// {SHOWN}", said)
        self.assertIn(f"| {SHOWN}", self.assert_plain(self.tine("show", self.finding_test())))
        for command in ("show", "profile", "report"):
            self.assert_plain(self.tine(command))
        self.read("tine-last/profile.folded")

        [finding] = json.loads(self.read("tine-last/summary.json"))["findings"]
        self.assertEqual(finding["file"], f"{SHOWN}.c")
        self.assertIn(SHOWN, finding["message"])
        profile = json.loads(self.assert_plain(self.tine("profile", "--json")))
        self.assertIn(f"{SHOWN}.c", [entry["file"] for entry in profile["functions"]])

        self.assertIn(SHOWN, self.assert_plain(self.tine("replay", self.finding_test())))
        self.write(os.fsdecode(ODD + b".ktest"), (self.folder / self.finding_test()).read_bytes())
        self.tine("cc", "-w", self.source, "-o", "native")
        self.assert_plain(self.tine("replay", "<", "--native=./native", "--json=replay.json"))
        [result] = json.loads(self.read("replay.json"))["results"]
        self.assertEqual(result["test"], f"{SHOWN[2:]}.ktest")

    def sarif_result(self) -> Any:
        self.tine("report")
        [result] = json.loads(self.read("tine-last/findings.sarif"))["runs"][0]["results"]
        return result

    def test_in_sarif(self) -> None:
        self.tine("run", self.source, status=1)
        result = self.sarif_result()
        self.assertIn(SHOWN, result["message"]["text"])
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertRegex(uri, r"^[\w%/.-]+$")
        self.assertEqual(unquote_to_bytes(uri), ODD + b".c")

    def test_sarif_gets_no_link_or_placeholder_and_lcov_no_broken_line(self) -> None:
        self.tine("run", self.program('tine_fail("{0} [here](1)");', "a\nDA:1,1.c"), status=1)
        self.assertIn(r"{{0}} \[here\](1)", self.sarif_result()["message"]["text"])
        self.assertIn("LCOV cannot name", self.tine("report"))
        self.assertEqual(self.read("tine-last/coverage.info"), "")

    def test_on_the_page(self) -> None:
        run = os.fsdecode(ODD)
        self.tine("run", self.source, "--out", run, status=1)
        self.open_report(run)
        self.read(f"{run}/report.html")
        self.assertEqual(self.browser.texts("h1"), [f"{SHOWN[2:]}.c"])
        for view, text in self.visit_all().items():
            self.assert_plain(text)
            self.visit(view)
            self.assertEqual(self.browser.each("img, script", "it.tagName"), ["SCRIPT"] * 2)
        self.visit("findings")
        for part in (".message", ".faulty", ".test pre", ".output"):
            self.assertIn(SHOWN, self.browser.texts(part)[0], part)
        self.assertIn('= "</script><!--<img', self.browser.texts(".test pre")[0])
        self.assertIn(f"// {SHOWN}", self.visit("source"))

    def test_in_a_study(self) -> None:
        word = b'"' + ODD.replace(b'"', b"\"'\"'\"") + b'"'
        self.write("a.plan", b"version 1\nmeasure completion\ntime-limits 60s\ntitle %s\n"
                             b"program %s %s.c\npipelines NO %s\n" % ((word,) * 4))
        self.assert_plain(self.tine("study", "a.plan", status=1))
        works, fails = csv.DictReader(self.read("tine-study-a/results.csv").splitlines())
        self.assertEqual((works["program"], works["findings"]), (SHOWN, "1"))
        self.assertEqual((fails["pipeline"], fails["status"]), (SHOWN, "failed"))
        self.read("tine-study-a/journal.jsonl")
        self.browser.open(self.folder / "tine-study-a/report.html")
        self.assertEqual(self.browser.texts("h1, img, script"), [SHOWN])


if __name__ == "__main__":
    unittest.main()

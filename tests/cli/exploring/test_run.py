"""The options of `tine run`, and the folder that it leaves."""
import os
import unittest

from support import DIVIDES, EXPLODES, THREE_PATHS, TWO_FINDINGS, TineTest


class Run(TineTest):
    def written_tests(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.glob("tine-last/tests/*")}

    def test_help_and_version(self) -> None:
        self.assertRegex(self.tine("--version"), r"^tine \d+\.\d+\.\d+")
        self.assertIn("tine replay RUN|TEST", self.tine("--help"))
        self.assertIn("random-path", self.tine("run", "--help"))
        self.assertNotIn("--search", self.tine("replay", "--help"))

    def test_folders_are_numbered(self) -> None:
        for _ in range(2):
            self.assertIn("verdict: safe", self.tine("run", self.program(THREE_PATHS)))
        self.assertEqual(os.readlink(self.folder / "tine-last"), "tine-out-2")
        summary = self.summary("tine-out-1")
        self.assertEqual((summary["format"], summary["complete"], summary["paths"]), (1, True, 3))
        self.assertEqual(summary["coverage"]["lines"], summary["coverage"]["lines_covered"])

    def test_a_finding_reads_like_a_diagnostic(self) -> None:
        said = self.tine("run", self.program(DIVIDES), status=1)
        self.assertRegex(said, r"a\.c:7:12: error: .* \[division-by-zero\]")
        self.assertIn("     7 | return 100 / (x - 7);\n       |            ^\n", said)
        self.assertIn("x = 7", said)
        self.assertIn(f"tine replay tine-out-1/{self.summary()['findings'][0]['test']}", said)

    def test_which_paths_get_tests(self) -> None:
        source = self.program(EXPLODES.replace("200", "4"))
        counts = {}
        for policy in ("all", "new", "none"):
            self.tine("run", source, "--exact", "--tests", policy)
            counts[policy] = len(self.written_tests())
        self.assertEqual((counts["all"], counts["none"]), (16, 0))
        self.assertIn(counts["new"], (1, 2, 3))

    def test_the_same_seed_gives_the_same_tests(self) -> None:
        source = self.program(EXPLODES.replace("200", "7"))
        runs = []
        for seed in (5, 5, 6):
            self.tine("run", source, "--exact", "--tests=all", "--search=random-path",
                      f"--random-seed={seed}")
            runs.append(self.written_tests())
        self.assertEqual(runs[0], runs[1])
        self.assertNotEqual(runs[0], runs[2])

    def test_compiler_flags_and_arguments(self) -> None:
        (self.folder / "my headers").mkdir()
        self.write("my headers/b.h", "#define B 2\n")
        source = self.program('#include "b.h"\n#ifndef C\n'
                              'printf("%d %d %zu %ld %s|%s\\n", A, B, sizeof(long), '
                              '__STDC_VERSION__, argv[1], argv[2]);\n#endif')
        self.tine("run", source, "-D", "A=1", "-Imy headers", "--cflag=-DC", "-UC", "-m32",
                  "-std=c11", "-O1", "--", "--out", "x y")
        shown = self.tine("show", "tine-last/tests/test000001.ktest")
        self.assertIn("| 1 2 4 201112 --out|x y", shown)
        self.assertIn("1 as predicted", self.tine("replay"))

    def test_undefined_functions_are_listed_first(self) -> None:
        source = self.program('int mystery(void);\nreturn tine_int("x") ? mystery() : 0;')
        said = self.tine("run", source)
        self.assertRegex(said, r"^tine: warning: .*mystery")
        self.assertEqual(self.reasons(), {"undefined-function"})

    def test_quiet_and_stats(self) -> None:
        self.assertEqual(self.tine("run", self.program(THREE_PATHS), "--quiet"), "")
        self.assertIn("solver.backend_queries", self.tine("run", "a.c", "--stats"))

    def test_no_check(self) -> None:
        self.tine("run", self.program(TWO_FINDINGS), "--no-check=abort", status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])
        self.assertIn("abort", " ".join(self.summary()["assumptions"]))

    def test_suppressions(self) -> None:
        rules = self.write("rules", "version 1\ndivision-by-zero a.c:8\nabort a.c:8\n")
        self.tine("run", self.program(TWO_FINDINGS), "--suppressions", rules, status=1)
        self.assertEqual(self.kinds(), ["abort"])
        more = self.write("more", "* main()")
        self.tine("run", "a.c", "--suppressions", rules, "--suppressions", more)
        self.assertIn("suppress", " ".join(self.summary()["assumptions"]))
        self.tine("replay")

    def test_baseline(self) -> None:
        self.tine("run", self.program(DIVIDES), "--out=old", status=1)
        moved = self.program(f"\n\n{DIVIDES}")
        said = self.tine("run", moved, "--baseline=old", "--stop-on-finding")
        self.assertIn("1 finding, 0 of them new", said)
        self.tine("run", self.program(TWO_FINDINGS), "--baseline=old", status=1)
        known = {entry["kind"]: entry.get("known", False) for entry in self.summary()["findings"]}
        self.assertEqual(known, {"abort": False, "division-by-zero": True})

    def test_awkward_names_stay_text(self) -> None:
        name = os.fsdecode(b"it's \x1b[31m\xff.c")
        source = self.program('tine_fail("\\033]0;\\377");', name)
        said = self.tine("run", source, "--out", "a $run", status=1)
        self.assertNotIn("\x1b", said)
        self.assertIn("tine replay 'a $run/tests/", said)
        self.assertEqual(self.summary("a $run")["findings"][0]["file"], "it's \\x1b[31m\\xff.c")
        self.assertNotIn("\x1b", self.tine("replay", "a $run"))


if __name__ == "__main__":
    unittest.main()

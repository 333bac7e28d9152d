"""What makes a run pass or fail in CI: baselines, coverage and suppressions."""
import json
import re
import shutil
import sqlite3
import unittest
from contextlib import closing
from typing import Any

from checksums import rewrite
from support import DIVIDES, HEADERS, THREE_PATHS, TWO_FINDINGS, TineTest

# One statement for each way in which a finding's test can be more than its inputs' bytes.
BUGS = ["return 100 / (tine_int(\"d\") - 7)", "malloc(3)", "int unset; if (unset) puts(\"a\")",
        "char s[4] = {0}; return s[tine_range(0, 5, \"i\")]", "*(char *)calloc(1, 1) = 1; exit(0)",
        "return tine_int(\"n\") + 1000"]
TWO_FOLDERS = ["main.c", "lib/parse.c", "vendor/noise.c"]


class GateTest(TineTest):
    def cases(self, statements: list[str], before: str = "") -> str:
        lines = "".join(f"case {i}:\n{{ {each}; }} break;\n" for i, each in enumerate(statements))
        return self.program(f"{before}switch (tine_int(\"k\")) {{\n{lines}}}\nreturn 0;")

    def results(self, *options: str) -> Any:
        self.tine("report", *options)
        log = json.loads((self.folder / "tine-last/findings.sarif").read_text())
        return log["runs"][0]["results"]

    def states(self, *options: str) -> dict[str, str]:
        return {result["ruleId"]: result["baselineState"] for result in self.results(*options)}

    def new_kinds(self) -> list[str]:
        return sorted(each["kind"] for each in self.summary()["findings"] if "known" not in each)

    def change_old(self, sql: str) -> None:
        rewrite(self.folder / "old", sql)


class OldTests(GateTest):
    def test_each_unfixed_finding_is_found_again_whatever_the_limits(self) -> None:
        self.tine("run", self.cases(BUGS), "--fail-allocations", "--out=old", status=1)
        expected = sorted(each["kind"] for each in self.summary("old")["findings"])
        self.cases(BUGS, "\n\n")
        for limits in (["--max-instructions=1"], ["--max-time=1ms"],
                       ["--max-instructions=1", "--jobs=2"],
                       ["--max-instructions=1", "--passes=mem2reg,instcombine"]):
            with self.subTest(limits):
                self.tine("run", "a.c", "--fail-allocations", "--baseline=old", "--min-coverage=0",
                          *limits)
                self.assertEqual(self.kinds(), expected)
                self.assertEqual([result["baselineState"] for result in self.results()],
                                 len(expected) * ["unchanged"])
        self.assertNotIn("CONTRADICTED", self.tine("replay"))
        self.tine("resume")
        self.assertEqual((self.kinds(), self.summary()["complete"]), (expected, True))

    def test_findings_that_share_an_input_are_all_found_again(self) -> None:
        self.tine("run", self.program("volatile int z = 2147483647, r;\n" + 50 * "r = z + 1;\n"),
                  status=1)
        self.tine("run", "a.c", "--baseline=tine-last", "--max-instructions=1")
        self.assertEqual((len(self.kinds()), self.new_kinds()), (50, []))

    def test_a_race_is_found_again_in_its_schedule(self) -> None:
        self.write("a.c", "#include <pthread.h>\n#include <assert.h>\n_Atomic int n;\n"
                          "void *run(void *p) { n = n + 1; return p; }\n"
                          "int main(void) { pthread_t t; pthread_create(&t, 0, run, 0); run(0);\n"
                          "pthread_join(t, 0); assert(n == 2); }\n")
        self.tine("run", "a.c", status=1)
        self.tine("run", "a.c", "--baseline=tine-last", "--max-instructions=1")
        self.assertEqual(self.kinds(), ["assertion"])

    def test_what_is_undecided_stays_in_a_chain_of_baselines(self) -> None:
        self.tine("run", self.program(DIVIDES), status=1)
        self.program(f"void missing(void); missing();\n{DIVIDES}")
        for _ in range(2):
            self.assertIn("neither found again", self.tine("run", "a.c", "--baseline=tine-last"))
            self.assertEqual(len(self.results()), 1)
        self.tine("run", self.program(DIVIDES), "--baseline=tine-last")
        self.assertEqual(self.states(), {"division-by-zero": "unchanged"})

    def test_tests_that_share_a_long_path_are_rerun_after_the_search(self) -> None:
        start = "char in[40]; TINE_SYMBOLIC(in); for (volatile int i = 0; i < 50000; i++) {}\n"
        lines = [f"tine_assert(in[{i}] != 7);\n" for i in range(40)]
        self.tine("run", self.program(start + "".join(lines)), "--out=old", status=1)
        self.program(start + "".join(lines[:-1]))
        for limit in [], ["--max-instructions=1"]:
            self.assertIn("fixed", self.tine("run", "a.c", "--baseline=old", *limit))
            self.assertEqual((len(self.kinds()), self.new_kinds()), (39, []))

    def test_a_test_that_never_ends_leaves_time_for_the_search(self) -> None:
        self.program('if (tine_int("x")) for (volatile long i = 0;; i++) {}\nreturn 0;')
        self.tine("run", "a.c", "--max-instructions=3000000", "--out=old")
        self.tine("run", "a.c", "--baseline=old", "--max-time=1")
        self.assertGreater(self.summary()["paths"], 0)

    def test_a_rerun_stops_at_the_limit_on_memory(self) -> None:
        self.tine("run", self.program(DIVIDES), "--out=old", status=1)
        self.program("for (;;) memset(malloc(1 << 10), 1, 1 << 10);")
        self.tine("run", "a.c", "--baseline=old", "--max-memory=100M")
        self.assertEqual(self.reasons(), {"max-memory"})

    def test_a_harness_may_gain_an_input(self) -> None:
        self.tine("run", self.program(DIVIDES), "--out=old", status=1)
        self.program(f"char added[3]; TINE_SYMBOLIC(added);\n{DIVIDES}")
        self.tine("run", "a.c", "--baseline=old", "--max-instructions=1")
        self.assertEqual(self.states(), {"division-by-zero": "unchanged"})
        self.tine("run", "a.c", "--baseline=old")
        self.assertEqual(self.reasons(), set())

    def test_what_is_fixed_is_listed(self) -> None:
        self.tine("run", self.program(TWO_FINDINGS), "--out=old", status=1)
        self.program(TWO_FINDINGS.replace("abort()", "return 1"))
        for limit in ([], ["--max-instructions=1", "--min-coverage=0"]):
            for said in (self.tine("run", "a.c", "--baseline=old", *limit), self.tine("show")):
                self.assertRegex(said, r"fixed since the baseline:\n +high +abort at a\.c:7\n")
            self.assertEqual(self.states(), {"division-by-zero": "unchanged"})
            self.assertEqual(self.states("--list-fixed"),
                             {"division-by-zero": "unchanged", "abort": "absent"})

    def test_the_copy_of_a_line_that_was_fixed_is_the_one_listed(self) -> None:
        self.tine("run", self.cases(3 * ["abort()"]), "--out=old", status=1)
        for fixed in range(3):
            self.cases(["" if i == fixed else "abort()" for i in range(3)])
            said = self.tine("run", "a.c", "--baseline=old")
            self.assertEqual(re.findall(r"baseline:\n.*a\.c:(\d+)\n", said), [str(8 + 2 * fixed)])

    def test_a_finding_that_cannot_be_checked_stays_in_sarif(self) -> None:
        self.tine("run", self.program(DIVIDES), status=1)
        fingerprints = self.results()[0]["partialFingerprints"]
        self.program(f"void missing(void); missing();\n{DIVIDES}")
        said = self.tine("run", "a.c", "--baseline=tine-last")
        self.assertIn("neither found again nor shown to be fixed", said)
        result, = self.results()
        self.assertEqual((result["baselineState"], result["partialFingerprints"]),
                         ("unchanged", fingerprints))

    def test_a_silenced_or_edited_line_is_not_called_fixed(self) -> None:
        self.tine("run", self.program(DIVIDES), "--out=old", status=1)
        self.program(f"\n{DIVIDES}")
        for silence in ("--no-check=division-by-zero", "--suppressions=rules"):
            self.write("rules", "division-by-zero a.c:8\n")
            self.assertNotIn("baseline", self.tine("run", "a.c", "--baseline=old", silence))
        self.program(DIVIDES.replace("100", "200"))
        self.assertNotIn("baseline", self.tine("run", "a.c", "--baseline=old", status=1))


class OldProgram(GateTest):
    def miss(self, *arguments: str) -> None:
        shutil.rmtree(self.folder / "old", ignore_errors=True)
        self.tine("run", *arguments, "--max-instructions=1", "--out=old")

    def test_a_bug_that_the_baseline_missed_is_old(self) -> None:
        self.miss(self.cases(BUGS))
        self.cases([*BUGS, "abort()"], "\n\n")
        for options in ([], ["--jobs=2"], ["--passes=mem2reg"]):
            with self.subTest(options):
                self.tine("run", "a.c", "--baseline=old", "--fail-allocations", *options, status=1)
                self.assertEqual(self.new_kinds(), ["abort"])
                self.assertGreater(len(self.kinds()), len(BUGS))

    def test_failing_in_another_way_is_new(self) -> None:
        for old, new in (("abort()", "return *(int *)0"),
                         ("return 1 / (argc - 1)", "return 2 % (argc - 1)"),
                         ("malloc(1)", "malloc(1);}\n{ malloc(1);}\n{ malloc(1)")):
            with self.subTest(new):
                self.miss(self.cases([old]))
                self.tine("run", self.cases([new]), "--baseline=old", status=1)

    def test_every_kind_of_input_is_kept(self) -> None:
        self.write("a.c", "int part(int x) { return 100 / (x - 7); }\n")
        self.program("int part(int); return part(tine_int(\"x\"));", "main.c")
        self.write("fuzz.c", "int part(int); int LLVMFuzzerTestOneInput(char *d, long n) "
                             "{ return n ? part(*d) : 0; }\n")
        self.clang("-c", "-emit-llvm", "a.c", "main.c")
        self.tine("cc", "-g", "a.c", "main.c", "-o", "built")
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.folder), "file": name, "command": f"cc -c {name}"}
             for name in ("a.c", "main.c")]))
        for inputs in (["a.bc", "main.bc"], ["built"], ["compile_commands.json"], ["a.c", "fuzz.c"],
                       ["a.c", "--function=part"], ["a.c", "main.c", "-m32"]):
            with self.subTest(inputs):
                self.miss(*inputs)
                self.tine("run", *inputs, "--baseline=old")
                self.assertIn("division-by-zero", self.kinds())

    def test_the_old_checkout_may_be_gone(self) -> None:
        (self.folder / "one").mkdir()
        self.miss(self.program(DIVIDES, "one/a.c"))
        (self.folder / "one").rename(self.folder / "two")
        self.tine("run", "two/a.c", "--baseline=old")

    def test_a_bug_that_a_changed_world_causes_is_new(self) -> None:
        self.program('FILE *file = fopen("/d/k", "r"); int k = getc(file) - 48; fclose(file);\n'
                     'return 9 / (k * atoi(getenv("N")));')
        (self.folder / "d").mkdir()
        self.write("d/k", "1")
        self.tine("run", "a.c", "--host-folder=d:/d", "--env=N=1", "--out=old")
        self.tine("run", "a.c", "--host-folder=d:/d", "--env=N=0", "--baseline=old", status=1)
        self.write("d/k", "0")
        self.tine("run", "a.c", "--host-folder=d:/d", "--env=N=1", "--baseline=old", status=1)

    def test_without_a_whole_copy_only_stored_findings_are_old(self) -> None:
        self.miss(self.program(DIVIDES))
        self.change_old("UPDATE kept SET bytes = substr(bytes, 1, 99) WHERE name = 'program'")
        self.assertIn("not tried", self.tine("run", "a.c", "--baseline=old", status=1))
        self.change_old("DELETE FROM kept WHERE name = 'program'")
        self.assertNotIn("warning", self.tine("run", "a.c", "--baseline=old", status=1))


class Coverage(GateTest):
    def two_folders(self) -> None:
        for folder in ("lib", "vendor"):
            (self.folder / folder).mkdir()
        self.write("lib/parse.c", "int parse(int x) {\nif (x > 3)\nreturn 1;\nreturn 2; }\n")
        self.write("vendor/noise.c", "volatile int n;\nvoid noise(void) {\nif (n)\n"
                                     + 20 * "n = 1,\n" + "n = 2; }\n")
        self.program("int parse(int); void noise(void); noise(); return parse(tine_int(\"x\"));",
                     "main.c")

    def test_the_gate_is_exact(self) -> None:
        self.two_folders()
        self.tine("run", *TWO_FOLDERS)
        coverage = self.summary()["coverage"]
        percent = 100 * coverage["lines_covered"] / coverage["lines"]
        self.tine("run", *TWO_FOLDERS, f"--min-coverage={percent - 0.01}%")
        said = self.tine("run", *TWO_FOLDERS, "--quiet", f"--min-coverage={percent + 0.01}",
                         status=4)
        self.assertIn(f"{coverage['lines_covered']} of {coverage['lines']} lines", said)
        self.tine("run", self.program(f"if (argc > 1)\nputs(\"\");\n{DIVIDES}"),
                  "--min-coverage=100", status=1)
        for bad in ("101", "-1", "most", "5%%"):
            self.tine("run", "a.c", f"--min-coverage={bad}", status=2)

    def test_a_run_that_covers_nothing_fails(self) -> None:
        self.write("unreached.c", "int unreached(int x) { return x + 1; }\n")
        self.program("int unreached(int); return argc > 1 ? unreached(argc) : 0;")
        options = "a.c", "unreached.c", "--focus=unreached.c"
        self.assertIn("no line was covered", self.tine("run", *options, status=4))
        self.tine("run", *options, "--min-coverage=0")
        self.program("int missing(void); if (missing())\nputs(\"\");\nreturn 0;")
        self.assertIn("too little", self.tine("run", "a.c", "--min-coverage=90", status=4))
        self.clang("-g0", "-c", "-emit-llvm", self.program(THREE_PATHS))
        self.tine("run", "a.bc")
        self.assertIn("-g", self.tine("run", "a.bc", "--min-coverage=1", status=4))

    def test_a_run_that_ends_while_loading_fails(self) -> None:
        for gate in [], ["--min-coverage=1"]:
            self.assertIn("before the program was loaded",
                          self.tine("run", self.program(DIVIDES), "--max-time=0.000001", *gate,
                                    status=4))

    def test_a_wildcard_does_not_stand_for_the_project_itself(self) -> None:
        self.folder = self.folder / "src/project"
        self.folder.mkdir(parents=True)
        self.program(DIVIDES)
        self.tine("run", "a.c", "--focus=src/*", status=2)
        for glob, status in ("src/*", 1), ("*/src/*", 1), ("project/*", 0), ("*/a.c", 0), ("/*", 0):
            self.tine("run", "a.c", "--suppressions", self.write("rules", f"* {glob}\n"),
                      status=status)

    def test_reuse_covers_what_a_fresh_run_does(self) -> None:
        self.tine("run", self.program(THREE_PATHS), "--tests=none", "--out=old")
        self.tine("run", "a.c", "--reuse=old", "--min-coverage=100")

    def test_all_counts_follow_the_focus(self) -> None:
        self.two_folders()
        for scope in (["--focus=lib/*"], ["--focus=./lib/parse.c", "--jobs=2"],
                      ["--exclude=vendor/*", "--exclude=main.c"],
                      ["--focus=lib/*", "--focus=noise.c", "--exclude=vendor/*"]):
            with self.subTest(scope):
                self.tine("run", *TWO_FOLDERS, *scope, "--min-coverage=100")
                self.tine("report")
                lcov = (self.folder / "tine-last/coverage.info").read_text()
                self.assertEqual(re.findall(r"SF:.*/(.*)", lcov), ["parse.c"])
                self.assertEqual(self.summary()["coverage"]["lines"], lcov.count("\nDA:"))
        self.tine("run", *TWO_FOLDERS, "--focus=lib/*", "--max-instructions=1")
        self.tine("resume", "--min-coverage=100")
        self.tine("run", *TWO_FOLDERS, "--focus=lib/*", "--reuse=tine-last", "--min-coverage=100")
        for empty in (["--focus=src/*"], ["--exclude=*"], ["--focus=lib/*", "--target=main.c:6"]):
            self.tine("run", *TWO_FOLDERS, *empty, status=2)

    def test_the_search_aims_at_the_focus_and_reports_bugs_anywhere(self) -> None:
        def ladder(name: str) -> str:
            steps = "".join(f"if (tine_int(\"x\") != {i}) return;\n" for i in range(40))
            return self.write(f"{name}.c", f"{HEADERS}void {name}(void) {{\n{steps}}}\n")
        names = [f"part{i}" for i in range(8)]
        files = [self.cases([f"void {name}(void); {name}()" for name in names]),
                 *map(ladder, names)]

        def covered(*options: str) -> int:
            self.tine("run", *files, "--exact", "--max-instructions=6000", *options)
            with closing(sqlite3.connect(self.folder / "tine-last/run.db")) as database:
                return int(database.execute(
                    "SELECT sum(covered) FROM lines WHERE file = 'part5.c'").fetchone()[0])
        self.assertGreater(covered("--focus=part5.c"), covered())
        self.cases(["void part5(void); part5()", "abort()"])
        self.tine("run", "a.c", "part5.c", "--focus=part5.c", status=1)


class Suppressions(GateTest):
    def test_a_place_is_taken_as_it_is_printed(self) -> None:
        (self.folder / "[v2]").mkdir()
        self.program(DIVIDES, "[v2]/a.c")
        for path in ("[v2]/a.c", "./[v2]/a.c", "[v2]/../[v2]/a.c", str(self.folder / "[v2]/a.c")):
            printed = self.tine("run", path, status=1).split(" error:")[0]
            for place in (printed, printed.rstrip(":"), "[v2]/a.c:7"):
                with self.subTest(path=path, place=place):
                    rules = self.write("rules", f"division-by-zero {place}\n")
                    self.assertNotIn("warning", self.tine("run", path, "--suppressions", rules))

    def test_a_rule_that_matches_nothing_is_named(self) -> None:
        self.write("rules", "abort a.c:7\n* main()\nabort b.c\nabort a.c:99\n* other()\n"
                            "memory-leak a.c:7\n")
        for jobs, lines in ((1, "3456"), (2, "345")):
            said = self.tine("run", self.program(TWO_FINDINGS), "--suppressions=rules",
                             f"--jobs={jobs}")
            self.assertEqual(re.findall(r"warning: rules:(\d): this supp", said), list(lines))


if __name__ == "__main__":
    unittest.main()

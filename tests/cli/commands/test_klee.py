"""tine klee: KLEE's flags, output folder, messages and exit status."""
import re
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from support import BUILD, TineTest

SIGN = """int x = klee_int("x");
if (x == 0) return 0;
if (x < 0) return 1;
return 2;"""
FOUR_BRANCHES = """char text[4];
klee_make_symbolic(text, sizeof text, "text");
int count = 0;
for (int i = 0; i < 4; i++) if (text[i] == 'a') count++;
return count;"""
TWO_WAYS_TO_FAIL = """int x = klee_int("x"), y = 1;
if (x & 1) y = 2;
assert(x < 100);
return y;"""
EVERY_ERROR = """void nowhere(void);
int x = klee_int("x"), table[2] = {0};
char *block = malloc(1);
switch (x & 15) {
case 1: return table[x + 1];
case 2: return 1 / (x - 2);
case 3: return 1 << (x | 32);
case 4: assert(x != 4); break;
case 5: abort();
case 6: free(block); free(block);
case 7: *(char *)"text" = 0;
case 8: nowhere();
case 9: klee_assume(x == 0);
case 10: klee_report_error(__FILE__, __LINE__, "custom", "mine.err");
case 11: free(block + 1);
}
return 0;"""


class KleeTest(TineTest):
    def bitcode(self, body: str) -> str:
        headers = "".join(f"#include <{name}.h>\n"
                          for name in ["assert", "stdio", "stdlib", "klee/klee"])
        self.write("a.c", f"{headers}int main(int argc, char **argv) {{\n{body}\n}}\n")
        self.clang("-w", "-c", "-emit-llvm", "a.c")
        return "a.bc"

    def klee(self, *arguments: str, status: int = 0) -> str:
        return self.execute(BUILD / "tine-klee", *arguments, status=status)

    def outputs(self, pattern: str) -> list[Path]:
        return sorted((self.folder / "klee-last").glob(pattern))

    def assert_totals(self, said: str, completed: int, partial: int, tests: int) -> None:
        self.assertRegex(said, rf"KLEE: done: total instructions = \d+\n"
                               rf"KLEE: done: completed paths = {completed}\n"
                               rf"KLEE: done: partially completed paths = {partial}\n"
                               rf"KLEE: done: generated tests = {tests}\n$")

    def test_the_output_folder(self) -> None:
        self.assert_totals(self.klee(self.bitcode(SIGN)), 3, 0, 3)
        self.tine("klee", "a.bc")
        self.assertEqual((self.folder / "klee-last").readlink(), Path("klee-out-1"))
        self.assertEqual([path.name for path in self.outputs("**/*.ktest")],
                         [f"test00000{number}.ktest" for number in (1, 2, 3)])
        self.assertIn("completed paths = 3", self.outputs("info")[0].read_text())
        self.assertEqual(len(self.outputs("*.txt")), 2)
        with closing(sqlite3.connect(self.outputs("run.stats")[0])) as stats:
            query = "SELECT TerminationExit, UncoveredInstructions FROM stats"
            self.assertEqual(stats.execute(query).fetchall()[-1], (3, 0))
        self.assertRegex(self.outputs("run.istats")[0].read_text(), r"fn=main\n\d+ \d+ 1 0\n")
        self.assertIn("3 as predicted", self.tine("replay", "klee-last"))
        self.assertIn("x = ", self.tine("show", "klee-last/test000001.ktest"))

    def test_a_named_folder_must_be_new(self) -> None:
        self.klee("-output-dir", "out", self.bitcode(SIGN))
        self.assertIn("KLEE: ERROR: cannot create", self.klee("--output-dir=out", "a.bc", status=1))

    def test_each_kind_of_error(self) -> None:
        said = self.klee(self.bitcode(EVERY_ERROR))
        found = set()
        for path in self.outputs("*.err"):
            heading = re.match(r"Error: (.*)\nFile: a.c\nLine: (\d+)\nStack: \n\t#0",
                               path.read_text())
            assert heading, path.read_text()
            self.assertIn(f"KLEE: ERROR: a.c:{heading[2]}: {heading[1]}\n", said)
            self.assertTrue(path.with_suffix("").with_suffix(".ktest").exists())
            found.add((int(heading[2]), path.suffixes[0], heading[1]))
        self.assertEqual(sorted(found), [
            (10, ".ptr", "memory error: out of bound pointer"),
            (11, ".div", "divide by zero"),
            (12, ".overshift", "overshift error"),
            (13, ".assert", "ASSERTION FAIL: x != 4"),
            (14, ".abort", "abort failure"),
            (15, ".ptr", "memory error: double free"),
            (16, ".read_only", "memory error: object read only"),
            (17, ".external", "failed external call: nowhere"),
            (18, ".user", "invalid klee_assume call (provably false)"),
            (19, ".mine", "custom"),
            (20, ".free", "memory error: invalid pointer: free"),
        ])
        said = self.klee("-silent-klee-assume", "-check-overshift=false", "a.bc")
        self.assertNotRegex(said, "klee_assume|overshift")

    def test_only_klees_checks_are_made(self) -> None:
        self.bitcode('int unset; malloc(1); return unset ? 0 : klee_int("x") + 1;')
        self.assertNotIn("ERROR", self.klee("a.bc"))
        self.klee("--ubsan-runtime", "a.bc")
        self.assertEqual(len(self.outputs("*.overflow.err")), 1)

    def test_repeated_errors(self) -> None:
        self.assert_totals(self.klee(self.bitcode(TWO_WAYS_TO_FAIL)), 2, 2, 3)
        self.assert_totals(self.klee("--emit-all-errors", "a.bc"), 2, 2, 4)
        self.assertEqual(len(self.outputs("*.assert.err")), 2)

    def test_stopping_at_an_error(self) -> None:
        self.klee("--exit-on-error", self.bitcode(EVERY_ERROR), status=1)
        self.assertEqual(len(self.outputs("*.err")), 1)
        said = self.klee("--exit-on-error-type=Abort", "a.bc")
        self.assertIn("abort failure", re.findall("ERROR.*", said)[-1])
        self.assertIn("stop-on-finding", str(self.summary("klee-last")["incomplete"]))

    def test_limits(self) -> None:
        self.assert_totals(self.klee(self.bitcode(FOUR_BRANCHES)), 16, 0, 16)
        self.assert_totals(self.klee("--max-forks=5", "a.bc"), 6, 0, 6)
        self.assert_totals(self.klee("--max-forks", "-1", "a.bc"), 16, 0, 16)
        self.assert_totals(self.klee("--max-depth=2", "a.bc"), 0, 4, 4)
        self.assertEqual(len(self.outputs("*.early")), 4)
        self.assertEqual(self.summary("klee-last")["verdict"], "unknown")
        self.klee("--max-tests=3", "--dump-states-on-halt=false", "a.bc")
        self.assertEqual(len(self.outputs("*.ktest")), 3)
        self.klee("--only-output-states-covering-new", "a.bc")
        self.assertLess(len(self.outputs("*.ktest")), 4)
        self.assertIn("HaltTimer", self.klee("--max-time=0s200ms", self.bitcode("for (;;) {}")))

    def test_no_tests(self) -> None:
        said = self.klee("--write-no-tests", self.bitcode(TWO_WAYS_TO_FAIL))
        self.assertIn("ASSERTION FAIL", said)
        self.assertEqual(self.outputs("test*"), [])

    def test_xml_tests(self) -> None:
        self.bitcode("""int i = klee_int("int"), u = klee_int("uint");
            float f;
            klee_make_symbolic(&f, sizeof f, "float");
            assert(!((i == -5) & (u == -5) & (f == 1.5f)));""")
        self.klee("--write-xml-tests", "--xml-metadata-programfile=a&b.c", "a.bc")
        metadata, *tests = [ElementTree.parse(path).getroot() for path in self.outputs("*.xml")]
        self.assertEqual(metadata.findtext("programfile"), "a&b.c")
        self.assertEqual([[value.text for value in test] for test in tests
                          if test.get("coversError")], [["-5", "4294967291", "1.5"]])

    def test_entry_point_and_library(self) -> None:
        self.write("library.c", "int is_magic(int x) { return x == 42; }")
        self.write("check.c", "#include <klee/klee.h>\nint is_magic(int);\n"
                   'int check(void) { if (is_magic(klee_int("x"))) return 3; return 0; }')
        self.clang("-c", "-emit-llvm", "library.c", "check.c")
        said = self.klee("--entry-point=check", "--link-llvm-lib=library.bc", "check.bc")
        self.assert_totals(said, 2, 0, 2)
        self.assertIn("2 as predicted", self.tine("replay", "klee-last"))
        self.assertIn("named other", self.klee("--entry-point=other", "check.bc", status=1))

    def test_environment_folder_and_arguments(self) -> None:
        (self.folder / "home").mkdir()
        self.write("home/file", "stored")
        self.write("variables", " COLOUR=deep red \n\n")
        self.bitcode("""char word[9] = "";
            fscanf(fopen("file", "r"), "%8s", word);
            printf("%s, %s, %s\\n", getenv("COLOUR"), word, argv[1]);
            if (argv[2][0] == 'x') return 1;
            return 0;""")
        said = self.klee("--env-file=variables", "--run-in-dir=home", "a.bc", "--help",
                         "-sym-arg", "1")
        self.assertIn("deep red, stored, --help\n", said)
        self.assertIn("2 as predicted", self.tine("replay", "klee-last"))

    def test_given_tests(self) -> None:
        self.klee("--output-dir=first", self.bitcode(SIGN))
        originals = [path.read_bytes() for path in sorted(self.folder.glob("first/*.ktest"))]
        self.assert_totals(self.klee("--replay-ktest-dir=first", "a.bc"), 3, 0, 3)
        self.assertEqual([path.read_bytes() for path in self.outputs("*.ktest")], originals)
        self.assertEqual(self.summary("klee-last")["verdict"], "unknown")
        # Each path's trial covers new code, and so has a test too.
        self.assert_totals(self.klee("--seed-file=first/test000002.ktest", "a.bc"), 3, 0, 6)
        self.assertEqual(self.outputs("*.ktest")[0].read_bytes(), originals[1])
        self.assert_totals(self.klee("--seed-file=first/test000002.ktest", "--only-seed", "a.bc"),
                           1, 0, 1)
        self.bitcode('char c; klee_make_symbolic(&c, 1, "c"); return 0;')
        said = self.klee("--replay-ktest-file=first/test000001.ktest", "a.bc")
        self.assertIn("another size", said)

    def test_seeds_guide_the_search(self) -> None:
        """The error is one branch away from the seed, and far from any other start."""
        self.klee("--output-dir=first", self.bitcode(
            'char text[200]; klee_make_symbolic(text, sizeof text, "text");\n'
            "for (int i = 0; i < 200; i++) klee_assume(text[i] == 'a');\nreturn 0;"))
        (self.folder / "first/test000001.ktest").rename(self.folder / "file.bout")
        self.bitcode('char text[200]; klee_make_symbolic(text, sizeof text, "text");\n'
                     "int same = 0;\n"
                     "for (int i = 0; i < 199; i++) if (text[i] == 'a') same++;\n"
                     "if (same == 199 && text[199] == '!') return 1 / (same - 199);\nreturn 0;")
        for seeds, errors in (([], 0), (["--seed-file=file.bout"], 1)):
            self.klee("--search=bfs", "--max-instructions=100000", *seeds,
                      "--only-output-states-covering-new", "a.bc")
            self.assertEqual(len(self.outputs("*.div.err")), errors)

    def test_idle_flags_get_a_note(self) -> None:
        said = self.klee("--libc", "uclibc", "--posix-runtime", "-max-static-fork-pct=1",
                         "--search=nurs:qc", "--use-forked-solver=false", self.bitcode(SIGN))
        self.assertEqual(said.count("KLEE: NOTE: "), 5)
        self.assert_totals(said, 3, 0, 3)

    def test_query_log(self) -> None:
        body = 'unsigned x = klee_int("x");\nif (x * x * x == 0x12345671) return 1;'
        said = self.klee("--use-query-log=solver:smt2,all:kquery", "--solver-backend=z3",
                         "--use-cex-cache=0", "--write-smt2s", self.bitcode(body))
        self.assertEqual(said.count("KLEE: NOTE: ignoring"), 2)
        log = self.outputs("solver-queries.smt2")[0].read_text()
        self.assertEqual(log.count("(check-sat)"), len(self.outputs("queries/*")))
        self.assertIn("(check-sat)", log)

    def test_stp_is_used_if_it_is_there(self) -> None:
        (self.folder / self.write("stp", "#!/bin/sh\n")).chmod(0o755)
        command = [str(BUILD / "tine-klee"), "--solver-backend=stp", self.bitcode(SIGN)]
        self.assertIn("not on PATH", self.execute(*command, status=0, env={"PATH": "/none"}))
        self.assertNotIn("NOTE", self.execute(*command, status=0, env={"PATH": str(self.folder)}))

    def test_bad_flags(self) -> None:
        self.bitcode(SIGN)
        for flag, complaint in [
            ("--max-tme=1", "did you mean '--max-time'"), ("--max-time=5m", "takes a time"),
            ("--max-memory=2G", "whole number"), ("--optimize=maybe", "true or false"),
            ("--search=best", "takes dfs"), ("--exit-on-error-type=Leak", "a type such as"),
            ("--sym-arg", "after the bitcode"), ("--seed-dir=.", "folder of .ktest"),
            ("--use-query-log=smt2", "takes solver:smt2"),
            ("--env-file=missing", "missing"), ("--libc", "no program"),
        ]:
            with self.subTest(flag):
                self.assertIn(complaint, self.klee(flag, "a.bc", status=1))
        self.assertEqual(list(self.folder.glob("klee-*")), [])


class Resuming(KleeTest):
    # Each path prints its own name, and some end in errors of two kinds.
    NAMED = """void nowhere(void);
unsigned char text[6];
klee_make_symbolic(text, sizeof text, "text");
int name = 0;
for (int i = 0; i < 6; i++) {
  for (volatile int spin = 0; spin < %d; spin++) {}
  name *= 2;
  if (text[i] > 'm') name++;
}
printf("%%d %%s %%s", name, getenv("WORD"), argv[1]);
assert(name %% 16 != 5);
if (name == 62) nowhere();
return 0;"""

    def start(self, spin: int) -> list[str]:
        self.write("env", "WORD=kept\n")
        words = ["--emit-all-errors", "--env-file=env", "--write-xml-tests",
                 self.bitcode(self.NAMED % spin), "argument"]
        self.klee("--output-dir=whole", *words)
        return words

    def contents(self, name: str) -> tuple[object, ...]:
        """What does not depend on the order of the paths."""
        folder = self.folder / name
        with closing(sqlite3.connect(folder / "run.db")) as database:
            printed = dict(database.execute("SELECT number, stdout FROM tests"))
        files = sorted((printed[int(path.name[4:10])], path.name[10:])
                       for path in folder.glob("test*"))
        totals = re.findall(r"done: (?:\w+ paths|partially.*|generated tests) = \d+|Started|Fini",
                            (folder / "info").read_text())
        with closing(sqlite3.connect(folder / "run.stats")) as database:
            rows = database.execute("SELECT Instructions, TerminationExit FROM stats").fetchall()
        self.assertEqual(rows, sorted(rows))
        return files, totals, rows[-1][1], (folder / "frontier").exists()

    def test_after_limits(self) -> None:
        self.klee("--output-dir=out", "--max-tests=9", *self.start(0))
        early = list(self.folder.glob("out/*.early"))
        self.assertTrue(early)
        self.assertIn("test", early[0].read_text())
        self.tine("resume", "out", "--max-instructions=2000")
        self.assertIn("EXITING ON ERROR", self.tine("resume", "out", "--stop-on-finding", status=1))
        (self.folder / "elsewhere").mkdir()
        for _ in range(2):
            said = self.execute("env", "-C", "elsewhere", BUILD / "tine", "resume", "../out",
                                status=0)
            self.assert_totals(said, 59, 5, 64)
            self.assertEqual(self.contents("out"), self.contents("whole"))

    def test_after_kills(self) -> None:
        command: list[str | Path] = [BUILD / "tine-klee", "--output-dir=out", *self.start(200000)]
        for count in 3, 20, 40:
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL,
                                  stderr=subprocess.DEVNULL) as run:
                while not (self.folder / f"out/test{count:06}.ktest").exists():
                    self.assertIsNone(run.poll())
                    time.sleep(0.002)
                run.kill()
            command = [BUILD / "tine", "resume", "out"]
        self.tine("resume", "out")
        self.assertEqual(self.contents("out"), self.contents("whole"))

    def test_its_subtrees_prove_nothing_to_a_run_with_other_checks(self) -> None:
        self.klee(self.bitcode('int x = klee_int("x"); if (x > 0) return x + 1 < 0; return 0;'))
        self.tine("run", "a.bc", "--reuse=klee-last", status=1)
        self.assertEqual(self.kinds(), ["signed-overflow"])


if __name__ == "__main__":
    unittest.main()

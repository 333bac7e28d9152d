"""Tasks of Test-Comp. Suites are judged as a validator does, by a native build that reads them."""
import hashlib
import subprocess
import unittest
from xml.etree import ElementTree

from support import TineTest

BRANCHES = "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )"
ERROR_CALL = "COVER( init(main()), FQL(COVER EDGES(@CALL(reach_error))) )"
PROLOGUE = """#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
void reach_error(void) { assert(0); }
"""
# The function's suffix, its type, a format for scanf, and a value to ask for.
TYPES = [
    ("bool", "_Bool", "%hhu", "1"), ("char", "char", "%hhd", "-128"),
    ("uchar", "unsigned char", "%hhu", "255"), ("short", "short", "%hd", "-300"),
    ("ushort", "unsigned short", "%hu", "65535"), ("int", "int", "%d", "-2147483647 - 1"),
    ("uint", "unsigned", "%u", "~0U"), ("unsigned", "unsigned", "%u", "7"),
    ("u32", "unsigned", "%u", "1U << 31"), ("long", "long", "%ld", "-5"),
    ("ulong", "unsigned long", "%lu", "~0UL"), ("size_t", "size_t", "%zu", "~0UL - 1"),
    ("pthread_t", "unsigned long", "%lu", "9"), ("longlong", "long long", "%lld", "-(1LL << 40)"),
    ("loff_t", "long long", "%lld", "-1"), ("ulonglong", "unsigned long long", "%llu", "~0ULL"),
    ("sector_t", "unsigned long long", "%llu", "1ULL << 63"), ("float", "float", "%f", "0.1f"),
    ("double", "double", "%lf", "-1e-310"), ("pointer", "void *", "%lu", "(void *)-16"),
    ("pchar", "char *", "%lu", "(char *)0"),
]
DECLARATIONS = "".join(f"{kind} __VERIFIER_nondet_{name}(void);\n" for name, kind, _, _ in TYPES)
VALIDATOR = "#include <stdio.h>\n#include <stdlib.h>\n" + "".join(
    f'{kind} __VERIFIER_nondet_{name}(void) {{ {kind} v; if (scanf("{form}", &v) != 1) exit(0); '
    "return v; }\n" for name, kind, form, _ in TYPES)


class TestComp(TineTest):
    def task(self, body: str) -> str:
        return self.write("task.c", f"{PROLOGUE}{DECLARATIONS}int main(void) {{\n{body}\n}}\n")

    def property(self, text: str) -> str:
        return "--property=" + self.write("goal.prp", text + "\n")

    def suite(self) -> list[ElementTree.Element]:
        paths = sorted((self.folder / "tine-last/test-suite").glob("test*.xml"))
        self.assertEqual(len(paths), self.summary()["tests"])
        return [ElementTree.parse(path).getroot() for path in paths]

    def metadata(self) -> dict[str, str | None]:
        root = ElementTree.parse(self.folder / "tine-last/test-suite/metadata.xml").getroot()
        return {element.tag: element.text for element in root}

    def validate(self, *flags: str) -> str:
        """Runs the suite, checks each claim to cover the error, and returns all the output."""
        self.clang("-w", *flags, "task.c", self.write("validator.c", VALIDATOR), "-o", "task")
        output = ""
        for test in self.suite():
            done = subprocess.run(
                [self.folder / "task"], input="\n".join(str(value.text) for value in test),
                cwd=self.folder, capture_output=True, text=True, check=False)
            self.assertEqual("reach_error" in done.stderr, test.get("coversError") == "true")
            output += done.stdout
        return output

    def error_tests(self) -> list[list[str | None]]:
        return [[value.text for value in test] for test in self.suite() if test.get("coversError")]

    def test_every_type_in_both_widths(self) -> None:
        task = self.task("".join(f"if (__VERIFIER_nondet_{name}() != ({value})) return 0;\n"
                                 for name, _, _, value in TYPES) + "reach_error();")
        for flag, architecture in ("-O0", "64bit"), ("-m32", "32bit"):
            self.tine("run", task, self.property(ERROR_CALL), flag, status=1)
            self.assertEqual(len(self.error_tests()), 1)
            self.validate(flag)
            self.assertIn("1 confirmed", self.tine("replay"))
            metadata = self.metadata()
            self.assertEqual(list(metadata), [
                "sourcecodelang", "producer", "specification", "programfile", "programhash",
                "entryfunction", "architecture", "creationtime"])
            self.assertEqual(list(metadata.values())[2:7], [
                ERROR_CALL, task, hashlib.sha256((self.folder / task).read_bytes()).hexdigest(),
                "main", architecture])

    def test_wide_integers_and_memory(self) -> None:
        said = self.tine("run", self.task("""__int128 __VERIFIER_nondet_int128(void);
            unsigned __int128 __VERIFIER_nondet_uint128(void);
            void __VERIFIER_nondet_memory(void *, size_t);
            short pair;
            __VERIFIER_nondet_memory(&pair, sizeof pair);
            if (pair == -255 && __VERIFIER_nondet_int128() == -((__int128)1 << 100) &&
                !~__VERIFIER_nondet_uint128() && __VERIFIER_nondet_float() == 2.5f)
              reach_error();"""), status=1)
        self.assertIn("float = 2.5", said)
        self.assertEqual(self.error_tests(), [["1", "255", str(-2**100), str(2**128 - 1), "2.5"]])
        self.assertEqual(self.metadata()["specification"], BRANCHES)

    def test_a_property_makes_the_error_the_only_finding(self) -> None:
        task = self.task("""int x = __VERIFIER_nondet_int();
            if (x == 1) abort();
            assert(x != 2);
            if (x == 3) return malloc(1) != 0;
            if (x > 2000000000 && x + x < 0) puts("wrapped");
            if (x == 4) reach_error();
            if (x == 5) puts("five");""")
        self.tine("run", task, status=1)
        self.assertEqual(self.kinds(), ["assertion", "assertion", "memory-leak", "signed-overflow"])
        self.assertEqual(self.error_tests(), [["4"]])
        for level in "-O2", "-O0":
            self.tine("run", task, level, self.property(BRANCHES), status=1)
            self.assertEqual((self.kinds(), self.error_tests()), (["assertion"], [["4"]]))
        self.assertEqual(sorted(self.validate().split()), ["five", "wrapped"])
        self.assertNotIn("unpredictable", self.tine("replay"))

    def test_a_task_that_cannot_fail_is_safe(self) -> None:
        task = self.task("""unsigned x = __VERIFIER_nondet_uint();
            if (x > 9) abort();
            if (x * x > 81) reach_error();""")
        for option in "-O0", self.property("CHECK(init(main()),\nLTL(G ! call(reach_error())))"):
            self.tine("run", "--require-safe", task, option)
            self.assertEqual(len(self.summary()["assumptions"]), 1)

    def test_long_loops_and_large_arrays_starve_nothing(self) -> None:
        self.tine("run", "--max-instructions=8000000", self.property(BRANCHES), self.task("""
            static int a[100000];
            int which = __VERIFIER_nondet_int();
            if (which == 0) for (unsigned long long i = 0; ++i;) {}
            if (which == 1) for (int n = 0; __VERIFIER_nondet_bool(); n++) {}
            if (which == 2) {
              for (int i = 0; i < 100000; i++) a[i] = __VERIFIER_nondet_int();
              if (a[99999] == 77) reach_error();
            }
            if (which == 3) puts("last");"""), status=1)
        self.assertEqual(self.reasons(), {"max-instructions"})
        self.assertEqual([test[-1] for test in self.error_tests()], ["77"])
        self.assertLessEqual({"0", "1", "2", "3"}, {test[0].text for test in self.suite()})

    def test_code_after_a_loop_of_many_forks_is_reached(self) -> None:
        self.tine("run", "--max-instructions=150000", self.property(ERROR_CALL), self.task("""
            int count = 0;
            for (int i = 0; i < 5000; i++) if (__VERIFIER_nondet_char() > 9) count++;
            if (count < 5000) reach_error();"""), status=1)
        self.assertLess(self.summary()["engine"]["forks"], 500)
        self.validate()

    def test_bad_properties_and_other_programs(self) -> None:
        self.program("return 0;")
        for text in "", "CHECK( init(main()), LTL(G valid-free) )", BRANCHES + "\0", BRANCHES * 2:
            self.assertIn("goal.prp is not a property",
                          self.tine("run", "a.c", self.property(text), status=2))
        self.assertIn("missing.prp", self.tine("run", "a.c", "--property=missing.prp", status=2))
        self.assertIn("no function named begin", self.tine(
            "run", "a.c", self.property(BRANCHES.replace("main", "begin")), status=2))
        self.tine("run", "a.c")
        self.assertFalse((self.folder / "tine-last/test-suite").exists())


if __name__ == "__main__":
    unittest.main()

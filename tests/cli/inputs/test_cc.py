"""`tine cc` makes working native files, and `tine run` finds in them the program that they are."""
import os
import unittest

from support import CLANG, THREE_PATHS, TineTest

CALLS_PICK = "int pick(void);\nint main(void) { return pick(); }\n"
# Each fault is one that an optimiser would remove or hide.
FAULTS = """int x = tine_int("x"), unset, *outer = &x;
{ int inner = 1; if (x == 1) outer = &inner; }
if (x == 1) return *outer;
if (x == 2 && unset) return 0;
if (x == 3) { char *lost = malloc(1); lost = NULL; }
if (x == 4) { char bytes[4] = ""; return bytes[x]; }
if (x == 40) return 1 << x;
return x + 1 > x;"""
# An optimiser may do both additions at once, and glibc's headers replace the calls.
NO_FAULTS = """int x = tine_int("x"), sum = 0;
char text[8];
for (int i = 0; i < 3; i++) { int each[1] = {i}; if (i == 1) continue; sum += *each; }
strcpy(text, x < 100 ? "small" : "large");
printf("%s %d\\n", text, x < 100 ? x + 1 < 0 : x - 1 < 0);
return sum + atoi("1");"""


def returning(name: str, value: str, prefix: str = "") -> str:
    return f"{prefix} int {name}(void) {{ return {value}; }}\n"


class Compiler(TineTest):
    def cc(self, *arguments: str, status: int = 0) -> str:
        return self.tine("cc", *arguments, status=status)

    def compile(self, *flags: str, **sources: str) -> None:
        self.cc("-c", *flags, *(self.write(f"{name}.c", text) for name, text in sources.items()))

    def assert_exits(self, status: int, *inputs: str) -> None:
        """The one path of the inputs ends with this status."""
        self.tine("run", *inputs, "--require-safe")
        self.assertRegex(self.tine("show", "tine-last/tests/test000001.ktest"),
                         rf"status {status}\b")

    def assert_both_exit(self, status: int, program: str = "a.out") -> None:
        self.execute(f"./{program}", status=status)
        self.assert_exits(status, program)

    def refused(self, cause: str, *inputs: str) -> None:
        self.assertIn(cause, self.tine("run", *inputs, status=2))


class Programs(Compiler):
    def test_fortified_overflow_is_confirmed(self) -> None:
        source = self.program("char text[3];\nstrcpy(text, argv[1]);\nreturn 0;")
        self.tine("cc", "-O2", "-D_FORTIFY_SOURCE=2", source, "-o", "program")
        self.tine("run", "program", "--", "long", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))

    def test_a_harness_runs_natively_on_its_tests(self) -> None:
        self.assertEqual(self.cc("-O2", self.program(THREE_PATHS)), "")
        self.tine("run", "a.out", "--require-safe")
        self.assertEqual(self.summary()["paths"], 3)
        self.assertIn("3 as predicted", self.tine("replay"))

    def test_a_harness_for_klee_in_32_bits(self) -> None:
        source = self.write("a.c", '#include <klee/klee.h>\nint main(void) {\n'
                                   'if (klee_int("x")) return sizeof(long);\nreturn 0; }\n')
        self.cc("-m32", source)
        self.tine("run", "a.out", "--require-safe")
        self.assertIn("2 as predicted", self.tine("replay", "--native", "a.out"))

    def test_optimising_loses_no_finding(self) -> None:
        for level in ("-O0", "-O2"):
            self.cc(level, "-g0", "-w", self.program(FAULTS))
            self.tine("run", "a.out", status=1)
            found = {(each["kind"], each["line"]) for each in self.summary()["findings"]}
            self.assertEqual(found, {
                ("use-after-return", 8), ("uninitialised-read", 9), ("memory-leak", 10),
                ("out-of-bounds", 11), ("invalid-shift", 12), ("signed-overflow", 13)})
            self.assertEqual(self.summary()["assumptions"], [])

    def test_optimising_invents_no_finding(self) -> None:
        self.cc("-O3", "-D_FORTIFY_SOURCE=2", self.program(NO_FAULTS))
        self.tine("run", "a.out", "--require-safe")
        self.tine("replay", "--native", "a.out")

    def test_flags_that_define_behaviour_are_obeyed(self) -> None:
        self.cc("-O2", "-fwrapv", self.program('return tine_int("x") + 1 < 0;'))
        self.tine("run", "a.out", "--require-safe")

    def test_a_build_that_measures_coverage(self) -> None:
        self.cc("-fprofile-instr-generate", self.write("a.c", returning("main", "7")))
        self.assert_both_exit(7)

    def test_survives_the_linker_and_strip(self) -> None:
        self.compile("-O2", "-ffunction-sections", main=CALLS_PICK, pick=returning("pick", "7"))
        for flags in (["-Wl,--gc-sections", "-s"], ["-static"], ["-no-pie", "-fuse-ld=gold"]):
            self.cc("main.o", "pick.o", *flags)
            self.assert_both_exit(7)
        self.execute("strip", "a.out", status=0)
        self.assert_both_exit(7)

    def test_sources_beside_objects(self) -> None:
        self.compile(main=CALLS_PICK, pick=returning("pick", "7"))
        self.cc("main.c", "pick.o")
        self.assert_both_exit(7)
        self.assert_exits(7, "main.c", "pick.o")
        self.cc("-r", "main.o", "pick.o", "-o", "both.o")
        self.assert_exits(7, "both.o")

    def test_code_without_bitcode_is_a_loss(self) -> None:
        self.clang("-c", self.write("pick.c", returning("pick", "7")))
        self.cc(self.write("main.c", CALLS_PICK), "pick.o")
        self.execute("./a.out", status=7)
        self.assertIn("undefined: pick", self.tine("run", "a.out"))
        self.assertEqual(self.reasons(), {"undefined-function"})


class Binding(Compiler):
    """Each name means what it means to the native linkers."""

    def test_static_weak_and_common_names(self) -> None:
        self.compile(
            "-fcommon",
            main=f"int table[1];\nstatic int own = 1;\n{CALLS_PICK}"
                 + returning("pick", "own", "__attribute__((weak))"),
            pick="int table[9];\nstatic int own = 2;\n" + returning("pick", "table[8] + own"))
        self.cc("main.o", "pick.o")
        self.assert_both_exit(2)

    def test_inline_functions(self) -> None:
        inline = returning("pick", "5", "inline")
        self.compile("-O2", main=inline + "int main(void) { return pick(); }\n",
                     pick=inline + "extern int pick(void);\n")
        self.cc("main.o", "pick.o")
        self.assert_both_exit(5)

    def test_constructors_run_in_order(self) -> None:
        def appends(digit: int, priority: str = "") -> str:
            return (f"extern int n;\n__attribute__((constructor{priority}))\n"
                    f"static void add(void) {{ n = n * 4 + {digit}; }}\n")
        self.compile(main="int n;\nint main(void) { return n; }\n", a=appends(1), b=appends(2),
                     c=appends(3, "(200)"))
        self.cc("main.o", "a.o", "b.o", "c.o")
        self.assert_both_exit(0b11_01_10)

    def test_archives_give_only_what_is_needed(self) -> None:
        self.compile(main=CALLS_PICK, first_with_a_long_name=returning("pick", "1"),
                     second=returning("pick", "2"),
                     unused="void abort(void);\n__attribute__((constructor)) void f() { abort(); }")
        members = ["unused.o", "first_with_a_long_name.o", "second.o"]
        for archive, mode in (("libwhole.a", "rcs"), ("libthin.a", "rcsT")):
            self.execute("ar", mode, archive, *members, status=0)
            self.cc("main.o", archive)
            self.assert_both_exit(1)
            self.assert_exits(1, "main.c", archive)

    def test_calls_that_the_optimiser_deletes(self) -> None:
        pure = "__attribute__((pure)) int first(void), second(void);\n"
        self.compile("-O2", main=f"{pure}int main(void) {{ return first() * 0 + 6; }}\n",
                     first=pure + returning("first", "second() * 0"),
                     second=returning("second", "2"))
        self.execute("ar", "rcs", "libpure.a", "first.o", "second.o", status=0)
        for words in (["main.o", "libpure.a"], ["-O2", "main.c", "-L.", "-lpure"],
                      ["main.o", "first.o", "second.o", "-Wl,--gc-sections"]):
            self.assertEqual(self.cc(*words), "")
            self.assert_both_exit(6)

        # A member that cannot be linked must not break a build that never needed it.
        self.compile(second="int absent(void);\n" + returning("second", "absent()"))
        self.execute("ar", "rcs", "libpure.a", "second.o", status=0)
        self.assertEqual(self.cc("main.o", "libpure.a"), "")
        self.execute("./a.out", status=6)
        self.assertIn("undefined: second", self.tine("run", "a.out"))

    def test_shared_libraries(self) -> None:
        hidden = '__attribute__((visibility("hidden")))'
        self.compile("-fPIC", pick="int kept(void), replaced(void);\n"
                                   + returning("pick", "kept() + replaced()"),
                     rest=returning("kept", "1", hidden) + returning("replaced", "2"),
                     main=CALLS_PICK + returning("kept", "10") + returning("replaced", "20"))
        self.cc("-shared", "pick.o", "rest.o", "-o", "libpick.so")
        self.cc("main.o", "-L.", "-lpick", "-Wl,-rpath,$ORIGIN")
        self.assert_both_exit(21)
        self.assertIn("1 as predicted", self.tine("replay"))
        self.cc("main.o", "-L.", "-lpick")
        self.assertIn("undefined: pick", self.tine("run", "a.out"))
        self.assert_exits(21, "a.out", "libpick.so")
        self.assertIn("1 as predicted", self.tine("replay"))
        self.tine("run", "a.out", "--require-safe", env={**os.environ, "LD_LIBRARY_PATH": "."})

    def test_wrapped_functions(self) -> None:
        self.compile(main=CALLS_PICK, pick=returning("pick", "7"),
                     mock="int __real_pick(void);\n"
                          + returning("__wrap_pick", "__real_pick() * 2"))
        for flags in (["-Wl,--gc-sections,--wrap=pick"], ["-Wl,-wrap", "-Xlinker", "pick"]):
            self.cc("main.o", "pick.o", "mock.o", *flags)
            self.assert_both_exit(14)


class CommandLines(Compiler):
    def test_gcc_flags_are_dropped_with_a_note(self) -> None:
        flags = ["-fno-tree-pre", "-fconserve-stack", "--param", "max-inline-insns-single=9",
                 "-flto=auto"]
        said = self.cc("-Werror", *flags, self.program("return 3;"))
        self.assertIn(f"ignoring {' '.join(flags)}", said)
        self.assert_both_exit(3)
        self.assertEqual(self.cc(*flags, "-Wlogical-op", self.program("", "conftest.c")), "")
        self.assertIn("-fno-such-thing", self.cc("-fno-such-thing", "a.c", status=1))

    def test_response_files(self) -> None:
        self.write("inner", "'-DVALUE=1 + 2' -fipa-pta")
        self.write("outer", f'@inner\n"{self.program("return VALUE;", "a b.c")}" -o with\\ space')
        self.cc("@outer")
        self.assert_both_exit(3, "with space")
        self.assertIn("names itself", self.cc("@" + self.write("loop", "@loop"), status=2))

    def test_dependency_files_are_clangs(self) -> None:
        self.write("a.h", "")
        flags = ["-MMD", "-MP", "-MT", "target", "-c", self.write("a.c", '#include "a.h"\n')]
        self.execute(CLANG, *flags, "-MF", "theirs.d", status=0)
        self.cc(*flags)
        self.assertEqual((self.folder / "a.d").read_text(), (self.folder / "theirs.d").read_text())

    def test_what_is_no_compilation_is_left_to_clang(self) -> None:
        source = self.write("a.c", "#define A 1\nint a = A;\n")
        for words in (["-E", source], ["-S", source, "-o", "-"], ["-dumpmachine"], ["--version"]):
            self.assertEqual(self.cc(*words), self.execute(CLANG, *words, status=0))
        self.assertEqual(self.cc("-c", source, "-o", "/dev/null"), "")
        self.assertEqual(self.cc("-Werror", "-c", self.write("b.S", "ret\n")), "")

    def test_source_on_standard_input(self) -> None:
        self.tine("cc", "-xc", "-", input=returning("main", "4"))
        self.assert_both_exit(4)

    def test_a_failure_is_clangs(self) -> None:
        self.assertIn("a.c:6:8: error", self.cc(self.program("return undeclared;"), status=1))
        self.assertIn("-o needs a value", self.cc("a.c", "-o", status=2))


class BadInputs(Compiler):
    def test_not_built_by_tine(self) -> None:
        self.clang("-c", self.write("a.c", returning("main", "0")))
        self.refused("a.o has no bitcode", "a.o")
        self.execute("ar", "rcs", "lib.a", "a.o", status=0)
        self.refused("lib.a has no bitcode", "lib.a")
        self.refused("is not C", self.write("script", "#!/bin/sh\n"))

    def test_conflicts(self) -> None:
        self.compile(main=CALLS_PICK, one=returning("pick", "1"), two=returning("pick", "2"))
        self.refused("two.o: 'pick' is defined in one.o too", "main.o", "one.o", "two.o")
        self.refused("no function named main", "one.o")
        self.cc("-m32", "-c", "one.c")
        self.refused("mix 32-bit and 64-bit", "main.o", "one.o")

    def test_damaged_files(self) -> None:
        self.compile(main=returning("main", "0"))
        whole = (self.folder / "main.o").read_bytes()
        self.refused("damaged", self.write("cut.o", whole[:len(whole) // 2]))
        length = whole.index(b"BC\xc0\xde") + 8  # of the module's first block
        too_long = whole[:length] + b"\xff" * 4 + whole[length + 4:]
        self.refused("damaged", self.write("bad.o", too_long))
        self.execute("ar", "rcs", "lib.a", "main.o", status=0)
        self.refused("damaged", self.write("cut.a", (self.folder / "lib.a").read_bytes()[:-99]))


if __name__ == "__main__":
    unittest.main()

"""`tine replay` agrees with true predictions, catches false ones, and keeps tests off the host."""
import os
import shutil
import unittest

from checksums import rewrite
from support import BUILD, DIVIDES, EXPLODES, SPINS, THREE_PATHS, TineTest

FIRST_TEST = "tine-last/tests/test000001.ktest"
READS_FREED = "char *p = calloc(4, 1);\nfree(p);\nreturn *p;"
READS_UNSET = 'int unset;\nif (unset) puts("set");'


class Replay(TineTest):
    def falsify(self, statement: str) -> None:
        rewrite(self.folder / "tine-last", statement)

    def build_native(self, body: str) -> str:
        self.clang(self.program(body, "native.c"), BUILD / "libtine-replay.a", "-o", "native")
        return "./native"

    def test_more_tests_than_one_batch(self) -> None:
        source = self.program(
            EXPLODES.replace("200", "9").replace("return 0", "return !marks[0] + !marks[8]"))
        self.tine("run", source, "--exact", "--tests=all")
        self.assertIn("512 tests: 512 as predicted", self.tine("replay"))

    def test_a_changed_program_contradicts(self) -> None:
        self.tine("run", self.program(THREE_PATHS))
        self.program(THREE_PATHS.replace("magic", "tragic").replace("return 1", "return 5"))
        said = self.tine("replay", status=1)
        self.assertIn("a.c has changed since the run", said)
        self.assertIn('printed "tragic\\n", not "magic\\n"', said)
        self.assertIn("exited with status 5, where status 1 was predicted", said)
        self.assertIn("1 as predicted, 2 contradicted", said)
        self.falsify("UPDATE tests SET unpredictable = 'it reads the clock'")
        self.assertIn("1 as predicted, 2 unpredictable", self.tine("replay"))

    def test_a_finding_must_have_its_kind_and_line(self) -> None:
        self.tine("run", self.program(READS_FREED), status=1)
        self.assertIn("confirmed: use-after-free at a.c:8: AddressSanitizer", self.tine("replay"))
        self.falsify("UPDATE findings SET line = 7")
        self.assertIn("another kind or line", self.tine("replay", status=1))
        self.falsify("UPDATE findings SET line = 8, kind = 'double-free'")
        self.tine("replay", status=1)
        self.falsify("UPDATE findings SET unconfirmable = 'nothing can see it'")
        self.assertIn("cannot be confirmed: double-free at a.c:8: nothing", self.tine("replay"))
        self.falsify("UPDATE findings SET kind = 'use-after-free'")
        self.assertIn("although nothing can see it", self.tine("replay"))

    def test_says_when_there_is_no_sanitizer(self) -> None:
        self.tine("run", self.program(READS_UNSET), "-m32", status=1)
        self.assertIn("no MemorySanitizer for 32-bit x86", self.tine("replay"))

    def test_32_bit_arithmetic_has_no_excess_precision(self) -> None:
        source = self.program('volatile double big = 1e308;\nprintf("%g", big * big / big);')
        self.tine("run", source, "-m32")
        self.assertIn("1 as predicted", self.tine("replay"))

    def test_bitcode(self) -> None:
        self.clang("-c", "-emit-llvm", self.program(READS_FREED), "-o", "a.bc")
        self.tine("run", "a.bc", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))

    def test_failed_allocations(self) -> None:
        source = self.program("""char *a = strdup("a"), *b = malloc(1);
            if (a) *b = 0;
            free(a), free(b);""")
        self.tine("run", source, "--fail-allocations", "--tests=all", status=1)
        self.assertIn("allocations that fail: number 2", self.tine("show"))
        self.assertIn("1 confirmed, 3 as predicted", self.tine("replay"))
        source = self.program("return !malloc(0) * 3;")
        self.tine("cc", source, "-o", "program")
        self.tine("run", "./program", "--fail-allocations", "--no-check=memory-leak", "--tests=all")
        self.assertIn("2 tests: 2 as predicted", self.tine("replay"))

    def test_sanitizers_catch_what_a_run_missed(self) -> None:
        source = self.program("volatile int big = 2147483647;\nbig++;")
        self.tine("run", source, status=1)
        self.tine("replay", "--sanitize=address,undefined")
        self.tine("run", source, "--no-check=signed-overflow")
        self.tine("replay", "--sanitize=undefined")
        self.falsify("DELETE FROM setup WHERE name = 'unchecked'")
        self.assertIn("the run did not find", self.tine("replay", "--sanitize=undefined", status=1))

    def test_chosen_sanitizers_reach_a_generated_drivers_code(self) -> None:
        source = self.write("a.c", "void f(void) { volatile int big = 2147483647; big++; }")
        self.tine("run", source, "--function=f", "--no-check=signed-overflow")
        self.falsify("DELETE FROM setup WHERE name = 'unchecked'")
        self.assertIn("the run did not find", self.tine("replay", "--sanitize=undefined", status=1))

    def test_a_partial_test_only_has_to_fit(self) -> None:
        self.tine("run", self.program(SPINS), "--max-instructions=100000")
        self.assertIn("fits the harness", self.tine("replay"))
        self.program(SPINS.replace('"x"', '"y"'))
        self.assertIn("the program asks for 'y'", self.tine("replay", status=1))

    def test_time_limit(self) -> None:
        self.tine("run", self.program('tine_int("x");'))
        native = self.build_native(SPINS)
        said = self.tine("replay", "--native", native, "--max-test-time=0.2", status=1)
        self.assertIn("ran out of time", said)

    def test_native_program_and_bare_test(self) -> None:
        self.tine("run", self.program(THREE_PATHS))
        native = self.build_native(THREE_PATHS)
        self.assertIn("3 as predicted", self.tine("replay", "tine-last", "--native", native))
        shutil.copy(self.folder / FIRST_TEST, self.folder / "bare.ktest")
        self.assertIn("--native", self.tine("replay", "bare.ktest", status=2))
        self.assertIn("fits the harness", self.tine("replay", "bare.ktest", "--native", native))

    def test_the_library_by_itself(self) -> None:
        self.tine("run", self.program('tine_assume(tine_int("x") == 42);'))
        environment = {"KTEST_FILE": FIRST_TEST}
        self.execute(self.build_native('return tine_int("x");'), status=42, env=environment)
        self.assertIn("set KTEST_FILE", self.execute("./native", status=125, env={}))
        native = self.build_native("char x; TINE_SYMBOLIC(x);")
        said = self.execute(native, status=125, env=environment)
        self.assertIn("'x' of 4 bytes, but the program asks for 'x' of 1", said)

    def test_the_sandbox(self) -> None:
        self.tine("run", self.program("return 0;"))
        kept = self.folder / self.write("kept", "precious")
        kept.chmod(0o666)
        self.folder.chmod(0o777)
        native = self.build_native(f"""extern int geteuid(void);
            remove("{kept}");
            return !geteuid() | !fopen("scratch", "w") << 1 | !!fopen("{kept}", "w") << 2;""")
        self.tine("replay", "--native", native)
        self.assertEqual(kept.read_text(), "precious")

    def test_refuses_without_a_sandbox(self) -> None:
        self.tine("run", self.program(THREE_PATHS))
        native = self.build_native(THREE_PATHS)
        environment = {**os.environ, "PATH": str(self.folder)}
        said = self.tine("replay", "--native", native, status=2, env=environment)
        self.assertIn("--no-sandbox", said)
        self.tine("replay", "--native", native, "--no-sandbox", env=environment)

    def test_gdb_stops_at_the_finding(self) -> None:
        self.tine("run", self.program(DIVIDES), status=1)
        typed = "frame function main\nprint x\n"
        said = self.tine("replay", self.finding_test(), "--gdb", input=typed)
        self.assertIn("return 100 / (x - 7);", said)
        self.assertIn("$1 = 7", said)
        self.assertIn("one test", self.tine("replay", "--gdb", status=2))


if __name__ == "__main__":
    unittest.main()

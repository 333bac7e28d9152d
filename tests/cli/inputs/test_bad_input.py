"""Bad usage and bad input exit with 2, name the cause, and leave no run folder."""
import unittest

from support import THREE_PATHS, TineTest


class BadInput(TineTest):
    def refused(self, cause: str, *arguments: str) -> str:
        before = set(self.folder.iterdir())
        said = self.tine(*arguments, status=2)
        self.assertIn(cause, said)
        self.assertEqual(set(self.folder.iterdir()), before)
        return said

    def bitcode(self) -> bytes:
        self.clang("-c", "-emit-llvm", self.program(THREE_PATHS), "-o", "a.bc")
        return (self.folder / "a.bc").read_bytes()

    def test_no_command_or_input(self) -> None:
        self.refused("tine run INPUT")
        self.refused("no input", "run")
        self.refused("name one run folder", "show")

    def test_missing_file(self) -> None:
        self.refused("gone.c: No such file", "run", "gone.c")
        self.refused("gone does not exist", "show", "gone")
        self.refused("gone does not exist", "replay", "gone")

    def test_compile_error(self) -> None:
        said = self.refused("a.c does not compile", "run", self.program("return undeclared;"))
        self.assertIn("a.c:6:8: error:", said)

    def test_truncated_bitcode(self) -> None:
        whole = self.bitcode()
        for length in (0, 3, 20, len(whole) // 2):
            self.refused("truncated", "run", self.write("cut.bc", whole[:length]))

    def test_too_new_bitcode(self) -> None:
        # An identification block, in which a producer called "LLVM99" gives the epoch as 1.
        fields = [(1, 2), (13, 8), (5, 4), (0, 18), (5, 32), (3, 5), (1, 6), (6, 6)]
        for letter in b"LLVM99":
            fields += [(letter & 31 | 32, 6), (letter >> 5, 6)]
        fields += [(3, 5), (2, 6), (1, 6), (1, 6), (0, 5), (0, 43)]
        bits = "".join(f"{value:0{width}b}" for value, width in reversed(fields))
        whole = self.bitcode()
        rest = whole[12 + 4 * int.from_bytes(whole[8:12], "little"):]
        future = whole[:4] + int(bits, 2).to_bytes(len(bits) // 8, "little") + rest
        self.refused("newer than LLVM", "run", self.write("future.bc", future))

    def test_endless_input(self) -> None:
        self.refused("may give at most 256 MB", "run", "/dev/zero")

    def test_too_many_names_in_a_plan(self) -> None:
        limits = " ".join(map(str, range(1, 10002)))
        self.refused("a.plan:2: a study can have 10000", "study",
                     self.write("a.plan", f"version 1\ntime-limits {limits}\n"))

    def test_no_main(self) -> None:
        self.refused("main", "run", self.write("library.c", "int f(void) { return 0; }\n"))

    def test_suggests_the_nearest_name(self) -> None:
        self.refused("did you mean 'replay'?", "repaly")
        self.refused("did you mean '--max-time'?", "run", "a.c", "--max-tiem=5")
        self.refused("did you mean '--search'?", "run", "a.c", "-search=dfs")
        self.refused("did you mean 'random-path'?", "run", "a.c", "--search", "dfs,randompath")
        self.refused("it takes new, all, none", "run", "a.c", "--tests=some")
        self.refused("--cflag=-fwrapv", "run", "a.c", "-fwrapv")
        self.refused("unknown option '--exact'", "show", "--exact")

    def test_bad_values(self) -> None:
        for value in ("-1", "5 s", "nan", "1e3", "0x10", "3weeks", "9" * 30):
            self.refused("--max-time takes a time", "run", "a.c", f"--max-time={value}")
        self.refused("--max-memory takes a size", "run", "a.c", "--max-memory=2X")
        self.refused("too little", "run", "a.c", "--max-memory=2000")
        self.refused("whole number", "run", "a.c", f"--random-seed={2**64}")
        self.refused("--out needs a value", "run", "a.c", "--out")
        self.refused("--exact takes no value", "run", "a.c", "--exact=no")

    def test_unusable_folder(self) -> None:
        source = self.program(THREE_PATHS)
        self.refused("cannot create a.c/run: Not a directory", "run", source, "--out=a.c/run")
        self.refused(". is not empty", "run", source, "--out=.")

    def test_bad_filters(self) -> None:
        source = self.program(THREE_PATHS)
        rules = self.write("rules", "\ntypo a.c\n")
        self.refused("rules:2: 'typo'", "run", source, "--suppressions", rules)
        self.refused(". is not a run folder", "run", source, "--baseline=.")

    def test_not_a_test(self) -> None:
        self.refused("a.c is not a .ktest file", "show", self.program(THREE_PATHS))
        self.refused("truncated", "show", self.write("cut.ktest", b"KTEST\0\0\0\3\0"))


if __name__ == "__main__":
    unittest.main()

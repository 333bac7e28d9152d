"""No option that names an output replaces an input, a source or a run's own file."""
import unittest

from support import DIVIDES, TINE, TineTest

WRITERS = ["replay run --json", "profile run --folded", "run a.c --out=other --dump-ir",
           "split a.c --shards=1 --out=other --dump-ir", "diff a.c a.c --out=other --dump-ir",
           "tune a.c --save", "run a.c --out",
           "study a.plan --out", "lc3 a.asm --out"]
HALTS = ".ORIG x3000\nHALT\n.END\n"


class Outputs(TineTest):
    def contents(self) -> dict[str, bytes]:
        return {str(path): path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def test_nothing_that_was_there_is_replaced(self) -> None:
        self.write("limit.inc", "#define LIMIT 10\n")
        self.write("empty.h", "")
        self.write("quiet", "version 1\n")
        self.write("a.plan", "version 1\nprogram a a.c\n")
        self.write("a.asm", HALTS)
        self.program(f'#include "limit.inc"\n#include "empty.h"\n{DIVIDES}')
        self.tine("run", "a.c", "--suppressions=quiet", "--out=run", status=1)
        (self.folder / "to-source").symlink_to("a.c")
        (self.folder / "to-tests").symlink_to("run/tests")
        (self.folder / "same-file").hardlink_to(self.folder / "a.c")
        before = self.contents()
        for writer in WRITERS:
            for path in ("a.c", "run/../a.c", "to-source", "same-file", "limit.inc", "empty.h",
                         "quiet", "a.plan", "a.asm", "run/run.db", "run/run.db-journal",
                         "run/run.lock", "run/summary.json", "run/tests/test000001.ktest",
                         "to-tests/test000009.ktest", "run/frontier"):
                said = self.tine(*writer.split(), path, status=2)
                if not writer.endswith("--out"):
                    self.assertIn("would overwrite", said, writer)
                self.assertEqual(self.contents(), before, (writer, path))

    def test_an_input_of_the_same_kind_is_not_replaced(self) -> None:
        self.clang("-c", "-emit-llvm", self.program(DIVIDES))
        self.tine("lc3", "--assemble", self.write("a.asm", HALTS))
        before = self.contents()
        for command in ("run a.bc --dump-ir=./a.bc", "run a.c --seeds=a.bc --dump-ir=a.bc",
                        "lc3 --assemble a.asm a.obj", "lc3 --assemble a.asm --gold=a.obj"):
            self.assertIn("which is an input", self.tine(*command.split(), status=2))
        self.assertEqual(self.contents(), before)

    def test_an_earlier_output_is_replaced(self) -> None:
        self.write("results", "")
        for _ in range(2):
            self.tine("run", self.program(DIVIDES), "--dump-ir=a.ll", status=1)
            self.tine("run", "a.c", "--dump-ir=a.bc", status=1)
            self.tine("replay", "--json=results")
            self.tine("profile", "--folded=tine-last/profile.folded")
            self.tine("profile", "--folded=stacks")
        (self.folder / "out").symlink_to("/proc/self/fd/1")
        self.execute("sh", "-c", '(echo log; "$0" profile --folded=out) >> log', TINE, status=0)


if __name__ == "__main__":
    unittest.main()

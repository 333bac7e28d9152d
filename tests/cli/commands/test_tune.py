"""tine tune, and the configurations that tine run takes."""
import unittest

from support import DIVIDES, THREE_PATHS, TineTest

# Depth-first search never leaves the first loop. Any searcher that takes turns does.
TRAP = """if (tine_int("x") == 0)
  for (volatile unsigned i = 0;; i++) {}
if (tine_int("y"))
  return 1;
return 0;"""
LONG_LOOP = "for (int i = 0; i < 1000000; i++) {}"


class Configurations(TineTest):
    def work(self, *options: str) -> tuple[int, int, int]:
        self.tine("run", "a.c", "--max-instructions=100000", *options)
        summary = self.summary()
        return summary["paths"], summary["instructions"], summary["solver"]["backend_queries"]

    def test_the_command_line_overrides(self) -> None:
        self.program(TRAP)
        self.write("c", "# comment\nversion 1\n--search bfs\n--max-instructions=5 --tests none\n")
        fair, stuck = self.work("--search=bfs"), self.work("--search=dfs")
        self.assertNotEqual(fair, stuck)
        self.assertEqual(self.work("--config", "c"), fair)
        self.assertEqual(self.summary()["tests"], 0)
        self.assertEqual(self.work("--search=dfs", "--config", "c"), stuck)
        self.assertEqual(self.work("--config=c", "--preset=traditional"),
                         self.work("--preset=traditional"))

    def test_passes_are_replaced_and_not_joined(self) -> None:
        self.program(THREE_PATHS)
        self.write("c", "version 1\n--passes 'function(no-such-pass)'\n")
        self.assertIn("no-such-pass", self.tine("run", "a.c", "--config=c", status=2))
        self.tine("run", "a.c", "--config=c", "--passes=NO")

    def test_bad_configurations(self) -> None:
        self.program(THREE_PATHS)
        for contents, cause in {
            "": "c is empty",
            "\0": "not a text file",
            "--search dfs": "c:1: the file must start with 'version 1'",
            "version 2": "newer than this Tine",
            "version 1\n\n--search dfz": "c:3: --search does not take 'dfz'",
            "version 1\n--search": "needs a value",
            "version 1\nsearch dfs": "'search' is not an option",
            "version 1\n--config c": "cannot be in a configuration",
        }.items():
            with self.subTest(contents):
                self.write("c", contents)
                self.assertIn(cause, self.tine("run", "a.c", "--config=c", status=2))
        self.assertIn("cannot read d", self.tine("run", "a.c", "--config=d", status=2))


class Tune(TineTest):
    # Few candidates are left, so tuning ends long before a budget that any machine can meet.
    FIXED = ["--budget=1h", "--jobs=2", "--preset=default", "--max-solver-time=10s"]

    def test_noise_is_not_a_win(self) -> None:
        # Both back ends cover the same, as the limit on instructions ends each run at one place.
        self.program(f'if (tine_int("x")) return 1;\n{LONG_LOOP}\nreturn 0;')
        said = self.tine("tune", "a.c", *self.FIXED, "--passes=NO", "--max-instructions=100000",
                         "--max-time=30s")
        self.assertIn("the goal is more coverage", said)
        self.assertIn("Round 1: 2 candidates", said)
        self.assertIn("Nothing beat the default", said)
        saved = (self.folder / "tine.config").read_text()
        self.assertNotRegex(saved, r"(?m)^--")
        self.assertRegex(saved, r"seeds from 4:\n#   the default: [\d.]+% of lines")

    def test_a_real_gain_is_saved(self) -> None:
        # Only a pipeline that deletes the loop gets past it within the limit on instructions.
        self.program(f'{LONG_LOOP}\nif (tine_int("x")) return 1;\nreturn 0;')
        self.clang("-c", "-emit-llvm", "a.c")
        self.tine("cc", "--coverage", "a.c", "-o", "counted")
        limit = "--max-instructions=100000"
        said = self.tine("tune", "a.bc", "--native=counted", *self.FIXED, "--solver=sat", limit,
                         "--max-time=30s", "--save=best")
        self.assertIn("beats the default", said)
        self.assertIn("may erase bugs", said)
        self.tine("run", "a.bc", limit, "--config=best")
        self.assertTrue(self.summary()["complete"])

    def test_a_program_that_finishes_is_tuned_for_time(self) -> None:
        self.program(DIVIDES)
        self.clang("-c", "-emit-llvm", "a.c")
        said = self.tine("tune", "a.bc", *self.FIXED, "--exact", "--max-time=30s")
        self.assertIn("the goal is less time", said)
        self.tine("run", "a.bc", "--config=tine.config", status=1)

    def test_bad_requests(self) -> None:
        self.program(THREE_PATHS)
        self.write("broken.ll", "nonsense")
        self.write("best", "# Written by tine tune.\nversion 1\n--search=dfs\n")
        for words, cause in {
            "": "no input",
            "broken.ll": "broken.ll",
            "a.c --save a.c": "would overwrite a.c",
            "a.c --save nowhere/c": "cannot write nowhere/c",
            "a.c --config best --save ./best": "would overwrite ./best",
            "a.c --out x": "keeps no runs",
            "a.c --serch dfs": "did you mean '--search'?",
            "a.c --budget 1s": "less than one run",
            "a.c --budget 20ms --max-time 10ms": "too small to tell a winner from noise",
            f"a.c {' '.join(self.FIXED)} --exact --solver sat": "nothing to tune",
        }.items():
            with self.subTest(words):
                self.assertIn(cause, self.tine("tune", *words.split(), status=2))
        self.assertFalse((self.folder / "tine.config").exists())


if __name__ == "__main__":
    unittest.main()

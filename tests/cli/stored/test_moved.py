"""A stored run follows its project when that moves, and notices each file that has changed.

Set EARLIER_TINE to have another build write the folders that are moved.
"""
import json
import os
import shutil
import unittest

from support import SPINS, TINE, TineTest

WRITER = os.environ.get("EARLIER_TINE", TINE)

# Its paths print __FILE__, argv[0] and a host file, so that a replay shows any difference in them.
MAIN = """#include <assert.h>
#include <stdio.h>
#include <tine.h>
#include "limit.h"
int ratio(int divisor);
int main(int argc, char **argv) {
  int x = tine_range(0, 40, "x");
  assert(x < 40);
  if (x == 1)
    return ratio(x - 1);
  FILE *file = fopen(DATA, "r");
  int first = file ? fgetc(file) : 0;
  if (file)
    fclose(file);
  if (x == 2)
    return printf("%s %s %d %d\\n", __FILE__, argv[0], first, LIMIT) < 0;
  if (x == 3)
    return 100 % (x - 3);
  return ratio(x - LIMIT);
}
"""
FILES = {
    "src/main.c": MAIN.replace("DATA", '"/data/word"'),
    "src/ratio.c": "int ratio(int divisor) { return 100 / divisor; }\n",
    "my include/limit.h": "#define LIMIT 1\n",
    "data/word": "a",
    "seeds/one": "\x01\0\0\0",
    "flags": "'-Imy include'\n",
    "quiet": "division-by-zero src/main.c\n",
}
SOURCES = ["src/main.c", "src/ratio.c", "-Imy include"]
OPTIONS = ["--exact", "--tests=all", "--host-folder=data:/data", "--suppressions=quiet"]


class Project(TineTest):
    def setUp(self) -> None:
        super().setUp()
        self.top = self.folder.resolve()
        self.check_out("old/project")

    def check_out(self, name: str) -> None:
        self.folder = self.top / name
        for path, text in FILES.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            self.write(path, text)

    def move(self, name: str) -> None:
        (self.top / name).parent.mkdir(parents=True, exist_ok=True)
        self.folder = self.folder.rename(self.top / name)

    def database(self) -> list[str]:
        entries = [{"directory": str(self.folder), "file": f"{self.folder}/{name}",
                    "arguments": ["cc", f"-I{self.folder}/my include", "-c", name]}
                   for name in SOURCES[:2]]
        return [self.write("compile_commands.json", json.dumps(entries)), *OPTIONS]

    def linked(self, folder: str = "$ORIGIN") -> list[str]:
        self.tine("cc", "-g", "-shared", "-fPIC", "src/ratio.c", "-o", "libratio.so")
        self.tine("cc", "-g", "src/main.c", "-Imy include", "-L.", "-lratio",
                  f"-Wl,-rpath,{folder}", "-o", "program")
        return ["program", *OPTIONS]

    def start(self, *words: str, out: str = "run") -> None:
        """Leave a run that has its finding and is not finished."""
        self.execute(WRITER, "run", *words, f"--out={out}", "--stop-on-finding", "--search=bfs",
                     status=1)
        self.assertFalse(self.summary(out)["complete"])


class Moved(Project):
    def check(self, run: str = "run") -> None:
        said = self.tine("show", run)
        self.assertIn("return 100 / divisor", said)
        said += self.tine("resume", run, status=1)
        self.assertTrue(self.summary(run)["complete"])
        self.assertEqual(len(self.summary(run)["findings"]), 1)
        said += self.tine("replay", run) + self.tine("report", run) + self.tine("profile", run)
        self.assertRegex(said, r"[1-9] confirmed")
        for word in "changed", "warning", "is not what":
            self.assertNotIn(word, said)
        lcov = (self.folder / run / "coverage.info").read_text()
        self.assertEqual(lcov.count("SF:"), 2)
        self.assertNotIn("/old/", lcov)

    def absolute(self) -> list[str]:
        here = self.folder
        self.write("src/main.c", MAIN.replace("DATA", f'"{here}/data/word"'))
        return [f"{here}/src/main.c", f"{here}/src/ratio.c", f"-I{here}/my include", "--exact",
                "--tests=all", f"--host-folder={here}/data", f"--suppressions={here}/quiet"]

    def test_each_kind_of_project_moves_with_its_run_twice(self) -> None:
        kinds = {"relative": lambda: [*SOURCES, *OPTIONS, "--seeds=seeds"],
                 "absolute": self.absolute, "database": self.database,
                 "linked": lambda: self.linked(str(self.folder))}
        for name, words in kinds.items():
            with self.subTest(name):
                self.check_out(f"old/{name}")
                self.start(*words())
                self.move(f"new/{name}-2")
                self.check()
                self.move(f"third/deeper/{name}-3")
                self.assertNotIn("changed", self.tine("show", "run") + self.tine("report", "run"))

    def test_findings_that_workers_held_back_are_listed_once(self) -> None:
        cases = "".join(f"if (x % 8 == {i}) return 9 / (y ^ x);\n" for i in range(8))
        self.program(f'int x = tine_range(0, 64, "x"), y = tine_int("y");\n{cases}return 0;')
        self.tine("run", "a.c", "--exact", "--jobs=2", "--stop-on-finding", "--out=run", status=1)
        self.move("new/place")
        self.tine("resume", "run", status=1)
        self.assertEqual(len(self.summary("run")["findings"]), 8)
        self.assertNotIn("changed", self.tine("show", "run"))

    def test_only_the_project_moves(self) -> None:
        run = str(self.top / "run")
        self.start(*SOURCES, *OPTIONS, out=run)
        self.move("new/place")
        self.check(run)

    def test_a_fresh_checkout_is_preferred_to_the_old_place(self) -> None:
        self.start(*self.database())
        old = self.folder
        self.write("my include/limit.h", "#error the old place\n")
        self.check_out("new/checkout")
        self.database()
        shutil.copytree(old / "run", self.folder / "run")
        self.check()
        said = self.tine("run", *self.database(), "--reuse=run", "--baseline=run", "--seeds=run")
        self.assertNotIn("changed", said)

    def test_the_run_folder_leads_to_the_project(self) -> None:
        self.start(*SOURCES, *OPTIONS)
        self.move("new/place")
        self.folder = self.top
        self.check("new/place/run")

    def test_shards_are_resumed_and_merged_after_a_move(self) -> None:
        self.execute(WRITER, "split", *self.absolute(), "--shards=2", "--depth=1", "--out=split",
                     "--no-check=division-by-zero", status=0)
        self.tine("resume", "split/shards/1")
        self.move("new/place")
        self.tine("resume", "split/shards/2")
        self.tine("merge", "split", "--out=whole", "--require-safe")
        self.move("third/place")
        self.tine("resume", "whole", "--require-safe")

    def test_another_file_of_the_same_name_is_never_taken_in_silence(self) -> None:
        self.start(*SOURCES, *OPTIONS)
        old = self.folder
        self.check_out("new/checkout")
        self.write("src/ratio.c", "int ratio(int divisor) { return divisor; }\n")
        shutil.copytree(old / "run", self.folder / "run")
        self.assertIn("checkout/src/ratio.c is not what the run saw", self.tine("replay", "run"))
        self.assertIn("checkout/src/ratio.c has changed", self.tine("resume", "run", status=2))
        shutil.rmtree(old)
        self.assertIn("checkout/src/ratio.c has changed", self.tine("replay", "run", status=1))
        self.assertIn("checkout/src/ratio.c has changed", self.tine("resume", "run", status=2))


class Changed(Project):
    def refuses(self, change: str, replays: bool = True) -> None:
        before = self.summary("run")
        self.assertIn(change, self.tine("resume", "run", status=2))
        self.assertEqual(self.summary("run"), before)
        if replays:
            self.assertIn(change, self.execute("sh", "-c", '"$0" replay run; :', TINE, status=0))

    def test_each_file_that_a_result_depends_on(self) -> None:
        self.start("src/main.c", "src/ratio.c", "--cflag=@flags", *OPTIONS)
        edits = {"my include/limit.h": "#define LIMIT 2\n", "data/word": "b", "quiet": "",
                 "flags": "'-Imy include' -Dfgetc=fileno\n"}
        for name, text in edits.items():
            with self.subTest(name):
                self.write(name, text)
                self.refuses(f"{name} has changed")
                self.write(name, FILES[name])
        self.write("data/more", "")
        self.refuses("data/more is new")
        (self.folder / "data/more").unlink()
        (self.folder / "data/word").unlink()
        self.refuses("data/word is gone")
        self.write("data/word", FILES["data/word"])
        self.write("my include/limit.h", "#define LIMIT 1 // a comment changes no code\n")
        self.tine("resume", "run", status=1)

    def test_libraries_with_bitcode_and_without(self) -> None:
        self.write("other.c", "int other = 1;\n")
        self.clang("-shared", "other.c", "-o", "other.so")
        self.start(*self.linked(), "--native-lib=other.so")
        self.clang("-shared", "other.c", "-Dother=more", "-o", "other.so")
        self.refuses("other.so has changed")
        self.write("src/ratio.c", "int ratio(int divisor) { return 7 / divisor; }\n")
        self.linked()
        self.refuses("libratio.so has changed")

    def test_a_baseline_and_seeds_and_a_configuration(self) -> None:
        self.tine("run", self.program("return 0;"), "--out=base")
        self.write("config", "version 1\n--exact\n")
        self.start(*SOURCES, "--baseline=base", "--seeds=seeds", "--config=config")
        (self.folder / "base").rename(self.folder / "kept")
        self.tine("run", *SOURCES, "--out=base", status=1)
        self.refuses("the baseline", replays=False)
        shutil.rmtree(self.folder / "base")
        (self.folder / "kept").rename(self.folder / "base")
        self.write("seeds/one", "\2\0\0\0")
        self.write("config", "version 1\n--no-check=division-by-zero\n")
        self.assertIn("seeds/one has changed", self.tine("resume", "run", status=1))
        self.assertEqual(len(self.summary("run")["findings"]), 2)

    def test_a_property_file(self) -> None:
        goal = "COVER( init(main()), FQL(COVER EDGES({})) )\n"
        self.write("goal.prp", goal.format("@DECISIONEDGE"))
        self.tine("run", self.program(SPINS), "--property=goal.prp", "--max-instructions=9999",
                  "--out=run")
        self.write("goal.prp", goal.format("@CALL(reach_error)"))
        self.refuses("goal.prp has changed", replays=False)

    def test_runs_inside_a_host_folder_are_no_change(self) -> None:
        self.start(*SOURCES, "--exact", "--host-folder=.:/data", out="runs/first")
        self.tine("run", *SOURCES, status=1)
        self.tine("resume", "runs/first", status=1)

    def test_merge_and_reuse_name_the_change(self) -> None:
        words = [*SOURCES, *OPTIONS, "--no-check=division-by-zero"]
        self.tine("split", *words, "--shards=2", "--depth=1", "--out=split")
        self.write("data/word", "b")
        self.assertIn("word has changed", self.tine("resume", "split/shards/1", status=2))
        self.assertIn("word has changed", self.tine("merge", "split", status=2))
        self.assertIn("word has changed", self.tine("run", *words, "--reuse=split"))

    def test_a_study_measures_again(self) -> None:
        self.write("plan", "version 1\nmeasure completion\ntime-limits 20s\nprogram p src/main.c "
                   "src/ratio.c --cflag=@flags " + " ".join(OPTIONS[2:]) + "\n")
        journal = self.folder / "study/journal.jsonl"
        for count, name in enumerate(["src/ratio.c", "my include/limit.h", "data/word", "quiet",
                                      "flags"], 1):
            self.write(name, FILES[name] + "\n")
            for _ in range(2):
                self.tine("study", "plan", "--out=study")
                self.assertEqual(len(journal.read_text().splitlines()), count, name)


if __name__ == "__main__":
    unittest.main()

"""Runs from seeds, the concolic searchers, --target, libFuzzer harnesses and AFL++'s folder."""
import signal
import struct
import subprocess
import time
import unittest

from support import THREE_PATHS, TINE, TineTest

SEARCHERS = ("dart", "random-branch", "cfg", "generational")
# From Bart's lecture, Modern Symbolic Execution.
LECTURE_TREE = """int x = tine_range(-999, 999, "x"), y = tine_range(-999, 999, "y");
int z = 2 * y;
if (x == z) {
  if (x > y + 5)
    abort();
}
return 0;"""
LECTURE_COUNTER = """char input[3];
TINE_SYMBOLIC(input);
int counter = 0;
if (input[0] == 'a') counter++;
if (input[1] == 'b') counter++;
if (input[2] == 'c') counter++;
if (counter >= 3) abort();
return 0;"""
LECTURE_ENDLESS = """unsigned sum = 0;
for (int n = tine_int("n"), rounds = 0; n > 0; n = tine_int("n")) {
  sum += (unsigned)n;
  if (++rounds == 3 && sum == 100) abort();
}
return 0;"""
MIXED = """unsigned char text[4];
TINE_SYMBOLIC(text);
static const unsigned char next[4] = {2, 0, 3, 1};
unsigned char seen[4] = {0};
int score = 0;
for (int i = 0; i < 3; i++) {
  switch (text[i] % 5) { case 0: score += 1; break; case 1: score += 10; break; default: break; }
  if (text[i] + text[i + 1] == 300) score += 100;
}
seen[next[text[3] & 3]] = 1;
if (seen[1] && score == 112) abort();
return 0;"""
# No solver finds the hash's preimage, but the seed has it.
HASHED = """unsigned long long key, hash;
unsigned char command;
TINE_SYMBOLIC(key);
TINE_SYMBOLIC(command);
hash = key;
for (int i = 0; i < 6; i++) hash = (hash ^ hash >> 31) * (hash | 0x9E3779B97F4A7C15);
if (hash == %dULL && command == 'Q') abort();
return 0;"""
FUZZ_TARGET = """#include <stdint.h>
#include <stdlib.h>
#include <string.h>
static int ready;
int LLVMFuzzerInitialize(int *argc, char ***argv) { return ready = *argc > 0 && **argv; }
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!ready) abort();
  if (size >= 3 && memcmp(data, "FUZ", 3) == 0)
    return data[3] == 'Z';
  return 0;
}
"""


class ConcolicTest(TineTest):
    def raw_files(self, folder):
        return [path.read_bytes() for path in sorted(self.folder.glob(f"tine-last/{folder}/*"))]

    def test_each_searcher_exhausts_the_lectures_examples(self):
        for body, paths in ((LECTURE_TREE, 3), (LECTURE_COUNTER, 8)):
            self.clang("-c", "-emit-llvm", self.program(body))
            for searcher in SEARCHERS:
                with self.subTest(searcher, paths=paths):
                    self.tine("run", "a.bc", "--search", searcher, status=1)
                    summary = self.summary()
                    self.assertEqual((summary["paths"], summary["complete"], self.kinds()),
                                     (paths, True, ["abort"]))
        self.assertIn("confirmed", self.tine("replay"))

    def test_endless_paths_do_not_starve_the_search(self):
        for searcher in ("cfg", "generational"):
            self.tine("run", self.program(LECTURE_ENDLESS), "--search", searcher,
                      "--stop-on-finding", "--max-instructions=50000000", status=1)

    def test_seeds_lose_no_path(self):
        self.clang("-c", "-emit-llvm", self.program(MIXED))
        self.tine("run", "a.bc", "--out=plain", status=1)
        expected = self.summary("plain")
        for searcher in (*SEARCHERS, "novelty", "generational,random-path"):
            with self.subTest(searcher):
                self.tine("run", "a.bc", "--seeds=plain", "--seeds=random", "--search", searcher,
                          status=1)
                summary = self.summary()
                self.assertTrue(summary["complete"])
                self.assertEqual(summary["coverage"], expected["coverage"])
                self.assertGreaterEqual(summary["paths"], expected["paths"])

    def test_several_seeds_count_each_path_once(self):
        self.tine("run", self.program(LECTURE_COUNTER), "--out=all", "--tests=all", status=1)
        self.tine("run", "a.c", "--seeds=all/tests", status=1)
        self.assertEqual(self.summary()["paths"], 8)

    def test_the_seed_carries_the_path_where_the_solver_gives_up(self):
        hashed = key = 0x1234567890ABCDEF
        for _ in range(6):
            hashed = (hashed ^ hashed >> 31) * (hashed | 0x9E3779B97F4A7C15) % 2**64
        self.program(HASHED % hashed)
        self.tine("run", "a.c", "--seeds", self.write("seed", struct.pack("<QB", key, 0)),
                  "--max-solver-time=0.1", status=1)
        self.assertEqual(self.raw_files("crashes"), [struct.pack("<Q", key) + b"Q"])
        self.tine("run", "a.c", "--seeds=random", "--max-solver-time=0.1")
        self.assertEqual((self.summary()["verdict"], self.reasons()),
                         ("unknown", {"solver-timeout"}))

    def test_a_raw_seed_is_the_symbolic_standard_input(self):
        self.program("char line[9] = \"\"; fread(line, 1, 8, stdin); puts(line); return 0;")
        self.tine("run", "a.c", "--seeds", self.write("seed", "original"), "--", "--sym-stdin", "8")
        self.assertEqual(self.raw_files("corpus")[0], b"original")
        self.tine("replay")

    def test_a_long_path_that_leaves_branches_out_is_not_safe(self):
        self.program("static char text[3000]; TINE_SYMBOLIC(text);\n"
                     "for (int i = 0; i < 3000; i++) if (text[i] != 'a') return 1;\nreturn 0;")
        self.tine("run", "a.c", "--seeds", self.write("seed", "a" * 3000))
        self.assertEqual(self.reasons(), {"repeated-branch"})

    def test_bad_seeds_are_refused(self):
        self.program(THREE_PATHS)
        (self.folder / "empty").mkdir()
        for words, cause in ((["--seeds=none"], "none"), (["--seeds=empty"], "holds no seed"),
                             (["--seeds", self.write("bad.ktest", "KTEST")], "bad.ktest"),
                             (["--max-length=9"], "libFuzzer")):
            self.assertIn(cause, self.tine("run", "a.c", *words, status=2))
        self.assertFalse((self.folder / "tine-last").exists())
        self.tine("run", self.program(LECTURE_COUNTER, "b.c"), "--out=other", status=1)
        self.assertIn("none of the inputs", self.tine("run", "a.c", "--seeds=other"))
        self.assertIn("none of the inputs", self.tine("run", self.program("return 0;", "c.c"),
                                                      "--seeds", self.write("raw", "text")))


class TargetTest(TineTest):
    WALK = """char moves[40];
TINE_SYMBOLIC(moves);
int at = 0;
for (int i = 0; i < 40; i++) if (moves[i] == 'r') at++; else if (moves[i] == 'l') at--;
if (moves[0] == 'x' && moves[39] == 'y' && at > 2)
  puts("there");
return 0;"""

    def test_the_test_reaches_the_line(self):
        printed = self.tine("run", self.program(self.WALK), "--target=a.c:11", "--tests=none",
                            "--max-instructions=200000000")
        target = self.summary()["target"]
        self.assertEqual((target["reached"], self.reasons()), (True, {"target-reached"}))
        self.assertIn(target["test"], printed)
        self.assertIn("there", self.tine("replay", f"tine-last/{target['test']}"))

    def test_a_line_that_no_input_reaches_is_said_to_be_so(self):
        self.program('int x = tine_int("x");\nif (x > 5 && x < 3)\n  puts("never");\n\n\nreturn 0;')
        self.assertIn("cannot be reached", self.tine("run", "a.c", "--target=./a.c:8"))
        self.assertIn("cannot be reached", self.tine("show"))
        self.assertEqual(self.summary()["target"], {"place": "./a.c:8", "reached": False})
        for target, cause in (("a.c:9", "nearest is on line 8"), ("b.c:8", "file named b.c"),
                              ("a.c", "FILE:LINE")):
            self.assertIn(cause, self.tine("run", "a.c", "--target", target, status=2))


class FuzzTargetTest(TineTest):
    def setUp(self):
        super().setUp()
        self.write("a.c", FUZZ_TARGET)

    def test_the_buffer_has_the_exact_size(self):
        for options in ([], ["-m32", "--passes=PMTR"], ["--seeds", self.write("seed", "a seed")]):
            with self.subTest(options):
                self.tine("run", "a.c", "--max-length=8", *options, status=1)
                self.assertEqual(self.kinds(), ["out-of-bounds"])
                crashes = (self.folder / "tine-last/crashes").iterdir()
                self.assertEqual({path.read_bytes() for path in crashes}, {b"FUZ"})
        self.assertIn("confirmed", self.tine("replay"))

    def test_the_limit_is_an_assumption(self):
        self.tine("run", "a.c", "--max-length=2", "--require-safe")
        self.assertEqual(self.summary()["assumptions"], ["the input has at most 2 bytes"])

    def test_a_longer_seed_is_cut(self):
        seed = "0123456789" * 30
        self.tine("run", "a.c", "--max-length=100", "--seeds", self.write("seed", seed), status=1)
        self.assertEqual((self.folder / "tine-last/corpus/test000001").read_text(), seed[:100])

    def test_an_empty_buffer_cannot_be_read(self):
        self.write("a.c", "int LLVMFuzzerTestOneInput(const char *data, unsigned long size) {\n"
                          "  return data[0] == 'a';\n}\n")
        self.tine("run", "a.c", status=1)
        self.assertNotIn("CONTRADICTED", self.tine("replay"))

    def test_a_built_harness_runs_raw_files_and_is_explored(self):
        self.tine("cc", "-fsanitize=address", "a.c", "-o", "checked")
        self.tine("cc", "a.c", "-o", "plain")
        self.tine("run", "plain", status=1)
        crash, = (self.folder / "tine-last/crashes").iterdir()
        self.assertIn("heap-buffer-overflow", self.execute("./checked", crash, status=1))

    def test_a_main_that_reads_files_is_set_aside_unless_it_has_arguments(self):
        self.write("main.c", """#include <stdio.h>
int LLVMFuzzerTestOneInput(const char *data, size_t size);
int main(void) { char data[9]; return LLVMFuzzerTestOneInput(data, fread(data, 1, 2, stdin)); }""")
        self.tine("cc", "a.c", "main.c", "-o", "built")
        self.tine("run", "built", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))
        self.assertIn("its own main", self.tine("replay", "--native=built"))
        self.assertEqual(self.kinds(), ["out-of-bounds"])
        self.tine("run", "built", "--", "--sym-stdin", "2", status=1)
        self.assertEqual(self.kinds(), ["abort"])  # this main does not call LLVMFuzzerInitialize

    def test_the_inputs_of_several_calls_are_kept_and_followed(self):
        self.write("a.c", """int LLVMFuzzerTestOneInput(const char *data, unsigned long size) {
  static int left = 2;
  left -= size == 1 && *data == 'a' + left;
  return 1 / left;
}""")
        self.tine("run", "a.c", "--out=first", status=1)
        crashes = sorted((self.folder / "first/crashes").iterdir())
        self.assertEqual([(path.suffix, path.read_text()) for path in crashes],
                         [("", "b"), (".call1", "c")])
        test = f"first/{self.summary('first')['findings'][0]['test']}"
        self.tine("run", "a.c", "--follow", test, status=1)

    def test_inputs_are_traded_with_a_fuzzer(self):
        self.trade("run", "a.c", "--afl-sync=sync")

    def test_workers_get_a_fuzzers_inputs(self):
        self.trade("run", "a.c", "--afl-sync=sync", "--jobs=2")

    def trade(self, *words):
        self.write("a.c", """#include <stdint.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  unsigned long hash = 1;
  for (size_t i = 0; i < size; i++) hash = (hash ^ hash >> 7) * (hash + data[i]) + 77;
  if (size == 40 && hash == %dUL) abort();
  return 0;
}""" % self.hash_of(bytes(range(40))))
        queue = self.folder / "sync/main/queue"
        queue.mkdir(parents=True)
        command = [TINE, *words, "--stop-on-finding", "--quiet",
                   "--max-solver-time=0.2", "--max-time=60"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as run:
            self.addCleanup(run.send_signal, signal.SIGINT)
            while not (self.folder / "sync/tine/queue/id:000000").exists() and run.poll() is None:
                time.sleep(0.05)
            (self.folder / "draft").write_bytes(bytes(range(40)))
            (self.folder / "draft").rename(queue / "id:000007,op:havoc")
        self.assertEqual(run.returncode, 1)
        exported = sorted((self.folder / "sync/tine/queue").iterdir())
        self.assertEqual(exported[-1].read_bytes(), bytes(range(40)))

    @staticmethod
    def hash_of(data):
        hashed = 1
        for byte in data:
            hashed = ((hashed ^ hashed >> 7) * (hashed + byte) + 77) % 2**64
        return hashed


if __name__ == "__main__":
    unittest.main()

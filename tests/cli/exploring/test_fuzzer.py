"""Mutation and solving in the default search, and what the fuzzer gives its users."""
import stat
import struct
import unittest
from pathlib import Path

from support import HEADERS, THREE_PATHS, TineTest

# No solver sees through this, so what lies behind it is the fuzzer's alone.
SCRAMBLE = HEADERS + """#include <stdint.h>
static uint64_t scramble(const uint8_t *data, size_t size) {
  uint64_t hash = size;
  for (size_t i = 0; i < size; i++)
    for (int round = 0; round < 4; round++)
      hash = ((hash ^ hash >> 29) + data[i]) * (hash | 0x9E3779B97F4A7C15);
  return hash;
}
"""
# A hash of all the input is the first thing that it branches on.
SALTED = SCRAMBLE + """
static int depth_of(const uint8_t *at, size_t size) {
  int depth = 0;
  for (size_t i = 0; i < size; i++)
    if (at[i] == '(') depth++;
    else if (at[i] == ')' && depth) depth--;
    else if (at[i] == '!' && depth > 5 && i + 4 < size && !memcmp(at + i + 1, "boom", 4)) abort();
  return depth;
}
static int parse(const uint8_t *data, size_t size) {
  static volatile int buckets[4];
  uint64_t salt = scramble(data, size);
  for (int i = 0; i < 16; i++)
    if (salt >> i * 4 & 1) buckets[i % 4];
  return depth_of(data, size);
}
"""
TARGET = "int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { %s; return 0; }\n"
LIMIT = "--max-instructions=150000000"


def scramble(data):
    mask, value = 2**64 - 1, len(data)
    for byte in data:
        for _ in range(4):
            value = ((value ^ value >> 29) + byte) * (value | 0x9E3779B97F4A7C15) & mask
    return value


class Fuzzer(TineTest):
    def find(self, source, *options):
        said = self.tine("run", self.write("a.c", source), LIMIT, "--stop-on-finding", *options,
                         status=1)
        self.assertGreater(self.summary()["fuzzer"]["fuzzer_runs"], 0)
        self.assertIn("1 confirmed", self.tine("replay"))
        return said

    def raw(self, folder, run="tine-last"):
        return [path.read_bytes() for path in sorted((self.folder / run / folder).glob("*"))]

    def test_a_finding_behind_a_hash_comes_with_its_least_input(self):
        self.find(SALTED + TARGET % "parse(data, size)")
        self.assertEqual(self.raw("crashes"), [b"((((((!boom"])

    def test_every_kind_of_input_is_mutated(self):
        for body, options in (
                ("uint8_t text[24]; TINE_SYMBOLIC(text); parse(text, 24)", ()),
                ("parse((uint8_t *)argv[1], strlen(argv[1]))", ("--", "--sym-arg", "24")),
                ("uint8_t text[24]; parse(text, fread(text, 1, 24, stdin))", ()),
                ('uint8_t text[24]; FILE *file = fopen("A", "r"); if (!file) return 0;'
                 "parse(text, fread(text, 1, 24, file))", ("--", "--sym-files", "1", "24"))):
            with self.subTest(body):
                self.find(SALTED + "int main(int argc, char **argv) { %s; }" % body, *options)
        self.find(SALTED + "struct text { uint8_t bytes[24]; };"
                  "int check(struct text text) { return parse(text.bytes, 24); }",
                  "--function=check")

    def test_checksums_are_repaired(self):
        body = b"some text"
        checksum = 5381
        for byte in body:
            checksum = (checksum * 33 ^ byte) & 0xFFFFFFFF
        seed = self.write("seed", b"ARC\x1aTEXT" + struct.pack("<BI", len(body), checksum) + body)
        self.write("a.c", (Path(__file__).parents[1] / "archive.c").read_text())
        self.tine("run", "a.c", LIMIT, "--seeds", seed, status=1)
        self.assertEqual(self.kinds(), ["out-of-bounds"])
        self.assertGreater(self.summary()["fuzzer"]["repairs"], 0)

    def test_a_checksum_in_digits_is_repaired(self):
        seed = self.write("seed", b"some text.%011o" % (scramble(b"some text.") & 0xFFFFFFF))
        self.find(SCRAMBLE + TARGET % """unsigned written = 0;
            if (size != 21) return 0;
            for (int i = 10; i < 21; i++) written = 8 * written + data[i] - '0';
            unsigned sum = scramble(data, 10) & 0xFFFFFFF;
            if (written == sum && data[3] != 'e') abort()""", "--seeds", seed)
        self.assertGreater(self.summary()["fuzzer"]["repairs"], 0)

    def test_replay_contradicts_no_mode_that_a_mutant_gives_a_file(self):
        # The model reads each kind as a regular file. Mutants inherit it from the seed.
        self.write("a.c", SCRAMBLE + """int main(void) {
            uint8_t text[4];
            FILE *file = fopen("A", "r");
            if (!file || fread(text, 1, 4, file) < 4) return 1;
            return scramble(text, 4) % 61 == 7 ? puts("seven") : 0;
        }""")
        for kind in stat.S_IFIFO, stat.S_IFCHR, stat.S_IFLNK:
            fields = (b"A_data", b"text", b"A_data_stat", struct.pack("<24xI116x", kind | 0o644))
            self.write("seed.ktest", b"KTEST" + struct.pack(">5I", 3, 0, 0, 0, 2) + b"".join(
                struct.pack(">I", len(field)) + field for field in fields))
            self.tine("run", "a.c", "--seeds=seed.ktest", "--max-instructions=3000000",
                      "--", "--sym-files", "1", "4")
            self.assertGreater(self.summary()["fuzzer"]["fuzzer_runs"], 0)
            said = self.tine("replay")
            self.assertNotIn("CONTRADICTED", said)
            if kind != stat.S_IFLNK:  # which leads to the same bytes
                self.assertIn("neither regular nor a directory", said)

    def test_the_programs_own_words_are_tried(self):
        self.find(SCRAMBLE + 'static const char *const words[] = {"begin", "procedure", "end"};'
                  + TARGET % """for (int i = 0; i < 3; i++)
                      if (scramble(data, size) == scramble((void *)words[i], strlen(words[i])))
                        return 1 / (i - 1)""")

    def test_a_dictionary(self):
        secret = b'q"\\\xff\x01zx'
        source = SCRAMBLE + TARGET % f"if (scramble(data, size) == {scramble(secret)}u) abort()"
        self.find(source, "--dict", self.write(
            "words", '# a comment\n\n"other"\r\n  secret@2="q\\"\\\\\\xFF\\x01zx"'))
        self.assertEqual(self.raw("crashes"), [secret])
        for text, complaint in (('"a"\nword', "words:2: expected a token"),
                                ('"a', "words:1: expected a token"),
                                ('"\\q"', "words:1: a backslash"), ('"\\x4"', "a backslash")):
            self.assertIn(complaint,
                          self.tine("run", "a.c", "--dict", self.write("words", text), status=2))
        self.assertIn("missing", self.tine("run", "a.c", "--dict=missing", status=2))

    def test_a_custom_mutator(self):
        # Only the mutator can sign an input, and it leaves the rest to LLVMFuzzerMutate.
        self.find(SCRAMBLE + """
            size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
            size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
              size = LLVMFuzzerMutate(data + 8, size < 8 ? 0 : size - 8, 8);
              uint64_t signature = ~scramble(data + 8, size) * 3;
              memcpy(data, &signature, 8);
              return size + 8;
            }""" + TARGET % """uint64_t signature;
              if (size < 11) return 0;
              memcpy(&signature, data, 8);
              if (scramble((void *)&signature, 8) ==
                      scramble((void *)&(uint64_t){~scramble(data + 8, size - 8) * 3}, 8))
                abort()""")

    def test_what_comes_before_the_input_is_used_is_run_once(self):
        set_up = "for (int i = 0; i < 100000; i++) table[i % 64] += i;"
        for body in (set_up, f"if (size > 1 && *data && !table[1]) {{ {set_up} }}"):
            self.write("a.c", SALTED + "static unsigned table[64];" + TARGET % (
                f"{body} parse(data, size > 6 ? 6 : size)"))
            self.tine("run", "a.c", "--enable=mutation", "--max-instructions=400000000")
            counts = self.summary()["fuzzer"]
            self.assertLess(counts["fuzzer_instructions"] / counts["fuzzer_runs"], 50000)

    def test_runs_repeat_with_or_without_compiled_code(self):
        self.write("a.c", SALTED + TARGET % "parse(data, size)")
        results = []
        for option in "--quiet", "--disable=jit", "--enable=jit", "--random-seed=7":
            self.tine("run", "a.c", "--enable=mutation", "--max-instructions=40000000",
                      "--no-check=abort", option)
            results.append((self.summary()["fuzzer"], self.raw("corpus"), self.raw("crashes")))
        self.assertEqual(results[1:3], 2 * results[:1])
        self.assertNotEqual(results[3], results[0])

    def test_proofs_do_not_depend_on_it(self):
        self.program(THREE_PATHS)
        for option, has_run in ("--quiet", False), ("--exact", False), ("--enable=mutation", True):
            self.tine("run", "a.c", "--require-safe", option)
            self.assertEqual((self.summary()["paths"], self.summary()["tests"],
                              self.summary()["fuzzer"]["fuzzer_runs"] > 0), (3, 3, has_run))
        self.write("b.c", SALTED + TARGET % "parse(data, size)")
        for option in "--exact", "--disable=mutation", "--search=bfs":
            self.tine("run", "b.c", "--max-time=0.3s", option)
            self.assertEqual(self.summary()["fuzzer"]["fuzzer_runs"], 0)

    def test_a_run_that_is_given_up_before_its_last_input_loses_nothing(self):
        self.program("""volatile int sum = 0;
            if (tine_int("a") == 77) for (int i = 0; i < 300000; i++) sum += i & 1;
            if (tine_int("b") == 5) puts("five");""")
        self.tine("run", "a.c", "--enable=mutation", "--require-safe")

    def test_a_run_that_is_lost_before_its_first_input_is_no_member(self):
        self.program('char *all = malloc(1 << 28); tine_make_symbolic(all, 1 << 28, "all");')
        self.tine("run", "a.c", "--enable=mutation")
        self.assertEqual(self.summary()["fuzzer"]["corpus"], 0)

    def test_it_goes_on_where_the_program_takes_no_noise(self):
        self.program("""unsigned char text[40], any = 0; TINE_SYMBOLIC(text);
            for (int i = 0; i < 40; i++) any |= text[i];
            tine_assume(any < 128);
            for (int i = 0; i < 40; i++)
              if (text[i] == 'a') putchar('a'); else if (text[i] == 'b') printf("%d", i);""")
        runs = []
        for limit in 400_000_000, 800_000_000:
            self.tine("run", "a.c", "--enable=mutation", "--disable=prune,merge",
                      f"--max-instructions={limit}")
            runs.append(self.summary()["fuzzer"]["fuzzer_runs"])
        self.assertGreater(runs[1], 1.2 * runs[0])

    def test_faults_of_a_first_call_and_of_a_later_one(self):
        source = SCRAMBLE + "static unsigned table[64];" + TARGET % """int is_first = !table[1];
            for (int i = 0; is_first && i < 20000; i++) table[i %% 64] += i;
            if (size > 200 && scramble(data, size) %% 1021 == 77 && %s) abort()"""
        for condition in "is_first", "!is_first":
            self.find(source % condition, "--enable=mutation", "--max-instructions=4000000000")

    def test_a_resumed_run_keeps_its_corpus(self):
        self.write("a.c", SALTED + TARGET % "parse(data, size)")
        words = ("--enable=mutation", "--no-check=abort", "--max-instructions=60000000")
        for jobs in "--jobs=1", "--jobs=2":
            self.tine("run", "a.c", *words, jobs, f"--out={jobs[-1]}")
            before = self.summary(jobs[-1])
            self.tine("resume", jobs[-1], jobs, "--max-instructions=20000000")
            after = self.summary(jobs[-1])
            self.assertGreater(after["fuzzer"]["fuzzer_runs"], before["fuzzer"]["fuzzer_runs"])
            self.assertLess(after["fuzzer"]["corpus"], 1.5 * before["fuzzer"]["corpus"])

    def test_a_finding_of_the_search_is_shrunk(self):
        self.write("a.c", SCRAMBLE + TARGET % """if (size > 300 && data[1] == 2) return 0;
            for (size_t i = 0; i + 1 < size; i++)
              if (data[i] == 'x' && data[i + 1] == 'y') abort()""")
        for option in "--max-instructions=3000000", "--stop-on-finding":
            said = self.tine("run", "a.c", option, status=1)
            self.assertIn('a shorter input has this finding too: "xy"', said)
            self.assertIn(b"xy", self.raw("crashes"))

    def test_a_run_that_stalls_says_where(self):
        self.write("a.c", SALTED + "static void hidden(void) {\n" + "puts(\"a\");" * 80 + "}\n"
                   + TARGET % "parse(data, size > 6 ? 6 : size);\n"
                   "if (scramble(data, size) == 12345) hidden()")
        said = self.tine("run", "a.c", "--enable=mutation", "--max-instructions=1500000000")
        line = (SALTED + "\n" * 4).count("\n")
        self.assertRegex(said, rf"a.c:{line}:\d+: note: the run has stalled.* try --seeds")

    def test_inputs_are_extracted_as_files(self):
        self.program("""char a[2], b[1], c[1];
            tine_make_symbolic(a, 2, "../up");
            tine_make_symbolic(b, 1, "n");
            tine_make_symbolic(c, 1, "n");
            if (a[0] == 'h' & a[1] == 'i' & *b == 1 & *c == 2) abort();""")
        self.tine("run", "a.c", status=1)
        self.tine("extract", self.finding_test())
        self.assertEqual({path.name: path.read_bytes()
                          for path in (self.folder / "tine-inputs").iterdir()},
                         {"_._up": b"hi", "n": b"\1", "n+2": b"\2"})
        self.assertIn("not an empty folder", self.tine("extract", status=2))
        self.tine("extract", "--out=all")
        self.assertEqual(len(list((self.folder / "all").glob("test*/n"))), self.summary()["tests"])


if __name__ == "__main__":
    unittest.main()

"""Inputs that no option names, and the assumptions about what stays fixed."""
import unittest

from support import HEADERS, TineTest

READS_WORD = 'char word[4]; return scanf("%s", word);'
USES_ALL = """unsigned char byte;
getrandom(&byte, 1, 0);
if (getchar() == 'a' && byte == 7 && sysconf(_SC_NPROCESSORS_ONLN) == 3) abort();
return 0;"""
SYSTEM_HEADERS = "".join(f"#include <{name}.h>\n" for name in (
    "cpuid", "sys/random", "sys/resource", "sys/utsname", "time", "unistd", "x86intrin"))
# An expression, and words of the one assumption that it adds.
FIXED = {
    "argc": "arguments", 'getenv("HOME") != 0': "environment", 'access("gone", 0)': "no files",
    "isatty(1)": "no terminal", "time(0)": "the clock", "getpid()": "the id 1000",
    "geteuid()": "the user", "uname(&(struct utsname){0})": "host is named",
    "getrlimit(RLIMIT_STACK, &(struct rlimit){0})": "limits", "__get_cpuid_max(0, 0)": "cpuid",
    '__builtin_cpu_supports("avx2")': "cpuid",
    "__rdtsc()": "cycle counter", "getchar()": "at most 64 bytes",
    "sysconf(_SC_NPROCESSORS_CONF)": "at most 1024 processors",
}


class UnnamedInputs(TineTest):
    def program(self, body: str, name: str = "a.c") -> str:
        return self.write(
            name, f"{HEADERS}{SYSTEM_HEADERS}int main(int argc, char **argv) {{\n{body}\n}}\n")

    def test_only_what_was_used_is_assumed(self) -> None:
        self.tine("run", self.program('return puts("text") < 0;'))
        self.assertEqual(self.summary()["assumptions"], [])
        for expression, words in FIXED.items():
            with self.subTest(expression):
                self.tine("run", self.program(f"return (int)({expression});"), "--require-safe")
                [assumption] = self.summary()["assumptions"]
                self.assertIn(words, assumption)

    def test_assumptions_survive_jobs_resume_reuse_and_merge(self) -> None:
        def assert_listed(run: str) -> None:
            self.assertEqual(self.summary(run)["verdict"], "safe")
            self.assertIn("the clock", " ".join(self.summary(run)["assumptions"]))
        self.program('int x = tine_range(0, 40, "x");\n'
                     "for (int i = 0; i < x; i++) putchar('.');\n"
                     "return x == 0 && time(0) == 0;")
        self.tine("run", "a.c", "--jobs=2")
        assert_listed("tine-last")
        self.tine("run", "a.c", "--search=dfs", "--max-instructions=2000", "--out=stopped")
        self.assertEqual(self.summary("stopped")["verdict"], "unknown")
        self.tine("resume", "stopped", "--max-instructions=100000000")
        assert_listed("stopped")
        self.tine("run", "a.c", "--reuse=stopped")
        assert_listed("tine-last")
        self.tine("split", "a.c", "--shards=2", "--queue=4", "--out=split")
        for shard in sorted((self.folder / "split/shards").iterdir()):
            self.tine("resume", str(shard))
        self.tine("merge", "split", "--out=whole")
        assert_listed("whole")

    def test_a_program_of_any_build_gets_them_in_replay(self) -> None:
        self.tine("cc", self.program(USES_ALL), "-o", "built")
        self.clang("a.c", "-o", "plain")
        self.tine("run", "built", status=1)
        for options in ([], ["--native", "plain"]):
            said = self.tine("replay", *options)
            self.assertIn("1 confirmed", said)
            self.assertNotIn("unpredictable", said)

    def test_the_program_does_not_see_how_replay_supplies_them(self) -> None:
        self.tine("run", self.program("extern char **environ;\narc4random();\n"
                                      "for (char **at = environ; *at; at++) puts(*at);"))
        self.assertNotIn("unpredictable", self.tine("replay"))

    def test_memory_sanitizer_takes_random_bytes_as_set(self) -> None:
        self.tine("run", self.program("""int a = arc4random(), b, c;
getentropy(&b, sizeof b);
fread(&c, sizeof c, 1, fopen("/dev/urandom", "r"));
return a == 1 && b == 2 && c == 3 && sysconf(_SC_NPROCESSORS_ONLN) == 4 && puts("all");"""))
        self.assertRegex(self.tine("replay", "--sanitize=memory"), r"(\d+) tests: \1 as predicted")

    def test_a_finding_is_confirmed_without_the_passes(self) -> None:
        self.tine("run", self.program(USES_ALL), "--passes=instcombine,simplifycfg", status=1)

    def test_a_test_can_be_followed_or_be_a_seed(self) -> None:
        self.tine("run", self.program(USES_ALL), "--out=first", status=1)
        test = f"first/{self.summary('first')['findings'][0]['test']}"
        self.tine("run", "a.c", "--follow", test, status=1)
        self.tine("run", "a.c", "--seeds", test, "--stop-on-finding", status=1)
        self.assertEqual(self.summary()["engine"]["forks"], 0)

    def test_a_test_that_lacks_them_is_followed_in_the_usual_world(self) -> None:
        self.tine("run", self.program('return tine_int("x") == 5;'), "--out=first")
        self.program('if (getchar() != EOF) abort();\nreturn tine_int("x") == 5;')
        self.tine("run", "a.c", "--follow", "first/tests/test000001.ktest")
        self.assertNotIn("harness-error", self.reasons())

    def test_a_raw_seed_is_standard_input(self) -> None:
        self.tine("run", self.program(READS_WORD), "--seeds", self.write("seed", "a seed"),
                  status=1)
        self.assertEqual((self.folder / "tine-last/corpus/test000001").read_text(), "a seed")

    def test_a_driver_and_two_versions_get_them(self) -> None:
        old = self.write("old.c", HEADERS + "int f(int x) { return getchar() == 'a' && x; }")
        new = self.write("new.c", HEADERS + "int f(int x) { return x && getchar() == 'a'; }")
        self.tine("diff", old, new, "--function=f", "--require-safe")
        self.write(new, HEADERS + "int f(int x) { return 1 / (getchar() - 'a' + !x); }")
        self.tine("run", new, "--function=f", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))
        self.write(new, HEADERS + "int f(int x) { return getchar() == 'b' && x; }")
        self.tine("diff", old, new, "--function=f", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))

    def test_klee_and_test_comp_get_none(self) -> None:
        self.program(USES_ALL)
        self.assertIn("completed paths = 1\n", self.tine("klee", "a.c"))
        self.write("cover.prp", "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )")
        self.tine("run", "a.c", "--property=cover.prp")
        self.assertEqual(self.summary()["paths"], 1)

    def test_klee_and_test_comp_keep_their_checks(self) -> None:
        self.program("""struct { char name[4]; int flag; } record = {0};
volatile int one = 1, four = 4;
volatile double huge = 1e30;
char text[16] = "";
memcpy(text + one, text, four);
volatile int sink = *(int *)(text + one) ^ (int)huge ^ one << 31 ^ __builtin_clz(one - 1);
record.name[four] = 1;
return 0;""")
        self.tine("run", "a.c", status=1)
        self.assertGreaterEqual(len(self.kinds()), 5)
        self.assertIn("completed paths = 1\n", self.tine("klee", "a.c"))
        self.assertEqual(list(self.folder.glob("klee-last/*.err")), [])
        self.write("cover.prp", "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )")
        self.tine("run", "a.c", "--property=cover.prp", "--require-safe")
        self.assertEqual(self.summary()["engine"]["exits"], 1)


if __name__ == "__main__":
    unittest.main()

"""--native-lib: bitcode and a library's machine code call each other.

Replay compares what the programs print with a native run.
"""
import itertools
import os
import unittest
from collections.abc import Iterator

from support import BUILD, CLANG, TineTest

INCLUDES = """#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
"""

VALUES = """
struct pair { long whole; double part; };
struct three { float x, y, z; };
struct large { int numbers[9]; };
struct small { long a, b; };
struct node { int value; struct node *next; };
"""
VALUES_LIBRARY = """
int narrow(signed char a, unsigned short b, _Bool c) { return a * 3 + b + c; }
double mix(float a, long b, double c) { return a * b + c; }
long double third(long double x) { return x / 3; }
struct pair swap(struct pair p) { return (struct pair){(long)p.part, (double)p.whole}; }
struct three turn(struct three t) { return (struct three){t.y, t.z, t.x}; }
struct large reverse(struct large l) {
  struct large r;
  for (int i = 0; i < 9; i++) r.numbers[i] = l.numbers[8 - i];
  return r;
}
long spill(long a, long b, long c, long d, long e, struct small s, long f) {
  return a + b + c + d + e + 100 * s.a + 1000 * s.b + 10000 * f;
}
void format(char *to, const char *how, ...) {
  va_list list;
  va_start(list, how);
  vsprintf(to, how, list);
  va_end(list);
}
int sum(const struct node *n) { return n ? n->value + sum(n->next) : 0; }
struct node *last(struct node *n) { return n->next ? last(n->next) : n; }
void clear(char *to, size_t count) { memset(to, 0, count); }
const char *version(void) { return "1.2.3"; }
const char *name(int n) { static char text[16]; sprintf(text, "n%d", n); return text; }
char *copy(const char *text) { return strdup(text); }
char *grow(char *text) { return strcat(realloc(text, 5000), "+"); }
void dispose(void *block, void (*how)(void *)) { how(block); }
static void *kept;
void keep(void *block) { kept = block; }
void *give_back(void) { return kept; }
int refuse(void) { errno = ERANGE; return -1; }
"""
VALUES_PROGRAM = r"""
int narrow(signed char, unsigned short, _Bool), sum(const struct node *), refuse(void);
double mix(float, long, double);
long double third(long double);
struct pair swap(struct pair);
struct three turn(struct three);
struct large reverse(struct large);
long spill(long, long, long, long, long, struct small, long);
void format(char *, const char *, ...), clear(char *, size_t), keep(void *);
void dispose(void *, void (*)(void *));
struct node *last(struct node *);
const char *version(void), *name(int);
char *copy(const char *), *grow(char *);
int main(void) {
  double (*volatile indirect)(float, long, double) = mix;
  printf("%d %g ", narrow(-5, 60000, 1), mix(1.5f, -4, .25));
  printf("%g %.20Lg\n", indirect(2, 3, 4), third(1));
  struct pair p = swap((struct pair){3, 8.5});
  struct three t = turn((struct three){1, 2, 3});
  struct large l = reverse((struct large){{1, 2, 3, 4, 5, 6, 7, 8, 9}});
  printf("%ld %g %g %g %g %d %d\n", p.whole, p.part, t.x, t.y, t.z, l.numbers[0], l.numbers[8]);
  printf("%ld\n", spill(1, 2, 3, 4, 5, (struct small){6, 7}, 8));
  char text[64], zeros[9000];
  format(text, "%d %s %.2f", 7, "seven", 7.5);
  clear(zeros, sizeof zeros);
  puts(zeros[8999] ? "dirty" : text);
  struct node c = {tine_range(0, 2, "value"), NULL}, b = {20, &c}, a = {100, &b};
  printf("%d %d\n", sum(&a), last(&a) == &c);
  puts(version());
  puts(name(1));
  puts(name(22));
  char *copied = grow(copy("copied"));
  puts(copied);
  free(copied);
  dispose(malloc(4), free);
  keep(malloc(4));
  printf("%d ", refuse());
  printf("%d\n", errno == ERANGE);
}
"""

COUNTERS_LIBRARY = """
struct counter { int total; };
static int total, *watched;
int add(int n) { return total = total * 10 + n; }
struct counter *counter_new(void) { return calloc(1, sizeof(struct counter)); }
int counter_add(struct counter *c, int n) { return c->total = c->total * 10 + n; }
void watch(int *place) { watched = place; }
int peek(void) { return *watched; }
"""
COUNTERS_PROGRAM = r"""
struct counter *counter_new(void);
int add(int), counter_add(struct counter *, int), peek(void);
void watch(int *);
int main(void) {
  struct counter *counter = counter_new();
  int expected = 0;
  char ways[4];
  TINE_SYMBOLIC(ways);
  watch(&expected);
  for (int i = 0; i < 4; i++) {
    int digit = 1;
    if (ways[i]) digit = 2;
    expected = expected * 10 + digit;
    assert(counter_add(counter, digit) == expected);
    assert(add(digit) == expected && peek() == expected);
  }
  free(counter);
}
"""

CALLBACKS = """
struct calls {
  double (*mix)(float, long, double, signed char);
  long double (*third)(long double);
  struct pair (*swap)(struct pair);
  struct three (*turn)(struct three);
  struct large (*reverse)(struct large);
  long (*spill)(long, long, long, long, long, struct small, long);
  double (*total)(const char *, ...);
};
#define DEFINE_CALLS(name, n)                                                                 \\
  static double mix(float a, long b, double c, signed char d) { return a * b + c + d + n; }   \\
  static long double third(long double x) { return x / 3 + n; }                               \\
  static struct pair swap(struct pair p) { return (struct pair){p.part + n, p.whole}; }       \\
  static struct three turn(struct three t) { return (struct three){t.y, t.z, t.x + n}; }      \\
  static struct large reverse(struct large l) {                                               \\
    struct large r;                                                                           \\
    for (int i = 0; i < 9; i++) r.numbers[i] = l.numbers[8 - i] + n;                          \\
    return r;                                                                                 \\
  }                                                                                           \\
  static long spill(long a, long b, long c, long d, long e, struct small s, long f) {         \\
    return a + b + c + d + e + 100 * s.a + 1000 * s.b + 10000 * f + n;                        \\
  }                                                                                           \\
  static double total(const char *kinds, ...) {                                               \\
    va_list list;                                                                             \\
    va_start(list, kinds);                                                                    \\
    double sum = n;                                                                           \\
    for (; *kinds; kinds++)                                                                   \\
      sum = 2 * sum + (*kinds == 'i' ? va_arg(list, int) : va_arg(list, double));             \\
    va_end(list);                                                                             \\
    return sum;                                                                               \\
  }                                                                                           \\
  const struct calls name = {mix, third, swap, turn, reverse, spill, total};
#define USE_CALLS(name)                                                                       \\
  void name(const struct calls *c, FILE *out) {                                               \\
    struct pair p = c->swap((struct pair){3, 8.5});                                           \\
    struct three t = c->turn((struct three){1, 2, 3});                                        \\
    struct large l = c->reverse((struct large){{1, 2, 3, 4, 5, 6, 7, 8, 9}});                 \\
    fprintf(out, "%g %.20Lg %ld %g %g %g %g %d %d %ld %.1f\\n", c->mix(1.5f, -4, .25, -3),     \\
            c->third(1), p.whole, p.part, t.x, t.y, t.z, l.numbers[0], l.numbers[8],          \\
            c->spill(1, 2, 3, 4, 5, (struct small){6, 7}, 8),                                 \\
            c->total("idididididididididd", 1, 1., 2, 2., 3, 3., 4, 4., 5, 5., 6, 6., 7, 7.,  \\
                     8, 8., 9, 9., 10.));                                                     \\
  }
"""
CALLBACKS_LIBRARY = "DEFINE_CALLS(theirs, 1) USE_CALLS(use_there)"
CALLBACKS_PROGRAM = """DEFINE_CALLS(ours, 2) USE_CALLS(use_here)
extern const struct calls theirs;
void use_there(const struct calls *, FILE *);
int main(void) {
  use_there(&ours, stdout);
  use_here(&theirs, stdout);
  use_there(&theirs, stdout);
}
"""

# Each bug has a line of its own.
FAILING_LIBRARY = """
int misbehave(int how, char *four, int *nowhere, int zero) {
  switch (how) {
  case 0: return *nowhere; // null-dereference
  case 1: abort(); // abort
  case 2: four[4] = 0; break; // out-of-bounds
  case 3: free(four); return *(volatile char *)four; // use-after-free
  case 4: return how / zero; // division-by-zero
  case 5: free(four + 1); break; // invalid-free
  case 6: free(four); exit(3);
  }
  return 42;
}
"""
FAILING_PROGRAM = """
int misbehave(int, char *, int *, int);
int main(void) {
  char *four = malloc(4);
  int result = misbehave(tine_range(0, 8, "how"), four, NULL, 0);
  free(four);
  return result;
}
"""

ZLIB_PROGRAM = """#include <zlib.h>
static int blocks;
static void *take(void *unused, unsigned count, unsigned size) {
  blocks++;
  return calloc(count, size);
}
static void give(void *unused, void *block) { blocks--; free(block); }
int main(void) {
  unsigned char packed[64], text[32];
  uLongf size = sizeof packed;
  assert(compress(packed, &size, (const Bytef *)"hello, hello, hello", 20) == Z_OK);
  z_stream stream = {packed, size, .next_out = text, sizeof text, .zalloc = take, give};
  assert(inflateInit(&stream) == Z_OK && blocks > 0);
  assert(inflate(&stream, Z_FINISH) == Z_STREAM_END && inflateEnd(&stream) == Z_OK && !blocks);
  printf("%s %lx\\n", text, crc32(0, text, 20));
  unsigned char two[2];
  TINE_SYMBOLIC(two);
  if (adler32(1, two, 2) == 0x011d00b4) abort(); // "hK"
}
"""


class NativeLib(TineTest):
    def library(self, name: str, source: str, *flags: str) -> str:
        self.write("library.c", INCLUDES + source)
        self.clang("-w", "-shared", "-fPIC", "library.c", "-o", name, *flags)
        os.remove(self.folder / "library.c")
        return f"--native-lib={name}"

    def each_build(self, name: str, source: str) -> Iterator[str]:
        """Of a library with no symbols but those that it exports."""
        self.write("library.c", INCLUDES + source)
        for compiler, level in itertools.product(("gcc", CLANG), ("-O0", "-O2")):
            self.execute(compiler, level, "-w", "-s", "-shared", "-fPIC", f"-I{BUILD / 'include'}",
                         "library.c", "-o", name, status=0)
            yield f"{compiler} {level}"

    def explore(self, source: str, *options: str, status: int = 0) -> str:
        return self.tine("run", self.write("a.c", INCLUDES + source), *options, status=status)

    def assert_safe(self) -> None:
        self.assertEqual((self.summary()["verdict"], self.reasons()), ("safe", set()))

    def replays_as_predicted(self, count: int) -> None:
        self.tine("replay", "--json=replay.json")
        results = (self.folder / "replay.json").read_text(encoding="utf-8")
        self.assertRegex(results, rf'"as-predicted": {count}\b')

    def test_the_lectures_second_concolic_example(self) -> None:
        bar = self.library("bar.so", "int bar(int w) { return 2 * w; }")
        foo = """int bar(int);
                 void foo(int x, int y) { int z = bar(y); if (x == z) if (x > y + 5) abort(); }
                 int main(void) { int x = tine_int("x"); foo(x, tine_range(-99, 99, "y")); }"""
        self.assertNotIn("undefined", self.explore(foo, bar, "--tests=all", status=1))
        self.assertEqual((self.kinds(), self.reasons()), (["abort"], set()))
        self.assertNotIn("conditional", self.summary()["findings"][0])
        said = self.tine("replay")
        self.assertIn("confirmed", said)
        self.assertNotIn("unpredictable", said)
        self.library("bar.so", "int bar(int w) { return w + w + 0 * w; } int more;")
        self.assertIn("bar.so has changed", self.tine("replay"))

    def test_the_branches_of_a_library_are_solved(self) -> None:
        for build in self.each_build("key.so", """int is_key(const char *text, unsigned pin) {
                return text[0] == 'k' && !strcmp(text + 1, "ey") && pin * 7 == 8638; }"""):
            with self.subTest(build):
                self.explore("""int is_key(const char *, unsigned);
                    int main(void) {
                      char text[5]; TINE_SYMBOLIC(text); text[4] = 0;
                      unsigned pin = tine_int("pin");
                      if (!is_key(text, pin)) return 0;
                      assert(pin == 1234 && !strcmp(text, "key"));
                      abort();
                    }""", "--native-lib=key.so", status=1)
                self.assertEqual((self.kinds(), self.reasons()), (["abort"], set()))

    def test_what_holds_of_a_library_is_proved(self) -> None:
        for build in self.each_build("clamp.so", """int clamp(int x, int low, int high) {
                return x < low ? low : x > high ? high : x; }"""):
            with self.subTest(build):
                self.explore("""int clamp(int, int, int);
                    int main(void) { char table[10] = {0};
                                     return table[clamp(tine_int("x"), 0, 9)]; }""",
                             "--native-lib=clamp.so", "--require-safe")
                self.assert_safe()

    def test_values_and_memory_cross_as_they_do_natively(self) -> None:
        for build in self.each_build("values.so", VALUES + VALUES_LIBRARY):
            with self.subTest(build):
                self.explore(VALUES + VALUES_PROGRAM, "--native-lib=values.so", "--tests=all")
                self.assertEqual(self.kinds(), [])
                self.assertLessEqual(self.reasons(), {"concretized"})
                self.replays_as_predicted(self.summary()["paths"])

    def test_pointers_to_functions_cross_both_ways(self) -> None:
        for build in self.each_build("calls.so", VALUES + CALLBACKS + CALLBACKS_LIBRARY):
            with self.subTest(build):
                self.explore(VALUES + CALLBACKS + CALLBACKS_PROGRAM, "--native-lib=calls.so")
                self.assert_safe()
                self.replays_as_predicted(1)

    def test_names_are_bound_both_ways(self) -> None:
        library = self.library("names.so", """
            int level = 3; extern int limit; int check(int);
            static int started;
            __attribute__((constructor)) static void start(void) { started = 100; }
            int step(int x) { return started + check(x + level + limit); }""")
        self.explore("""extern int level; int limit = 10, step(int);
            int check(int x) { return 1 / (x - 50) * 0; }
            int main(void) { level++; assert(step(tine_range(0, 99, "x")) == 100); }""",
                     library, status=1)
        self.assertEqual((self.kinds(), self.reasons()), (["division-by-zero"], set()))
        self.assertIn("x = 36", self.tine("show", self.finding_test()))

    def test_each_path_has_its_own_state_in_the_library(self) -> None:
        library = self.library("counters.so", COUNTERS_LIBRARY)
        self.explore(COUNTERS_PROGRAM, library, "--search=bfs", "--exact")
        self.assert_safe()
        self.assertEqual(self.summary()["engine"]["exits"], 16)

    def test_a_shared_mapping_is_its_file(self) -> None:
        self.clang("-shared", "-fPIC", self.write("swap.c", "void swap(char *p) { p[0] = p[1]; }"),
                   "-o", "libswap.so")
        self.write("a.c", INCLUDES + """#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
void swap(char *);
int main(void) {
  char byte;
  int file = open("data", O_RDWR | O_CREAT, 0600);
  pwrite(file, "ab", 2, 4096);
  swap(mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, file, 4096));
  pread(file, &byte, 1, 4096);
  return byte;
}""")
        self.tine("run", "a.c", "--native-lib=libswap.so")
        self.assertIn("1 as predicted", self.tine("replay"))

    def test_bugs_inside_a_library_are_findings(self) -> None:
        marks = [(line.split("// ")[1], number) for number, line
                 in enumerate((INCLUDES + FAILING_LIBRARY).splitlines(), 1) if "// " in line]
        self.explore(FAILING_PROGRAM, self.library("failing.so", FAILING_LIBRARY), status=1)
        self.assertCountEqual([(finding["kind"], finding["line"])
                               for finding in self.summary()["findings"]], marks)
        self.assertEqual(self.reasons(), set())
        for build in self.each_build("failing.so", FAILING_LIBRARY):
            with self.subTest(build):
                self.explore(FAILING_PROGRAM, "--native-lib=failing.so", status=1)
                self.assertEqual(self.kinds(), sorted(kind for kind, _ in marks))

    def test_several_libraries_and_their_blocks_are_checked(self) -> None:
        self.library("libbase.so", "void *make(int n) { return malloc(n); }")
        first = self.library("first.so", "void *make(int); void *eight(void) { return make(8); }",
                             "-L.", "-lbase", "-Wl,-rpath,$ORIGIN")
        second = self.library("second.so", "int past(void) { return 8; }", "-Wl,-soname,libpast.so")
        said = self.explore("""char *eight(void); int past(void), absent(void);
                               int main(void) { eight()[past()] = 1; return absent(); }""",
                            first, second, status=1)
        self.assertIn("what is undefined: absent\n", said)
        self.assertEqual(self.kinds(), ["out-of-bounds"])
        self.assertIn("AddressSanitizer reports", self.tine("replay"))

    def test_a_library_of_the_system(self) -> None:
        zlib = self.execute("gcc", "-print-file-name=libz.so.1", status=0).strip()
        self.explore(ZLIB_PROGRAM, f"--native-lib={zlib}", "--tests=all", status=1)
        self.assertEqual((self.kinds(), self.reasons()), (["abort"], set()))
        self.assertIn("confirmed", self.tine("replay"))
        self.replays_as_predicted(self.summary()["paths"] - 1)

    def test_a_library_sees_the_models_files_and_not_the_hosts(self) -> None:
        library = self.library("reach.so", """#include <fcntl.h>
            int reach(const char *path) { return open(path, O_WRONLY | O_TRUNC) >= 0; }""")
        precious = self.folder / self.write("precious", "kept")
        self.explore(f"""int reach(const char *);
            int main(void) {{
              assert(!reach("{precious}"));
              fclose(fopen("made", "w"));
              assert(reach("made"));
            }}""", library)
        self.assert_safe()
        self.assertEqual(precious.read_text(encoding="utf-8"), "kept")

    def test_bad_libraries_are_named(self) -> None:
        source = "int main(void) { return 0; }"
        good = self.library("good.so", "int f(void) { return 0; }")
        needy = self.library("needy.so", "int f(void); int g(void) { return f(); }",
                             "-L.", "-l:good.so")
        for options, said in (
                (["--native-lib=missing.so"], "missing.so"),
                (["--native-lib=a.c"], "a.c is no ELF file"),
                ([self.library("narrow.so", "", "-m32")], "narrow.so is for 32-bit x86"),
                ([self.library("object.o", "", "-c")], "object.o is an object"),
                ([good, "-m32"], "cannot go with a 32-bit program"),
                ([needy], "needy.so needs the library good.so")):
            with self.subTest(said):
                self.assertIn(said, self.explore(source, *options, status=2))
        self.assertFalse((self.folder / "tine-last").exists())
        self.explore(source, needy, good)

    def test_a_constructor_that_fails_is_a_finding(self) -> None:
        crash = self.library("crash.so", "__attribute__((constructor)) void f(void) { abort(); }")
        self.explore("int main(void) { return 0; }", crash, status=1)
        self.assertEqual(self.kinds(), ["abort"])


if __name__ == "__main__":
    unittest.main()

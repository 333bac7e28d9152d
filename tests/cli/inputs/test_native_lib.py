"""--native-lib. Replay compares what the programs print with a native run."""
import os
import socket
import struct
import unittest

from support import TineTest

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
#ifdef STATICS
  watch(&expected);
#endif
  for (int i = 0; i < 4; i++) {
    int digit = 1;
    if (ways[i]) digit = 2;
    expected = expected * 10 + digit;
    assert(counter_add(counter, digit) == expected);
#ifdef STATICS
    assert(add(digit) == expected && peek() == expected);
#endif
  }
}
"""

FAILING_LIBRARY = """
#include <pthread.h>
static char own[4];
static void *idle(void *unused) { return unused; }
int misbehave(int how, char *four, int (*back)(void), FILE *stream) {
  pthread_t thread;
  switch (how) {
  case 0: return *(volatile int *)0;
  case 1: abort();
  case 2: exit(3);
  case 3: for (;;) {}
  case 4: four[4] = 0; break;
  case 5: return back();
  case 6: return fputs("text", stream);
  case 7: free(four); break;
  case 8: return pthread_create(&thread, NULL, idle, NULL);
  case 9: return misbehave(how, four, back, stream) + 1;
  }
  return 42;
}
char *buffer(void) { return own; }
void *code(void) { return buffer; }
"""
FAILING_PROGRAM = """
int misbehave(int, char *, int (*)(void), FILE *);
char *buffer(void);
void *code(void);
int answer(void) { return 1; }
int main(void) {
  char four[4];
  int how = tine_range(0, 13, "how");
  if (how == 11) *buffer() = 1;
  if (how == 12) ((void (*)(void))code())();
  assert(misbehave(how, four, answer, stdout) != 42);
}
"""


def ktest(**inputs: int) -> bytes:
    encoded = b"KTEST" + struct.pack(">5I", 3, 0, 0, 0, len(inputs))
    for name, value in inputs.items():
        encoded += struct.pack(">I", len(name)) + name.encode() + struct.pack(">I", 4)
        encoded += struct.pack("<i", value)
    return encoded


class NativeLib(TineTest):
    def library(self, name: str, source: str, *flags: str) -> str:
        self.write("library.c", INCLUDES + source)
        self.clang("-w", "-shared", "-fPIC", "library.c", "-o", name, *flags)
        os.remove(self.folder / "library.c")
        return f"--native-lib={name}"

    def explore(self, source: str, *options: str, status: int = 0) -> str:
        return self.tine("run", self.write("a.c", INCLUDES + source), *options, status=status)

    def details(self, reason: str) -> set[str]:
        return {loss["detail"] for loss in self.summary()["incomplete"] if loss["reason"] == reason}

    def replays_as_predicted(self, count: int) -> None:
        self.tine("replay", "--json=replay.json")
        results = (self.folder / "replay.json").read_text(encoding="utf-8")
        self.assertRegex(results, rf'"as-predicted": {count}\b')

    def test_the_lectures_second_concolic_example(self) -> None:
        bar = self.library("bar.so", "int bar(int w) { return 2 * w; }")
        foo = """int bar(int);
                 void foo(int x, int y) { int z = bar(y); if (x == z) if (x > y + 5) abort(); }
                 int main(void) { int x = tine_int("x"); foo(x, tine_int("y")); }"""
        self.assertNotIn("undefined", self.explore(foo, bar, "--tests=all", status=1))
        self.assertEqual(self.kinds(), ["abort"])
        self.assertNotIn("conditional", self.summary()["findings"][0])
        self.assertEqual(self.reasons(), {"native-call", "concretized"})
        said = self.tine("replay")
        self.assertIn("confirmed", said)
        self.assertNotIn("unpredictable", said)

        self.explore(foo, bar, "--native-tries=1", "--require-safe", status=4)
        self.assertEqual(self.summary()["engine"]["native_calls"], 1)
        seed = self.write("seed.ktest", ktest(x=1, y=7))
        self.explore(foo, bar, "--native-tries=1", f"--seeds={seed}", status=1)
        self.library("bar.so", "int bar(int w) { return w + w + 0 * w; } int more;")
        self.assertIn("bar.so has changed", self.tine("replay"))

    def test_values_and_memory_cross_as_they_do_natively(self) -> None:
        library = self.library("values.so", VALUES + VALUES_LIBRARY)
        self.explore(VALUES + VALUES_PROGRAM, library, "--tests=all")
        self.assertEqual(self.reasons(), {"native-call"})
        self.replays_as_predicted(2)

    def test_each_path_has_its_own_state_in_the_library(self) -> None:
        library = self.library("counters.so", COUNTERS_LIBRARY)
        for flag, repeats in ("-DSTATICS", True), ("-USTATICS", False):
            self.explore(COUNTERS_PROGRAM, library, flag, "--search=bfs")
            self.assertEqual(self.summary()["engine"]["exits"], 16)
            self.assertEqual(self.summary()["engine"]["native_repeats"] > 16, repeats)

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

    def test_a_failure_ends_one_path(self) -> None:
        library = self.library("failing.so", FAILING_LIBRARY)
        self.explore(FAILING_PROGRAM, library, "--native-tries=20", "--max-native-time=0.3",
                     status=1)
        self.assertEqual(self.kinds(), ["assertion"])
        self.assertEqual(self.summary()["paths"], 13)
        self.assertEqual({detail.split(",")[0] for detail in self.details("native-failure")}, {
            f"misbehave {what}" for what in (
                "crashed on a null pointer", "crashed with SIGABRT", "exited with status 3",
                "did not return within --max-native-time", "wrote outside an object",
                "called back the program's answer", "used a FILE of the program's",
                "freed what is no living block", "started a thread or a process",
                "crashed on an address that is in no object")})
        self.assertEqual(len(self.details("unsupported")), 2)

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

    def test_the_host_is_out_of_reach_and_what_rests_on_it_is_conditional(self) -> None:
        library = self.library("reach.so", """
            #include <arpa/inet.h>
            #include <fcntl.h>
            int reach(const char *path, int port) {
              struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
              return (open(path, O_WRONLY | O_TRUNC) >= 0) +
                     (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0);
            }""")
        precious = self.folder / self.write("precious", "kept")
        with socket.create_server(("127.0.0.1", 0)) as server:
            source = f"""int reach(const char *, int);
                int main(void) {{ assert(reach("{precious}", {server.getsockname()[1]}) == 2); }}"""
            self.explore(source, library, status=1)
            self.assertEqual(precious.read_text(encoding="utf-8"), "kept")
            self.assertTrue(self.summary()["findings"][0]["conditional"])
            self.explore(source, library, "--no-sandbox")
            self.assertEqual(precious.read_text(encoding="utf-8"), "")

    def test_bad_libraries_are_named(self) -> None:
        source = "int main(void) { return 0; }"
        good = self.library("good.so", "int f(void) { return 0; }")
        needy = self.library("needy.so", "int f(void); int g(void) { return f(); }",
                             "-L.", "-l:good.so")
        crash = "__attribute__((constructor)) void f(void) { abort(); }"
        for options, said in (
                (["--native-lib=missing.so"], "missing.so"),
                (["--native-lib=a.c"], "a.c is no ELF file"),
                ([self.library("narrow.so", "", "-m32")], "narrow.so is for another architecture"),
                ([self.library("object.o", "", "-c")], "object.o is an object"),
                ([good, "-m32"], "cannot go with a 32-bit program"),
                ([needy], "cannot be loaded: good.so: cannot open"),
                ([self.library("crash.so", crash)], "while it was being loaded")):
            self.assertIn(said, self.explore(source, *options, status=2))
        self.assertFalse((self.folder / "tine-last").exists())


if __name__ == "__main__":
    unittest.main()

"""tine diff: what it proves, what it separates, and that a native run agrees."""
import unittest
from pathlib import Path

from support import HEADERS, TineTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/diff"
# The longest input for each, and what its faulty version changes.
REFACTORINGS = {
    "count_bits": (8, "the result is 16 in the old version, and 0 in the new"),
    "round_up": (8, "the result is 1 in the old version, and 0 in the new"),
    "midpoint": (8, "the result is"),
    "has_zero_byte": (8, "the result is"),
    "crc8": (2, "the result is"),
    "sort": (4, "].value is"),
    "parse_octet": (5, "the result is 0 in the old version, and 1 in the new"),
    "encode_utf8": (8, "the result is 0 in the old version, and 3 in the new"),
    "trim": (4, 'the result is "" in the old version'),
    "drop_repeat": (8, "list->next is the given list->next->next in the old version, and NULL"),
}
NODE = "struct node { int value; struct node *next; };\n"


class DiffTest(TineTest):
    def diff(self, old, new, *options, status):
        self.write("old.c", HEADERS + old)
        self.write("new.c", HEADERS + new)
        function = () if "main(" in old else ("--function", "f")
        return self.tine("diff", "old.c", "new.c", *function, *options, status=status)

    def same(self, old, new, *options):
        self.diff(old, new, *options, status=0)
        self.assertEqual(self.summary()["verdict"], "safe", self.summary()["incomplete"])

    def assert_difference(self, words):
        self.assertEqual(self.kinds(), ["difference"])
        self.assertIn(words, self.summary()["findings"][0]["message"])

    def differs(self, old, new, words, *options):
        self.diff(old, new, *options, status=1)
        self.assert_difference(words)

    def confirm(self, words="natively the old version"):
        output = self.tine("replay", self.finding_test())
        self.assertIn(": confirmed", output)
        self.assertIn(words, output)


class Examples(DiffTest):
    def test_ten_refactorings(self):
        for function, (elements, words) in REFACTORINGS.items():
            command = ("diff", EXAMPLES / "old.c", EXAMPLES / "new.c", "--function", function,
                       f"--max-elements={elements}", "--nulls=tested")
            with self.subTest(function):
                self.tine(*command, "--require-safe")
                self.tine(*command, "-DFAULTY", "--stop-on-finding", status=1)
                self.assert_difference(words)
                self.confirm()

    def test_a_threaded_sum(self):
        command = ("diff", EXAMPLES / "sum.c", EXAMPLES / "sum_threads.c", "--function=sum")
        self.tine(*command, "--float=real", "--require-safe")
        self.assertGreaterEqual(self.summary()["paths"], 2)
        self.tine(*command, "--stop-on-finding", status=1)
        self.assert_difference("the result is")
        self.confirm("")
        self.tine(*command, "--float=real", "-DFAULTY", status=1)
        self.assert_difference("the result is 10 in the old version, and 6 in the new")


class Memory(DiffTest):
    def test_padding_and_addresses_of_new_blocks_do_not_count(self):
        pair = "struct pair { char tag; long *number; };\nstruct pair *f(long x) {\n"
        fill = "p->tag = 1; p->number = malloc(8); *p->number = %s; return p; }"
        old = pair + "struct pair *p = calloc(1, sizeof *p);" + fill % "x"
        new = pair + "free(malloc(9)); struct pair *p = malloc(sizeof *p);" + fill
        self.same(old, new % "x")
        self.differs(old, new % "x == 77 ? 0 : x", "*result->number is 77 in the old")
        self.confirm("left 77, and the new left 0")

    def test_each_version_gets_the_inputs_as_they_were(self):
        code = NODE + "int f(struct node *restrict n) { if (!n) return 0; int v = n->value; %s }"
        self.same(code % "n->value ^= 1; return v;", code % "n->value = v ^ 1; return v;")
        self.same(code % "free(n); return v;", code % "free(n); return ~~v;")
        self.differs(code % "free(n); return v;", code % "return v;", "*n is freed in the old")
        self.confirm()
        self.differs(code % "return v;", code % "if (n->next) n->next->value = 5; return v;",
                     "n->next->value is")
        self.confirm()

    def test_static_memory_and_functions(self):
        code = "const char *f(int x) { static char text[4]; %s }"
        self.same(code % 'return x ? "a" : "";', code % "*text = x ? 'a' : 0; return text;")
        self.differs(code % 'return "ab";', code % 'return x == 3 ? "ac" : "ab";',
                     '"ac" in the new')
        code = "int n; int g() { return n; } int h() { return -n; } void *f(void) { return %s; }"
        self.same(code % "g", code % "g")
        self.differs(code % "g", code % "h", "the result is a pointer to one function")

    def test_sharing_and_unset_memory(self):
        code = "struct two { int *a, *b; }; struct two f(void) { struct two t; %s return t; }"
        apart = code % "t.a = calloc(1, 4); t.b = calloc(1, 4);"
        self.differs(apart, code % "t.a = t.b = calloc(1, 4);", "result.b is")
        self.differs(apart, code % "t.a = calloc(1, 4); t.b = malloc(4);",
                     "uninitialised in the new")

    def test_pointers_in_untyped_memory(self):
        code = 'long f(void *p) { *(char **)p = strdup("%s"); return (long)strdup("z"); }'
        self.same(code % "a", code % "a")
        self.differs(code % "a", code % "b", "is 97 in the old version, and 98 in the new")
        self.confirm()

    def test_libc_starts_afresh(self):
        code = "int f(void) { static int calls; return rand() % 100 + calls++; }"
        self.same(code, code)

    def test_32_bits(self):
        code = "struct s { unsigned a : 3; int b : 5; }; void f(struct s p[static 1]) { %s }"
        self.same(code % "p->a += 4;", code % "p->a ^= 4;", "-m32")
        self.differs(code % "p->b = -2;", code % "p->b = 2;", "b is -2 in the old", "-m32")
        self.confirm("left -2, and the new left 2")


class Variables(DiffTest):
    def test_what_a_function_writes_is_compared(self):
        code = "static struct { char tag; int n[3]; } rows[5000]; void f(unsigned x) { %s }"
        old = code % "rows[4321].n[2] = x % 8;"
        self.same(old, code % "rows[0].tag = 0; rows[4321].n[2] = x & 7;")
        self.differs(old, code % "if (x % 8 != 5) rows[4321].n[2] = x % 8;",
                     "rows[4321].n[2] is 5 in the old version, and 0 in the new")
        self.confirm("left 5, and the new left 0")
        code = "int f(void) { static int calls; return (calls += %d) > 0; }"
        self.differs(code % 1, code % 2, "f::calls is 1 in the old version, and 2 in the new")

    def test_pointers_are_followed(self):
        code = NODE + """struct node *head; char pool[9], *top = pool;
void f(int x) { struct node *n = malloc(sizeof *n); *n = (struct node){%s, head}; head = n;
top += %d; }"""
        self.same(code % ("x", 9), code % ("~~x", 9))
        self.differs(code % ("x", 1), code % ("x | 1", 1), "head->value is")
        self.differs(code % ("x", 1), code % ("x", 2), "top is the address of pool plus 1 byte in")
        self.confirm("left byte 1 of pool, and the new left byte 2 of pool")

    def test_what_is_left_out(self):
        code = """#include <pthread.h>\n#include <setjmp.h>
int build = %d, unused; %s count; _Thread_local int own; FILE *file; jmp_buf back;
struct { int n, v[]; } list = {1, {2}};
pthread_t thread; pthread_mutex_t lock; static void *work(void *p) { return p; }
char *f(void) { static char room[4]; count = own = room[3] = *list.v = build; setjmp(back);
file = fopen("/dev/null", "w"); pthread_create(&thread, 0, work, 0); pthread_join(thread, 0);
pthread_mutex_lock(&lock); pthread_mutex_unlock(&lock); return room; }"""
        self.same(code % (1, "int"), code % (2, "long"))
        note = [text for text in self.summary()["assumptions"] if text.startswith("these static")]
        self.assertEqual(set(note[0].split(": ")[1].split(", ")),
                         {"count", "own", "f::room", "back", "thread", "list"})

    def test_exit_handlers_run_first(self):
        code = "int n; static void bye(void) { n = %d; } void f(void) { atexit(bye); }"
        self.differs(code % 1, code % 2, "n is 1 in the old")
        self.assertIn("after destructors", " ".join(self.summary()["assumptions"]))
        self.confirm("left 1, and the new left 2")

    def test_namesakes_are_paired_by_file(self):
        code = "static int n; void %s(int x) { n = x; }\n"
        self.write("a.c", code % "a")
        self.write("b.c", code % "b")
        code = "void a(int), b(int); void f(void) { %s }"
        self.same(code % "a(1); b(2);", code % "b(2); a(1);", "a.c", "b.c")
        self.differs(code % "a(1);", code % "b(1);", "n is 1 in the old", "a.c", "b.c", "-m32")
        self.confirm("left 1, and the new left 0")


class Behaviour(DiffTest):
    def test_a_fault_in_either_version(self):
        good, bad = "int f(int x) { return x ? 9 / x : 0; }", "int f(int x) { return 9 / x; }"
        for old, new, version in (good, bad, "new"), (bad, good, "old"):
            self.diff(old, new, status=1)
            self.assertEqual(self.kinds(), ["division-by-zero"])
            self.confirm(f"in the {version} version")
        self.diff("void f(void) { malloc(1); }", "void f(void) {}", status=1)
        self.assertEqual(self.kinds(), ["memory-leak"])

    def test_an_ignored_fault_is_not_safe(self):
        code = "int f(int x) { %s return x; }"
        self.diff(code % "", code % "if (x == 5) abort();", "--no-check=abort", status=0)
        self.assertEqual(self.summary()["verdict"], "unknown")

    def test_an_exit_is_no_return(self):
        self.differs("void f(int x) {}", "void f(int x) { if (x == 9) exit(0); }",
                     "an exit in the new")
        self.confirm()

    def test_streams_and_stubs(self):
        code = "int next(void); void f(FILE *out) { int a = next(), b = next(); %s }"
        old = code % "fputc(a ^ b, out);"
        self.same(old, code % "putc(b ^ a, out);", "--stub=next")
        self.differs(old, code % "putc(b | a, out);", "standard output is", "--stub=next")
        self.confirm()
        code = NODE + "struct node *get(void); int f(void) { struct node *n = get(); return %s; }"
        self.same(code % "n ? n->value : 0", code % "!n ? 0 : n->value", "--stub=get")

    def test_whole_programs(self):
        main = """static void bye(void) { puts("bye"); }
__attribute__((constructor)) static void hello(void) { puts("hello"); atexit(bye); }
int main(int argc, char **argv) { int c, n = tine_range(0, 3, "n"); FILE *a = fopen("A", "r+");
if (a) { putchar(getc(a)); rewind(a); putc('x', a); fclose(a); } %s }"""
        old = main % "while ((c = getchar()) != EOF) putchar(c); return n + (*argv[1] == 'q');"
        new = main % "char s[2]; fwrite(s, 1, fread(s, 1, 2, stdin), stdout); exit(n + (%s));"
        world = ("--", "--sym-arg", "1", "--sym-files", "1", "1", "--sym-stdin", "2")
        self.same(old, new % "*argv[1] == 'q'", *world)
        self.assertNotIn("CONTRADICTED", self.tine("replay", "tine-last"))
        self.differs(old, new % "*argv[1] == 'q' && n < 2",
                     "the exit status is 3 in the old", *world)
        finding = self.summary()["findings"][0]
        self.assertEqual((finding["function"], finding.get("conditional", False)), ("main", False))
        self.assertIn("--sym-stdin 2", " ".join(self.summary()["assumptions"]))
        self.confirm("exited with status 3, and the new exited with status 2")

    def test_renamed_inputs_are_no_difference(self):
        code = 'int main(void) { return tine_int("%s") > 0; }'
        self.diff(code % "x", code % "y", status=0)
        self.assertEqual(self.reasons(), {"harness-error"})

    def test_an_unchanged_callee_is_explored_once(self):
        code = """static int kind(unsigned x) { int n = 0;
while (n < 20 && x %% 3 == 0) x /= 3, n++;
return n; }\nint f(unsigned char x) { return %s; }"""
        self.same(code % "kind(x) * 2", code % "kind(x) << 1", "--exact")
        both = self.summary()
        self.tine("run", "old.c", "--function=f", "--exact")
        alone = self.summary()
        self.assertEqual(both["paths"], alone["paths"])
        self.assertEqual(both["solver"]["backend_queries"], alone["solver"]["backend_queries"])
        self.assertEqual(both["coverage"]["lines"], alone["coverage"]["lines"] + 1)

    def test_a_changed_constant_is_not_shared(self):
        code = """static const int table[] = {1, %d}; static int get(int i) { return table[i]; }
int f(_Bool i) { return get(i); }"""
        self.differs(code % 2, code % 3, "the result is 2 in the old version, and 3 in the new")

    def test_jobs_and_resuming(self):
        code = "int f(unsigned x) { int n = 0; while (x > 9 && n < 50) x -= 9, n++; return %s; }"
        self.differs(code % "n", code % "n == 40 ? 0 : n", "is 40 in the old", "--jobs=2")
        self.diff(code % "n", code % "+n", "--max-instructions=2000", status=0)
        self.assertEqual(self.summary()["verdict"], "unknown")
        self.tine("resume", "tine-last", "--require-safe")

    def test_bad_input(self):
        for new, options, words in [
            ("long f(int x) { return x; }", (), "differ between the versions"),
            ("int g(int x) { return x; }", (), "in the new version, new.c: no input defines"),
            ("int f(int x) { return x; }", ("--fail-allocations",), "cannot go with"),
        ]:
            self.assertIn(words, self.diff("int f(int x) { return x; }", new, *options, status=2))
        self.assertIn("name two versions", self.tine("diff", "old.c", status=2))
        self.assertIn("main", self.tine("diff", "old.c", "new.c", status=2))
        self.assertIn("tine diff", self.tine("run", "old.c", "--float=real", status=2))


class Calls(DiffTest):
    def check(self, code, old, same, cases, *options):
        self.same(code % old, code % same, *options)
        for new, words in cases:
            with self.subTest(new):
                self.differs(code % old, code % new, words, *options)
                self.confirm("natively the old version passed")

    def test_arguments_order_and_number(self):
        old = "g(x, 1.5); h();"
        cases = [("g(x == 7 ? 0 : x, 1.5); h();", "of g, argument1 is 7 in the old version, and 0"),
                 ("g(x, 2); h();", "argument2 is 1.5"),
                 ("h(); g(x, 1.5);", "the next call is of g in the old version, and of h in"),
                 ("g(x, 1.5);", "of h in the old version, and none"),
                 (old + "h();", "none in the old version, and of h")]
        same = "g(~~x, 1.5); h();"
        self.check("void f(int x, void (*g)(int, double), int (*h)(void)) { %s }", old, same, cases)
        self.check("void g(int, double); int h(void); void f(int x) { %s }", old, same, cases[:3],
                   "--stub=g,h", "-m32")

    def test_callbacks_in_structures_and_calls_from_libc(self):
        code = "struct ops { void (*put)(char, _Bool); }; void f(struct ops o[static 1]) { %s }"
        self.check(code, "o->put(-1, 1);", "o->put(~0, 2);", [("o->put(-2, 1);", "is -1 in the")],
                   "--nulls=tested")
        code = "void f(int (*order)(const void *, const void *)) { char k = %s;" \
               'bsearch(&k, "a", 1, 1, order); }'
        self.check(code, "1", "2 - 1", [("2", "*argument1 is 1")])

    def test_what_pointers_lead_to_at_the_time(self):
        code = NODE + "void f(struct node n[static 1], void (*g)(const struct node *)) { %s }"
        self.check(code, "struct node b = {2, 0}, a = {1, &b}; g(&a);",
                   "static struct node b = {2}, a = {1, &b}; g(&a);",
                   [("struct node b = {3, 0}, a = {1, &b}; g(&a);", "argument1->next->value is 2"),
                    ("struct node a = {1, 0}; g(&a);", "and NULL in the new")])
        self.check(code, "g(n); if (n->next) n->next->value = 1;",
                   "struct node *m = n->next; _Bool is = m; g(n); if (is) m->value = 1;",
                   [("if (n->next) n->next->value = 1; g(n);", "argument1->next->value is")],
                   "--aliases=none", "--pointer-depth=2")
        code = "void f(void (*g)(const char *)) { %s }"
        self.check(code, 'char *p = strdup("ab"); g(p); free(p);', 'char t[] = "ab\\0z"; g(t);',
                   [('g("ac");', '"ab" in the old version, and "ac"')])

    def test_lengths(self):
        code = "void f(void (*g)(const char *, %s)) { g(%%s, 3); }"
        for length in "size_t", "int":
            self.check(code % length, '"a\\0bc"', '"a\\0bd"', [('"a\\0xc"', "argument1[2] is 98")])

    def test_variadic_calls_and_structures_by_value(self):
        old, same = 'g("f", x, "s");', 'g("f", +x, (char[]){"s"});'
        cases = [('g("f", x ^ 1, "s");', "argument2 is"), ('g("f", x, "t");', 'argument3 is "s"'),
                 ('g("f", x);', "with an argument 3")]
        self.check("void f(int x, void (*g)(const char *, ...)) { %s }", old, same, cases)
        self.check("void g(const char *, ...); void f(int x) { %s }", old, same, cases, "--stub=g")
        self.check("void f(int x, void (*g)()) { %s }", "g(x);", "g(+x);",
                   [("g(~x);", "argument1 is")])
        for size in 1, 9:
            code = f"struct s {{ char c; int n[{size}]; }}; void f(void (*g)(struct s)) {{ %s }}"
            self.check(code, "g((struct s){1, {2}});", "struct s v = {1}; *v.n = 2; g(v);",
                       [("g((struct s){1, {3}});", "is 2 in the old version, and 3")])

    def test_whole_programs_and_undefined_functions(self):
        code = "void g(int); int main(void) { g(%s); }"
        self.check(code, "1", "+1", [("2", "argument1 is 1")], "--stub=g")
        self.diff(code % 1, code % 2, status=0)
        self.assertEqual(self.summary()["verdict"], "unknown")

    def test_a_length_may_come_first_or_in_two_parts_or_be_none(self):
        for kind, old, new in [("size_t, const char *", '3, "a\\0b"', '3, "a\\0c"'),
                               ("const char *, size_t, size_t", '"a\\0b", 1, 3', '"a\\0c", 1, 3'),
                               ("const char *, size_t", '"hits", 0', '"misses", 0')]:
            code = "void f(void (*g)(%s)) { g(%%s); }" % kind
            self.check(code, old, old, [(new, "argument")])

    def test_a_block_that_a_callback_saw_can_leak(self):
        code = "void f(void (*g)(const int *)) { int *p = calloc(1, 4); g(p); %s }"
        for old, new in ("free(p);", ""), ("", "free(p);"):
            self.diff(code % old, code % new, "--nulls=tested", status=1)
            self.assertEqual(self.kinds(), ["memory-leak"])


class Noise(DiffTest):
    def test_file_names_do_not_count(self):
        code = HEADERS + """#include <assert.h>\n#include "log.h"
int f(int x) { assert(x || !x); say(); puts(__FILE__ ": " __FILE_NAME__ __BASE_FILE__);
return sizeof __FILE__ + %s; }"""
        for folder in ".", "v1", "second":
            (self.folder / folder).mkdir(exist_ok=True)
            self.write(f"{folder}/log.h", "static void say(void) { fputs(__FILE__, stderr); }")
        for old, new in [("a.c", "longer.c"), ("v1/a.c", "second/a.c"), ("v1/a.c", "./b.c"),
                         ("a.c", f"{self.folder}/second/b.c")]:
            with self.subTest(new):
                self.write(old, code % "0")
                self.write(new, code % "0")
                self.tine("diff", old, new, "--function=f", "--require-safe")
        self.write(new, code % "(x == 3)")
        self.tine("diff", old, new, "--function=f", status=1)
        self.confirm("left 4, and the new left 5")

    def test_file_names_in_built_programs(self):
        (self.folder / "v2").mkdir()
        for name, program in ("a.c", "old"), ("v2/longer.c", "new"):
            self.tine("cc", self.program('printf("%s: hello", __FILE__);', name), "-o", program)
        self.tine("diff", "old", "new", "--require-safe")

    def test_a_fault_in_both_hides_no_difference(self):
        ending = ["x = 9 / x;", "if (!x) abort();", "int a[2] = {0}; x += a[x & 2];",
                  "int *p = x ? &x : 0; x = *p;", "char *p = malloc(1); if (!x) free(p); free(p);",
                  "assert(x);", "int u; if (x) u = 1; if (u) x |= 1;"]
        going_on = ["malloc(1);", "int big = 2147483647; x = big + 1;", "int n = 40; x = 1 << n;",
                    "int u; if (u) x = 0;", "double d = 1e30; x = (int)d;"]
        for fault in ending + going_on:
            with self.subTest(fault):
                code = "#include <assert.h>\nint f(int x) { " + fault + " return %d; }"
                self.diff(code % 1, code % 2, status=1)
                self.assertIn("difference", self.kinds())
                self.assertGreater(len(self.kinds()), 1)

    def test_the_help_lists_no_option_that_is_refused(self):
        listed = self.tine("diff", "--help")
        for option in "--native-lib=a.so", "--fail-allocations", "--property=p":
            name = option.split("=")[0]
            self.assertNotIn(f"  {name} ", listed)
            self.assertIn(f"  {name} ", self.tine("run", "--help"))
            self.assertIn(f"cannot go with {name}", self.diff("", "", option, status=2))


class Floats(DiffTest):
    CODE = "#include <math.h>\ndouble f(double x, double y) { return %s; }"

    def test_identities_of_the_reals(self):
        for old, new in [
            ("(x + y) * (x - y)", "x * x - y * y"),
            ("x / y + 1", "(x + y) / y"),
            ("-(x - y)", "y + -x"),
            ("fabs(x * y)", "fabs(x) * fabs(y)"),
            ("x + 1 + y > 0", "x + (y + 1) > 0"),
        ]:
            with self.subTest(old):
                self.same(self.CODE % old, self.CODE % new, "--float=real")

    def test_differences_in_the_reals(self):
        for old, new in [("x * y", "x * y + (x == 2.5)"), ("x / y * y", "x"), ("x - y", "y - x")]:
            with self.subTest(old):
                self.differs(self.CODE % old, self.CODE % new, "the result is", "--float=real")
        self.confirm()

    def test_rounding_before_a_conversion_is_no_difference_in_the_reals(self):
        options = "--float=real", "--no-check=float-cast-overflow"
        self.diff(self.CODE % "(long)(x + 1 - x)", self.CODE % "1", *options, status=0)
        self.assertEqual(self.summary()["verdict"], "unknown")
        self.differs(self.CODE % "(long)(x + 1)", self.CODE % "(long)x", "the result is", *options)

    def test_bits(self):
        self.same(self.CODE % "(x + y) * x", self.CODE % "x * (y + x)", "--max-solver-time=5")
        self.differs(self.CODE % "x + 0.0", self.CODE % "x", "is 0 in the old version, and -0")
        self.confirm("left 0, and the new left -0")


if __name__ == "__main__":
    unittest.main()

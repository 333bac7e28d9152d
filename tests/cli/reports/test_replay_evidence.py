"""`tine replay` finds native evidence for what no sanitizer sees, and none for a false finding."""
import json
import unittest

from support import TineTest

INCLUDES = "".join(f"#include <{name}.h>\n" for name in (
    "ctype", "dirent", "err", "limits", "stdio", "stdlib", "string", "sys/stat", "time", "tine",
    "unistd", "wchar"))
CALLEES = "int of_int(int x) { return 0; }\nint of_double(double x) { return 0; }\n"
# Each case is a kind, and one line that has it with the first value of N and not with the second.
Case = tuple[str, str, str, str]

INSIDE_LIBC: list[Case] = [
    ("out-of-bounds", "char b[2] = {'1', N}; sink = strtod(b, 0);", "'2'", "0"),
    ("out-of-bounds", "wchar_t b[4]; mbstowcs(b, \"abcdefg\", N); wmemset(b, 0, N);", "5", "4"),
    ("out-of-bounds", "static char b[2] = {'a', N}; sink = access(b, F_OK);", "'b'", "0"),
    ("out-of-bounds", "char b[4]; struct tm t = {0}; strftime(b, N, \"%Y-%m\", &t);", "20", "4"),
    ("out-of-bounds", "volatile int c = N; sink = isalpha(c);", "256", "255"),
    ("out-of-bounds", "volatile int c = N; sink = isdigit(c);", "-100000", "-128"),
    ("use-after-free", "char *p = strdup(\"1\"); if (N) free(p); warnx(\"%s\", p); kept = p;",
     "1", "0"),
    ("uninitialised-read", "int x[2]; x[0] = 1; fprintf(stderr, \"%d\", x[N]);", "1", "0"),
    ("uninitialised-read", "char a[8], b[8]; a[0] = 1; a[N] = 0; strcpy(b, a);", "2", "1"),
    ("uninitialised-read", "char a[8]; a[0] = '1'; a[N] = 0; sink = strtod(a, 0);", "2", "1"),
    ("overlapping-copy", "char b[16] = \"ab\"; sprintf(b + N, \"%s.\", b);", "0", "3"),
    ("overlapping-copy", "char b[16] = \"abcd\"; stpcpy(b, b + N);", "1", "4"),
    ("overlapping-copy", "char b[16] = \"abcd\"; mempcpy(b + N, b, sink * 0 + 4);", "3", "4"),
]
DROPPED: list[Case] = [
    ("stack-overflow", "char untouched[N];", "16 << 20", "16"),
    ("stack-overflow", "volatile int n = N; char untouched[n];", "16 << 20", "16"),
    ("invalid-shift", "typedef int v __attribute__((vector_size(16))); v a = {1}, n = {0, N};"
     "a >>= n;", "32", "31"),
]
SCOPES: list[Case] = [
    ("use-after-return", "int *old = 0; for (int i = 0; i < 2; i++) { int cell = i;"
     "if (N) old = &cell; if (old) sink = *old; old = &cell; }", "0", "1"),
    ("use-after-return", "int *p = &argc; if (N) { p = &(int){1}; } sink = *p;", "argc", "!argc"),
    ("use-after-return", "int *p = &argc; { if (argc == N) goto end; int cell; *(p = &cell) = 1;"
     "end:; } sink = *p;", "2", "1"),
    ("out-of-bounds", "static __thread int own[4]; int *p = own; sink = p[argc + N];", "3", "2"),
]
OPERATIONS: list[Case] = [
    ("signed-overflow", "volatile int x = N; sink = x + 1;", "INT_MAX", "INT_MAX - 1"),
    ("signed-overflow", "volatile long x = N; sink = x * 2 != 0;", "LONG_MIN", "LONG_MIN / 2"),
    ("signed-overflow", "volatile int x = N; sink = abs(x);", "INT_MIN", "-INT_MAX"),
    ("signed-overflow", "volatile int x = N, y = -1; sink = x / y;", "INT_MIN", "-INT_MAX"),
    ("division-by-zero", "volatile unsigned x = N; sink = 7 % x;", "0", "1"),
    ("invalid-shift", "volatile long n = N; sink = 8 >> n;", "1L << 32", "31"),
    ("signed-overflow", "volatile int x = N; sink = x << 4;", "1 << 27", "(1 << 27) - 1"),
    ("signed-overflow", "sink = N * 1000;", "30 * 24 * 3600", "3600"),
    ("signed-overflow", "sink = 1 << N;", "31", "30"),
    ("invalid-shift", "sink = 1U << N;", "32", "31"),
    ("float-cast-overflow", "volatile double x = N; sink = x;", "-2147483649.", "-2147483648.9"),
    ("float-cast-overflow", "volatile float x = N; sink = (unsigned char)x;", "256", "-.9"),
    ("misaligned-access", "static long b[2]; char *p = (char *)b; sink = *(int *)(p + argc * N);",
     "2", "4"),
    ("pointer-overflow", "volatile size_t n = N; kept = (char *)argv + n;", "-8UL", "8"),
    ("pointer-overflow", "static int a[4]; volatile int i = N; kept = &a[i];", "5", "4"),
    ("invalid-builtin", "volatile int x = N; sink = __builtin_ctz(x);", "0", "1"),
    ("invalid-builtin", "volatile long x = N; sink = __builtin_clzl(x);", "0", "-1"),
    ("invalid-builtin", "int x = argc * N; __builtin_assume(x > 0);", "0", "1"),
    ("invalid-builtin", "static long b[2];"
     "kept = __builtin_assume_aligned((char *)b + argc * N, 8);", "4", "8"),
    ("invalid-vla-size", "volatile int n = N; char b[n]; kept = b;", "0", "1"),
    ("invalid-value", "static char c = N; sink = *(volatile _Bool *)&c;", "2", "1"),
    ("invalid-call", "int (*volatile f)() = (int (*)())N; sink = ((int (*)(int))f)(1);",
     "of_double", "of_int"),
    ("invalid-pointer-pair", "char *a = malloc(4), *b = malloc(4); sink = a < N; free(a), free(b);",
     "b", "a + 1"),
    ("out-of-bounds", "struct { char a[4], b; } s; volatile int i = N; s.a[i] = 0;", "4", "3"),
    ("unreachable", "volatile int x = N; if (x) __builtin_unreachable();", "1", "0"),
]


class Evidence(TineTest):
    def write_main(self, body: str, name: str = "a.c") -> str:
        return self.write(name, f"#define _GNU_SOURCE\n{INCLUDES}volatile int sink;\n"
                                f"void *kept;\n{CALLEES}"
                                f"int main(int argc, char **argv) {{\n{body}\n}}\n")

    def write_database(self, source: str, folder: str = "") -> str:
        entry = {"directory": str(self.folder / folder), "file": source,
                 "command": f"cc -O2 -c {source}"}
        return self.write("compile_commands.json", json.dumps([entry]))

    def write_cases(self, cases: list[Case], faulty: bool) -> str:
        """One program has them all, so that each native build is made once."""
        lines = [f"case {number}: {{ {line.replace('N', bad if faulty else good)} }} break;"
                 for number, (_, line, bad, good) in enumerate(cases)]
        return self.write_main('switch (tine_int("case")) {\n' + "\n".join(lines) + "\n}")

    def results_of_findings(self, status: int = 0) -> list[str]:
        said = self.tine("replay", "--json", "replay.json", status=status)
        results = json.loads((self.folder / "replay.json").read_text())["results"]
        by_test = {f"tests/{entry['test']}": entry for entry in results}
        self.assertNotIn("cannot be built", said)
        return [by_test[finding["test"]]["result"] for finding in self.summary()["findings"]]

    def check_cases(self, cases: list[Case], *flags: str) -> None:
        """With flags, the program is built by `tine cc`; with `-c`, it is listed in a database."""
        def make(faulty: bool) -> str:
            source = self.write_cases(cases, faulty)
            if flags == ("-c",):
                return self.write_database(source)
            if flags:
                self.tine("cc", "-w", *flags, source, "-o", "program")
            return "./program" if flags else source

        self.tine("run", make(True), status=1)
        found = sorted((entry["line"], entry["kind"]) for entry in self.summary()["findings"])
        self.assertEqual([kind for _, kind in found], [case[0] for case in cases])
        self.assertEqual(self.results_of_findings(), ["confirmed"] * len(cases))
        make(False)
        expected = ["unconfirmable" if finding.get("unconfirmable") else "contradicted"
                    for finding in self.summary()["findings"]]
        self.assertEqual(self.results_of_findings(status=1), expected)

    def test_faults_inside_libc(self) -> None:
        self.check_cases(INSIDE_LIBC)

    def test_what_the_compiler_drops_or_does_not_check(self) -> None:
        self.check_cases(DROPPED[:1])  # its array is there on every path
        self.check_cases(DROPPED[1:])

    def test_scopes_and_variables_that_have_no_guard(self) -> None:
        self.check_cases(SCOPES)

    def test_operations_in_c(self) -> None:
        self.check_cases(OPERATIONS)

    def test_a_build_for_size(self) -> None:
        self.check_cases(OPERATIONS + INSIDE_LIBC[:1] + DROPPED[1:], "-Os", "-fomit-frame-pointer",
                         "-fno-asynchronous-unwind-tables")

    def test_a_32_bit_build(self) -> None:
        self.check_cases(OPERATIONS[:3] + INSIDE_LIBC[:5], "-m32")

    def test_a_compilation_database(self) -> None:
        self.check_cases(OPERATIONS + SCOPES, "-c")

    def test_an_object_gets_sanitizers(self) -> None:
        self.tine("cc", "-c", self.write_cases([OPERATIONS[0], INSIDE_LIBC[0]], True))
        self.tine("run", "a.o", status=1)
        self.assertEqual(self.results_of_findings(), ["confirmed"] * 2)

    def test_an_access_past_a_symbolic_argument(self) -> None:
        self.tine("run", self.write_main("if (argv[1][1]) sink = argv[1][3];"), "--",
                  "--sym-arg", "2", status=1)
        self.assertEqual(self.results_of_findings(), ["confirmed"])
        self.write_main("if (argv[1][1]) sink = argv[1][0];")
        self.assertEqual(self.results_of_findings(), ["unconfirmable"])  # the engine says why

    def test_a_reference_that_only_the_optimiser_removes(self) -> None:
        source = self.write_main("""__attribute__((visibility("hidden"))) void not_built(void);
            if (argc & 0) kept = not_built;
            sink = !malloc(4);""")
        self.tine("cc", "-Os", source, "-o", "program")
        self.tine("run", "./program", status=1)
        self.assertEqual(self.results_of_findings(), ["confirmed"])

    def test_builds_that_have_sanitizers(self) -> None:
        source = self.write("a.c", """#include <stddef.h>
            int LLVMFuzzerTestOneInput(const char *data, size_t size) {
              return size == 1 && data[0] == 7 ? data[1] * 0 : 0;
            }""")
        self.tine("cc", "-fsanitize=fuzzer-no-link,memory", "-c", source)
        self.tine("cc", "-fsanitize=fuzzer,address", source, "-o", "program")
        for built in "a.o", "./program":
            self.tine("run", built, status=1)
            self.assertEqual(self.results_of_findings(), ["confirmed"])
        self.assertRegex(self.tine("replay", "--native", "./program"),
                         r"tests: 1 confirmed, \d+ as predicted\n")

    def test_file_names_are_those_of_the_run(self) -> None:
        (self.folder / "sub").mkdir()
        self.write("sub/part.h", "static const char *header = __FILE__;")
        other = self.write("other.c", "const char *other = __FILE__;")
        source = self.write_main('#include "part.h"\nextern const char *other;\n'
                                 'printf("%s %s %s", __FILE__, header, other);', "sub/a.c")
        database = self.write_database("a.c", "sub")
        for inputs in ([source, f"./{other}"], [str(self.folder / source), f"sub/../{other}"],
                       [database, other], [source, other, "--function=main"]):
            self.tine("run", *inputs)
            self.assertNotIn("unpredictable", self.tine("replay"))

    def test_a_newline_in_a_name(self) -> None:
        source = self.write_main("""volatile int x = INT_MAX;
            x++;
            free(kept = malloc(1));
            return *(char *)kept;""", "two\nlines.c")
        self.tine("run", source, status=1)
        self.assertEqual(self.results_of_findings(), ["confirmed"] * 2)

    def test_a_source_that_is_named_as_one_of_libc(self) -> None:
        self.tine("run", self.write_main("return div(1, argc - 1).quot;", "div.c"), status=1)
        self.assertEqual(self.results_of_findings(), ["confirmed"])

    def test_only_tests_that_show_a_files_status_are_unpredictable(self) -> None:
        shown = ["s.st_ino", "s.st_dev", "s.st_mtime / 86400", "s.st_ctim.tv_nsec", "s.st_size"]
        body = 'struct stat s;\nfclose(fopen("new", "w"));\nstat("new", &s);\n' + "".join(
            f'if (tine_int("") == 1) return !printf("%ld", (long)({field}) + STEP);\n'
            for field in shown)
        self.tine("run", self.write_main(body.replace("STEP", "0")), "--tests=all", "--exact")
        self.tine("replay")
        self.write_main(body.replace("STEP", "1000"))
        self.assertIn("1 as predicted, 4 unpredictable, 1 contradicted",
                      self.tine("replay", status=1))

    def test_a_crash_that_the_optimiser_removes(self) -> None:
        source = self.write_main('if (tine_int("x")) ((void (*)(void))0)();')
        self.tine("cc", "-O2", source, "-o", "program")
        self.tine("run", "./program", status=1)
        self.assertEqual(self.results_of_findings(), ["confirmed"])

    def test_a_path_that_goes_on_after_a_finding(self) -> None:
        source = self.write_main("""int x = tine_int("x");
            if (x == INT_MAX || x == 1) printf("%d", x + argc > x);""")
        self.tine("cc", "-O2", source, "-o", "program")
        self.tine("run", "./program", "--exact", "--tests=all", status=1)
        self.assertIn("passes through the signed-overflow", self.tine("replay"))
        self.tine("run", "./program", "--exact", "--tests=all", "--no-check=signed-overflow")
        self.assertIn("passes through a silenced signed-overflow", self.tine("replay"))


if __name__ == "__main__":
    unittest.main()

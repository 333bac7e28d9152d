"""--passes, --dump-ir and --preset."""
import json
import re
import unittest
from pathlib import Path

from support import HEADERS, THREE_PATHS, TineTest

MANUAL = Path(__file__).resolve().parents[3] / "docs/reference/passes.md"
LOOP = """int n = tine_range(1, 9, "n"), sum = 0;
for (int i = 0; i < n; i++) sum += 3;
return sum;"""
# Each bug is in or beside a function that is small enough to inline.
SMALL_FUNCTIONS = HEADERS + """static int twice(int x) { return x + x; }
static int by_zero(int x) { return x / 0; }
static int sometimes(int x) { if (x) return 1; }
static int first(char *text) { return text[0]; }
static int *escape(void) { int local = 1, *p = &local; return p; }
static void lose(void) { char *p = calloc(1, 1); first(p); }
int main(void) {
  switch (tine_range(0, 5, "which")) {
  case 0: return twice(tine_int("x")) > 0;
  case 1: return by_zero(1);
  case 2: for (int i = 1; i >= 0; i--) if (sometimes(i)) puts("set"); return 0;
  case 3: return *escape();
  default: lose(); exit(0);
  }
}
"""
# LLVM would fold each of these bugs away, were it to inline the function.
FOLDABLE = ["100 / (x & 1)", "x % (_Bool)y", "x >> (y * 32u)", "zeros[x]", "(x & 0) / y",
            "-(x & ~0x7fffffff)", "(x | -1) + ~0x7fffffff",
            "({ int unset; switch (unset) { default: y = 0; } y; })"]


class PassesTest(TineTest):
    def code(self, passes: str, *inputs: str, status: int = 0) -> str:
        self.tine("run", *inputs, "--passes", passes, "--dump-ir", "out.ll", status=status)
        return (self.folder / "out.ll").read_text(encoding="utf-8")

    def places(self) -> set[tuple[str, int, str]]:
        return {(entry["kind"], entry["line"], entry["function"])
                for entry in self.summary()["findings"]}

    def replayed(self) -> set[str]:
        self.tine("replay", "--json", "replay.json")
        results = json.loads((self.folder / "replay.json").read_text(encoding="utf-8"))["results"]
        return {entry["result"] for entry in results}

    def test_each_of_the_papers_names_means_what_the_manual_says(self) -> None:
        rows = re.findall(r"^\| `(\w+)`[^|]*\| (?:`(.+?)`|none) \|",
                          MANUAL.read_text(encoding="utf-8").split("## Single passes")[1], re.M)
        self.assertEqual(len(rows), 33)
        self.program(LOOP)
        theirs = self.code(",".join(name for name, _ in rows), "a.c")
        self.assertEqual(theirs, self.code(",".join(text for _, text in rows if text), "a.c"))
        self.assertNotIn("alloca", theirs)

    def test_a_pass_with_no_successor_says_so(self) -> None:
        output = self.tine("run", self.program(LOOP), "--passes=RaiseAllocation,NO,default")
        self.assertIn("RaiseAllocation has left LLVM", output)
        self.assertEqual(self.summary()["assumptions"], [])

    def test_order_matters(self) -> None:
        self.program(LOOP)
        for passes, paths in [("IVS,LoopDeletion,PMTR", 8), ("PMTR,IC,IVS,LoopDeletion", 1),
                              ("mem2reg,function(instcombine),loop(indvars,loop-deletion)", 1)]:
            with self.subTest(passes):
                self.tine("run", "a.c", "--passes", passes)
                self.assertEqual(self.summary()["paths"], paths)

    def test_named_pipelines_take_effect_and_are_assumptions(self) -> None:
        self.assertIn("alloca", self.code("NO", self.program(LOOP)))
        for name in ["ALL", "TRAD", "EXTR", "C3", "C4", "O1", "O2", "O3"]:
            with self.subTest(name):
                self.assertNotIn("alloca", self.code(name, "a.c"))
                self.assertEqual(self.summary()["verdict"], "safe")
                self.assertEqual(self.summary()["assumptions"],
                                 [f"the passes '{name}' ran first, and passes can erase bugs"])

    def test_passes_cross_the_files_of_a_built_program(self) -> None:
        self.write("b.c", "int share(int x) {\n  return 100 / x;\n}\n")
        self.program('int share(int);\nreturn share(tine_range(0, 3, "x"));')
        self.tine("cc", "-O2", "a.c", "b.c", "-o", "app")
        self.assertNotRegex(self.code("FunctionInlining", "app", status=1), "call .*@share")
        self.assertEqual(self.places(), {("division-by-zero", 2, "share")})

    def test_the_dump_can_be_bitcode_and_be_explored(self) -> None:
        self.tine("run", self.program(LOOP), "--passes=O1", "--dump-ir=out.bc")
        self.tine("run", "out.bc")
        self.assertEqual(self.summary()["paths"], 1)
        self.assertIn("cannot write", self.tine("run", "a.c", "--dump-ir=no/a.ll", status=2))

    def test_the_dump_spares_sources_and_inputs(self) -> None:
        self.tine("run", self.program(LOOP), "--dump-ir=a.ll")
        for words in ["--dump-ir a.c a.ll", "a.ll --passes=O1 --dump-ir ./a.ll"]:
            self.assertIn("would overwrite", self.tine("run", *words.split(), status=2))

    def test_joined_faults_keep_their_own_lines_and_replay(self) -> None:
        self.program('int x = tine_range(0, 9, "x");\nif (x == 1) abort();\n'
                     'printf("%d\\n", x);\nif (x == 2) abort();\nreturn 0;')
        self.tine("run", "a.c", "--passes=ALL", status=1)
        self.assertEqual(self.places(), {("abort", 7, "main"), ("abort", 9, "main")})
        self.assertEqual(self.replayed(), {"confirmed", "as-predicted"})

    def test_a_fault_keeps_its_kind(self) -> None:
        self.program('int *p = NULL;\nif (tine_int("x")) { puts("bad"); *p = 1; }\nreturn 0;')
        self.assertNotIn("store i32 1", self.code("PMTR,IC", "a.c", status=1))
        self.assertEqual(self.places(), {("null-dereference", 7, "main")})

    def test_speculated_overflow_is_no_finding(self) -> None:
        self.program('int x = tine_int("x");\nreturn (x < 100 ? x + 1000 : 0) == 7;')
        self.assertNotIn(" br ", self.code("PMTR,CFGSimplification", "a.c"))
        self.assertEqual(self.summary()["verdict"], "safe")

    def test_a_leak_that_passes_make_is_no_finding(self) -> None:
        self.program('static long kept;\nchar *p = strdup("a");\nkept = (long)p;\nputs(p);')
        self.code("GlobalOptimizer", "a.c")
        self.assertEqual(self.summary()["verdict"], "safe")
        self.tine("run", "out.ll", status=1)
        self.assertEqual(self.kinds(), ["memory-leak"])

    def test_a_fault_that_only_passes_make_loses_its_path(self) -> None:
        self.program('int x = tine_int("x");\nif (x + 1 > x && x == 2147483647) abort();')
        self.tine("run", "a.c", "--passes=PMTR,IC", "--no-check=signed-overflow")
        self.assertEqual(self.reasons(), {"unconfirmed-fault"})

    def test_a_failed_allocation_is_repeated_in_the_plain_program(self) -> None:
        self.program("char *a = malloc(1), *b = malloc(1);\nif (a) { *b = 0; puts(b); }\n"
                     "free(a);\nfree(b);")
        self.tine("run", "a.c", "--passes=PMTR", "--fail-allocations", status=1)
        self.assertEqual(self.places(), {("null-dereference", 7, "main")})

    def test_replay_allows_for_an_erased_bug(self) -> None:
        self.program('int x = tine_range(0, 2, "x");\nint unused = 1 / x;\nreturn 0;')
        self.tine("run", "a.c", "--passes=C3")
        self.assertEqual(self.replayed(), {"unpredictable"})

    def test_safe_inlining_keeps_every_finding_and_path(self) -> None:
        self.write("a.c", SMALL_FUNCTIONS)
        self.tine("run", "a.c", status=1)
        plain = self.places(), self.summary()["paths"]
        self.assertEqual(len(plain[0]), 5)
        for name, called in [("LEAVES", {"by_zero", "escape", "lose"}),
                             ("HELPERS", {"by_zero", "escape"})]:
            with self.subTest(name):
                self.tine("run", "a.c", "--exact", "--passes", name, "--dump-ir=out.ll", status=1)
                self.assertEqual((self.places(), self.summary()["paths"]), plain)
                code = (self.folder / "out.ll").read_text(encoding="utf-8")
                defined = set(re.findall(r"define .*@(\w+)", code))
                self.assertEqual(set(re.findall(r"call [^(]*@(\w+)", code)) & defined, called)

    def test_safe_inlining_leaves_what_llvm_would_fold(self) -> None:
        functions = [f"static int f{i}(int x, int y) {{ return {value}; }}\n"
                     for i, value in enumerate(FOLDABLE)]
        calls = [f'if (tine_int("w")) return f{i}(tine_int("x"), tine_int("y"));\n'
                 for i in range(len(FOLDABLE))]
        self.write("a.c", "".join([HEADERS, "static const int zeros[4] = {0};\n", *functions,
                                   "int main(void) {\n", *calls, "}\n"]))
        self.tine("run", "a.c", "--passes=LEAVES", status=1)
        self.assertEqual({function for _, _, function in self.places()},
                         {f"f{i}" for i in range(len(FOLDABLE))})

    def test_safe_inlining_keeps_branches_that_need_an_overflow(self) -> None:
        self.write("a.c", HEADERS + "static int wraps(int x) { return x * 3 == 1; }\n"
                   'int main(void) { if (wraps(tine_int("x"))) abort(); }\n')
        self.assertNotIn("call i32 @wraps", self.code("LEAVES", "a.c", status=1))
        self.assertEqual(self.kinds(), ["abort", "signed-overflow"])

    def test_klees_optimize_keeps_errors(self) -> None:
        self.write("a.c", SMALL_FUNCTIONS)
        self.assertIn("divide by zero", self.tine("klee", "--optimize", "a.c"))
        self.assertEqual(self.summary("klee-last")["assumptions"][-1],
                         "the passes 'LEAVES' ran first")

    def test_exact_takes_only_passes_that_keep_branches(self) -> None:
        self.program(THREE_PATHS)
        self.tine("run", "a.c", "--exact", "--passes=PMTR,SRA")
        self.assertEqual(self.summary()["paths"], 3)
        self.assertIn("may remove", self.tine("run", "a.c", "--exact", "--passes=C3", status=2))

    def test_bad_lists_are_named(self) -> None:
        self.program(LOOP)
        for passes, complaint in [("IC,instcombin", "pass 'instcombin'"), ("IC,,LR", "is missing"),
                                  ("function(sroa", "brackets"), ("IC LR", "put commas")]:
            with self.subTest(passes):
                self.assertIn(complaint, self.tine("run", "a.c", "--passes", passes, status=2))

    def test_the_traditional_preset_sends_every_query_to_the_back_end(self) -> None:
        self.program(LOOP)
        asked = []
        for options in ["", "--preset=traditional", "--preset=traditional --enable=facts"]:
            self.tine("run", "a.c", *options.split())
            self.assertEqual(self.summary()["paths"], 8)
            asked.append(self.summary()["solver"]["backend_queries"])
        self.assertLess(asked[0], asked[1])
        self.assertLess(asked[2], asked[1])


if __name__ == "__main__":
    unittest.main()

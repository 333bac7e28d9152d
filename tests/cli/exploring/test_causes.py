"""There is one finding for each cause, however the run is shared out, and the worst comes first."""
import json
import random
import re
import shutil
import unittest
from typing import Any

from checksums import rewrite
from support import HEADERS, TineTest

HELPERS = """static void *xmalloc(size_t n) { void *p = malloc(n); if (!p) exit(2); return p; }
static void *xzalloc(size_t n) { return memset(xmalloc(n), 0, n); }
static void *aligned(size_t n) { void *p; if (posix_memalign(&p, 16, n)) exit(2); return p; }
static long *new_pair(void) { return calloc(2, sizeof(long)); }
static void fill(void **s) { s[0] = xmalloc(1);
  s[1] = xmalloc(2); }
static unsigned get16(const unsigned char *p) { return p[0] << 8 | p[1]; }
static unsigned get32(const unsigned char *p) { return get16(p) << 16 | get16(p + 2); }
static unsigned header(const unsigned char *p) { return get16(p + 7); }
static void copy(void *to, const void *from, size_t n) { memcpy(to, from, n); }
static void drop(void *p) { free(p); }
static int first(const int *p) { return *p; }
static int own(int i) { char mine[4] = {0}; return mine[i]; }
static int deep(const unsigned char *p, int n) { return n ? deep(p + 1, n - 1) : *p; }
static int is_odd(int x) { if (x & 1) return 1; return 0; }
unsigned char a[8], b[8];
"""
FIRST_CASE = (HEADERS + HELPERS).count("\n") + 4

# Eight callers of one helper, of which three are folded, two leaks, and one unset variable.
MANY = [*(f"get16(a + {7 + i})" for i in range(8)), "xmalloc(1)", "xmalloc(2)",
        "if (unset) puts(\"a\")", "if (unset > 3) puts(\"b\")"]


class CauseTest(TineTest):
    def cases(self, statements: list[str]) -> str:
        """Write a program that runs one of the statements. The first is on line FIRST_CASE."""
        lines = "".join(f"case {i}:\n{{ {each}; }} break;\n" for i, each in enumerate(statements))
        return self.write("a.c", f"{HEADERS}{HELPERS}int main(void) {{ int unset;\n"
                                 f"switch (tine_int(\"k\")) {{\n{lines}}}\nreturn 0; }}\n")

    def findings(self, statements: list[str], *options: str) -> Any:
        self.tine("run", self.cases(statements), *options, status=1)
        return self.summary()["findings"]

    def assert_many(self, run: str = "tine-last") -> None:
        findings = self.summary(run)["findings"]
        self.assertEqual(sorted(finding["kind"] for finding in findings),
                         2 * ["memory-leak"] + 5 * ["out-of-bounds"] + ["uninitialised-read"])
        self.assertEqual(sum(finding.get("folded", 0) for finding in findings), 4)


class Identity(CauseTest):
    def test_bugs_behind_one_helper_are_told_apart_and_name_their_calls(self) -> None:
        for statements in (
            ["get16(a + 7)", "get16(a + 8)", "get16(b + 7)"],
            ["get32(a + 5)", "get32(a + tine_range(0, 9, \"at\"))"],
            ["copy(a, \"123456789\", 9)", "copy(a + 1, b, 8)"],
            ["first(NULL)", "first(0)"],
            ["void *p = xmalloc(1); drop(p); drop(p)", "void *q = xmalloc(1); free(q); drop(q)"],
            [f"xmalloc({size})" for size in range(1, 9)],
            ["xzalloc(1)", "xzalloc(2)"],
            ["aligned(1)", "aligned(2)"],
        ):
            with self.subTest(statements[0]):
                findings = self.findings(statements)
                self.assertEqual(len({finding["line"] for finding in findings}), 1)
                self.assertLess(findings[0]["line"], FIRST_CASE - 3)
                self.assertEqual(sorted(finding["notes"][-1]["line"] for finding in findings),
                                 [FIRST_CASE + 2 * i for i in range(len(statements))])

    def test_each_test_of_a_shared_line_is_confirmed_natively(self) -> None:
        self.findings(["get16(a + 7)", "get16(b + 7)", "xmalloc(1)", "xmalloc(2)"])
        self.assertIn("4 confirmed", self.tine("replay"))

    def test_one_bug_is_one_finding_however_it_is_reached(self) -> None:
        for statements in (
            [f"own({4 + i})" for i in range(30)],
            30 * ["header(a)"],
            [f"unsigned char c{i}[1] = {{0}}; deep(c{i}, {1 + i})" for i in range(30)],
            ["for (int i = 0; i < 30; i++) xmalloc(1)"],
            ["void *members[2]; fill(members)"],
        ):
            with self.subTest(statements[0]):
                self.assertEqual(len(self.findings(statements)), 1)

    def test_what_may_be_one_bug_in_a_helper_is_not_dozens_of_findings(self) -> None:
        for statements in ([f"unsigned char c{i}[1] = {{0}}; get16(c{i})" for i in range(30)],
                           30 * ["new_pair()"]):
            with self.subTest(statements[0]):
                findings = self.findings(statements)
                self.assertEqual([finding.get("folded") for finding in findings],
                                 [None, None, None, None, 25])
                self.assertIn("... and 17 more", self.tine("show"))

    def test_workers_and_passes_give_the_same_causes(self) -> None:
        for options in (["--jobs=2"], ["--exact"], ["--search=dfs"]):
            with self.subTest(options):
                self.findings(MANY, *options)
                self.assert_many()
        used = ["return get16(a + tine_range(0, 8, \"i\"))", "return get16(b + tine_int(\"j\"))"]
        self.assertEqual(len(self.findings(used, "--passes=mem2reg,instcombine")), 2)

    def test_sessions_shards_and_reuse_give_the_same_causes(self) -> None:
        self.tine("run", self.cases(MANY), "--stop-on-finding", "--out=out", status=1)
        for _ in MANY:
            self.tine("resume", "out", status=1)
        self.assertTrue(self.summary("out")["complete"])
        self.assert_many("out")
        self.tine("run", "a.c", "--reuse=out", status=1)
        self.assert_many()
        self.write("a.c", (self.folder / "a.c").read_text().replace(
            "switch", "if (tine_int(\"early\")) puts(\"a\"); switch"))
        self.tine("split", "a.c", "--exact", "--shards=2", "--depth=1", "--out=split")
        for shard in (1, 2):
            self.tine("resume", f"split/shards/{shard}", status=1)
        self.tine("merge", "split", "--out=merged", status=1)
        self.assert_many("merged")


class UnsetOrigins(CauseTest):
    def test_the_note_names_the_variable_or_the_allocation(self) -> None:
        for statement, words in (
            ("int v; is_odd(v * 3 + a[0])", "variable 'v'"),
            ("int set[2] = {0}, w[2]; copy(set + 1, w, 4); is_odd(set[0] + set[1])", "'w'"),
            ("struct { int x : 3, y : 5; } s, t; s.x = 1; t = s; is_odd(t.x); is_odd(t.y)", "'s'"),
            ("int lost, kept; is_odd((lost & 2) + (kept & 1))", "'kept'"),
            ("for (int i = 0; i < 2; i++) { int e[1]; if (i) is_odd(*e); *e = 0; }", "'e'"),
            ("int *p = xmalloc(4); is_odd(*p); free(p)", "asked for by this call"),
            ("size_t n; memset(a, 0, n + 100)", "'n'"),
            ("char t[4]; *t = 1; fwrite(t, 1, 4, stdout)", "'t'"),
        ):
            with self.subTest(statement):
                finding, = self.findings([statement])
                self.assertIn(words, finding["notes"][-1]["text"])
                self.assertEqual(finding["notes"][-1]["line"], FIRST_CASE)

    def test_random_copies_lead_back_to_the_variable_that_was_never_set(self) -> None:
        draw = random.Random(17)
        statements, expected = [], []
        for case in range(12):
            sources = list(range(5))
            text = "".join(f"int v{case}_{i}{draw.choice(['', '[1]'])}; " for i in sources)
            cells = [name.replace("[1]", "[0]") for name in re.findall(r"int (\S+);", text)]
            for _ in range(6):
                to, origin = draw.sample(range(5), 2)
                moves = [f"{cells[to]} = {cells[origin]} ^ 5; "]
                if "[" in cells[to] and "[" in cells[origin]:
                    moves.append(f"copy(&{cells[to]}, &{cells[origin]}, 4); ")
                text += draw.choice(moves)
                sources[to] = sources[origin]
            statements.append(f"{text}is_odd({cells[0]})")
            expected.append(f"v{case}_{sources[0]}")
        named = [finding["notes"][0]["text"].split("'")[1] for finding in self.findings(statements)]
        self.assertEqual(sorted(named), sorted(expected))

    def test_the_origin_is_found_after_a_failed_allocation_and_in_a_thread(self) -> None:
        finding, = self.findings(["int v; void *p = malloc(1); if (!p) is_odd(v); free(p)"],
                                 "--fail-allocations")
        self.assertIn("'v'", finding["notes"][0]["text"])
        self.write("t.c", "#include <pthread.h>\n"
                          "static void *run(void *p) { if (*(int *)p) return p; return 0; }\n"
                          "int main(void) { int v; pthread_t t; pthread_create(&t, 0, run, &v);\n"
                          "return pthread_join(t, 0); }\n")
        self.assertIn("variable 'v'", self.tine("run", "t.c", status=1))

    def test_a_silenced_use_hides_no_other(self) -> None:
        self.write("rules", "uninitialised-read is_odd()\n")
        finding, = self.findings(["is_odd(unset); if (unset) puts(\"a\")"], "--suppressions=rules")
        self.assertEqual(finding["line"], FIRST_CASE)


class Baselines(CauseTest):
    def test_a_new_cause_is_new_even_where_the_old_ones_were_folded(self) -> None:
        self.tine("run", self.cases(MANY), "--out=old", status=1)
        self.tine("run", self.cases(["", *reversed(MANY)]), "--baseline=old")
        for added in ("get16(b + 7)", "get16(a + 30)", "xmalloc(3)", "is_odd(unset)"):
            with self.subTest(added):
                findings = self.findings([*MANY, added], "--baseline=old")
                self.assertEqual(sum("known" not in finding for finding in findings), 1)

    def test_a_baseline_without_causes_stands_for_all_on_its_lines(self) -> None:
        self.tine("run", self.cases(["get16(a + 7)"]), "--out=old", status=1)
        rewrite(self.folder / "old", "DROP TABLE causes")
        self.tine("run", self.cases(["get16(a + 7)", "get16(b + 7)"]), "--baseline=old")
        self.tine("run", self.cases(["get16(a + 7)", "own(4)"]), "--baseline=old", status=1)

    def test_a_baseline_of_the_release_cannot_have_a_cause_in_a_new_function(self) -> None:
        old = ["get16(a + 7)", "get16(b + 7)", "xmalloc(1)"]
        self.tine("run", self.cases(old), "--out=old", status=1)
        rewrite(self.folder / "old", "DROP TABLE causes; DELETE FROM kept WHERE name = 'program';"
                                     "DELETE FROM setup WHERE name = 'revision'")
        self.tine("run", self.cases(old), "--baseline=old")
        for added in ("header(b)", "void *members[2]; fill(members)"):
            with self.subTest(added):
                self.tine("run", self.cases([*old, added]), "--baseline=old", status=1)

    def test_a_file_of_the_same_name_is_another_but_a_checkout_may_move(self) -> None:
        for folder in ("one/left", "one/right"):
            (self.folder / folder).mkdir(parents=True)
            self.write(f"{folder}/util.c", "int part(int x) { return 100 / x; }\n")
        self.program("int part(int); return part(tine_int(\"x\"));", "one/main.c")
        shutil.copytree(self.folder / "one", self.folder / "two")
        self.tine("run", "one/main.c", "one/left/util.c", "--out=old", status=1)
        self.tine("run", "two/main.c", "two/left/util.c", "--baseline=old")
        self.tine("run", "one/main.c", "one/right/util.c", "--baseline=old", status=1)


class Severities(CauseTest):
    def test_the_worst_comes_first_and_numbers_stay(self) -> None:
        findings = self.findings(["volatile int n = 2147483647; n++; is_odd(unset); "
                                  "if (tine_int(\"z\")) abort(); own(4)"], "--search=dfs")
        self.assertEqual([finding["severity"] for finding in findings[:2]], ["low", "medium"])
        order = ["critical", "high", "medium", "low"]
        for said in (self.tine("show"), self.tine("run", "a.c", status=1)):
            self.assertEqual(re.findall(r"^    (\w+) +\S+ at ", said.split("verdict")[1], re.M),
                             order)
        self.assertEqual(re.findall(r"severity: (\w+)", self.tine("show")), order)
        self.tine("report")
        run = json.loads((self.folder / "tine-last/findings.sarif").read_text())["runs"][0]
        self.assertEqual({result["ruleId"]: result["level"] for result in run["results"]},
                         {"out-of-bounds": "error", "abort": "error",
                          "uninitialised-read": "warning", "signed-overflow": "note"})
        scores = {rule["id"]: float(rule["properties"]["security-severity"])
                  for rule in run["tool"]["driver"]["rules"]}
        self.assertGreater(scores["use-after-free"], scores["misaligned-access"])

    def test_a_fingerprint_follows_its_cause(self) -> None:
        def fingerprints(statements: list[str]) -> dict[str, str]:
            self.findings(statements)
            self.tine("report")
            run = json.loads((self.folder / "tine-last/findings.sarif").read_text())["runs"][0]
            return {result["message"]["text"]: result["partialFingerprints"]["tineFinding/v2"]
                    for result in run["results"]}
        both = fingerprints(["get16(a + 7)", "get16(b + 7)"])
        self.assertEqual(len(set(both.values())), 2)
        self.assertLessEqual(fingerprints(["", "get16(b + 7)"]).items(), both.items())


if __name__ == "__main__":
    unittest.main()

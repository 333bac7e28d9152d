"""The profile: what it counts, whom it blames, and the forms that it takes."""
import json
import re
import signal
import sqlite3
import subprocess
import time
import unittest
from pathlib import Path

from support import EXPLODES, HEADERS, THREE_PATHS, TINE, TineTest

EXAMPLES = sorted((Path(__file__).resolve().parents[3] / "examples/profile").glob("*.c"))
CALLS_LIBC = HEADERS + """static size_t measure(const char *text) { return strspn(text, "ab"); }
int main(void) {
  char text[40];
  tine_string(text, sizeof text, "text");
  return measure(text) == 3;
}
"""
ADVISED = {
    "a symbolic number of bytes": """char a[4000] = {0}, b[4000];
TINE_SYMBOLIC(b);
for (int i = 0; i < 4; i++) memcpy(a, b, tine_range(0, 4000, "n"));
return 0;""",
    "Its case splits forked 2999 times": 'return tine_split(tine_range(0, 3000, "x")) < 0;',
}


class ProfileTest(TineTest):
    def profile(self, *options):
        return json.loads(self.tine("profile", "--json", *options))

    def rows(self, sql):
        database = sqlite3.connect(self.folder / "tine-last/run.db")
        self.addCleanup(database.close)
        return database.execute(sql).fetchall()

    def test_each_example_blames_its_bottleneck_and_its_repair_is_safe(self):
        self.assertEqual(len(EXAMPLES), 6)
        for example in EXAMPLES:
            with self.subTest(example.name):
                function, antipattern = re.search(
                    r"// Bottleneck: (.*)\nstatic [^(]*?(\w+)\(", example.read_text()).group(2, 1)
                self.tine("run", str(example), "--max-instructions=20000000")
                first = self.profile()["functions"][0]
                self.assertEqual(first["name"], function)
                self.assertEqual(first["advice"]["antipattern"], antipattern)
                self.assertIn(f"{function}: {antipattern}", self.tine("profile"))
                self.tine("run", str(example), "-DREPAIRED", "--require-safe")

    def test_advice_fits_the_evidence(self):
        for words, body in ADVISED.items():
            with self.subTest(words):
                self.tine("run", self.program(body))
                first, *others = self.profile()["functions"]
                self.assertIn(words, first["advice"]["text"])
                self.assertEqual([entry for entry in others if "advice" in entry], [])

    def test_a_factor_that_is_concrete_already_is_not_blamed(self):
        for factor, blamed in (("1000", False), ('tine_range(1000, 1002, "factor")', True)):
            self.tine("run", self.program(f"""volatile unsigned factor = {factor};
unsigned x = tine_int("x") & 0xffff;
tine_assert(x * factor % (factor + 1) + x % (factor + 1) != 1);
return 0;"""))
            self.assertEqual(bool(self.rows("SELECT 1 FROM costs WHERE activity = 'nonlinear'")),
                             blamed)

    def test_the_counts_add_up_to_those_of_the_run(self):
        self.tine("run", self.program(THREE_PATHS), "--search=dfs")
        profile, summary = self.profile(), self.summary()
        self.assertEqual((profile["format"], profile["finished"]), (1, True))
        forks = {entry["line"]: entry["forks"] for entry in profile["lines"] if entry["forks"]}
        self.assertEqual(forks, {7: 1, 8: 1})
        for table in ("functions", "lines", "call_paths"):
            scores = [entry["score"] for entry in profile[table]]
            self.assertEqual(scores, sorted(scores, reverse=True))
            self.assertEqual(sum(entry["union_size"] for entry in profile[table]),
                             2 * summary["engine"]["forks"])

    def test_only_terms_that_no_question_holds_are_unused(self):
        self.tine("run", self.program("""unsigned a = tine_int("a"), b = tine_int("b");
unsigned asked = a ^ b;
volatile unsigned idle = a + b;
if (asked == 7) return 1;
return 0;"""))
        lines = {entry["line"]: entry for entry in self.profile()["lines"]}
        self.assertEqual((lines[7]["terms"], lines[7]["unused_terms"]), (1, 0))
        self.assertGreater(lines[8]["unused_terms"], 0)
        self.assertEqual(lines[8]["unused_terms"], lines[8]["terms"])

    def test_libc_is_shown_at_its_call_unless_it_is_unfolded(self):
        self.tine("run", self.write("a.c", CALLS_LIBC))
        folded = max(self.profile()["call_paths"], key=lambda entry: entry["forks"])
        self.assertEqual((folded["name"], folded["in_libc"]), ("main;measure", False))
        unfolded = max(self.profile("--unfold")["call_paths"], key=lambda entry: entry["forks"])
        self.assertTrue(unfolded["name"].startswith("main;measure;strspn"), unfolded)
        self.assertTrue(unfolded["in_libc"])

    def test_recursion_is_folded_and_stacks_are_written(self):
        self.write("a.c", "int depth(int n) { return n ? depth(n - 1) + 1 : 0; }\n"
                          "int main(void) { return depth(50000) != 50000; }\n")
        self.tine("run", "a.c")
        self.tine("profile")
        stacks = (self.folder / "tine-last/profile.folded").read_text().splitlines()
        self.assertIn("main;depth;depth", [line.rsplit(" ", 1)[0] for line in stacks])
        self.assertLess(len(stacks), 5)
        self.assertTrue(all(line.rsplit(" ", 1)[1].isdigit() for line in stacks))

    def test_a_run_that_is_still_going_has_a_profile(self):
        command = [TINE, "run", self.program(EXPLODES), "--quiet", "--out=live"]
        with subprocess.Popen(command, cwd=self.folder) as run:
            self.addCleanup(run.kill)
            profile = {"functions": []}
            while not profile["functions"] and run.poll() is None:
                time.sleep(0.2)
                done = subprocess.run([TINE, "profile", "live", "--json"], cwd=self.folder,
                                      capture_output=True, check=False)
                profile = json.loads(done.stdout) if done.returncode == 0 else profile
            run.send_signal(signal.SIGINT)
        self.assertFalse(profile["finished"])
        self.assertEqual(profile["functions"][0]["name"], "main")

    def test_the_profile_changes_no_test(self):
        def tests(*options):
            self.tine("run", self.program(EXPLODES), "--max-instructions=300000", "--tests=all",
                      *options)
            return [path.read_bytes() for path in sorted(self.folder.glob("tine-last/tests/*"))]
        self.assertEqual(tests(), tests("--no-profile"))
        self.assertIn("--no-profile", self.tine("profile", status=2))

    def test_bad_requests_are_refused(self):
        self.assertIn("name one run folder", self.tine("profile", status=2))
        self.assertIn("does not exist", self.tine("profile", "nowhere", status=2))
        self.tine("run", self.program(THREE_PATHS))
        with sqlite3.connect(self.folder / "tine-last/run.db") as database:
            database.execute("UPDATE calls SET caller = 1000000")
        database.close()
        self.assertIn("damaged", self.tine("profile", status=2))

    def test_each_line_and_branch_names_a_test_that_reaches_it(self):
        # The first path to run line 9 is dropped, and so has no test.
        self.tine("run", "--search=dfs", self.program("""int x = tine_int("x");
if (x == 5) puts("8");
if (x < 100)
  puts("9");
if (x != 5 && x < 100) tine_silent_exit();
if (x == 200)
  puts("12");
return 0;"""))
        self.assertEqual(self.rows("SELECT line FROM lines WHERE covered AND NOT test"), [])
        for line in (9, 12):
            (output,), = self.rows(
                f"SELECT stdout FROM tests JOIN lines ON test = number WHERE line = {line}")
            self.assertIn(str(line).encode(), output.split())
        coverage = self.summary()["coverage"]
        self.assertEqual((coverage["branches"], coverage["branches_covered"]), (10, 10))

    def test_the_tree_accounts_for_every_path(self):
        self.tine("run", self.program(EXPLODES), "--max-instructions=3000000")
        nodes = self.rows("SELECT rowid, parent, paths, waiting FROM tree")
        self.assertLess(len(nodes), 1000)
        self.assertEqual(nodes[0][2], self.summary()["paths"])
        for number, _, paths, waiting in nodes[:50]:
            below = [node for node in nodes if node[1] == number]
            self.assertIn(sum(node[2] + node[3] for node in below), (0, paths + waiting))


if __name__ == "__main__":
    unittest.main()

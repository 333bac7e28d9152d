"""tine invariants. What it calls proved is checked natively, on random inputs."""
import json
import re
import unittest
from pathlib import Path

from support import TineTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/functions/counting.c"
SOURCE = EXAMPLES.read_text(encoding="utf-8") + """
int late(int n) {
  int seen = 0;
  for (int i = 0; i < n; i++)
    if (i == 50) seen = 1;
  return seen;
}
int grid(int rows, int columns) {
  int cells = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      if (cells < 100) cells++;
  return cells;
}
int digit(int x, int unit) { return x / unit % 10; }
long widen(unsigned char small, int x, unsigned y) { return 2L * x - small + y; }
int charge(struct account *account, short fee) {
  if (!account) return 0;
  account->balance -= 2 * fee;
  return 1;
}
void swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }
int factorial(int n) { return n <= 0 ? 1 : n * factorial(n - 1); }
"""
ACCOUNT = "struct account one = {any(), any()}, *account = rand() % 8 ? &one : NULL;"
# For each function: C that makes its inputs, the call, and some conditions that must be proved.
CASES = {
    "clamp": ("int value = any(), low = any(), high = any();",
              "int result = clamp(value, low, high)",
              {"high >= low", "result >= low", "result <= high"}),
    "triple": ("int n = some();", "int result = triple(n)",
               {"n >= 0", "result == 3 * n", "3 * i == total", "i <= n"}),
    "transfer": ("unsigned from = rand() % 300, to = any();",
                 "unsigned result = transfer(from, to)",
                 {"result == from + to", "to == old(from) + old(to) - from"}),
    "deposit": (ACCOUNT + "int amount = any();", "deposit(account, amount)",
                {"account != NULL", "amount >= 1",
                 "account->balance == amount + old(account->balance)"}),
    "late": ("int n = some();", "int result = late(n)", {"result <= 1"}),
    "grid": ("int rows = some() / 8, columns = some() / 8;", "int result = grid(rows, columns)",
             {"result <= 100", "i < rows"}),
    "digit": ("int x = any(), unit = any();", "int result = digit(x, unit)",
              {"unit != 0", "result >= -9", "result <= 9"}),
    "widen": ("unsigned char small = any(); int x = any(); unsigned y = any();",
              "long result = widen(small, x, y)",
              {"result == 2 * (long long)x + (long long)y - (long long)small"}),
    "charge": (ACCOUNT + "short fee = any();", "int result = charge(account, fee)",
               {"account == NULL || account->balance == old(account->balance) - 2 * fee"}),
    "swap": ("int x = any(), y = any(), *a = &x, *b = rand() % 4 ? &y : a;", "swap(a, b)",
             {"*a == old(*b)", "*b == old(*a)"}),
}
# A fault, an overflow included, abandons the call.
CHECKER = """
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#define assert(condition) ((condition) ? (void)0 : __builtin_trap())
#define CHECK(condition) ((condition) || (puts(#condition), exit(1), 0))
static sigjmp_buf next;
static long long before[32];
static void abandon(int number) { siglongjmp(next, number); }
static int some(void) { return rand() % 300 - 20; }
static int any(void) {
  int edges[] = {some(), rand() % 5 - 2, INT_MAX - rand() % 3, INT_MIN + rand() % 3, mrand48()};
  return edges[rand() % 5];
}
"""
MAIN = """
int main(void) {
  static int turn, returns;
  signal(SIGILL, abandon), signal(SIGSEGV, abandon), signal(SIGFPE, abandon);
  for (sigsetjmp(next, 1); turn++ < 3000; returns++) trial();
  return returns < 300 ? 2 : 0;
}
"""


class InvariantsTest(TineTest):
    def infer(self, function, *options):
        output = self.tine("invariants", self.write("a.c", SOURCE), "--function", function,
                           "--json", *options)
        return json.loads(output)

    @staticmethod
    def conditions(found, proved):
        lists = [found["preconditions"], found["postconditions"],
                 *(loop["invariants"] for loop in found["loops"])]
        return {item["expression"] for items in lists for item in items if item["proved"] == proved}

    def check_natively(self, found, proved, status):
        inputs, call, _ = CASES[found["function"]]
        olds = []

        def recall(match):
            olds.append(match[1])
            return f"(__typeof__({match[1]}))before[{len(olds) - 1}]"

        def checks(items):
            return [re.sub(r"old\(([^)]*)\)", recall, item["expression"])
                    for item in items if item["proved"] == proved]

        lines = SOURCE.replace("#include <assert.h>", "").split("\n")
        for loop in found["loops"]:
            spliced = "".join(f"CHECK({check}), " for check in checks(loop["invariants"]))
            lines[loop["line"] - 1], count = re.subn(r"(while \(|for \([^;]*; )", rf"\1{spliced}",
                                                     lines[loop["line"] - 1])
            self.assertEqual(count, 1)
        pre = " && ".join(f"({check})" for check in checks(found["preconditions"])) or "1"
        pre = re.sub(r"\((account->)", r"(account && \1", pre)
        post = "".join(f"CHECK({check});" for check in checks(found["postconditions"]))
        saves = "".join(f"before[{i}] = {'!account ? 0 : ' * ('->' in old)}{old};"
                        for i, old in enumerate(olds))
        trial = (f'__attribute__((no_sanitize("undefined"))) static void trial(void) {{'
                 f"{inputs} {saves} int was_met = {pre}; {call}; CHECK(was_met); {post} }}")
        self.write("check.c", CHECKER + "\n".join(lines) + trial + MAIN)
        self.clang("-w", "-fsanitize=signed-integer-overflow", "-fsanitize-trap=all", "check.c",
                   "-o", "check")
        return self.execute("./check", status=status)

    def test_what_is_proved_holds_natively(self):
        for function, (_, _, expected) in CASES.items():
            with self.subTest(function):
                found = self.infer(function)
                self.assertEqual(found["format"], 1)
                self.assertLessEqual(expected, self.conditions(found, True))
                self.check_natively(found, True, 0)

    def test_what_only_a_later_turn_breaks_is_not_called_proved(self):
        found = self.infer("late")
        self.assertLessEqual({"result == 0", "seen == 0"}, self.conditions(found, False))
        self.assertIn("--loop-bound", found["bounds"][0])
        self.assertIn("seen == 0", self.check_natively(found, False, 1))
        deeper = self.infer("late", "--loop-bound=60")
        self.assertNotIn("result == 0", self.conditions(deeper, False))

    def test_nothing_is_proved_from_short_arrays_or_shallow_recursion(self):
        for function, condition in ("find", "result < count"), ("factorial", "result >= 1"):
            found = self.infer(function)
            self.assertIn(condition, self.conditions(found, False))
            self.assertFalse(self.conditions(found, True))

    def test_a_parameter_that_never_changes_has_one_name(self):
        self.write("b.c", """int seek(const int *a, unsigned long n, int key) {
            for (unsigned long i = 0; i < n; i++) if (a[i] == key) return i;
            return -1; }""")
        found = json.loads(self.tine("invariants", "b.c", "--function=seek", "--json"))
        self.assertEqual([item["expression"] for item in found["loops"][0]["invariants"]],
                         ["i <= n"])

    def test_the_terminal_says_how_each_is_known(self):
        output = self.tine("invariants", str(EXAMPLES), "--function", "triple", "-m32")
        self.assertRegex(output, r"of triple:\n  result == 3 \* n +proved by induction")
        output = self.tine("invariants", str(EXAMPLES), "--function", "clamp")
        self.assertRegex(output, r"result <= high +proved on all paths")

    def test_bad_usage(self):
        self.assertIn("--function", self.tine("invariants", str(EXAMPLES), status=2))
        self.assertIn("lost", self.tine("invariants", str(EXAMPLES), "--function=lost", status=2))
        self.assertIn("--jobs", self.tine("invariants", str(EXAMPLES), "--jobs=2", status=2))


if __name__ == "__main__":
    unittest.main()

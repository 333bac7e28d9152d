"""Merging, pruning, summaries, lazy expansion and hangs."""
import json
import sys
import unittest
from pathlib import Path

from support import TINE, TineTest

ROOT = Path(__file__).resolve().parents[3]
EXPLOSION = ROOT / "bench/explosion"
NONE = "--disable=merge,prune,summaries"
SPIN = """unsigned step = tine_split(tine_int("step") & 6);
for (unsigned at = 0; at != 5 && at != 8; at = (at + step) % 9)
  free(malloc(at + 1));
return 0;"""


class ExplosionTest(TineTest):
    def explore(self, name, technique, *options, status=0):
        self.tine("run", str(EXPLOSION / name), NONE, f"--enable={technique}",
                  "--max-instructions=1000000", *options, status=status)
        self.assertTrue(self.summary()["complete"])
        self.tine("replay", "tine-last")
        return self.summary()

    def test_a_merged_counter_has_its_bug_found_and_its_twin_proved(self):
        summary = self.explore("counter.c", "merge", status=1)
        self.assertEqual(self.kinds(), ["assertion"])
        self.assertEqual(summary["coverage"]["branches_covered"], summary["coverage"]["branches"])
        self.assertEqual(self.explore("counter.c", "merge", "-DSAFE")["verdict"], "safe")
        profile = json.loads(self.tine("profile", "tine-last", "--json"))
        self.assertEqual((profile["lines"][0]["line"], profile["lines"][0]["merges"]), (16, 99))

    def test_dead_branches_are_pruned(self):
        summary = self.explore("dead_branches.c", "prune")
        self.assertEqual(summary["verdict"], "safe")
        self.assertLess(summary["engine"]["forks"], 40 * 40)

    def test_a_summary_serves_every_later_call(self):
        few, many = (self.explore("calls.c", "summaries", f"-DN={n}")["engine"] for n in (10, 50))
        self.assertEqual(many["forks"] - many["deferrals"], few["forks"] - few["deferrals"])
        self.assertEqual(many["summary_uses"], few["summary_uses"] + 40)

    def prove_by_default(self, name):
        self.tine("run", str(ROOT / "bench/wide" / name), "--max-instructions=50000000",
                  "--disable=mutation", status=0)  # whose instructions would count too
        self.assertEqual(self.summary()["verdict"], "safe")
        return self.summary()

    def test_hashes_and_flat_stores_are_not_forked_on(self):
        for name in "core/bloom.c", "structures/tictactoe.c":
            with self.subTest(name):
                self.assertLess(self.prove_by_default(name)["paths"], 100)

    def test_merges_just_before_the_end_are_given_up(self):
        for name in "structures/session.c", "structures/stackvm.c":
            with self.subTest(name):
                self.assertLess(self.prove_by_default(name)["engine"]["merges"], 10000)

    def test_calendars_and_bit_counts_hardly_need_a_back_end(self):
        for name in "numbers/calendar.c", "numbers/bits.c":
            with self.subTest(name):
                self.assertLess(self.prove_by_default(name)["solver"]["sat_conflicts"], 2000)

    def test_small_numbers_and_limbs_hardly_need_a_back_end(self):
        for name in "adler", "cramer", "fraction", "longdivision", "lookup", "schoolbook":
            with self.subTest(name):
                summary = self.prove_by_default(f"arithmetic/{name}.c")
                self.assertLess(summary["solver"]["sat_conflicts"], 5000)

    def test_forks_on_aliases_do_not_call_for_more_of_themselves(self):
        self.assertLess(self.prove_by_default("text/registervm.c")["paths"], 10000)

    def test_a_cursor_in_memory_is_not_merged(self):
        self.assertEqual(self.prove_by_default("structures/json.c")["engine"]["index_forks"], 0)

    def test_random_programs_agree_with_exact(self):
        printed = self.execute(sys.executable, ROOT / "scripts/check-reductions", "--count=32",
                               status=0, env={"TINE": TINE, "PATH": "/usr/bin:/bin"})
        for effect in ("merges", "selects", "pruned", "summary_uses", "realisations"):
            self.assertIn(f"with {effect}", printed)

    def test_what_contradicts_exact_is_refused(self):
        source = self.program("return 0;")
        self.assertIn("--exact", self.tine("run", source, "--exact", "--enable=merge", status=2))
        self.assertIn("no definition of 'f'", self.tine("run", source, "--lazy=f", status=2))

    def test_klee_merges_only_when_asked_to(self):
        self.clang("-c", "-emit-llvm", ROOT / "tests/programs/reductions/asked_merge.c",
                   "-o", "a.bc")
        self.assertIn("completed paths = 12", self.tine("klee", "a.bc"))
        self.assertIn("completed paths = 1\n", self.tine("klee", "--use-merge", "a.bc"))


class HangTest(TineTest):
    def test_a_cycle_is_a_finding_at_its_loop_and_never_ends_natively(self):
        self.tine("run", self.program(SPIN), "--max-instructions=9000000", status=1)
        summary = self.summary()
        self.assertEqual([(each["kind"], each["line"]) for each in summary["findings"]],
                         [("hang", 7)])
        self.assertTrue(summary["complete"])
        self.assertIn("confirmed", self.tine("replay", self.finding_test(), "--max-test-time=0.3"))

    def test_a_cycle_of_symbolic_values_is_found_for_the_inputs_that_have_it(self):
        self.tine("run", self.program("""unsigned short x = tine_int("x");
while (x != 77) x = x * 2;"""), "--stop-on-finding", "--max-instructions=2000000", status=1)
        self.assertEqual(self.kinds(), ["hang"])

    def test_a_long_loop_is_none(self):
        self.tine("run", self.program("for (volatile int i = 0; i < 500000; i++) {}"))
        self.assertEqual(self.summary()["verdict"], "safe")

    def test_new_input_or_a_timer_may_end_a_loop(self):
        self.tine("run", self.program('for (;;) tine_int("x");'), "--max-instructions=500000")
        self.assertEqual(self.reasons(), {"max-instructions"})
        self.tine("run", self.program("unsigned alarm(unsigned); alarm(1); for (;;) {}"))
        self.assertEqual(self.reasons(), {"unsupported"})

    def test_a_handler_may_end_a_loop_unless_it_is_for_a_fault_or_has_been_removed(self):
        def waiting(calls):
            return self.program(f"void (*signal(int, void (*)(int)))(int); {calls} for (;;) {{}}")

        for calls in ("signal(2, exit);", "signal(2, exit); unsigned alarm(unsigned); alarm(0);"):
            self.tine("run", waiting(calls))
            self.assertEqual(self.reasons(), {"unsupported"})
        for calls in ("signal(11, exit);", "signal(2, exit); signal(2, 0);"):
            self.tine("run", waiting(calls), status=1)
            self.assertEqual(self.kinds(), ["hang"])

    def test_exact_does_not_look(self):
        self.tine("run", self.program(SPIN), "--exact", "--max-instructions=500000")
        self.assertEqual(self.summary()["verdict"], "unknown")


if __name__ == "__main__":
    unittest.main()

"""Proofs by tine_invariant. Small random loops are judged by visiting all their states.

Set TINE_SEEDS to try more of them.
"""
import itertools
import os
import random
import unittest
from pathlib import Path

from support import TINE, TineTest

PROGRAMS = Path(__file__).resolve().parents[2] / "programs/invariants"
# Where a variable lives, and how C names it.
PLACES = ["local{}", "global{}", "heap[{}]", "box.items[{}]"]
SKELETON = """#include <stdlib.h>
#include <tine.h>
unsigned global0, global1, global2;
static void put(unsigned *place, unsigned value) {{ *place = value; }}
int main(void) {{
  unsigned local0 = 0, local1 = 0, local2 = 0, *heap = calloc(3, sizeof *heap), in;
  struct {{ unsigned items[3]; }} box = {{{{0}}}};
  while ((in = tine_int("in") & 3)) {{
    tine_invariant({invariant});
    {body}
  }}
  tine_assert({claim});
  free(heap);
}}
"""


class Loop:
    """Its expressions mean the same in C and in Python."""

    def __init__(self, seed):
        pick = self.pick = random.Random(seed)
        self.names = [pick.choice(PLACES).format(i) for i in range(3)]
        self.steps = [(self.condition(), pick.choice([0, 1, 2] * 3 + ["break", "continue"]),
                       self.value()) for _ in range(pick.randint(2, 4))]
        heads, exits = self.reach("1")
        self.invariant, self.claim = self.guess(heads), self.guess(exits)

    def value(self):
        left, right = self.pick.choice("abc"), self.pick.choice(["a", "b", "c", "n", "1", "2"])
        return f"({left} {self.pick.choice('++^|*')} {right}) & {self.pick.choice([3, 6, 7])}"

    def condition(self):
        name, relation = self.pick.choice("abcnn"), self.pick.choice(["<", "!="])
        return f"{name} {relation} {self.pick.randint(1, 6)}"

    def guess(self, states):
        """Mostly bounds that are true, and sometimes one that is not."""
        bounds = [max(state[i] for state in states) for i in range(3)]
        if self.pick.random() < 0.2:
            bounds[bounds.index(max(bounds))] -= max(bounds) > 0
        return " & ".join(f"({name} <= {bound})" for name, bound in zip("abc", bounds))

    @staticmethod
    def evaluate(expression, state, number=0):
        return eval(expression, dict(zip("abcn", (*state, number))))

    def turn(self, state, number):
        values = list(state)
        for condition, action, value in self.steps:
            if self.evaluate(condition, values, number):
                if isinstance(action, str):
                    return tuple(values), action == "break"
                values[action] = self.evaluate(value, values, number)
        return tuple(values), False

    def reach(self, invariant):
        heads, exits, work = {(0, 0, 0)}, set(), [(0, 0, 0)]
        for state, number in ((s, n) for s in work for n in (1, 2, 3)):
            if self.evaluate(invariant, state):
                after, leaves = self.turn(state, number)
                if not leaves and after not in heads:
                    work.append(after)
                (exits if leaves else heads).add(after)
        return heads, heads | exits

    def faults(self):
        heads, exits = self.reach(self.invariant)
        checks = [("invariant", self.invariant, heads), ("assertion", self.claim, exits)]
        return {kind for kind, claim, states in checks
                if not all(self.evaluate(claim, state) for state in states)}

    def is_inductive(self):
        for state, number in itertools.product(itertools.product(range(8), repeat=3), (1, 2, 3)):
            after, leaves = self.turn(state, number)
            if self.evaluate(self.invariant, state) and not (
                    self.evaluate(self.claim, after)
                    and (leaves or self.evaluate(self.invariant, after))):
                return False
        return not self.faults()

    def source(self):
        def spell(expression):
            return expression.translate(str.maketrans(dict(zip("abcn", [*self.names, "in"]))))

        def statement(action, value):
            if isinstance(action, str):
                return action
            name, value = self.names[action], spell(value)
            return f"{name} = {value}" if "local" in name else f"put(&{name}, {value})"

        body = "\n    ".join(f"if ({spell(condition)}) {statement(action, value)};"
                             for condition, action, value in self.steps)
        return SKELETON.format(invariant=spell(self.invariant), body=body, claim=spell(self.claim))


class InductionTest(TineTest):
    def test_random_loops_agree_with_their_reachable_states(self):
        verdicts = set()
        for seed in range(int(os.environ.get("TINE_SEEDS", "12"))):
            loop = Loop(seed)
            with self.subTest(seed=seed, source=loop.source()):
                self.execute("sh", "-c", '"$@"; [ $? -le 1 ]', "sh", TINE, "run",
                             self.write("a.c", loop.source()), "--loop-bound", "5", status=0)
                summary = self.summary()
                real = {f["kind"] for f in summary["findings"] if not f.get("conditional")}
                self.assertLessEqual(real, loop.faults())
                if summary["complete"]:
                    self.assertEqual(real, loop.faults())
                if loop.is_inductive():
                    self.assertEqual(summary["verdict"], "safe")
                verdicts.add(summary["verdict"])
        self.assertLessEqual({"safe", "bugs"}, verdicts)

    def test_only_a_failure_that_is_not_known_to_be_real_is_conditional(self):
        for name, conditional in ("not_inductive.c", True), ("false_invariant.c", False):
            output = self.tine("run", str(PROGRAMS / name), status=1)
            self.assertEqual("add an invariant that rules them out" in output, conditional)
            [finding] = self.summary()["findings"]
            self.assertEqual(finding.get("conditional", False), conditional)

    def test_a_resumed_run_replaces_a_conditional_finding_with_a_real_one(self):
        self.program("""unsigned count = 0;
            while (tine_int("more")) { tine_invariant(count != 100); count++; }""")
        self.tine("run", "a.c", "--max-instructions", "600", status=1)
        self.assertTrue(self.summary()["findings"][0]["conditional"])
        self.tine("resume", "tine-last", status=1)
        [finding] = self.summary()["findings"]
        self.assertFalse(finding.get("conditional"))
        self.assertTrue(self.summary()["complete"])

    def test_a_reused_proof_does_not_hide_a_new_bug(self):
        body = """unsigned count = 0;
            while (tine_int("more")) { tine_invariant(count %% 2 == 0); count += %s; }
            tine_assert(count != 31);"""
        self.tine("run", self.program(body % "2"), "--out", "first")
        self.assertEqual(self.summary("first")["verdict"], "safe")
        self.tine("run", self.program(body % "2 - (count == 20)"), "--reuse", "first", status=1)
        self.assertEqual(self.kinds(), ["invariant"])

    def test_shards_merge_into_a_proof(self):
        self.tine("split", str(PROGRAMS / "endless_sum.c"), "--shards", "2", "--queue", "2",
                  "--out", "split")
        for shard in sorted((self.folder / "split/shards").iterdir()):
            self.tine("resume", str(shard))
        self.tine("merge", "split", "--out", "merged")
        self.assertEqual(self.summary("merged")["verdict"], "safe")

    def test_a_generated_driver_may_make_an_object_in_the_first_turn(self):
        self.write("a.c", """#include <tine.h>
            struct meter { unsigned char level; };
            void fill(struct meter *meter, int turns) {
              for (int i = 0; i < turns; i++) {
                tine_invariant(i >= 0);
                if (meter) meter->level ^= 100 / (i + 1);
              }
            }""")
        self.tine("run", "a.c", "--function", "fill")
        self.assertEqual(self.summary()["verdict"], "safe")

    def test_it_says_when_there_is_no_induction(self):
        output = self.tine("run", str(PROGRAMS / "endless_sum.c"), "--exact", "--loop-bound", "2")
        self.assertIn("not by induction: --exact", output)
        self.assertEqual(self.reasons(), {"loop-bound"})
        self.write("threads.c", """#include <pthread.h>
            #include <tine.h>
            static void *idle(void *none) { return none; }
            int main(void) {
              pthread_t thread;
              pthread_create(&thread, 0, idle, 0);
              while (tine_int("more")) tine_invariant(1);
              return pthread_join(thread, 0);
            }""")
        output = self.tine("run", "threads.c", "--loop-bound", "6")
        self.assertIn("not by induction: the program has threads", output)
        self.assertEqual(self.summary()["verdict"], "unknown")

    def test_a_proof_that_gives_up_is_no_proof(self):
        output = self.tine("run", str(PROGRAMS / "endless_sum.c"), "--max-proof-paths", "2",
                           "--loop-bound", "5")
        self.assertEqual(self.summary()["verdict"], "unknown", output)
        self.program('while (tine_int("more")) tine_invariant(1);\nreturn 0;')
        self.assertIn("--max-proof-paths 1 allows", self.tine("run", "a.c", "--max-proof-paths=1"))
        self.assertEqual(self.reasons(), {"unproved-loop"})


if __name__ == "__main__":
    unittest.main()

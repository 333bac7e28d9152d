"""Every pair of features works, or is refused by the table that `tine --combinations` prints."""
import itertools
import os
import shutil
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path

from support import BUILD, TINE, TineTest

HERE = Path(__file__).resolve().parents[1]
SOURCE = (HERE / "combinations/planted.c").read_text()
ASSEMBLY = (HERE / "combinations/planted.asm").read_text()
PLANTED, PLANTED_IN_ASSEMBLY = (text[:text.index(" planted\n")].count("\n") + 1
                                for text in (SOURCE, ASSEMBLY))
LIMIT = "--max-instructions=600"  # stops a run well before its end
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1",
          "--mca", "btl", "self,vader", "-n", "3"]


@dataclass(frozen=True)
class Feature:
    name: str  # the table's, if it has the feature
    options: str = ""
    flags: str = ""  # for the compiler
    losses: str = ""  # the reasons for which it may leave a run incomplete
    counters: str = ""  # one of these shows that it has worked
    commands: str = "run"  # that have it


def option(words: str, losses: str = "", counters: str = "", commands: str = "run") -> Feature:
    return Feature(words, words, "", losses, counters, commands)


WITH_KLEE, WITH_LC3, ALL = "run klee", "run lc3", "run klee lc3"
FEATURES = [
    option("--exact", commands=WITH_LC3),
    option("--enable merge", counters="merges selects", commands=WITH_LC3),
    option("--enable prune", counters="pruned", commands=WITH_LC3),
    option("--enable summaries", counters="summary_uses", commands=WITH_LC3),
    option("--enable lazy-fork,scouts", commands=WITH_LC3),
    option("--enable jit", commands=WITH_LC3),
    option("--enable mutation", commands=WITH_LC3),
    Feature("--dict", "--dict words"),
    option("--preset traditional"),
    option("--tests all", commands=WITH_LC3),
    option("--search dfs", commands=WITH_LC3),
    option("--search novelty", commands=WITH_LC3),
    option("--search random-branch"),
    option("--search generational", commands=WITH_LC3),
    option("--loop-bound 5"),
    option("--dump-queries"),
    Feature("--lazy", "--lazy weigh", losses="lazy-call", counters="realisations"),
    Feature("--seeds", "--seeds seeds", counters="trials"),
    Feature("--afl-sync", "--afl-sync sync", counters="trials"),
    Feature("--target", f"--target planted.c:{PLANTED}", losses="target-reached"),
    Feature("--follow", losses="given-inputs"),
    Feature("--fail-allocations", "--fail-allocations"),
    Feature("--mmio or --interrupt", "--mmio 0x40000000:4 --interrupt tick --max-interrupts 1",
            "-DFIRMWARE", counters="interrupts"),
    Feature("--native-lib", "--native-lib twice.so", "-DNATIVE"),
    Feature("--property", "--property branches.prp", "-DTASK"),
    Feature("passes that may remove branches", "--passes mem2reg,simplifycfg"),
    Feature("passes that may change faults", "--passes mem2reg"),
    Feature("pointers that a driver generates", "--function check --pointer text=10"),
    Feature("threads", flags="-DTHREADS", counters="threads", commands=WITH_KLEE),
    Feature("proof by invariants", flags="-DINVARIANT", commands=WITH_KLEE),
    Feature("fuzz target", flags="-DFUZZ"),
    Feature("a 32-bit program", flags="-m32", commands=WITH_KLEE),
    Feature("tine diff", "--diff"),
    Feature("tine split"),
    Feature("tine resume", commands=ALL),
    Feature("--jobs", "--jobs 2", commands=ALL),
    Feature("mpirun"),
    Feature("--reuse"),
    Feature("--baseline"),
    Feature("--require-safe", "--require-safe", commands=ALL),
    Feature("--min-coverage", "--min-coverage 10", commands=WITH_KLEE),
    Feature("--seed-file or --seed-dir", counters="trials", commands="klee"),
    Feature("--replay-ktest-file or -dir", losses="given-inputs", commands="klee"),
    option("--max-forks=5000", commands="klee"),
    option("--max-depth=100", commands="klee"),
    option("--use-merge", commands="klee"),
    option("--optimize", commands="klee"),
    option("--emit-all-errors", commands="klee"),
]
# These take the test that a plain run has found.
TEST_OPTIONS = {"--follow": "--follow", "--seed-file or --seed-dir": "--seed-file",
                "--replay-ktest-file or -dir": "--replay-ktest-file"}
# `tine klee` gets these only when it is resumed.
OF_RESUME = {"--jobs", "--require-safe", "--min-coverage"}


@dataclass
class Row:
    first: set[str]
    second: set[str]
    is_refused: bool
    reason: str


def table_text() -> str:
    return subprocess.run([TINE, "--combinations"], capture_output=True, text=True,
                          check=True).stdout


def table() -> list[Row]:
    rows = [line.strip("| ").split(" | ") for line in table_text().splitlines()[2:]]
    return [Row(set(first.split(", ")), set(second.split(", ")), effect == "refused", reason)
            for first, second, effect, reason in rows]


class Refused(Exception):
    pass


class Combinations(TineTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("planted.c", SOURCE)
        self.write("planted.asm", ASSEMBLY)
        self.write("branches.prp", "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )\n")
        self.clang("-shared", "-fPIC", "-o", "twice.so",
                   self.write("twice.c", "int twice(int value) { return 2 * value; }\n"))
        (self.folder / "seeds").mkdir()
        for number, seed in enumerate([b"01aab1234z", b"10aba12!4a", b"\0" * 10]):
            self.write(f"seeds/{number}", seed)
        self.write("words", '"aab"')
        self.said = ""

    def bitcode(self, flags: list[str]) -> str:
        name = f"planted{''.join(flags)}.bc"
        if not (self.folder / name).exists():
            self.clang("-w", "-c", "-emit-llvm", *flags, "planted.c", "-o", name)
        return name

    def step(self, *command: str) -> None:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False,
                              env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
                              if command[0] == "mpirun" else None)
        self.said += done.stderr
        if " cannot go with " in done.stderr and done.returncode:
            raise Refused(done.stderr)
        self.assertIn(done.returncode, (0, 1, 4), f"{command}\n{done.stderr}")

    def found_test(self, inputs: list[str], names: set[str]) -> str:
        """The test of the planted bug, from a run of the same program with nothing else."""
        needed = [word for feature in FEATURES for word in feature.options.split()
                  if feature.name in names & {"--native-lib", "pointers that a driver generates"}]
        self.step(TINE, "run", inputs[-1], *needed, "--out=plain")
        return f"plain/{self.summary('plain')['findings'][0]['test']}"

    def assert_work_is_left(self, run: str, names: set[str]) -> None:
        if not names & TEST_OPTIONS.keys():
            self.assertTrue({"shards", "max-instructions"}
                            & {entry["reason"] for entry in self.summary(run)["incomplete"]})

    def run_klee(self, words: list[str], pair: list[Feature]) -> None:
        names = {feature.name for feature in pair}
        later = [word for feature in pair if feature.name in OF_RESUME
                 for word in feature.options.split()]
        flags = [word for word in words[1:] if word not in later]
        resumes = bool(later) or "tine resume" in names
        self.step(TINE, "klee", "--output-dir=out", "--only-output-states-covering-new", *flags,
                  *[LIMIT] * resumes, words[0])
        if resumes:
            self.assert_work_is_left("out", names)
            self.step(TINE, "resume", "out", *later)
        self.assertTrue(list(self.folder.glob("out/*.assert.err")))

    def run_tine(self, command: str, words: list[str], names: set[str]) -> None:
        launcher = MPIRUN if "mpirun" in names else []
        resume = [*launcher, TINE, "resume"]
        limit = [LIMIT] * ("tine resume" in names)
        if "tine split" in names:
            self.step(TINE, "split", *words, "--shards=2", "--queue=4", "--out=split")
            self.assert_work_is_left("split", names)
            self.step(*resume, "split/shards/1", *limit)
            self.step(TINE, "resume", "split/shards/2")
            self.step(TINE, "merge", "split", "--out=out")
        else:
            self.step(*launcher, TINE, command, *words, *limit, "--out=out")
        if limit:
            self.assert_work_is_left("out", names)
            self.step(*resume, "out")

    def run_pair(self, pair: list[Feature], command: str) -> None:
        for folder in "out", "split", "plain", "earlier", "sync":
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        self.said = ""
        names = {feature.name for feature in pair}
        flags = [feature.flags for feature in pair if feature.flags]
        old = [self.bitcode(flags)] if "tine diff" in names else []
        inputs = ["planted.asm"] if command == "lc3" else [*old, self.bitcode([*flags, "-DBUG"])]
        options = [word for feature in pair for word in feature.options.split()]
        if names == {"tine diff", "fuzz target"}:
            options += ["--function=LLVMFuzzerTestOneInput", "--max-elements=10"]
        if names & {"--reuse", "--baseline"}:
            unaimed = [] if "--target" in names else options
            self.step(TINE, "run", *old, self.bitcode(flags), *unaimed, "--out=earlier")
            self.assertEqual(self.summary("earlier")["findings"], [])
            options += [f"{name}=earlier" for name in names & {"--reuse", "--baseline"}]
        if names & TEST_OPTIONS.keys():
            test = self.found_test(inputs, names)
            options += [f"{TEST_OPTIONS[name]}={test}" for name in names & TEST_OPTIONS.keys()]
        if command == "klee":
            self.run_klee([*inputs, *options], pair)
        else:
            self.run_tine(command, [*inputs, *options], names)

    def check_result(self, pair: list[Feature], command: str, left_out: list[Row]) -> None:
        summary = self.summary("out")
        planted = {"lc3": ("wild-write", PLANTED_IN_ASSEMBLY)}.get(command, ("assertion", PLANTED))
        self.assertEqual(summary["verdict"], "bugs")
        self.assertEqual({(finding["kind"], finding["line"]) for finding in summary["findings"]
                          if finding["kind"] != "difference"}, {planted})
        for finding in summary["findings"]:
            self.assertTrue((self.folder / "out" / finding["test"]).is_file())
        losses = {loss for feature in pair for loss in feature.losses.split()}
        self.assertLessEqual({entry["reason"] for entry in summary["incomplete"]}, losses)
        for row in left_out:
            self.assertIn(row.reason, self.said)
        if "given-inputs" in losses:  # one path leaves the techniques nothing to do
            return
        for feature in pair:
            if feature.counters and not any(feature.name in row.first for row in left_out):
                self.assertTrue(any(summary["engine"][name] for name in feature.counters.split()),
                                f"{feature.name} has done nothing")

    def check_pair(self, pair: list[Feature], command: str, rows: list[Row]) -> None:
        names = {f"tine {command}", *(feature.name for feature in pair)}
        rows = [row for row in rows if row.first & names and row.second & names]
        reasons = [row.reason for row in rows if row.is_refused]
        try:
            self.run_pair(pair, command)
        except Refused as refusal:
            self.assertTrue(any(reason in str(refusal) for reason in reasons), refusal)
            return
        self.assertEqual(reasons, [])
        self.check_result(pair, command, rows)

    def test_every_pair(self) -> None:
        """PAIRS_WITH=NAME tries only the pairs of one feature."""
        has_mpi = shutil.which("mpirun") and (BUILD / "runtime/tine-mpi.so").exists()
        rows = table()
        for first, second in itertools.combinations(FEATURES, 2):
            names = (first.name, second.name)
            is_wanted = os.getenv("PAIRS_WITH", first.name) in names
            if not is_wanted or ("mpirun" in names and not has_mpi):
                continue
            for command in sorted(set(first.commands.split()) & set(second.commands.split())):
                with self.subTest(f"{command}: {first.name} with {second.name}"):
                    self.check_pair([first, second], command, rows)

    def test_every_row_of_the_table_is_tried(self) -> None:
        tried = {"tine klee", "tine lc3", *(feature.name for feature in FEATURES)}
        self.assertLessEqual({name for row in table() for name in row.first | row.second}, tried)

    def test_the_manual_has_the_table(self) -> None:
        page = HERE / "../../docs/reference/combinations.md"
        self.assertIn(f"\n\n{table_text()}\n", page.read_text())


# Each path has an exit status of its own, and one of them fails.
NUMBERED = """unsigned char text[6];
TINE_SYMBOLIC(text);
int name = 0;
for (int i = 0; i < 6; i++) {
  for (volatile int spin = 0; spin < SPIN; spin++) {}
  name *= 2;
  if (text[i] > 'm') name++;
}
if (name == 37) abort();
return name;"""


class Particulars(TineTest):
    """What one planted bug cannot show."""

    def resume_in_steps(self, *options: str) -> None:
        for _ in range(400):
            if "max-instructions" not in self.reasons():
                return
            subprocess.run([TINE, "resume", "--quiet", *options], cwd=self.folder, check=False,
                           capture_output=True)
        self.fail("the run gets nowhere")

    def test_abstract_and_real_paths_are_saved_at_any_point(self) -> None:
        self.write("a.c", SOURCE)
        self.clang("-w", "-c", "-emit-llvm", "-DBUG", "a.c")
        self.tine("run", "a.bc", "--lazy=weigh", "--out=whole", status=1)
        self.tine("run", "a.bc", "--lazy=weigh", "--max-instructions=100")
        self.resume_in_steps("--max-instructions=4000")
        self.assertEqual((self.kinds(), self.reasons()), (["assertion"], {"lazy-call"}))
        self.assertEqual(self.summary()["coverage"], self.summary("whole")["coverage"])
        self.tine("replay", "tine-last")

    def test_what_lazy_expansion_has_passed_over_is_not_reused(self) -> None:
        self.write("a.c", """#include <tine.h>
static int table[4];
int look_up(int x) { return x > 5 ? table[x & 4] : 0; }
int main(void) { int x = tine_int("x"); return x > 0 && look_up(x) == 9; }
""")
        subprocess.run([TINE, "run", "a.c", "--lazy=look_up", "--out=lazy", "--quiet"],
                       cwd=self.folder, check=False, capture_output=True)
        self.tine("run", "a.c", "--reuse=lazy", status=1)
        self.assertEqual(self.summary()["engine"]["skipped"], 0)

    def test_a_lazy_call_is_counted_once_however_often_its_path_is_resumed(self) -> None:
        self.write("a.c", """#include <tine.h>
int next(int x) { return x ^ 1; }
int main(void) { int r = next(tine_int("x")); for (volatile int i = 0; i < 99999; i++); return r; }
""")
        self.tine("run", "a.c", "--lazy=next", "--max-instructions=30000")
        for limit in (60000, 90000000):
            self.tine("resume", "tine-last", f"--max-instructions={limit}")
        self.assertEqual([(loss["reason"], loss["count"]) for loss in self.summary()["incomplete"]],
                         [("lazy-call", 1)])

    def test_a_run_is_resumed_inside_a_librarys_machine_code(self) -> None:
        self.clang("-shared", "-fPIC", "-o", "twice.so",
                   self.write("twice.c", """int twice(int value) {
if (value > 99) return 0;
for (volatile int spin = 0; spin < 10000; spin++) {}
return 2 * value; }"""))
        self.program("""int twice(int), sum = twice(tine_range(0, 200, "x"));
sum += twice(tine_range(0, 200, "y"));
if (sum == 396) abort();""")
        words = ["run", "a.c", "--native-lib=twice.so", "--exact"]
        self.tine(*words, "--out=whole", status=1)
        self.tine(*words, "--max-instructions=30000")
        self.resume_in_steps("--max-instructions=150000")
        self.assertEqual((self.kinds(), self.reasons()), (["abort"], set()))
        self.assertEqual(self.summary()["paths"], self.summary("whole")["paths"])

    def test_queries_are_kept_from_every_session_and_worker(self) -> None:
        self.program(NUMBERED.replace("SPIN", "2000"))
        self.tine("run", "a.c", "--dump-queries", "--preset=traditional", "--max-instructions=9000")
        self.tine("resume", "--jobs=2", status=1)
        count = self.summary()["solver"]["backend_queries"]
        self.assertEqual(sorted(os.listdir(self.folder / "tine-last/queries")),
                         [f"query{number:06}.smt2" for number in range(1, count + 1)])

    def test_a_resumed_run_takes_a_fuzzers_new_inputs(self) -> None:
        self.program(NUMBERED.replace("SPIN", "0"))
        (self.folder / "sync/main/queue").mkdir(parents=True)
        self.write("sync/main/queue/id:000000", "aaaaaa")
        self.tine("run", "a.c", "--afl-sync=sync", "--search=dfs", "--max-instructions=2000",
                  status=1)
        self.assertGreater(self.summary()["paths"], 0)
        self.write("sync/main/queue/id:000001", "zaazaz")
        for jobs in "12":
            shutil.copytree(self.folder / "tine-last", self.folder / jobs)
            self.tine("resume", jobs, f"--jobs={jobs}", status=1)
            self.assertEqual(self.summary(jobs)["engine"]["trials"], 1 + 2)

    def test_a_target_on_a_merged_path_gets_a_test_that_reaches_it(self) -> None:
        for side, tests in itertools.product([9, 11], ["new", "none"]):
            self.program("""unsigned char text[3]; TINE_SYMBOLIC(text);
volatile int high = 0, low = 0; for (int i = 0; i < 3; i++) {
if (text[i] > 'm')
  high++;
else
  low++;
} return 10 * high + low;""")
            self.tine("run", "a.c", "--enable=merge", f"--target=a.c:{side}", f"--tests={tests}")
            text = (self.folder / "tine-last" / self.summary()["target"]["test"]).read_bytes()[-3:]
            self.assertIn(side == 9, [byte > ord("m") for byte in text])

    def test_a_preset_keeps_what_is_named_before_it(self) -> None:
        self.program(NUMBERED.replace("SPIN", "0"))
        for words in (["--enable=facts", "--preset=traditional"],
                      ["--disable=facts,merge", "--preset=default"]):
            work = []
            for order in words, words[::-1]:
                self.tine("run", "a.c", *order, status=1)
                work.append((self.summary()["paths"], self.summary()["solver"]["backend_queries"]))
            self.assertEqual(work[0], work[1])


class SeedsThatShareWork(TineTest):
    """A seed's tree leaves a side to another seed's, so it holds only some of its inputs.

    Breadth first, a fork ends a turn, so two seeds on one path take turns to get the next fork.
    """

    def explore(self, helpers: str, body: str, technique: str, *seeds: bytes) -> list[str]:
        self.write("a.c", f"""#include <stdlib.h>
#include <tine.h>
static void spin(int turns) {{ for (volatile int i = 0; i < turns; i++) {{}} }}
{helpers}
int main(void) {{ unsigned char in[4]; TINE_SYMBOLIC(in); {body} return 0; }}
""")
        words = [f"--seeds={self.write(f'seed{i}', seed)}" for i, seed in enumerate(seeds)]
        subprocess.run([TINE, "run", "a.c", "--search=bfs", "--disable=merge,prune,summaries",
                        f"--enable={technique}", *words], cwd=self.folder, check=False,
                       capture_output=True)
        self.assertEqual(self.reasons(), set())
        return self.kinds()

    def test_a_merge_does_not_stand_for_the_side_that_was_left(self) -> None:
        self.assertEqual(self.explore("""static int sort(unsigned char *in) {
if (in[0]) { spin(3000000); return 1; }
if (in[1]) return 2;
return 3; }""", "if ((sort(in) == 1) != (in[0] != 0)) abort();", "summaries",
                                      b"\1\0\0", b"\0\0\0"), [])

    def test_a_merged_path_leaves_no_side_to_a_path_with_fewer_inputs(self) -> None:
        self.assertEqual(self.explore("static volatile int count;", """if (in[0]) count++;
if (in[1]) { if (count + in[2] == 256) abort(); }""", "merge",
                                      b"\0\0\0", b"\0\0\0"), ["abort"])

    def test_a_subtree_with_a_side_left_out_prunes_nothing(self) -> None:
        self.assertEqual(self.explore("""static volatile int flag;
static void set(int on, int turns) { if (on) { flag = 1; spin(turns); } }""", """
set(1, 1); flag = 0; set(0, 0); set(in[0], 200000);
if (in[1]) _Exit(0);
if (in[2]) _Exit(0);
if (in[3] && flag) abort();
_Exit(0);""", "prune", b"\0\0\0", b"\0\0\0"), ["abort"])


if __name__ == "__main__":
    unittest.main()

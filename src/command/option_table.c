// The option table. A name that has been released is supported for good.
#include "command/option_table.h"

#include <string.h>

static const struct choice test_policies[] = {
    [TESTS_NEW] = {"new", "for each path that covers new code"},
    [TESTS_ALL] = {"all", "for every path"},
    [TESTS_NONE] = {"none", "for findings only"},
    {0},
};

static const struct choice nulls[] = {
    [NULLS_LIKELY] = {"likely", "any pointer to one object, and others where the code tests them"},
    [NULLS_ALL] = {"all", "any pointer, even a string or an array"},
    [NULLS_TESTED] = {"tested", "only one that the code tests before it uses it"},
    {0},
};

static const struct choice aliases[] = {
    [ALIASES_LIKELY] = {"likely", "outside linked structures, or where the code compares them"},
    [ALIASES_ALL] = {"all", "any of one type, which makes cycles"},
    [ALIASES_NONE] = {"none", "none"},
    {0},
};

static const struct choice floats[] = {
    [FLOATS_BITS] = {"bits", "bit for bit"},
    [FLOATS_REAL] = {"real", "as if its arithmetic were exact"},
    {0},
};

static const struct choice presets[] = {
    [PRESET_DEFAULT] = {"default", "Tine's own"},
    [PRESET_TRADITIONAL] = {"traditional", "depth-first, with no caches or fast stages"},
    {0},
};

#define X(NAME, name, meaning) {name, meaning},
static const struct choice searchers[] = {SEARCHERS(X){0}};
static const struct choice backends[] = {SOLVER_BACKENDS(X){0}};
static const struct choice second_backends[] = {{"none", NULL}, SINGLE_BACKENDS(X){0}};
#undef X

#define X(NAME, name, on, meaning) {name, (on) ? meaning : meaning " (off by default)"},
static const struct choice techniques[] = {TECHNIQUES(X){0}};
#undef X

#define X(NAME, name, ...) {name, NULL},
static const struct choice finding_kinds[] = {FINDING_KINDS(X){0}};
#undef X

enum { RUN = 1 << COMMAND_RUN, SHOW = 1 << COMMAND_SHOW, REPLAY = 1 << COMMAND_REPLAY };
enum { STUDY = 1 << COMMAND_STUDY, TUNE = 1 << COMMAND_TUNE, PROFILE = 1 << COMMAND_PROFILE };
enum { REPORT = 1 << COMMAND_REPORT, SPLIT = 1 << COMMAND_SPLIT, MERGE = 1 << COMMAND_MERGE };
enum { RESUME = 1 << COMMAND_RESUME, SESSION = RUN | RESUME };
enum { LC3 = 1 << COMMAND_LC3, EXTRACT = 1 << COMMAND_EXTRACT };

#define OPTION(name, value, commands, type, field, ...) \
  {name, value, commands, OPTION_##type, offsetof(struct settings, field), .help = __VA_ARGS__}

// clang-format off
const struct option option_table[] = {
  OPTION("--gold", "FILE", LC3, TEXT, lc3.gold, "a correct solution to compare with"),
  OPTION("--rules", "FILE", LC3, TEXT, lc3.rules, "the assignment's levels, hints and limits, in JSON"),
  OPTION("--max-steps", "N", LC3, COUNT, lc3.max_steps, "the most instructions on one input (default: 200000)"),
  OPTION("--max-output", "N", LC3, COUNT, lc3.max_output, "the most characters printed on one input (default: 4096)"),
  OPTION("--max-keys", "N", LC3, COUNT, lc3.max_keys, "the most keys typed, unless KEYBOARD declares them (default: 4)"),
  OPTION("--no-check", "LIST", LC3, LIST, lc3.unchecked, "kinds of issue to ignore"),
  OPTION("--max-time", "TIME", LC3, TIME, max_seconds, "the time for each submission (default: 60s)"),
  OPTION("--time-after-error", "TIME", LC3, TIME, lc3.seconds_after_error,
         "how long to look for more, once there is an error", "3s"),
  OPTION("--jobs", "N", LC3, COUNT, jobs, "submissions to grade at a time (default: one for each core), or workers for one"),
  OPTION("--resumable", "", LC3, FLAG, lc3.is_resumable, "keep checkpoints even with --gold; they reveal that program"),
  OPTION("--assemble", "", LC3, FLAG, lc3.assembles, "only write each file's .obj, beside it or in --out"),

  OPTION("--out", "DIR", RUN | MERGE | LC3, TEXT, out,
         "the run folder, which must be missing or empty (default: tine-out-N)"),
  OPTION("--config", "FILE", RUN, TEXT, config,
         "take options from this file, as tine tune writes it; the command line overrides them"),
  OPTION("--tests", "WHICH", RUN | LC3, CHOICE, explore.tests,
         "which paths get a test; a finding always does", "new", test_policies),

  OPTION("--jobs", "N", SESSION, COUNT, jobs, "worker processes", "1"),
  OPTION("--reuse", "RUN", RUN, TEXT, reuse, "do not repeat what this earlier run did, even if the program has changed"),
  OPTION("--shards", "N", SPLIT, COUNT, shards, "how many shards to make"),
  OPTION("--queue", "N", SPLIT, COUNT, explore.split_queue, "how many states to deal out (default: 32 for each shard)"),
  OPTION("--depth", "N", SPLIT, COUNT, explore.split_depth, "follow no path for more forks than this before splitting"),

  OPTION("--no-profile", "", RUN | LC3, FLAG, explore.no_profile, "keep no profile, which saves a little time"),

  OPTION("--max-time", "TIME", SESSION, TIME, max_seconds,
         "stop after this long, as in 90s, 5min or 2h"),
  OPTION("--max-memory", "SIZE", SESSION | LC3, SIZE, explore.max_memory,
         "put states on disk to stay under this (default: 4G, or half the machine)"),
  OPTION("--max-solver-time", "TIME", SESSION | LC3, TIME, explore.solver.max_seconds,
         "give up on one query after this long", "10s"),
  OPTION("--max-instructions", "N", SESSION | LC3, COUNT, explore.max_instructions,
         "stop after this many instructions"),
  OPTION("--max-symbolic-size", "SIZE", RUN, SIZE, explore.max_symbolic_size,
         "the cap on a size or length that depends on input", "64K"),

  OPTION("--stop-on-finding", "", SESSION | LC3, FLAG, stop_on_finding, "stop at the first new finding"),
  OPTION("--require-safe", "", SESSION | MERGE | LC3, FLAG, require_safe,
         "exit with 4 if some paths were not explored"),
  OPTION("--min-coverage", "PERCENT", SESSION | MERGE, PERCENT, min_coverage,
         "exit with 4 if less of the lines were covered"),
  OPTION("--focus", "GLOB", RUN, LIST, focus, "count coverage only in these files, and aim the search at them"),
  OPTION("--exclude", "GLOB", RUN, LIST, excluded, "leave these files out of the focus"),
  OPTION("--baseline", "RUN", RUN, TEXT, baseline,
         "fail only on findings that this earlier run does not have"),
  OPTION("--suppressions", "FILE", RUN, LIST, suppressions,
         "silence the findings that this file lists"),
  OPTION("--no-check", "LIST", RUN, KINDS, explore.unchecked,
         "kinds of finding to ignore", NULL, finding_kinds),
  OPTION("--property", "FILE", RUN, TEXT, property,
         "a property of Test-Comp: cover branches, or a call of reach_error"),
  OPTION("--fail-allocations", "", RUN, FLAG, explore.allocations_fail,
         "let each of the program's allocations fail too"),

  OPTION("--env", "NAME=VALUE", RUN, LIST, environment, "set a variable for the program"),
  OPTION("--host-folder", "DIR[:PATH]", RUN, LIST, host_folders,
         "show a folder to the program, at PATH; its changes never reach the host"),
  OPTION("--native-lib", "FILE", RUN, LIST, native_libraries,
         "a shared library with no source, whose machine code is run too"),
  OPTION("--class-path", "PATHS", RUN, LIST, class_path,
         "jars and folders of classes that Java code uses, with colons between them"),

  OPTION("--seeds", "PATH", RUN, LIST, seeds,
         "start from a .ktest or raw file, a folder of them, or 'random'"),
  OPTION("--dict", "FILE", RUN, LIST, dictionaries,
         "tokens for the fuzzer, in the format of AFL and libFuzzer"),
  OPTION("--target", "FILE:LINE", RUN, TEXT, target,
         "search for an input that reaches this line, or [MODULE+]0xADDRESS"),
  OPTION("--max-length", "SIZE", RUN, SIZE, max_length,
         "the most bytes for a libFuzzer harness (default: 512, or the longest seed)"),
  OPTION("--afl-sync", "DIR", RUN, TEXT, afl_sync,
         "trade inputs with the AFL++ fuzzers whose output folder this is"),

  OPTION("--function", "[FILE:]NAME", RUN, TEXT, driver.function,
         "explore this function, with a driver generated from its types"),
  OPTION("--stub", "LIST", RUN, LIST, driver.stubs,
         "make these functions return any value, and do nothing else"),
  OPTION("--pointer", "NAME=WHAT", RUN, LIST, driver.pointers,
         "what a parameter or member leads to: a length's name, a count, string or buffer"),
  OPTION("--pointer-depth", "N", RUN, COUNT, driver.depth,
         "the longest chain of linked objects in a generated input", "4"),
  OPTION("--max-elements", "N", RUN, COUNT, driver.max_elements,
         "the longest string or array in a generated input", "8"),
  OPTION("--nulls", "WHICH", RUN, CHOICE, driver.nulls,
         "which pointers of a generated input may be null", "likely", nulls),
  OPTION("--aliases", "WHICH", RUN, CHOICE, driver.aliases,
         "which of them may lead to the same object", "likely", aliases),
  OPTION("--diff", "", RUN, FLAG, driver.compares,
         "the first two inputs are versions to compare, as with tine diff"),
  OPTION("--float", "HOW", RUN, CHOICE, driver.floats,
         "how two versions' floating point is compared", "bits", floats),

  OPTION("--exact", "", RUN | LC3, FLAG, explore.exact,
         "follow each feasible sequence of basic blocks on its own"),
  OPTION("--loop-bound", "N", RUN, COUNT, explore.loop_bound,
         "cut a path that input keeps in one loop for more turns than this"),
  OPTION("--max-preemptions", "N", RUN, COUNT, explore.max_preemptions,
         "try only the schedules that interrupt threads at most this often"),
  OPTION("--mmio", "BASE:SIZE", RUN, LIST, devices, "device registers: each read is a new input"),
  OPTION("--interrupt", "FUNCTION", RUN, LIST, interrupts,
         "a handler that may run between any two accesses, unless interrupts are masked"),
  OPTION("--max-interrupts", "N", RUN, COUNT, explore.max_interrupts,
         "how often each handler may run on a path", "4"),
  OPTION("--follow", "TEST", RUN, TEXT, follow,
         "run only this test's inputs, in its schedule"),
  OPTION("--max-proof-paths", "N", RUN, COUNT, explore.max_proof_paths,
         "give up a proof of invariants after this many paths", "5000"),
  OPTION("--lazy", "LIST", RUN, LIST, lazy,
         "make up what these functions return, and run them only for paths that matter"),
  OPTION("--preset", "NAME", RUN, PRESET, preset,
         "a searcher and techniques, which other options can change", NULL, presets),
  OPTION("--search", "LIST", RUN | LC3, ADD, explore.searchers,
         "searchers that take turns (default: a mix)", NULL, searchers),
  OPTION("--solver", "NAME", RUN | LC3, CHOICE, explore.solver.backend,
         "the solver's back end", "auto", backends),
  OPTION("--cross-check", "NAME", RUN | LC3, CHOICE, explore.solver.second_backend,
         "ask this back end every query too", "none", second_backends),
  OPTION("--dump-queries", "", RUN, FLAG, explore.solver.dumps_queries,
         "keep the queries that reach a back end, as SMT-LIB 2 files"),
  OPTION("--max-index-forks", "N", RUN | LC3, COUNT, explore.max_index_forks,
         "index-fork leaves alone an index with more values than this", "64"),
  OPTION("--enable", "LIST", RUN | LC3, ENABLE, explore.solver.techniques,
         "techniques to switch on, or to insist on", NULL, techniques),
  OPTION("--disable", "LIST", RUN | LC3, DISABLE, explore.solver.techniques,
         "techniques to switch off", NULL, techniques),
  OPTION("--random-seed", "N", RUN | LC3, COUNT, explore.random_seed,
         "the same seed gives the same tests", "1"),

  OPTION("--passes", "LIST", RUN, LIST, passes,
         "LLVM passes to run first, or pipelines such as NO, ALL, TRAD and O2"),
  OPTION("--dump-ir", "FILE", RUN, TEXT, dump_ir,
         "write the program after any passes, as LLVM assembly or to a .bc file"),

  OPTION("-I", "DIR", RUN, PASS_SEPARATE, compiler_flags, "a folder of headers"),
  OPTION("-D", "NAME[=VALUE]", RUN, PASS_SEPARATE, compiler_flags, "define a macro"),
  OPTION("-U", "NAME", RUN, PASS_SEPARATE, compiler_flags, "undefine a macro"),
  OPTION("-O", "LEVEL", RUN, PASS_JOINED, compiler_flags,
         "optimise when compiling, which can hide bugs"),
  OPTION("-std=", "NAME", RUN, PASS_JOINED, compiler_flags, "the version of C"),
  OPTION("-m32", "", RUN, PASS, compiler_flags, "compile for 32-bit x86"),
  OPTION("--as-x86", "", RUN, FLAG, as_x86,
         "analyse a compilation database for another processor as x86"),
  OPTION("--cflag", "FLAG", RUN, LIST, compiler_flags, "any other word for the compiler"),

  OPTION("--native", "BINARY", REPLAY, TEXT, native,
         "run this program instead of the run's own"),
  OPTION("--gcov", "DIR", REPLAY, TEXT, gcov,
         "put the counts of a --coverage program here, as GCOV_PREFIX would"),
  OPTION("--json", "FILE", REPLAY, TEXT, json, "write each test's result to this file"),
  OPTION("--sanitize", "LIST", REPLAY, TEXT, sanitize,
         "run ordinary tests under these sanitizers, as in address,undefined"),
  OPTION("--gdb", "", REPLAY, FLAG, gdb, "open one test in the debugger"),
  OPTION("--max-test-time", "TIME", REPLAY, TIME, test_seconds, "the limit for each test", "10s"),

  OPTION("--json", "", PROFILE, FLAG, as_json, "print JSON instead of tables"),
  OPTION("--json", "", 1 << COMMAND_INVARIANTS, FLAG, as_json, "print JSON instead of text"),
  OPTION("--top", "N", PROFILE, COUNT, top, "entries in each list (default: 10, or all for JSON)"),
  OPTION("--unfold", "", PROFILE, FLAG, unfold, "show costs inside libc there, not at your call"),
  OPTION("--folded", "FILE", PROFILE, TEXT, folded,
         "where the folded stacks go (default: RUN/profile.folded)"),

  OPTION("--source-root", "DIR", REPORT, TEXT, source_root,
         "name files from this folder (default: the one that the run was started in)"),
  OPTION("--list-fixed", "", REPORT, FLAG, lists_fixed, "put the baseline's fixed findings in the SARIF too, as absent"),

  OPTION("--out", "DIR", EXTRACT, TEXT, out,
         "the folder for the files, which must be missing or empty (default: tine-inputs)"),
  OPTION("--out", "DIR", STUDY, TEXT, out,
         "the study's folder, from which it continues (default: tine-study-PLAN)"),
  OPTION("--directory", "DIR", STUDY, TEXT, directory, "look for the plan's programs here"),
  OPTION("--dry-run", "", STUDY, FLAG, dry_run, "check the plan and print its size"),

  OPTION("--budget", "TIME", TUNE, TIME, budget_seconds, "the time for all the tuning", "10min"),
  OPTION("--max-time", "TIME", TUNE, TIME, tuned_seconds, "tune for runs of this length", "5s"),
  OPTION("--save", "FILE", TUNE, TEXT, save, "where the configuration goes", "tine.config"),
  OPTION("--native", "BINARY", TUNE, TEXT, native,
         "a --coverage build that measures the tests (default: built from C inputs)"),
  OPTION("--source", "FILE", TUNE, LIST, sources,
         "count coverage in this source of that build (default: all but headers)"),
  OPTION("--random-seed", "N", TUNE, COUNT, explore.random_seed, "the first run's seed", "1"),

  OPTION("--jobs", "N", STUDY | TUNE, COUNT, jobs, "runs at a time", "1"),
  OPTION("--no-sandbox", "", REPLAY | STUDY | TUNE, FLAG, no_sandbox,
         "run tests with all your rights, where bubblewrap cannot work"),

  OPTION("--stats", "", SESSION | MERGE | SHOW | LC3, FLAG, stats, "print every counter, and the time in each solver stage"),
  OPTION("--quiet", "", SESSION | MERGE | REPLAY | STUDY | TUNE | LC3, FLAG, quiet, "print only what makes the command fail"),
  OPTION("--help", "", SESSION | MERGE | SHOW | EXTRACT | REPLAY | STUDY | TUNE | PROFILE | REPORT | LC3, FLAG, help, "print this help"),
  {0},
};
// clang-format on

bool invariants_takes(const char *option) {
  static const char *const taken[] = {"--function",
                                      "--stub",
                                      "--pointer",
                                      "--pointer-depth",
                                      "--max-elements",
                                      "--nulls",
                                      "--aliases",
                                      "--loop-bound",
                                      "--max-proof-paths",
                                      "--max-time",
                                      "--max-solver-time",
                                      "--max-symbolic-size",
                                      "--no-check",
                                      "--solver",
                                      "--enable",
                                      "--disable",
                                      "-I",
                                      "-D",
                                      "-U",
                                      "-std=",
                                      "-m32",
                                      "--cflag",
                                      "--help"};
  for (size_t i = 0; i < COUNT_OF(taken); i++)
    if (strcmp(option, taken[i]) == 0)
      return true;
  return false;
}

// The syntax is LLVM's: one dash or two, a value after = or in the next word, and for a switch an
// optional =true or =false.
#include "compat/klee/flags.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/suggestion.h"
#include "compat/klee/errors.h"
#include "compat/klee/idle_flags.h"

#include <string.h>

enum { HELP_INDENT = 38 };

struct use {
  struct klee_request *request;
  const struct flag *flag;
  const char *value;
  bool on; // for a switch
  struct error *error;
};

struct flag {
  const char *name;
  const char *value; // what the help calls it; "" for a switch
  bool (*apply)(const struct use *use);
  size_t detail; // a field's offset in the request, or a number for `apply`
  const char *help;
};

static void *field_of(const struct use *use) { return (char *)use->request + use->flag->detail; }

static bool refuse(const struct use *use, const char *expected) {
  return fail(use->error, "--%s takes %s, not '%s'", use->flag->name, expected, use->value);
}

static bool set_switch(const struct use *use) {
  *(bool *)field_of(use) = use->on;
  return true;
}

static bool set_opposite(const struct use *use) {
  *(bool *)field_of(use) = !use->on;
  return true;
}

static bool set_text(const struct use *use) {
  *(const char **)field_of(use) = *use->value ? use->value : NULL;
  return true;
}

static bool add_text(const struct use *use) {
  VECTOR_PUSH(*(string_vector *)field_of(use), use->value);
  return true;
}

static bool set_count(const struct use *use) {
  const char *digits = use->value;
  return (text_read_number(&digits, field_of(use)) && !*digits) || refuse(use, "a whole number");
}

static bool set_megabytes(const struct use *use) {
  uint64_t *bytes = field_of(use);
  if (!set_count(use))
    return false;
  *bytes = min_u64(*bytes, UINT32_MAX) << 20;
  return true;
}

static bool set_max_forks(const struct use *use) {
  uint64_t *states = field_of(use);
  if (strcmp(use->value, "-1") == 0)
    *states = UINT64_MAX;
  else if (!set_count(use))
    return false;
  ++*states; // the first is no fork
  return true;
}

// Seconds as in 1.5, or whole numbers with units as in 1h30min.
static bool set_time(const struct use *use) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"h", 3600}, {"min", 60}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  double *seconds = field_of(use);
  char *end = NULL;
  *seconds = strtod(use->value, &end);
  if (!*end && strspn(use->value, "0123456789.") == strlen(use->value))
    return true;
  *seconds = 0;
  for (const char *rest = use->value; *rest;) {
    uint64_t count = 0;
    size_t unit = text_read_number(&rest, &count) ? 0 : COUNT_OF(units);
    while (unit < COUNT_OF(units) && !text_starts_with(rest, units[unit].name))
      unit++;
    if (unit == COUNT_OF(units))
      return refuse(use, "a time, such as 30s or 1h30min");
    *seconds += (double)count * units[unit].seconds;
    rest += strlen(units[unit].name);
  }
  return true;
}

static void set_bit(uint32_t *set, size_t bit, bool on) {
  *set = on ? *set | 1U << bit : *set & ~(1U << bit);
}

static bool set_technique(const struct use *use) {
  set_bit(&use->request->settings.explore.solver.techniques, use->flag->detail, use->on);
  return true;
}

static bool set_check(const struct use *use) {
  finding_set *unchecked = &use->request->settings.explore.unchecked;
  finding_set kind = finding_set_of(use->flag->detail);
  *unchecked =
      use->on ? finding_set_without(*unchecked, kind) : finding_set_union(*unchecked, kind);
  return true;
}

// KLEE adds its checks before it optimises, so a pipeline that keeps every finding is the nearest.
static bool set_optimize(const struct use *use) {
  string_vector *passes = &use->request->settings.passes;
  passes->count = 0;
  if (use->on)
    VECTOR_PUSH(*passes, "LEAVES");
  return true;
}

static bool add_searcher(const struct use *use) {
  static const struct {
    const char *name;
    enum searcher_kind kind;
    bool same;
  } searchers[] = {
      {"dfs", SEARCH_DFS, true},
      {"bfs", SEARCH_BFS, true},
      {"random-path", SEARCH_RANDOM_PATH, true},
      {"nurs:covnew", SEARCH_COVERAGE, true},
      {"nurs:md2u", SEARCH_COVERAGE, false},
      {"nurs:icnt", SEARCH_COVERAGE, false},
      {"nurs:cpicnt", SEARCH_COVERAGE, false},
      {"random-state", SEARCH_RANDOM_PATH, false},
      {"nurs:depth", SEARCH_RANDOM_PATH, false},
      {"nurs:rp", SEARCH_RANDOM_PATH, false},
      {"nurs:qc", SEARCH_RANDOM_PATH, false},
  };
  for (size_t i = 0; i < COUNT_OF(searchers); i++) {
    if (strcmp(searchers[i].name, use->value) != 0)
      continue;
    set_bit(&use->request->settings.explore.searchers, searchers[i].kind, true);
    if (!searchers[i].same)
      klee_request_note(use->request, "--search=%s is taken as %s", use->value,
                        searchers[i].kind == SEARCH_COVERAGE ? "nurs:covnew" : "random-path");
    return true;
  }
  return refuse(use, "dfs, bfs, random-path, random-state or one of KLEE's nurs searchers");
}

static bool set_solver(const struct use *use) {
  enum solver_backend *backend = &use->request->settings.explore.solver.backend;
  bool stp = strcmp(use->value, "stp") == 0;
  if (strcmp(use->value, "z3") == 0) {
    *backend = BACKEND_Z3;
  } else if (stp && file_is_on_path(solver_backend_program(BACKEND_STP))) {
    *backend = BACKEND_STP;
  } else if (stp || strcmp(use->value, "metasmt") == 0) {
    *backend = BACKEND_AUTO;
    klee_request_note(use->request, "--solver-backend=%s is taken as Tine's own%s", use->value,
                      stp ? ", since stp is not on PATH" : "");
  } else {
    return refuse(use, "stp, z3 or metasmt");
  }
  return true;
}

static bool add_query_logs(const struct use *use) {
  for (const char *rest = use->value;; rest++) {
    size_t length = strcspn(rest, ",");
    const char *log = names_intern_span(&use->request->settings.names, rest, length);
    if (strcmp(log, "solver:smt2") == 0)
      use->request->settings.explore.solver.dumps_queries = true;
    else if (strcmp(log, "all:smt2") == 0)
      klee_request_note(use->request, "ignoring --use-query-log=%s: only solver:smt2 is kept", log);
    else if (strcmp(log, "all:kquery") == 0 || strcmp(log, "solver:kquery") == 0)
      klee_request_note(use->request, "ignoring --use-query-log=%s: Tine has no KQuery", log);
    else
      return refuse(use, "solver:smt2, all:smt2, solver:kquery or all:kquery");
    rest += length;
    if (!*rest)
      return true;
  }
}

static bool add_stopping_error(const struct use *use) {
  return klee_error_type_exists(use->value) ? add_text(use)
                                            : refuse(use, "a type such as Assert, Ptr or Abort");
}

static bool read_variables(const struct use *use) {
  static const char space[] = " \t\r\f\v";
  struct settings *settings = &use->request->settings;
  byte_vector contents = {0};
  bool read = file_read(use->value, &contents, use->error);
  for (char *rest = (char *)contents.at; read && rest;) {
    char *line = strsep(&rest, "\n");
    line += strspn(line, space);
    for (size_t length = strlen(line); length && strchr(space, line[length - 1]);)
      line[--length] = 0;
    if (*line && (*line == '=' || !strchr(line, '=')))
      klee_request_note(use->request, "ignoring '%s' in %s: it is not NAME=VALUE", line,
                        use->value);
    else if (*line)
      VECTOR_PUSH(settings->environment, names_intern(&settings->names, line));
  }
  VECTOR_FREE(contents);
  return read;
}

static bool show_folder(const struct use *use) {
  struct settings *settings = &use->request->settings;
  if (!file_is_folder(use->value))
    return refuse(use, "a folder");
  char *option = xformat("%s:.", use->value);
  VECTOR_PUSH(settings->host_folders, names_intern(&settings->names, option));
  free(option);
  return true;
}

enum { SEEDS = 0, REPLAYED = 1, IN_FOLDER = 2 };

static bool add_tests(const struct use *use) {
  struct klee_request *request = use->request;
  size_t before = request->test_paths.count;
  bool replays = use->flag->detail & REPLAYED;
  if (before && request->replays != replays)
    return modes_combine(MODE(KLEE_REPLAY) | MODE(KLEE_SEEDS), use->error);
  request->replays = replays;
  if (use->flag->detail & IN_FOLDER)
    ktest_list(use->value, &request->test_paths);
  else
    VECTOR_PUSH(request->test_paths, xstrdup(use->value));
  return request->test_paths.count > before || refuse(use, "a folder of .ktest files");
}

#define FIELD(name) offsetof(struct klee_request, name)
#define EXPLORE(name) FIELD(settings.explore.name)

// clang-format off
static const struct flag flags[] = {
  {"output-dir", "DIR", set_text, FIELD(output_folder), "a new folder (default: klee-out-N beside the program)"},
  {"entry-point", "NAME", set_text, FIELD(settings.entry), "the function to call in place of main"},
  {"link-llvm-lib", "FILE", add_text, FIELD(libraries), "more bitcode to link"},
  {"env-file", "FILE", read_variables, 0, "the environment, a NAME=VALUE on each line"},
  {"run-in-dir", "DIR", show_folder, 0, "start in a private copy of this folder"},
  {"optimize", "", set_optimize, 0, "inline small functions, which erases no bug"},

  {"max-time", "TIME", set_time, FIELD(settings.max_seconds), "stop after this long"},
  {"max-solver-time", "TIME", set_time, EXPLORE(solver.max_seconds), "give up on one query after this long"},
  {"max-memory", "MB", set_megabytes, EXPLORE(max_memory), "put states on disk to stay under this (default: 2000)"},
  {"max-instructions", "N", set_count, EXPLORE(max_instructions), "stop after this many instructions"},
  {"max-tests", "N", set_count, EXPLORE(max_tests), "stop after this many tests"},
  {"max-forks", "N", set_max_forks, EXPLORE(max_states), "fork only this many times"},
  {"max-depth", "N", set_count, EXPLORE(max_depth), "end a path after this many forks"},

  {"search", "NAME", add_searcher, 0, "a searcher; several take turns"},
  {"use-merge", "", set_switch, EXPLORE(obeys_merge_calls), "merge paths between klee_open_merge and klee_close_merge"},
  {"rng-initial-seed", "N", set_count, EXPLORE(random_seed), "the same seed gives the same tests"},
  {"solver-backend", "NAME", set_solver, 0, "z3, or the program stp (default: Tine's own)"},
  {"use-query-log", "LOGS", add_query_logs, 0, "solver:smt2 writes solver-queries.smt2"},
  {"use-independent-solver", "", set_technique, TECHNIQUE_INDEPENDENCE, "solve only related constraints (default: true)"},
  {"use-branch-cache", "", set_technique, TECHNIQUE_QUERY_CACHE, "remember answers (default: true)"},
  {"use-cex-cache", "", set_technique, TECHNIQUE_MODEL_CACHE, "try earlier models first (default: true)"},

  {"replay-ktest-file", "FILE", add_tests, REPLAYED, "run only this test, in the engine"},
  {"replay-ktest-dir", "DIR", add_tests, REPLAYED | IN_FOLDER, "the same for each test in a folder"},
  {"seed-file", "FILE", add_tests, SEEDS, "run this test before exploring"},
  {"seed-dir", "DIR", add_tests, SEEDS | IN_FOLDER, "the same for each test in a folder"},
  {"only-replay-seeds", "", set_switch, EXPLORE(only_given), "stop after the seeds"},
  {"only-seed", "", set_switch, EXPLORE(only_given), "the same"},

  {"check-div-zero", "", set_check, FINDING_DIVISION_BY_ZERO, "report division by zero (default: true)"},
  {"check-overshift", "", set_check, FINDING_INVALID_SHIFT, "report shifts that are too long (default: true)"},
  {"ubsan-runtime", "", set_check, FINDING_SIGNED_OVERFLOW, "report signed overflow; compile without -fsanitize"},
  {"silent-klee-assume", "", set_opposite, EXPLORE(false_assumptions_fail), "a klee_assume that cannot hold is no error"},
  {"emit-all-errors", "", set_switch, EXPLORE(repeat_findings), "report each path to an error, not only the first"},
  {"exit-on-error", "", set_switch, FIELD(exit_on_error), "stop at the first error, with status 1"},
  {"exit-on-error-type", "TYPE", add_stopping_error, FIELD(stopping_errors), "stop at an error of this type"},

  {"only-output-states-covering-new", "", set_switch, FIELD(only_new), "write tests only for errors and new coverage"},
  {"dump-states-on-halt", "", set_switch, FIELD(dump_states), "write tests for unfinished paths (default: true)"},
  {"write-no-tests", "", set_switch, FIELD(no_tests), "write neither .ktest nor .err files"},
  {"write-ktests", "", set_opposite, FIELD(no_test_files), "write .ktest files (default: true)"},
  {"write-xml-tests", "", set_switch, FIELD(xml_tests), "write tests in Test-Comp's format too"},
  {"xml-metadata-programfile", "NAME", set_text, FIELD(xml_program), "the program's name in metadata.xml"},
  {"xml-metadata-programhash", "HASH", set_text, FIELD(xml_hash), "its hash there"},
  {"output-stats", "", set_opposite, FIELD(no_stats), "write run.stats (default: true)"},
  {"output-istats", "", set_opposite, FIELD(no_istats), "write run.istats (default: true)"},
  {"warnings-only-to-file", "", set_switch, FIELD(quiet_warnings), "keep warnings off the screen"},
  {"version", "", set_switch, FIELD(version), "print the version"},
  {"help", "", set_switch, FIELD(settings.help), "print this help"},
};
// clang-format on

static bool read_switch(struct use *use) {
  use->on = !use->value || !*use->value || strcasecmp(use->value, "true") == 0 ||
            strcmp(use->value, "1") == 0;
  return use->on || strcasecmp(use->value, "false") == 0 || strcmp(use->value, "0") == 0 ||
         refuse(use, "true or false");
}

static bool note_idle(const struct use *use) {
  klee_request_note(use->request, "ignoring --%s: %s", use->flag->name, use->flag->help);
  return true;
}

// An idle flag's row is made up, and has its reason as its help.
static bool find_flag(const char *name, struct flag *found, struct error *error) {
  struct suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    *found = flags[i];
    if (strcmp(found->name, name) == 0)
      return true;
    suggestion_consider(&suggestion, found->name);
  }
  bool takes_value = false;
  const char *reason = idle_flag_reason(name, &takes_value);
  *found = (struct flag){name, takes_value ? "VALUE" : "", note_idle, 0, reason};
  if (reason)
    return true;
  if (text_starts_with(name, "sym-"))
    return fail(error, "--%s is an argument of the program, so it goes after the bitcode", name);
  if (suggestion.best)
    return fail(error, "unknown flag '--%s'; did you mean '--%s'?", name, suggestion.best);
  return fail(error, "unknown flag '--%s'; --help lists the flags", name);
}

// As with `tine run`, a limit on time or tests holds for one command. The last three flags are kept
// as the inputs and options that they have become.
static void note_if_lasting(const struct use *use) {
  static const char *const passing[] = {"output-dir",    "max-time",      "max-instructions",
                                        "max-tests",     "exit-on-error", "exit-on-error-type",
                                        "link-llvm-lib", "env-file",      "run-in-dir"};
  for (size_t i = 0; i < COUNT_OF(passing); i++)
    if (strcmp(use->flag->name, passing[i]) == 0)
      return;
  if (use->flag->apply != note_idle)
    klee_request_keep(use->request,
                      xformat(KLEE_WORD "=--%s=%s", use->flag->name, use->value ? use->value : ""));
}

size_t klee_flag_apply(struct klee_request *request, const char *const *words, size_t count,
                       struct error *error) {
  const char *start = words[0] + 1 + (words[0][1] == '-'), *equals = strchr(start, '=');
  const char *name = names_intern_span(&request->settings.names, start, strcspn(start, "="));
  struct flag flag;
  if (!find_flag(strcmp(name, "h") == 0 ? "help" : name, &flag, error))
    return 0;
  struct use use = {request, &flag, equals ? equals + 1 : NULL, false, error};
  size_t used = *flag.value && !equals ? 2 : 1;
  if (used > count)
    return fail(error, "--%s needs a value", name);
  if (used == 2)
    use.value = words[1];
  note_if_lasting(&use);
  return (*flag.value || read_switch(&use)) && flag.apply(&use) ? used : 0;
}

void klee_flags_print_help(struct terminal *terminal) {
  terminal_line(terminal, STYLE_STRONG, "usage: tine klee [FLAGS] BITCODE [ARGS]");
  terminal_line(terminal, STYLE_PLAIN, "KLEE's other flags are accepted, and ignored with a note.");
  terminal_end_line(terminal);
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    char *usage = xformat("  --%s%s%s", flags[i].name, *flags[i].value ? "=" : "", flags[i].value);
    terminal_print(terminal, STYLE_STRONG, "%-*s", HELP_INDENT, usage);
    terminal_line(terminal, STYLE_PLAIN, "%s", flags[i].help);
    free(usage);
  }
}

bool klee_flag_describe(size_t index, struct klee_flag_text *text) {
  if (index < COUNT_OF(flags))
    *text = (struct klee_flag_text){flags[index].name, flags[index].value, flags[index].help};
  return index < COUNT_OF(flags);
}

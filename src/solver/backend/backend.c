// Choosing among the general solvers, and their budgets.
#include "solver/backend/backend.h"

#include "base/text.h"
#include "solver/backend/process_backend.h"
#include "solver/backend/sat_backend.h"
#include "solver/backend/size.h"
#include "solver/backend/smtlib.h"
#include "solver/backend/z3/backend.h"

#include <malloc.h>

enum {
  MODEST_SIZE = 80000, // gates; merely loading more would spend the budget
  MODEST_CONFLICTS = 500,
  SMALL_SIZE = 10000, // a larger problem gets fewer conflicts, since each takes longer
  MODEST_Z3_RESOURCES = 200000,
  MODEST_PROCESS_SECONDS = 1, // another program's work cannot be counted
  KEEN_FACTOR = 16,
  // SAT is nearly always the faster, but Z3's rewriting settles some algebra that SAT never would.
  // So Z3 gets one turn, after which SAT goes on.
  FIRST_CONFLICTS = 20000,
  TURN_Z3_RESOURCES = 2000000,
  NO_LIMIT = 0,
  FORKED_Z3_SIZE = MODEST_SIZE, // from which a fork costs little beside the query
  // What a call to Z3 or to a process counts as.
  SMT_WORK = 1 << 20,
  SMT_GATE_WORK = 1 << 10,
};

struct backend {
  enum solver_backend kind;
  enum { ASKED_SAT, ASKED_Z3, ASKED_PROCESS } last;
  struct terms *terms;
  struct counters *counters;
  struct sat_backend *sat;
  struct z3_backend *z3;
  struct process_backend *process;
  struct deadline deadline;
  uint64_t size;     // of the problem
  bool holds_memory; // from earlier queries
};

struct backend *backend_new(enum solver_backend kind, struct terms *terms,
                            struct counters *counters) {
  struct backend *backend = xmalloc(sizeof *backend);
  *backend = (struct backend){.kind = kind,
                              .terms = terms,
                              .counters = counters,
                              .sat = sat_backend_new(terms, counters),
                              .z3 = z3_backend_new(terms),
                              .process = process_backend_new(kind, terms, counters)};
  return backend;
}

void backend_free(struct backend *backend) {
  sat_backend_free(backend->sat);
  z3_backend_free(backend->z3);
  process_backend_free(backend->process);
  free(backend);
}

void backend_purge(struct backend *backend) {
  sat_backend_reset(backend->sat);
  z3_backend_purge(backend->z3);
}

void backend_shrink(struct backend *backend) {
  sat_backend_reset(backend->sat);
  z3_backend_shrink(backend->z3);
  process_backend_stop(backend->process);
}

void backend_stop_process(struct backend *backend) { process_backend_stop(backend->process); }

static enum answer ask_sat(struct backend *backend, int conflict_limit) {
  backend->last = ASKED_SAT;
  backend->counters->sat_queries++;
  return sat_backend_solve(backend->sat, conflict_limit);
}

static enum answer ask_z3(struct backend *backend, struct problem problem, int resource_limit) {
  if (deadline_has_passed(&backend->deadline))
    return ANSWER_UNKNOWN;
  backend->last = ASKED_Z3;
  backend->counters->z3_queries++;
  backend->counters->work += SMT_WORK + SMT_GATE_WORK * backend->size;
  return (backend->size > FORKED_Z3_SIZE ? z3_backend_check_forked : z3_backend_check)(
      backend->z3, problem.conditions, problem.count, (uint32_t)resource_limit, backend->deadline);
}

static enum answer ask_process(struct backend *backend, int seconds) {
  backend->last = ASKED_PROCESS;
  backend->counters->work += SMT_WORK + SMT_GATE_WORK * backend->size;
  return process_backend_solve(backend->process, deadline_within(backend->deadline, seconds));
}

static enum answer ask_sat_first(struct backend *backend, struct problem problem, int budget) {
  enum sat_load load =
      sat_backend_load(backend->sat, problem.conditions, problem.count, backend->deadline);
  if (load == SAT_ABANDONED && backend->kind == BACKEND_SAT)
    return ANSWER_UNKNOWN;
  if (load != SAT_LOADED)
    return ask_z3(backend, problem, budget * MODEST_Z3_RESOURCES);
  if (budget || backend->kind == BACKEND_SAT)
    return ask_sat(backend, (int)((uint64_t)budget * MODEST_CONFLICTS * SMALL_SIZE /
                                  max_u64(backend->size, SMALL_SIZE)));
  enum answer answer = ask_sat(backend, FIRST_CONFLICTS);
  if (answer == ANSWER_UNKNOWN)
    answer = ask_z3(backend, problem, TURN_Z3_RESOURCES);
  if (answer == ANSWER_UNKNOWN && !deadline_has_passed(&backend->deadline))
    answer = ask_sat(backend, NO_LIMIT);
  return answer;
}

static enum answer ask(struct backend *backend, struct problem problem, enum effort effort) {
  if (deadline_has_passed(&backend->deadline))
    return ANSWER_UNKNOWN;
  int budget = effort == EFFORT_MODEST ? 1 : effort == EFFORT_KEEN ? KEEN_FACTOR : NO_LIMIT;
  backend->size = problem_size(backend->terms, problem);
  if (budget && backend->size > (uint64_t)budget * MODEST_SIZE)
    return ANSWER_UNKNOWN;
  if (backend->kind == BACKEND_AUTO || backend->kind == BACKEND_SAT)
    return ask_sat_first(backend, problem, budget);
  if (backend->kind != BACKEND_Z3 &&
      process_backend_load(backend->process, problem.conditions, problem.count))
    return ask_process(backend, budget * MODEST_PROCESS_SECONDS);
  return ask_z3(backend, problem, budget * MODEST_Z3_RESOURCES);
}

static bool lacks_memory(const struct deadline *deadline) {
  return deadline->memory && *deadline->lacks_memory;
}

static void give_back_memory(struct backend *backend) {
  backend_shrink(backend);
  malloc_trim(0);
  memory_measure(backend->deadline.memory);
  backend->holds_memory = false;
}

enum answer backend_check(struct backend *backend, struct problem problem, enum effort effort,
                          struct deadline deadline) {
  backend->deadline = deadline;
  // What does not fit beside the remains of earlier queries may fit alone.
  for (bool may_retry = backend->holds_memory;; may_retry = false) {
    if (deadline.memory)
      *deadline.lacks_memory = false;
    backend->holds_memory = true;
    enum answer answer = ask(backend, problem, effort);
    if (answer != ANSWER_UNKNOWN || !lacks_memory(&deadline))
      return answer;
    give_back_memory(backend);
    if (!may_retry)
      return answer;
  }
}

bool backend_input(struct backend *backend, uint32_t index, uint8_t *value) {
  switch (backend->last) {
  case ASKED_SAT: return sat_backend_input(backend->sat, term_input(backend->terms, index), value);
  case ASKED_PROCESS: return process_backend_input(backend->process, index, value);
  default: *value = z3_backend_input(backend->z3, index); return true;
  }
}

bool backend_needed(struct backend *backend, size_t position) {
  return backend->last != ASKED_SAT || sat_backend_needed(backend->sat, position);
}

char *backend_script(struct backend *backend, struct problem problem, enum answer status) {
  struct smtlib_writer writer = {.terms = backend->terms};
  text_append_format(&writer.text, "(set-info :status %s)\n", smtlib_answer_word(status));
  char *script = smtlib_write_problem(&writer, problem.conditions, problem.count)
                     ? text_take(&writer.text)
                     : z3_backend_script(backend->z3, problem.conditions, problem.count,
                                         smtlib_answer_word(status));
  smtlib_writer_free(&writer);
  return script;
}

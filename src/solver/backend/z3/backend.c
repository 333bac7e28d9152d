// Queries to Z3, and the limits on them.
//
// The context keeps every expression that it has made, so it is replaced once enough of them are
// dead. It is also replaced after an interrupt, which can leave it refusing further work.
#include "solver/backend/z3/backend.h"
#include "base/map.h"
#include "base/wire.h"
#include "solver/backend/subprocess.h"
#include "solver/backend/z3/translate.h"
#include "term/eval.h"

#include <pthread.h>
#ifdef TINE_SANITIZED
#include <sanitizer/lsan_interface.h>
#endif

enum {
  MAX_GARBAGE = 1 << 18,
  NODES_BETWEEN_POLLS = 256,
  POLL_NANOSECONDS = 2 * 1000 * 1000,
  SECOND_NANOSECONDS = 1000 * 1000 * 1000,
};

struct z3_backend {
  struct z3_translation translation; // its context is NULL until the first check
  Z3_solver solver;
  struct map model;        // by the number of the input, plus one
  uint32_t resource_limit; // that the solver has been given
  size_t garbage;
  struct deadline deadline;
  // Shared with the watcher thread, which lives for one check.
  pthread_mutex_t mutex;
  pthread_cond_t finished;
  bool is_checking, was_interrupted;
};

struct z3_backend *z3_backend_new(const struct terms *terms) {
  struct z3_backend *backend = xcalloc(1, sizeof *backend);
  backend->translation.terms = terms;
  pthread_mutex_init(&backend->mutex, NULL);
  pthread_cond_init(&backend->finished, NULL);
  return backend;
}

void z3_backend_shrink(struct z3_backend *backend) {
  Z3_context context = backend->translation.context;
  if (!context)
    return;
  Z3_solver_dec_ref(context, backend->solver);
  Z3_del_context(context);
  z3_translation_free(&backend->translation);
  backend->translation.context = NULL;
  backend->garbage = 0;
  backend->was_interrupted = false;
}

void z3_backend_free(struct z3_backend *backend) {
  if (!backend)
    return;
  z3_backend_shrink(backend);
  map_free(&backend->model);
  pthread_mutex_destroy(&backend->mutex);
  pthread_cond_destroy(&backend->finished);
  free(backend);
}

void z3_backend_purge(struct z3_backend *backend) {
  backend->garbage += z3_translation_purge(&backend->translation);
}

static void configure(struct z3_backend *backend, uint32_t resource_limit) {
  Z3_context context = backend->translation.context;
  Z3_params params = Z3_mk_params(context);
  Z3_params_inc_ref(context, params);
  Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, "ctrl_c"), false);
  Z3_params_set_uint(context, params, Z3_mk_string_symbol(context, "rlimit"), resource_limit);
  Z3_solver_set_params(context, backend->solver, params);
  Z3_params_dec_ref(context, params);
  backend->resource_limit = resource_limit;
}

// Lowers floating point to bit-vectors, and then uses Z3's strategy for those.
static Z3_solver make_solver(Z3_context context) {
  static const char *const steps[] = {"simplify", "fpa2bv", "simplify", "ackermannize_bv", "qfbv"};
  Z3_tactic tactic = Z3_tactic_skip(context);
  Z3_tactic_inc_ref(context, tactic);
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    Z3_tactic step = Z3_mk_tactic(context, steps[i]);
    Z3_tactic_inc_ref(context, step);
    Z3_tactic longer = Z3_tactic_and_then(context, tactic, step);
    Z3_tactic_inc_ref(context, longer);
    Z3_tactic_dec_ref(context, step);
    Z3_tactic_dec_ref(context, tactic);
    tactic = longer;
  }
  Z3_solver solver = Z3_mk_solver_from_tactic(context, tactic);
  Z3_solver_inc_ref(context, solver);
  Z3_tactic_dec_ref(context, tactic);
  return solver;
}

// Z3 4.8 itself leaks a little when it lowers some floating-point queries.
static Z3_lbool solver_check(const struct z3_backend *backend) {
#ifdef TINE_SANITIZED
  __lsan_disable();
#endif
  Z3_lbool result = Z3_solver_check(backend->translation.context, backend->solver);
#ifdef TINE_SANITIZED
  __lsan_enable();
#endif
  return result;
}

static void prepare(struct z3_backend *backend, uint32_t resource_limit) {
  if (backend->was_interrupted || backend->garbage > MAX_GARBAGE)
    z3_backend_shrink(backend);
  bool is_new = !backend->translation.context;
  if (is_new) {
    Z3_config config = Z3_mk_config();
    backend->translation.context = Z3_mk_context(config);
    Z3_del_config(config);
    // Z3 reports giving up as an error, and its default handler would end the process.
    Z3_set_error_handler(backend->translation.context, NULL);
    backend->solver = make_solver(backend->translation.context);
  }
  if (is_new || resource_limit != backend->resource_limit)
    configure(backend, resource_limit);
}

// Interrupts again at every poll, because Z3 can miss an interrupt that comes as it starts.
static void *watch(void *argument) {
  struct z3_backend *backend = argument;
  pthread_mutex_lock(&backend->mutex);
  while (backend->is_checking) {
    if (deadline_has_passed(&backend->deadline)) {
      backend->was_interrupted = true;
      Z3_interrupt(backend->translation.context);
    }
    struct timespec wake;
    clock_gettime(CLOCK_MONOTONIC, &wake);
    wake.tv_nsec += POLL_NANOSECONDS;
    wake.tv_sec += wake.tv_nsec / SECOND_NANOSECONDS;
    wake.tv_nsec %= SECOND_NANOSECONDS;
    pthread_cond_clockwait(&backend->finished, &backend->mutex, CLOCK_MONOTONIC, &wake);
  }
  pthread_mutex_unlock(&backend->mutex);
  return NULL;
}

static Z3_lbool watched_check(struct z3_backend *backend) {
  pthread_t watcher;
  backend->is_checking = true;
  if (pthread_create(&watcher, NULL, watch, backend))
    return Z3_L_UNDEF;
  Z3_lbool result = solver_check(backend);
  pthread_mutex_lock(&backend->mutex);
  backend->is_checking = false;
  pthread_cond_signal(&backend->finished);
  pthread_mutex_unlock(&backend->mutex);
  pthread_join(watcher, NULL);
  return backend->was_interrupted ? Z3_L_UNDEF : result;
}

static bool assert_condition(struct z3_backend *backend, term_t condition) {
  Z3_context context = backend->translation.context;
  Z3_ast translated = NULL;
  while (!translated) {
    if (deadline_has_passed(&backend->deadline))
      return false;
    translated = z3_translate(&backend->translation, condition, NODES_BETWEEN_POLLS);
  }
  Z3_solver_assert(context, backend->solver, translated);
  return Z3_get_error_code(context) == Z3_OK;
}

static bool read_model(struct z3_backend *backend) {
  Z3_context context = backend->translation.context;
  Z3_model model = Z3_solver_get_model(context, backend->solver);
  if (!model)
    return false;
  Z3_model_inc_ref(context, model);
  for (unsigned i = 0; i < Z3_model_get_num_consts(context, model); i++) {
    Z3_func_decl constant = Z3_model_get_const_decl(context, model, i);
    Z3_symbol name = Z3_get_decl_name(context, constant);
    if (Z3_get_symbol_kind(context, name) != Z3_INT_SYMBOL)
      continue;
    // Z3's own constants can have numbers for names too, so the input is looked up afresh.
    uint32_t index = (uint32_t)Z3_get_symbol_int(context, name);
    Z3_ast value = NULL;
    unsigned byte = 0;
    if (Z3_model_eval(context, model, z3_input(context, index), false, &value) &&
        Z3_is_numeral_ast(context, value) && Z3_get_numeral_uint(context, value, &byte))
      map_put(&backend->model, (uint64_t)index + 1, byte);
    backend->garbage++;
  }
  Z3_model_dec_ref(context, model);
  return true;
}

static uint8_t model_input(const void *backend, uint32_t index) {
  return (uint8_t)map_get(&((const struct z3_backend *)backend)->model, (uint64_t)index + 1);
}

static bool model_holds(const struct z3_backend *backend, const term_t *conditions, size_t count) {
  struct evaluator evaluator = {0};
  evaluator_start(&evaluator, backend->translation.terms, model_input, backend);
  size_t held = 0;
  while (held < count && evaluate(&evaluator, conditions[held]))
    held++;
  evaluator_free(&evaluator);
  return held == count;
}

static enum answer decide(struct z3_backend *backend, const term_t *conditions, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!assert_condition(backend, conditions[i]))
      return ANSWER_UNKNOWN;
  Z3_lbool result = watched_check(backend);
  if (result != Z3_L_TRUE)
    return result == Z3_L_FALSE ? ANSWER_INFEASIBLE : ANSWER_UNKNOWN;
  return read_model(backend) &&
                 (!backend->translation.has_unknowns || model_holds(backend, conditions, count))
             ? ANSWER_FEASIBLE
             : ANSWER_UNKNOWN;
}

enum answer z3_backend_check(struct z3_backend *backend, const term_t *conditions, size_t count,
                             uint32_t resource_limit, struct deadline deadline) {
  backend->deadline = deadline;
  map_clear(&backend->model);
  if (deadline_has_passed(&backend->deadline))
    return ANSWER_UNKNOWN;
  prepare(backend, resource_limit);
  Z3_solver_push(backend->translation.context, backend->solver);
  enum answer answer = decide(backend, conditions, count);
  Z3_solver_pop(backend->translation.context, backend->solver, 1);
  return answer;
}

struct forked_check {
  struct z3_backend *backend;
  const term_t *conditions;
  size_t count;
  uint32_t resource_limit;
};

static void check_and_reply(void *context, byte_vector *reply) {
  const struct forked_check *check = context;
  wire_put(reply, z3_backend_check(check->backend, check->conditions, check->count,
                                   check->resource_limit, (struct deadline){0}));
  MAP_EACH (entry, check->backend->model) {
    wire_put(reply, entry->key);
    wire_put(reply, entry->value);
  }
}

enum answer z3_backend_check_forked(struct z3_backend *backend, const term_t *conditions,
                                    size_t count, uint32_t resource_limit,
                                    struct deadline deadline) {
  struct forked_check check = {backend, conditions, count, resource_limit};
  byte_vector reply = {0};
  enum answer answer = ANSWER_UNKNOWN;
  map_clear(&backend->model);
  if (subprocess_call(check_and_reply, &check, &deadline, &reply)) {
    struct wire wire = wire_of(&reply);
    answer = wire_get(&wire);
    while (wire_left(&wire)) {
      uint64_t key = wire_get(&wire);
      map_put(&backend->model, key, wire_get(&wire));
    }
  }
  VECTOR_FREE(reply);
  return answer;
}

uint8_t z3_backend_input(struct z3_backend *backend, uint32_t index) {
  return model_input(backend, index);
}

char *z3_backend_script(struct z3_backend *backend, const term_t *conditions, size_t count,
                        const char *status) {
  prepare(backend, backend->resource_limit);
  Z3_context context = backend->translation.context;
  Z3_ast *translated = (Z3_ast *)xcalloc(count, sizeof *translated);
  for (size_t i = 0; i < count; i++)
    translated[i] = z3_translate(&backend->translation, conditions[i], SIZE_MAX);
  char *script =
      xformat("%s", Z3_benchmark_to_smtlib_string(context, "", "ALL", status, "", (unsigned)count,
                                                  translated, Z3_mk_true(context)));
  free((void *)translated);
  return script;
}

#include "solver/backend/process_backend.h"

#include "base/system/coprocess.h"
#include "base/text.h"
#include "solver/backend/smtlib.h"

enum { LONGEST_REPLY = 64 << 20 };

static const struct dialect {
  const char *arguments[4];
  // It takes one problem, answers at the end of its input, and prints its model in its own way.
  bool is_early_boolector;
} dialects[BACKEND_COUNT] = {
    [BACKEND_CVC5] = {.arguments = {"cvc5", "--lang=smt2", "--bitblast=eager"}},
    [BACKEND_BOOLECTOR] = {.arguments = {"boolector", "--smt2", "-m"}, .is_early_boolector = true},
    [BACKEND_STP] = {.arguments = {"stp", "--SMTLIB2"}},
    [BACKEND_BITWUZLA] = {.arguments = {"bitwuzla", "--lang", "smt2"}},
};

struct process_backend {
  const struct dialect *dialect;
  struct counters *counters;
  struct coprocess process;
  struct smtlib_writer writer;
  byte_vector reply;
  struct deadline deadline;
  struct map model;
};

const char *solver_backend_program(enum solver_backend kind) { return dialects[kind].arguments[0]; }

struct process_backend *process_backend_new(enum solver_backend kind, const struct terms *terms,
                                            struct counters *counters) {
  struct process_backend *backend = xcalloc(1, sizeof *backend);
  backend->dialect = &dialects[kind];
  backend->counters = counters;
  backend->writer.terms = terms;
  backend->writer.lacks_define_fun = backend->dialect->is_early_boolector;
  return backend;
}

void process_backend_stop(struct process_backend *backend) {
  memory_remove_child(backend->deadline.memory, backend->process.child);
  coprocess_stop(&backend->process);
}

static bool start(struct process_backend *backend) {
  if (!coprocess_start(&backend->process, backend->dialect->arguments))
    return false;
  memory_add_child(backend->deadline.memory, backend->process.child, false);
  return true;
}

void process_backend_free(struct process_backend *backend) {
  process_backend_stop(backend);
  smtlib_writer_free(&backend->writer);
  VECTOR_FREE(backend->reply);
  map_free(&backend->model);
  free(backend);
}

bool process_backend_load(struct process_backend *backend, const term_t *conditions, size_t count) {
  byte_vector *text = &backend->writer.text;
  text->count = 0;
  if (!backend->dialect->is_early_boolector)
    text_append_format(text, "%s(set-option :produce-models true)\n",
                       backend->process.child ? "(reset)\n" : "");
  bool written = smtlib_write_problem(&backend->writer, conditions, count);
  if (backend->dialect->is_early_boolector)
    text_append_format(text, "(exit)\n");
  return written;
}

static struct smtlib_reply reply_of(const struct process_backend *backend) {
  return (struct smtlib_reply){backend->reply.at, backend->reply.at + backend->reply.count};
}

typedef enum reading reader(struct process_backend *backend, enum answer *answer, bool has_ended);

static enum reading read_answer(struct process_backend *backend, enum answer *answer,
                                bool has_ended) {
  struct smtlib_reply reply = reply_of(backend);
  enum reading reading = smtlib_read_answer(&reply, answer);
  if (reading != READING_DONE)
    return reading;
  if (*answer != ANSWER_FEASIBLE || !backend->dialect->is_early_boolector)
    return smtlib_is_blank(reply) ? READING_DONE : READING_NONSENSE;
  return has_ended ? smtlib_read_model(reply, true, &backend->model) : READING_NEEDS_MORE;
}

static enum reading read_model(struct process_backend *backend, enum answer *answer,
                               bool has_ended) {
  (void)has_ended;
  *answer = ANSWER_FEASIBLE;
  return smtlib_read_model(reply_of(backend), false, &backend->model);
}

// Sends the writer's text, and reads the reply. Whatever goes wrong, the answer is unknown.
static enum answer converse(struct process_backend *backend, reader *read) {
  const uint8_t *text = backend->writer.text.at;
  size_t unsent = backend->writer.text.count;
  enum answer answer = ANSWER_UNKNOWN;
  enum reading reading = READING_NEEDS_MORE;
  backend->reply.count = 0;
  while (reading == READING_NEEDS_MORE && !deadline_has_passed(&backend->deadline)) {
    bool has_ended = !coprocess_exchange(&backend->process, &text, &unsent, &backend->reply);
    if (!unsent && backend->dialect->is_early_boolector)
      coprocess_close_input(&backend->process);
    if (backend->reply.count)
      reading = read(backend, &answer, has_ended);
    // An answer that comes before the whole question is an answer to something else.
    if (reading == READING_DONE ? unsent : has_ended || backend->reply.count > LONGEST_REPLY)
      reading = READING_NONSENSE;
  }
  backend->counters->process_failures += reading == READING_NONSENSE;
  if (reading != READING_DONE || backend->dialect->is_early_boolector)
    process_backend_stop(backend);
  return reading == READING_DONE ? answer : ANSWER_UNKNOWN;
}

enum answer process_backend_solve(struct process_backend *backend, struct deadline deadline) {
  backend->counters->process_queries++;
  backend->deadline = deadline;
  map_clear(&backend->model);
  if (!backend->process.child && !start(backend)) {
    backend->counters->process_failures++;
    return ANSWER_UNKNOWN;
  }
  enum answer answer = converse(backend, read_answer);
  if (answer != ANSWER_FEASIBLE || !backend->process.child || !backend->writer.inputs.count)
    return answer;
  backend->writer.text.count = 0;
  smtlib_write_model_request(&backend->writer);
  return converse(backend, read_model);
}

bool process_backend_input(const struct process_backend *backend, uint32_t index, uint8_t *value) {
  const uint64_t *found = map_find(&backend->model, (uint64_t)index + 1);
  *value = found ? (uint8_t)*found : 0;
  return found;
}

#include "features/fuzz/traces.h"

#include "exec/branch.h"
#include "exec/memory/access.h"

enum {
  PATIENCE = 12,       // branches that a fork goes on for, with nothing new
  MOST_WEIGHT = 64,    // of a term that stays symbolic
  HARD_WEIGHT = 8,     // of a product, a quotient or a float
  FIRST_RETRY = 4,     // of a way that has been taken
  FREE_TRIES = 6,      // for an edge that no input takes
  SMALL_TABLE = 256,   // bytes
  MOST_FORKS = 256,    // of one turn
  MOST_WAYS = 1 << 21, // that are remembered
  TAKEN = 1U << 30,
};

// A state's part.
struct trace {
  uint64_t way; // by which it was forked; 0 for the input's own path
  uint32_t idle;
  uint32_t place; // among the entries of a table that it is one of the forks for, from 1
};

static struct trace *trace_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_traces);
}

// A loop that matches a keyword compares with another character each time, so that counts too.
static uint64_t key_of(struct exec *exec, struct way_name way) {
  const struct instruction *at = exec->at;
  uint64_t character = 0;
  for (unsigned side = 0; side < 2 && at->op == OP_BRANCH_EQ; side++) {
    const struct value *value = exec_operand(exec, side ? at->b : at->a);
    character = !value->tag && value->bits <= UINT8_MAX ? value->bits : character;
  }
  uint32_t calls = current_call_path(exec);
  uint64_t place = (uint64_t)exec->call_paths.at[calls].folded << 32 | exec_index(exec, at);
  return digest_add(place, character << 32 | way.label) | 1;
}

// An edge of the running instruction that leads there and that no input takes, or 0.
static uint32_t missing_edge(const struct exec *exec, const struct instruction *next) {
  uint32_t first = exec->edges.firsts[exec_index(exec, exec->at)], missing = 0;
  for (uint32_t side = 0; first && side < edges_of_choice(exec->at); side++)
    if (edge_target(exec->program, exec->at, side) == exec_index(exec, next)) {
      if (traces_of(exec)->taken[first + side])
        return 0;
      missing = first + side;
    }
  return missing;
}

static bool is_square(uint64_t number) {
  uint64_t root = (uint64_t)__builtin_sqrt((double)number);
  return root * root == number;
}

static bool may_fork(struct exec *exec, struct way_name way, const struct instruction *next) {
  struct traces *traces = traces_of(exec);
  if (exec->forks->count >= MOST_FORKS)
    return false;
  uint64_t *offers = map_slot(&traces->ways, key_of(exec, way));
  // Each entry of such a table may lead somewhere else, as in a hash table of keywords.
  const struct trace *trace = trace_of(exec, exec->state);
  if (traces->reads_table == exec->at && trace->place && trace->way == key_of(exec, way))
    return trace->place < SMALL_TABLE;
  if (traces->reads_table == exec->at && !trace->way)
    return is_square(++*offers % TAKEN);
  uint32_t edge = missing_edge(exec, next);
  uint64_t offer = ++*offers % TAKEN;
  if (*offers >= TAKEN && !edge) // it may lead further from another input
    return !trace->place && offer >= FIRST_RETRY && !(offer & (offer - 1));
  bool is_due = offer && !(offer & (offer - 1));
  if (edge && (is_due || traces->tries[edge] < FREE_TRIES)) {
    traces->tries[edge] += traces->tries[edge] < UINT8_MAX;
    return true;
  }
  return is_due;
}

static bool note_taken(struct exec *exec, uint64_t key) {
  uint64_t *offers = map_slot(&traces_of(exec)->ways, key);
  bool is_new = *offers < TAKEN;
  *offers |= TAKEN;
  return is_new;
}

void trace_note_solved(struct exec *exec, const struct state *fork) {
  if (trace_of(exec, fork)->way)
    note_taken(exec, trace_of(exec, fork)->way);
}

static void take_way(struct exec *exec, struct state *state, struct way_name way, bool has_others) {
  struct trace *trace = trace_of(exec, state);
  if (state != exec->state) {
    *trace = (struct trace){key_of(exec, way), 0,
                            traces_of(exec)->reads_table == exec->at ? trace->place + 1 : 0};
  } else if (has_others) {
    trace->idle = note_taken(exec, key_of(exec, way)) ? 0 : trace->idle + 1;
    trace->place = 0;
  }
}

static bool is_patient(struct exec *exec, struct value subject) {
  (void)subject;
  const struct trace *trace = trace_of(exec, exec->state);
  return !trace->way || trace->idle < PATIENCE || exec_end(exec, ENDING_DROPPED);
}

// What is left of the budget after the term, taken as a tree.
// NOLINTNEXTLINE(misc-no-recursion): the budget limits its depth
static int weigh(const struct terms *terms, term_t term, int budget) {
  const struct term_node *node = term_node(terms, term);
  if (node->op == TERM_CONSTANT)
    return budget;
  bool is_hard = (node->op >= TERM_MUL && node->op <= TERM_SREM) ||
                 (node->op >= TERM_FADD && node->op <= TERM_FDIV) || node->op == TERM_TABLE;
  budget -= is_hard ? HARD_WEIGHT : 1;
  if (node->op == TERM_TABLE && budget >= 0)
    return weigh(terms, node->children[0], budget);
  for (unsigned i = 0; i < node->arity && budget >= 0; i++)
    budget = weigh(terms, node->operands[i], budget);
  return budget;
}

// An instruction that has made one costly term is likely to be part of a hash.
static void drop_if_costly(struct exec *exec, bool has_run) {
  const struct instruction *at = exec->at;
  struct traces *traces = traces_of(exec);
  bool computes = (at->op >= OP_ADD && at->op <= OP_ASHR) || at->op == OP_TERM ||
                  at->op == OP_SELECT || at->op == OP_LOAD;
  if (!has_run || !computes || at->width > 64 || exec->thread->next != at + 1)
    return;
  struct value *result = exec_operand(exec, at->result);
  if (!value_is_term(*result) || result->shadow ||
      (!map_find(&traces->costly, exec_index(exec, at)) &&
       weigh(exec->terms, result->term, MOST_WEIGHT) >= 0))
    return;
  if (at->op != OP_LOAD)
    map_put(&traces->costly, exec_index(exec, at), true);
  *result = value_pointer(path_evaluate(exec->solver, exec->state->path, result->term),
                          value_origin(*result));
}

static bool keeps_index(struct exec *exec, term_t index, const struct object *object,
                        enum access_kind kind) {
  bool is_table = object && object->read_only && object->size <= SMALL_TABLE;
  traces_of(exec)->reads_table = is_table ? exec->at : NULL;
  return kind == ACCESS_READ && solver_reads_one_byte(exec->solver, index);
}

static bool fix_size(struct exec *exec, struct value size) {
  if (value_is_term(size))
    split(exec, size.term);
  return true;
}

static void fix_length(struct exec *exec, struct access *access, struct value size,
                       enum access_kind kind) {
  (void)access, (void)kind;
  fix_size(exec, size);
}

void traces_forget(struct exec *exec) { map_clear(&traces_of(exec)->ways); }

void traces_switch(struct exec *exec, bool is_on) {
  struct traces *traces = traces_of(exec);
  if (!traces->tries)
    traces->tries = xcalloc(exec->edges.branches.count, 1);
  if (traces->ways.count > MOST_WAYS)
    traces_forget(exec);
  exec->holds_compiler = is_on;
  feature_listen(exec, FEATURE_traces, is_on);
}

static void free_own(struct exec *exec) {
  free(traces_of(exec)->tries);
  map_free(&traces_of(exec)->ways);
  map_free(&traces_of(exec)->costly);
}

const struct feature traces_feature = {
    .name = "traces",
    .size = sizeof(struct traces),
    .free = free_own,
    .part.size = sizeof(struct trace),
    .on = {.may_fork = may_fork,
           .way_taken = take_way,
           .branch = is_patient,
           .after_step = drop_if_costly,
           .keeps_index = keeps_index,
           .allocates = fix_size,
           .accessed = fix_length},
};

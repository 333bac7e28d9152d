// The executor's insides, shared by the files of this folder.
//
// The interpreter does what is concrete, and calls a function here for anything else. A function
// that returns a bool returns false when the state has ended. One that may fork does so before it
// changes anything, because the fork runs the same instruction again, on the other side.
#pragma once
#include "exec/allocate.h"
#include "exec/checks.h"
#include "exec/exec.h"
#include "exec/fuzz_calls.h"
#include "exec/handlers.h"
#include "exec/reduce/reduce.h"
#include "exec/subobject.h"
#include "exec/threads/threads.h"
#include "exec/values.h"

enum {
  STACK_LIMIT = 8 << 20,     // Linux's default
  MAX_INPUT_BYTES = 4 << 20, // each is a term, so this bounds what one call can allocate
  CULPRIT_WIDTH = 32,        // of the shadow of a poison value
};

// A chain of calls, as a node of a tree.
struct call_path {
  uint32_t parent, call;
  uint32_t folded; // the same chain without its recursion
};

// Why the interpreter stops before an instruction.
enum watch {
  WATCH_JOIN = 1,
  WATCH_CYCLE_CHECK = 2,
  WATCH_LAPS = 4,
  WATCH_LAZY_RETURN = 8,
  WATCH_CHANGE = 16
};

// What coverage.c knows of an instruction.
struct waypoint {
  uint16_t repeats_left; // 0 unless it is a branch target that goes on trails
  uint16_t bit;
  uint8_t handler, watches;
  uint8_t orphanings : 6;
  bool is_insured : 1; // it is an orphan only in case a merged path gets no test
  bool is_orphan : 1;  // it ran only on paths that got no test
};

struct index_site {
  uint64_t work, forks_saved;
  uint64_t charged_at; // so that one condition is charged once
};

// What index_fork.c knows.
struct index_forks {
  VECTOR(struct index_site) sites;
  struct map site_numbers; // from an instruction, counted from 1
  struct map makers;       // from a term that chooses among places, to its site's number
  uint64_t collections, work_charged;
  struct map visited;
  u32_vector stack;
};

struct exec {
  struct program *program;
  struct terms *terms;
  struct solver *solver;
  struct pool *pool;
  struct counters *counters;
  struct exec_options options;
  struct exec_hooks hooks;
  unsigned pointer_width;

  struct state *state; // the one that runs, or ran last
  struct thread *thread;
  struct instruction *at; // the instruction that is running
  state_vector *forks;
  int64_t budget;  // of instructions, until the turn ends or the profile takes a sample
  int64_t reserve; // the rest of the turn
  // Why the interpreter has returned early: the state has opened a region, is where someone waits
  // for it, or has more of its script to follow.
  enum { REQUEST_NONE, REQUEST_REGION, REQUEST_ARRIVAL, REQUEST_SCRIPT } request;

  struct coverage coverage;
  struct waypoint *waypoints;
  uint32_t trail_bits;
  VECTOR(struct call_path) call_paths;
  struct map call_path_children;
  struct map warned;
  struct map constant_mirrors; // from an address to its object
  struct map routes;           // that some state has taken
  struct map repeats;          // how often each side of a branch has been offered, on long paths
  struct host_files host_files;
  struct fuzz_calls fuzz_calls;
  struct value watched_output[3];      // the pointers that __tine_watch_output was given
  const struct function *keeper;       // of promises; NULL until one is made
  const struct function *exit_catcher; // NULL unless versions are compared
  uint64_t watched_objects;            // the origin of what __tine_watch_objects was given
  VECTOR(term_t) entries;              // room to build a table in
  struct index_forks index_forks;
  struct reducer reducer;
  struct lineages lineages;
  struct thread_search thread_search;
  struct profile profile;
  fork_tree fork_tree;
  struct subobjects subobjects;
  struct map capped_sizes; // the locations at which a size had too many values
  struct pager pager;
};

static inline struct value *exec_operand(const struct exec *exec, operand which) {
  char *base = operand_is_constant(which) ? (char *)exec->program->constants.at - 1
                                          : (char *)exec->thread->frame->registers;
  return (struct value *)(base + which);
}

static inline struct value exec_argument(const struct exec *exec, uint32_t index) {
  return *exec_operand(exec, exec->program->operands.at[exec->at->b + index]);
}

static inline uint32_t exec_index(const struct exec *exec, const struct instruction *instruction) {
  return (uint32_t)(instruction - exec->program->code.at);
}

static inline term_t exec_size(const struct exec *exec, uint64_t size) {
  return term_constant(exec->terms, exec->pointer_width, size);
}

static inline term_t exec_object_size(const struct exec *exec, const struct object *object) {
  return object->size_term ? object->size_term : exec_size(exec, object->size);
}

static inline bool exec_end(struct exec *exec, enum ending ending) {
  exec->state->ending = ending;
  return false;
}

// Whether what the state does is only supposed, so that it reports nothing and covers nothing.
static inline bool exec_is_supposing(const struct exec *exec) {
  return UNLIKELY(exec->reducer.recording || exec->state->reduced.lazy) &&
         (exec->reducer.recording || lazy_is_abstract(exec->state));
}

// exec.c

void exec_switch(struct exec *exec, struct state *state);
// Makes it the running state, unless it stays pending or is infeasible. exec_leave follows if so.
bool exec_enter(struct exec *exec, struct state *state);
void exec_leave(struct exec *exec);
// Runs it for about that many instructions, or until it ends or arrives.
void exec_advance(struct exec *exec, int64_t instructions);
// A copy that has `path`, and takes no part in merging or pruning.
struct state *exec_snapshot(struct exec *exec, const struct state *state, struct path *path);

// interpret.c and handlers.c

// Runs the state until it ends or the budget is spent.
void interpret(struct exec *exec);
uint8_t handler_choose(const struct program *program, const struct instruction *at);

// coverage.c

// Gives every instruction its first handler.
void coverage_start(struct exec *exec);
// For an instruction that has been edited.
void coverage_renew_handler(struct exec *exec, struct instruction *at);
void watch_add(struct exec *exec, struct instruction *at, enum watch watch);
void watch_remove(struct exec *exec, struct instruction *at, enum watch watch);
// Whether no path needs to run the instruction for coverage's sake.
static inline bool coverage_is_settled(const struct exec *exec, uint32_t instruction) {
  return !exec->coverage.uncovered[instruction] && !exec->waypoints[instruction].is_orphan;
}
// Notes that the instruction is about to run, and returns its own handler.
uint8_t coverage_pass(struct exec *exec, struct instruction *at);

// profile.c

void profile_start(struct exec *exec);
void profile_free(struct profile *profile);
uint32_t profile_find_site(struct exec *exec, uint64_t key);
// The present site gets the time since the last sample.
void profile_sample(struct exec *exec);
// The solver has spent time since the last call, on this condition.
void profile_charge_solver(struct exec *exec, term_t condition);

// Work that is worth that many instructions brings the next sample nearer, but not the turn's end.
static inline void profile_add_work(struct exec *exec, uint64_t instructions) {
  exec->budget -= (int64_t)instructions;
  exec->reserve += (int64_t)instructions;
}

// The running instruction splits a value into that many cases, and joins them again.
static inline void profile_merge(struct exec *exec, uint64_t cases) {
  enum { CASE_INSTRUCTIONS = 4 };
  if (!exec->profile.is_on)
    return;
  profile_costs(&exec->profile)->union_size += cases;
  profile_costs(&exec->profile)->merge_cases += cases;
  profile_costs(&exec->profile)->merges++;
  profile_add_work(exec, CASE_INSTRUCTIONS * cases);
}

// step.c

// Runs any instruction, whatever its operands, and moves on.
bool step(struct exec *exec);
// Where a load or a store goes.
struct value step_address(struct exec *exec, const struct instruction *at);
// For an instruction that only has a result.
bool step_compute(struct exec *exec, const struct instruction *at, struct value *result);
// Simplifies those of the instruction's operands that the path has settled. False if none is.
bool substitute_operands(struct exec *exec);

// branch.c

// Gives a fork of the running state a leaf of its own, for a fork at that instruction.
void fork_tree_place(struct exec *exec, struct state *fork, const struct instruction *at);
// Follows the model, and forks for the other side if that is feasible.
bool decide(struct exec *exec, term_t condition);
// Forks until the term has one value on each path.
uint64_t split(struct exec *exec, term_t term);
// A fork that runs this instruction again on `path`, which has the opposite of the condition.
struct state *fork_without(struct exec *exec, struct path *path, term_t condition);
// Takes in a copy of an earlier state as a fork of the running one.
void fork_adopt(struct exec *exec, struct state *fork);
// Chooses among `count` ways where no input decides, and forks for each other way. The forks run
// the instruction again.
uint32_t choose_freely(struct exec *exec, uint32_t count);
// Keeps only the inputs for which the condition holds, and drops the state if there are none.
bool assume(struct exec *exec, term_t condition);
// The same for the state's pending condition, which stays pending if its effort is too little.
bool solve_pending(struct exec *exec);
// The effort for a question that is asked at once. If that is too little, `defer` takes `path` over
// and leaves the question to a fork that waits at this instruction; NULL if there is no more to
// try.
enum effort check_effort(const struct exec *exec);
struct state *defer(struct exec *exec, struct path *path, term_t condition, enum effort tried);
// A path on which the condition holds, leaving the state as it is. NULL if there is none, or if the
// question is deferred.
struct path *find_witness(struct exec *exec, term_t condition);
// Whether the condition may hold; also true if the solver gives up.
bool may_hold(struct exec *exec, term_t condition, enum effort effort);
bool branch_on(struct exec *exec, struct value condition);
bool switch_on(struct exec *exec, struct value value);
uint32_t switch_target(const struct program *program, const struct instruction *instruction,
                       uint64_t value);

// lineage.c, portable.c and finished.c

// It takes the reference to `parent` over.
struct lineage *lineage_new(struct exec *exec, struct lineage *parent, enum step_kind kind,
                            uint32_t value);
void lineage_add(struct exec *exec, struct state *state, enum step_kind kind, uint32_t value);
// Adds an input or a choice to the running state, with its script's value if it has one.
uint32_t lineage_take(struct exec *exec, enum step_kind kind, uint32_t usual);
void lineage_return(struct exec *exec, struct state *state, struct lineage *ancestor);
void lineage_release(struct exec *exec, struct lineage *step);
void lineage_spoil(struct lineage *step);
void lineage_mark(struct exec *exec, struct map *seen, const struct lineage *step);
term_t lineage_condition(struct exec *exec, const struct lineage *step);
// The conditions after `ancestor`, as one.
term_t lineage_since(struct exec *exec, const struct lineage *step, const struct lineage *ancestor);
struct lineage *lineage_common(struct lineage *a, struct lineage *b);
uint64_t lineage_digest(struct exec *exec, struct lineage *last);
void script_skip(struct exec *exec, struct state *state);
// Gains the script's conditions up to its next input or choice. False if the state has ended, or is
// pending.
bool script_follow(struct exec *exec);
// Rebuilt states need not run what comes before the first input again.
void portable_note_first_input(struct exec *exec);
void finished_note(struct exec *exec, struct lineage *step);
// Ends the running state if an earlier run has done its work, and returns whether it has.
bool finished_skip(struct exec *exec);

// concolic.c

// The route of a fork for that side of the running branch, or 0 if it is not to be made.
uint64_t route_offer(struct exec *exec, term_t condition, uint32_t side,
                     const struct instruction *next);
void route_take(struct exec *exec, term_t condition, uint32_t side, bool has_others);
// The value that decides a trial's branch.
uint64_t trial_follow(struct exec *exec, term_t term);

// call_path.c

void call_paths_start(struct exec *exec);
uint32_t frame_call_path(struct exec *exec, struct frame *frame);
static inline uint32_t current_call_path(struct exec *exec) {
  return frame_call_path(exec, exec->thread->frame);
}
uint32_t child_path(struct exec *exec, uint32_t parent, uint32_t call);

// Costs are this instruction's from now on, in the running frame.
static inline void profile_enter(struct exec *exec, uint32_t instruction) {
  uint32_t call_path = exec->thread->frame->call_path;
  call_path = call_path ? call_path : current_call_path(exec);
  call_path = exec->call_paths.at[call_path].folded;
  uint64_t key = (uint64_t)call_path << 32 | instruction;
  struct recent_site *recent =
      &exec->profile.recent[(instruction + 2741 * call_path) % RECENT_SITES];
  if (UNLIKELY(recent->key != key))
    *recent = (struct recent_site){key, profile_find_site(exec, key)};
  exec->profile.current = recent->site;
  terms_set_maker(exec->terms, recent->site);
}

// fault.c

// The innermost location in the user's code, for an instruction of the running frame.
uint32_t user_location_at(const struct exec *exec, const struct instruction *at);
static inline uint32_t user_location(const struct exec *exec) {
  return user_location_at(exec, exec->at);
}
// The one way in which paths are lost. The first goes on; the second ends the state.
void note_loss(struct exec *exec, enum loss_reason reason, const char *detail);
bool lose(struct exec *exec, enum loss_reason reason, const char *detail);
// Notes that a native run may differ if the condition holds.
void note_unpredictable(struct exec *exec, term_t condition, const char *why);

// A check is `if (!fault_find(...)) return true;`, a description, and `return fault_report(...)`.
// The fault comes with its kind, and with `ends_path` or `culprit` if they apply.
bool fault_find(struct exec *exec, struct fault *fault, term_t condition);
// Moves the witness to where the condition holds too, if that can be done cheaply.
bool fault_prefer(struct exec *exec, struct fault *fault, term_t condition);
// The term's value in the witness, which keeps that value from then on.
uint64_t fault_value(struct exec *exec, struct fault *fault, term_t term);
bool fault_report(struct exec *exec, struct fault *fault, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// The whole check, for a fault that ends the path and has a fixed message.
bool fault_if(struct exec *exec, enum finding_kind kind, term_t condition, const char *message);

// use.c

// Reports what is unset or poison in a value that now has an effect, and returns the rest of it.
// `effect` completes "an uninitialised value ...".
struct value use_value(struct exec *exec, struct value value, const char *effect);
// The same for poison alone, which may not be stored.
struct value use_poison(struct exec *exec, struct value value);
// Gives `result` the poison of `source`, where it has none of its own.
struct value add_poison(struct exec *exec, struct value result, unsigned width,
                        struct value source);
// Ends the state, quietly, on the inputs where a fault is only due to a value that was reported.
bool drop_after_unset(struct exec *exec, struct value value, term_t condition);

// operate.c, unset.c and arithmetic_checks.c

// The result of the running instruction, which computes on a and b.
bool operate(struct exec *exec, struct value a, struct value b, struct value *result);
struct value compare(struct exec *exec, enum opcode op, struct value a, struct value b);
struct value select_value(struct exec *exec, struct value condition, struct value a,
                          struct value b);
// The term that an instruction computes from two terms.
term_t operation_term(struct exec *exec, enum opcode op, term_t a, term_t b);
// The result's unset bits, given operands of which one has some.
term_t unset_bits(struct exec *exec, enum opcode op, unsigned width, struct value left,
                  struct value right);
// Checks a division, or an instruction with FLAG_CHECKED. Sets `*poison` to the condition under
// which the result is poison.
bool check_arithmetic(struct exec *exec, struct value left, struct value right, term_t *poison);
enum finding_kind arithmetic_fault_kind(const struct instruction *instruction);
const char *arithmetic_name(const struct instruction *instruction);

// The condition under which the running left shift of a signed value is undefined.
term_t shift_overflows(struct exec *exec, struct value left, struct value right);

// access.c

enum access_kind { ACCESS_READ, ACCESS_WRITE };

// A range of bytes that has been checked. `object` is NULL if the range is empty.
struct access {
  const struct object *object;
  struct value offset; // a word or a term
};

bool access_check(struct exec *exec, struct value pointer, struct value size, enum access_kind kind,
                  struct access *access);
// The origin of the object that a pointer leads into, forking if it has none and may lead to
// several; ORIGIN_NONE if the pointer leads nowhere under the model.
uint64_t access_origin(struct exec *exec, struct value pointer);
// As memory_find, for an object on whose size or life the path now depends.
const struct object *find_object(struct exec *exec, uint64_t origin);
// Words for an object, such as "the 16-byte heap block", and notes on where it came from.
struct description {
  char text[120];
};
struct description access_describe(struct exec *exec, struct fault *fault, uint64_t origin);

// Whether an access of `size` bytes at `offset` is not empty, and leaves the first `limit` bytes.
term_t access_leaves(struct exec *exec, term_t offset, term_t size, term_t limit);

// transfer.c

bool load(struct exec *exec, struct value pointer, uint32_t count, struct value *value);
bool store(struct exec *exec, struct value pointer, uint32_t count, struct value value);
static inline struct object *own_object(struct exec *exec, const struct object *object) {
  return memory_own(exec->pool, &exec->state->memory, object->origin);
}

// Whether an access to the object may go unseen, as one through a window does.
static inline bool is_unwatched(const struct exec *exec, const struct object *object) {
  return LIKELY(!exec->state->threads) || object->read_only ||
         threads_are_done(exec->state->threads);
}

// index_fork.c

// Whether the running instruction should fork on an index that has this many values.
bool index_should_fork(struct exec *exec, uint64_t places);
// The same for a concolic run, however many values there are.
bool index_should_pin(struct exec *exec, term_t index, bool reads_constants);
// It did not, and made this value instead.
void index_note_choice(struct exec *exec, struct value choice, uint64_t places);
// The solver's work since the last call was for this condition.
void index_charge(struct exec *exec, term_t condition);
void index_forks_free(struct index_forks *forks);

// block.c

// A checked range at a concrete offset. Its length is from `least` to `most`.
struct block {
  const struct object *object; // NULL if it is empty
  uint64_t offset, least, most;
  term_t length; // TERM_NONE if it is concrete
};

bool block_check(struct exec *exec, struct value pointer, struct value length,
                 enum access_kind kind, struct block *block);
// Whether a byte, counted from the block's start, is within its length.
term_t block_holds(struct exec *exec, const struct block *block, uint64_t index);
// Writes a byte of a block, if it is within its length.
void block_write(struct exec *exec, const struct block *block, struct object *owned, uint64_t index,
                 struct value byte);
bool block_copy(struct exec *exec, struct value to, struct value from, struct value length);
bool block_fill(struct exec *exec, struct value to, struct value byte, struct value length);
// A string for a name or a message, with the model's bytes where it is symbolic. It is interned.
bool block_text(struct exec *exec, struct value pointer, const char **text);

// call.c

bool call(struct exec *exec);
bool leave(struct exec *exec);
bool save_context(struct exec *exec, struct value buffer);
bool restore_context(struct exec *exec, struct value buffer, struct value result);

// native_call.c and native_mirror.c

bool native_call(struct exec *exec, const struct function *callee);
// `effects` is a set of enum native_effect.
void native_note_effects(struct state *state, unsigned effects);
// If the pointer leads into a native library's own memory, makes that an object.
bool native_reveal(struct exec *exec, struct value pointer);
// If it does, loses the path for `what`.
bool native_refuse(struct exec *exec, struct value pointer, const char *what);
void native_mirrors_free(struct exec *exec);

// witness.c

// The start (0) or the end (1) of what is waiting in stdout's buffer; null if nothing is.
struct value watched_pointer(struct exec *exec, const struct state *state, unsigned which);

// builtins.c and leaks.c

bool run_builtin(struct exec *exec);
// Forks until the running builtin's argument has one value.
uint64_t concrete_argument(struct exec *exec, uint32_t index);
// Sets the running builtin's result, and returns true.
bool give(struct exec *exec, struct value result);
void check_leaks(struct exec *exec);

// inputs.c

bool builtin_make_symbolic(struct exec *exec);
bool builtin_seeded_value(struct exec *exec);

// occurrence.c

bool builtin_occurrence(struct exec *exec);

// kernel_builtins.c

#define X(NAME, name) bool builtin_##name(struct exec *exec);
KERNEL_BUILTINS(X)
#undef X

// Every fork happens here. The running state follows its model, and a fork takes each other side.
#pragma once
#include "exec/executor.h"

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
// Its number among the switch's cases, or their count for the default.
uint32_t switch_case_of(const struct program *program, const struct instruction *instruction,
                        uint64_t value);
static inline uint32_t switch_target(const struct program *program,
                                     const struct instruction *instruction, uint64_t value) {
  return edge_target(program, instruction, switch_case_of(program, instruction, value));
}

// Before the term is made concrete. It may fork, and returns what the term then is.
static inline term_t before_concretizing(struct exec *exec, term_t term) {
  TELL(exec, concretizes, &term, TERM_TRUE);
  return term;
}

// What the executor tells the features that listen to it; see feature.h.
//
// Unless it is given another state, an event is about the running state and instruction. Features
// hear it in the order of their table. Where an event returns a bool, true lets the executor go on
// as usual. False stops it there, and the later features do not hear of it: the feature has done
// the work itself, or has ended the state.
#pragma once
#include "exec/state.h"

struct access;
struct block;
struct exec;
struct fault;
struct leak_roots;
struct witness;

enum access_kind { ACCESS_READ, ACCESS_WRITE };
enum pointer_use { POINTER_READ, POINTER_WRITTEN, POINTER_FREED, POINTER_CALLED };

// One way of a choice: the term that decides it, and a number that is the same on every path.
struct way_name {
  term_t subject;
  uint32_t label;
};

struct events {
  // States and their turns.

  void (*program_starts)(struct exec *exec, struct state *state);
  // Before its pending condition is solved.
  bool (*turn_starts)(struct exec *exec, struct state *state);
  // One that was extended is as long as several `turns`.
  void (*turn_ends)(struct exec *exec, uint64_t turns);
  // The state begins to run, for a turn or inside another state's. `resumes` comes first, and also
  // when the state goes on after others have run inside its turn.
  void (*resumes)(struct exec *exec);
  void (*enters)(struct exec *exec);
  void (*leaves)(struct exec *exec);

  // Instructions. The interpreter's fast path tells of none, so a feature that must see one gives
  // it FLAG_SLOW, FLAG_WATCHED or a watch.

  void (*function_added)(struct exec *exec, const struct function *function);
  bool (*before_step)(struct exec *exec);
  void (*after_step)(struct exec *exec, bool has_run);
  // At an instruction that some feature watches.
  bool (*arrives)(struct exec *exec);
  // A state with STATE_SUPPOSING is about to run code that still needs a test.
  void (*supposes_new_code)(struct exec *exec, uint32_t instruction);
  // A branch or a switch on a term. `branching` follows unless a feature has replaced it.
  bool (*branch)(struct exec *exec, struct value subject);
  void (*branching)(struct exec *exec);
  void (*branched)(struct exec *exec, size_t first_fork);
  bool (*watched_call)(struct exec *exec);
  // The address of a variable that each thread has its own of.
  void (*thread_local)(struct exec *exec, struct value *pointer);
  // longjmp goes to a frame of another coroutine. A feature that has it makes that one run.
  void (*leaves_stack)(struct exec *exec, uint32_t coroutine, uint32_t serial);
  void (*switches_stack)(struct exec *exec);
  bool (*exits)(struct exec *exec);
  // The state has gone round a loop since that step, and is as it was. False if that is no hang.
  bool (*repeats)(struct exec *exec, const struct instruction *loop, uint64_t first_step);

  // Forks and the path.

  // False leaves that way, which goes on at `next`, without a fork.
  bool (*may_fork)(struct exec *exec, struct way_name way, const struct instruction *next);
  // `state` is a new fork, or else the running state, which comes last.
  void (*way_taken)(struct exec *exec, struct state *state, struct way_name way, bool has_others);
  void (*solved)(struct exec *exec, term_t condition, uint64_t work);
  // The term is about to be fixed or bounded, where the condition holds. A feature may fork, and
  // may simplify it.
  void (*concretizes)(struct exec *exec, term_t *term, term_t condition);
  // The path ends here for some of its inputs, and goes on for the others.
  void (*cut)(struct exec *exec);
  // The path has done something that no condition on its inputs can stand for.
  void (*side_effect)(struct exec *exec);
  // What follows depends on more than the bytes that the pager's tracker hears of.
  void (*hidden_read)(struct exec *exec);
  // False keeps the loss from being recorded.
  bool (*loss)(struct exec *exec);
  // The last state at or below the step has gone.
  void (*subtree_ends)(struct exec *exec, struct lineage *step);

  // Memory.

  // Before an access that no window admits is checked. A feature may send it elsewhere.
  bool (*redirects)(struct exec *exec, struct value *pointer, struct value *size,
                    enum access_kind kind);
  // Before a pointer is followed. A feature may move it.
  bool (*locates)(struct exec *exec, struct value *pointer);
  // Addresses with these origins are ordered or computed with, so it matters where objects lie.
  void (*address_used)(struct exec *exec, uint64_t a, uint64_t b);
  // Before its object is looked for. A feature may make one that the pointer leads to.
  bool (*resolves)(struct exec *exec, struct value pointer, enum pointer_use use);
  // An access has passed its checks. One that is concrete may go untold, unless it writes to an
  // object with marks and no window. A feature may fork, to make it concrete.
  void (*accessed)(struct exec *exec, struct access *access, struct value size,
                   enum access_kind kind);
  // For an object with `is_guarded`.
  bool (*guarded_access)(struct exec *exec, const struct access *access, uint32_t count);
  bool (*guarded_block)(struct exec *exec, const struct block *block);
  void (*stores)(struct exec *exec, struct access *access, uint32_t count, struct value value);
  // False if every access to the object must be told of, so that it gets no window.
  bool (*may_skip_accesses)(struct exec *exec, const struct object *object);
  // A pointer is limited to `size` bytes or, with 0, may lose its limit; see memory/subobject.h.
  bool (*limits)(struct exec *exec, struct value pointer, uint64_t size);
  // False forks on the index instead. `object` is NULL for a shift's count.
  bool (*keeps_index)(struct exec *exec, term_t index, const struct object *object,
                      enum access_kind kind);
  // The same, once it is known among how many places the index chooses.
  bool (*keeps_choice)(struct exec *exec, term_t index, uint64_t places);
  void (*made_choice)(struct exec *exec, struct value choice, uint64_t places);
  // The condition is that a load meets an earlier store. A feature may fork, and make it constant.
  void (*may_alias)(struct exec *exec, term_t *condition);
  // False if the feature reads pointers straight from pages; see memory/symbolic/pointers.h.
  bool (*defers_pointers)(struct exec *exec);
  // Not for a concrete size under 1 GB.
  bool (*allocates)(struct exec *exec, struct value size);
  // For a block that may be refused, as it is anyway unless it fits. False gives a null pointer.
  bool (*allocation_succeeds)(struct exec *exec, struct value size, bool fits);
  void (*object_made)(struct exec *exec, struct object *object);
  void (*object_ends)(struct exec *exec, const struct object *object);
  // The same, for an object with marks. Listening to this does not keep code from being compiled.
  void (*marked_object_ends)(struct exec *exec, const struct object *object);
  // Before the use of an object whose life has ended is reported.
  void (*late_use)(struct exec *exec, uint64_t origin);

  // Checks.

  // A value takes effect, and has unset bits if the condition holds.
  bool (*unset_used)(struct exec *exec, term_t is_unset);
  // Before pointers into two objects are reported as an invalid pair.
  bool (*pairs_pointers)(struct exec *exec, uint64_t a, uint64_t b);
  // Before the solver is asked whether the fault can happen, and after it has said so.
  void (*fault_suspected)(struct exec *exec, struct fault *fault);
  void (*fault_found)(struct exec *exec, struct fault *fault, term_t condition);
  void (*checks_leaks)(struct exec *exec);
  // A feature adds the frames and pointers that it holds.
  void (*lists_roots)(struct exec *exec, const struct leak_roots *roots);

  // Inputs, tests and checkpoints.

  // Before the block's bytes have their numbers, and after.
  bool (*input_asked)(struct exec *exec, const struct block *block, const char *name);
  bool (*input_numbered)(struct exec *exec, const struct block *block, const char *name);
  void (*witnessed)(struct exec *exec, struct witness *witness, const struct state *state,
                    const struct path *path);
  // A feature saves the work that it holds outside the waiting states.
  void (*checkpoint)(struct exec *exec, struct journal *journal);
  // Whether the state is worth giving to another worker.
  bool (*may_move)(struct exec *exec, const struct state *state);
  // The state leaves memory. A feature adds to `items` those of its own that leave with it.
  void (*shelves)(struct exec *exec, const struct state *state, struct journal *journal,
                  uint64_t *items);
};

// These two call each feature that listens. With none, they cost one test.
#define LISTENERS_EACH(each, exec, member)                                                 \
  for (const struct listener *each = (exec)->features.listeners; UNLIKELY((each)->member); \
       (each) += 1)

#define TELL(exec, event, ...)              \
  do {                                      \
    LISTENERS_EACH (told_, exec, on.event)  \
      told_->on.event(exec, ##__VA_ARGS__); \
  } while (0)

#define ALL_AGREE(exec, event, ...)                          \
  __extension__({                                            \
    bool agree_ = true;                                      \
    LISTENERS_EACH (asked_, exec, on.event)                  \
      if (!(agree_ = asked_->on.event(exec, ##__VA_ARGS__))) \
        break;                                               \
    agree_;                                                  \
  })

// Finds a path that comes back to the same state with no new input, by Brent's method: at turns
// that are ever further apart, the state is copied and then watched for a share of its age.
#include "exec/checks/fault.h"
#include "exec/compare.h"
#include "exec/copy.h"
#include "exec/interpreter/step.h"
#include "exec/tracing/waypoints.h"
#include "exec/turn.h"
#include "features/driver/promise.h"
#include "features/threads/threads.h"

// No compiled code runs during a watch, so an old state is watched for a smaller share.
enum { FIRST_TURN = 4, INSTRUCTIONS_PER_TURN = 16, YOUNG_TURNS = 256, YOUNG_FACTOR = 16 };

struct cycle_check {
  struct state *state, *earlier;
  bool has_moved;
};

static struct cycle_check *cycle_check_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_hang);
}

// A state's part: the turns that it has had since it was forked.
static uint32_t *turns_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_hang);
}

// The inputs on which the state is as it was. Only those like the model are looked for.
struct likeness {
  struct exec *exec;
  term_t condition;
};

static bool values_may_be_same(struct likeness *likeness, struct value a, struct value b) {
  struct exec *exec = likeness->exec;
  if (values_are_same(a, b))
    return true;
  if (!((a.tag | b.tag) & TAG_TERM) || value_origin(a) != value_origin(b) ||
      (value_is_term(a) && a.shadow) || (value_is_term(b) && b.shadow))
    return false;
  unsigned width = term_width(exec->terms, value_is_term(a) ? a.term : b.term);
  term_t left = value_term(exec->terms, a, width), right = value_term(exec->terms, b, width);
  if (width > 64 || term_width(exec->terms, right) != width ||
      path_evaluate(exec->solver, exec->state->path, left) !=
          path_evaluate(exec->solver, exec->state->path, right))
    return false;
  likeness->condition =
      term_and(exec->terms, likeness->condition, term_binary(exec->terms, TERM_EQ, left, right));
  return true;
}

static bool register_is_same(void *likeness, struct frame *frame, const struct live *live,
                             uint32_t index, struct value other) {
  (void)live;
  return values_may_be_same(likeness, frame->registers[index], other);
}

static bool page_is_same(void *context, const struct object *own, const struct object *other,
                         uint64_t offset) {
  struct likeness *likeness = context;
  struct pager *pager = &likeness->exec->pager;
  const struct page *a = page_at(pager, own, offset), *b = page_at(pager, other, offset);
  for (uint32_t byte = 0; byte < min_u64(own->size - offset, PAGE_BYTES); byte++)
    if (!page_bytes_are_same(a, byte, b, byte) &&
        ((page_states(a)[byte] | page_states(b)[byte]) & BYTE_MIXED ||
         !values_may_be_same(likeness, object_read(pager, own, offset + byte, 1),
                             object_read(pager, other, offset + byte, 1))))
      return false;
  return true;
}

// TERM_NONE unless the model is among the inputs that have come back.
static term_t has_returned(struct exec *exec) {
  const struct state *state = exec->state, *earlier = cycle_check_of(exec)->earlier;
  struct likeness likeness = {exec, TERM_TRUE};
  bool is_same =
      state->past.input_bytes == earlier->past.input_bytes &&
      states_go_on_alike(exec, state, earlier) &&
      frames_agree(exec, exec->thread, state_thread(earlier), register_is_same, &likeness) &&
      memories_agree(&state->memory, &earlier->memory, page_is_same, &likeness);
  return is_same ? likeness.condition : TERM_NONE;
}

static bool check_arrival(struct exec *exec) {
  struct cycle_check *cycle_check = cycle_check_of(exec);
  if (!is_watched_by(exec, FEATURE_hang) || exec->state != cycle_check->state || exec->nesting)
    return true;
  if (cycle_check->has_moved && has_returned(exec))
    exec->request = exec_pause;
  cycle_check->has_moved = true;
  return !exec->request;
}

// Goes round once more. The loop is named by its last instruction in the outermost of its frames,
// which is its jump back. Returns NULL if that round is not like the last.
static struct instruction *find_loop(struct exec *exec, uint64_t most_steps) {
  struct instruction *last = NULL;
  uint32_t depth = UINT32_MAX;
  do {
    uint32_t here = 0;
    for (const struct frame *frame = exec->thread->frame; frame && here <= depth;
         frame = frame->caller)
      here++;
    exec->at = exec->thread->next;
    if (here < depth || (here == depth && exec->at > last)) {
      last = exec->at;
      depth = here;
    }
    substitute_operands(exec);
  } while (step(exec) && most_steps-- && !exec->state->ending && !has_returned(exec));
  return !exec->state->ending && has_returned(exec) ? last : NULL;
}

static void stay_alone(struct exec *exec, bool is_alone) {
  state_set(exec->state, STATE_ALONE, is_alone);
  state_set(cycle_check_of(exec)->earlier, STATE_ALONE, is_alone);
}

static void report(struct exec *exec, uint64_t most_steps) {
  const struct state *state = exec->state;
  // That round is to be run as it is, with no merging or pruning.
  bool was_alone = state_is(state, STATE_ALONE);
  stay_alone(exec, true);
  uint64_t first_step = exec->steps;
  struct instruction *loop = find_loop(exec, most_steps);
  stay_alone(exec, was_alone);
  if (!loop)
    return;
  TELL(exec, hidden_read); // the comparison has read all of memory
  exec->at = exec->thread->next;
  if (!ALL_AGREE(exec, repeats, loop, first_step))
    return;
  if (state_is(state, STATE_AWAITS_SIGNAL) || memory_has_device(&state->memory)) {
    lose(exec, LOSS_UNSUPPORTED, "a loop that only a signal or a device could end");
    return;
  }
  struct fault fault = {.kind = FINDING_HANG, .culprit = exec_index(exec, loop)};
  if (fault_find(exec, &fault, has_returned(exec)))
    fault_report(exec, &fault, "the loop comes back to the same state, so it never ends");
}

static void watch_if_due(struct exec *exec, uint64_t taken) {
  struct state *state = exec->state;
  if (state->ending || state->pending || state_is(state, STATE_PROBE) || has_company(exec, state))
    return;
  uint32_t before = *turns_of(exec, state), turns = *turns_of(exec, state) += (uint32_t)taken;
  if (turns < FIRST_TURN || (turns ^ before) < before || driver_limits_steps(exec, state))
    return;
  struct instruction *start = exec->thread->next;
  *cycle_check_of(exec) =
      (struct cycle_check){state, exec_snapshot(exec, state, path_share(state->path)), false};
  watch_add(exec, start, FEATURE_hang);
  uint64_t instructions =
      (turns + (YOUNG_FACTOR - 1) * min_u64(turns, YOUNG_TURNS)) * INSTRUCTIONS_PER_TURN;
  exec_advance(exec, (int64_t)instructions);
  watch_remove(exec, start, FEATURE_hang);
  bool has_come_back = exec->request == exec_pause;
  exec->request = NULL;
  if (has_come_back)
    report(exec, 2 * instructions);
  exec_release(exec, cycle_check_of(exec)->earlier);
  *cycle_check_of(exec) = (struct cycle_check){0};
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)original, (void)kind;
  *turns_of(exec, copy) = 0;
}

static bool listens(struct exec *exec) { return feature_options(exec)->reduce.prune; }

const struct feature hang_feature = {
    .name = "hang",
    .size = sizeof(struct cycle_check),
    .start = listens,
    .part = {.size = sizeof(uint32_t), .copy = copy_part, .agree = parts_always_agree},
    .on = {.turn_ends = watch_if_due, .arrives = check_arrival},
};

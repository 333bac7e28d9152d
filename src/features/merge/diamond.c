// Turns a short branch into selects: both sides are computed, with no fork and no query.
//
// A side may only compute on registers and read memory that is surely there, and that has no chain
// of writes, on which a load may fork. It must have run before, so that coverage and tests are left
// to a region, and no check in it may be able to fail.
#include "exec/branch.h"
#include "exec/checks/arithmetic.h"
#include "exec/checks/pointers.h"
#include "exec/compare.h"
#include "exec/interpreter/step.h"
#include "exec/tracing/profiler.h"
#include "exec/tracing/waypoints.h"
#include "features/merge/merge.h"

enum { MOST_STEPS = 12 };

struct side {
  unsigned count;
  struct {
    uint32_t index;
    struct value before, after;
  } writes[MOST_STEPS];
};

static bool is_clean(struct value value) { return !value_is_term(value) || !value.shadow; }

static bool cannot_fault(struct exec *exec, const struct instruction *at) {
  struct terms *terms = exec->terms;
  if (at->op > OP_LOAD) // and its `a` may be no operand
    return false;
  struct value a = *exec_operand(exec, at->a);
  if (at->op == OP_LOAD) {
    const struct object *object = !value_is_term(a) && origin_names_object(a.tag)
                                      ? memory_find(&exec->state->memory, a.tag)
                                      : NULL;
    uint64_t offset = object ? a.bits + (uint64_t)(int32_t)at->c - object->address : 0;
    return object && !object->dead && !object->undefined && !object->is_guarded &&
           !object->pointers && !object->writes && offset < object->least_size &&
           (at->width + 7U) / 8 <= min_u64(object->least_size - offset,
                                           subobjects_room(&exec->subobjects, a.tag, offset)) &&
           !(offset & at->alignment);
  }
  if (at->op == OP_MOVE || at->op == OP_NARROW)
    return at->op == OP_MOVE;
  if (at->op == OP_SELECT || (at->op >= OP_UDIV && at->op <= OP_SREM) || !is_clean(a))
    return false;
  if (at->op == OP_FREEZE || (at->op >= OP_TRUNCATE && at->op <= OP_SIGN_EXTEND))
    return true;
  struct value b = *exec_operand(exec, at->b);
  if (at->op >= OP_SHL && at->op <= OP_ASHR)
    return !value_is_term(b) && b.bits < at->width &&
           (!(at->flags & FLAG_SIGNED) || shift_overflows(exec, a, b) == TERM_FALSE);
  if (!is_clean(b) || (at->op == OP_INDEX ? !origin_names_object(value_origin(a)) || value_origin(b)
                                          : value_origin(a) || value_origin(b)))
    return false;
  if (at->op == OP_INDEX)
    return !(at->flags & FLAG_RETREATS) &&
           (!(at->flags & FLAG_CHECKED) || pointer_wraps(exec, a, b) == TERM_FALSE);
  return (at->flags & (FLAG_CHECKED | FLAG_POINTER)) != FLAG_CHECKED ||
         term_binary(terms, TERM_SADD_OVERFLOWS + (at->op - OP_ADD),
                     value_term(terms, a, at->width),
                     value_term(terms, b, at->width)) == TERM_FALSE;
}

static bool is_passed_check(struct exec *exec, const struct instruction *at) {
  return at->op == OP_CHECK &&
         term_binary(exec->terms, TERM_ULT,
                     value_term(exec->terms, *exec_operand(exec, at->a), at->width),
                     value_term(exec->terms, *exec_operand(exec, at->b), at->width)) == TERM_TRUE;
}

// Leaves the registers as they were. False if the side does not qualify.
static bool compute_side(struct exec *exec, uint32_t next, uint32_t join, struct side *side) {
  struct value *registers = exec->thread->frame->registers;
  for (unsigned steps = 0; next != join && steps < MOST_STEPS; steps++) {
    struct instruction *at = exec->at = &exec->program->code.at[next];
    bool does_nothing = at->op == OP_JUMP || is_passed_check(exec, at);
    if (!coverage_is_settled(exec, next) || !(does_nothing || cannot_fault(exec, at)))
      break;
    next = at->op == OP_JUMP ? at->c : next + 1;
    if (does_nothing)
      continue;
    uint32_t index = operand_index(at->result);
    side->writes[side->count].index = index;
    side->writes[side->count].before = registers[index];
    step_compute(exec, at, &side->writes[side->count].after);
    registers[index] = side->writes[side->count++].after;
  }
  for (unsigned i = side->count; i--;)
    registers[side->writes[i].index] = side->writes[i].before;
  return next == join;
}

static struct value value_after(const struct side *side, uint32_t index, struct value before) {
  for (unsigned i = side->count; i--;)
    if (side->writes[i].index == index)
      return side->writes[i].after;
  return before;
}

struct choices {
  unsigned count;
  struct {
    uint32_t index;
    unsigned width;
    struct value sides[2];
  } at[2 * MOST_STEPS];
};

static bool add_choice(struct exec *exec, const struct side sides[2], uint32_t index, uint32_t join,
                       struct choices *choices) {
  struct analysis *analysis = &exec->analysis;
  const struct frame *frame = exec->thread->frame;
  struct value before = frame->registers[index];
  struct value a = value_after(&sides[0], index, before), b = value_after(&sides[1], index, before);
  struct live live = live_in_frame(exec, frame, exec->program->code.at + join, false);
  bool is_temporary = index < 64 && frame->function->temporaries >> index & 1;
  if (!live_has(exec, &live, index)) // a variable may still be a root for leaks
    return is_temporary || !(value_origin(a) | value_origin(b) | value_origin(before));
  unsigned width = register_width(analysis, join, index);
  choices->at[choices->count].index = index;
  choices->at[choices->count].width = width;
  choices->at[choices->count].sides[0] = a;
  choices->at[choices->count++].sides[1] = b;
  return width && is_clean(a) && is_clean(b) && value_origin(a) == value_origin(b) &&
         (values_are_same(a, b) || (value_is_term(a) && value_is_term(b)) ||
          !register_is_hot(analysis, frame->function, join, index));
}

bool diamond_select(struct exec *exec, term_t condition, uint32_t join) {
  struct instruction *branch = exec->at;
  struct side sides[2];
  struct choices choices;
  sides[0].count = sides[1].count = choices.count = 0;
  bool qualifies = compute_side(exec, branch->result, join, &sides[0]) &&
                   compute_side(exec, branch->c, join, &sides[1]);
  exec->at = branch;
  for (unsigned side = 0; side < 2; side++)
    for (unsigned i = 0; qualifies && i < sides[side].count; i++)
      qualifies = add_choice(exec, sides, sides[side].writes[i].index, join, &choices);
  if (!qualifies || !may_hold(exec, condition, EFFORT_GLANCE) ||
      !may_hold(exec, term_not(exec->terms, condition), EFFORT_GLANCE))
    return false;
  for (unsigned i = 0; i < choices.count; i++)
    exec->thread->frame->registers[choices.at[i].index] =
        value_choose(exec->terms, condition, choices.at[i].sides[0], choices.at[i].sides[1],
                     choices.at[i].width);
  if (choices.count)
    merge_note(exec, exec->state, branch, condition);
  profile_merge(exec, 2 * max_u64(choices.count, 1));
  exec->counters->selects++;
  exec->thread->next = exec->program->code.at + join;
  return true;
}

// Which registers each routine reads and sets, callees and all. So a call passes no more than is
// needed, and code that keeps to no convention still works. Every set here only grows, so what
// comes out does not depend on which routine is asked for first.
#include "frontends/x86/flow/routine.h"

#include <string.h>

typedef VECTOR(struct routine *) routine_vector;

struct wanted {
  struct routine *routine;
  enum variant variant;
};

struct solver {
  VECTOR(struct wanted) open;
  uint64_t clock;
};

static struct parts parts_between(enum part first, enum part end) {
  struct parts set = {0};
  while (first < end)
    parts_add(&set, first++);
  return set;
}

static struct parts wholes_of(struct parts set) {
  struct parts wholes = {0};
  PARTS_EACH(part, set)
  parts_add(&wholes, whole_of(part));
  return wholes;
}

struct parts routine_parameters(const struct routine *routine, enum variant variant) {
  return routine->is_door ? convention_arguments() : routine->variants[variant].reads.live;
}

struct parts routine_results(const struct routine *routine, enum variant variant) {
  if (routine->is_fragment)
    return (struct parts){0};
  if (routine->is_door)
    return convention_results(variant == VARIANT_FULL);
  return variant == VARIANT_FULL ? wholes_of(routine->defines)
                                 : parts_common(routine->defines, convention_results(false));
}

struct call_plan plan_call(const struct block *block, struct liveness after) {
  const struct routine *callee = block->callee;
  struct parts defines = callee ? callee->defines : convention_results(true);
  // A result that cannot also be an argument is not live by a guess.
  struct parts rare = parts_without(convention_results(true), convention_arguments()), given = {0};
  struct parts needed =
      parts_common(parts_union(wholes_of(after.surely), parts_common(after.live, rare)), defines);
  struct call_plan plan = {.variant =
                               !parts_are_empty(parts_without(needed, convention_results(false)))};
  plan.results = callee ? routine_results(callee, plan.variant) : convention_results(plan.variant);
  plan.parameters = callee ? routine_parameters(callee, plan.variant) : convention_arguments();
  plan.reads =
      callee ? callee->variants[plan.variant].reads : (struct liveness){.live = plan.parameters};
  PARTS_EACH(part, plan.results)
  parts_add_whole(&given, part);
  struct parts clobbers = callee ? callee->clobbers : convention_clobbers();
  plan.kept.surely = parts_without(after.surely, callee ? given : clobbers);
  plan.kept.live = parts_union(parts_without(after.live, clobbers), plan.kept.surely);
  return plan;
}

// What is live as the block's own instructions end.
static struct liveness live_at_exit(const struct block *block, struct liveness after) {
  if (block->exit != EXIT_CALL)
    return after;
  struct call_plan plan = plan_call(block, after);
  return (struct liveness){parts_union(plan.kept.live, plan.reads.live),
                           parts_union(plan.kept.surely, plan.reads.surely)};
}

// Whether an input is a register whose old value may well not matter: SETcc and BSR keep some of
// it, and CPUID and SYSCALL pass on more registers than most callers set.
static bool may_be_idle(const struct graph *graph, const struct node *node, uint32_t position) {
  if ((node->kind != NODE_SELECT || position == 2) && (node->kind != NODE_CONCAT || position) &&
      !(node->flags & NODE_TAKES_EXTRAS))
    return false;
  const struct node *input = node_at(graph, node_inputs(graph, node, &(uint32_t){0})[position]);
  return (input->kind == NODE_EXTRACT ? node_at(graph, input->in[0]) : input)->kind == NODE_ENTRY;
}

static void mark_inputs(const struct routine *routine, const struct node *node, uint8_t mark,
                        uint8_t *marks) {
  const struct graph *graph = &routine->graph;
  uint32_t count;
  const ref *inputs = node_inputs(graph, node, &count);
  bool has_base =
      node->kind == NODE_LOAD || node->kind == NODE_STORE || node->kind == NODE_OUTGOING;
  bool is_in_frame = has_base && node_at(graph, *inputs)->kind == NODE_FRAME;
  if (is_in_frame)
    marks[*inputs] |= MARK_ACCESSED;
  if (is_in_frame || node->flags & NODE_IS_VARIADIC)
    mark = MARK_NEEDED;
  for (uint32_t i = is_in_frame; i < count; i++)
    marks[inputs[i]] |= routine->is_fragment && may_be_idle(graph, node, i) ? MARK_NEEDED : mark;
}

// A load from the frame cannot fail.
static bool is_effect(const struct graph *graph, const struct node *node) {
  return node->flags & NODE_IS_EFFECT &&
         (node->kind != NODE_LOAD || node_at(graph, node->in[0])->kind != NODE_FRAME);
}

struct liveness mark_block(const struct routine *routine, const struct block *block,
                           enum variant variant, uint8_t *marks) {
  const struct graph *graph = &routine->graph;
  struct liveness live = live_at_exit(block, block->after[variant]);
  struct parts killed = block->clobbers;
  memset(marks + block->first, 0, block->end - block->first);
  BLOCK_UPDATES(update, routine, block) {
    marks[update->value] |= (parts_have(live.live, update->part) ? MARK_NEEDED : 0) |
                            (parts_have(live.surely, update->part) ? MARK_SURELY : 0);
    parts_add(&killed, update->part);
  }
  marks[block->subjects[0]] |= MARK_NEEDED | MARK_SURELY;
  if (block->exit != EXIT_CALL ||
      parts_have(plan_call(block, block->after[variant]).parameters, STACK_ARGUMENTS))
    marks[block->subjects[1]] |= MARK_NEEDED | MARK_SURELY;
  if (block->exit == EXIT_CALL && !parts_have(block->after[variant].live, STACK_ARGUMENTS))
    parts_add(&killed, STACK_ARGUMENTS); // the callee's is not this routine's
  live = (struct liveness){parts_without(live.live, killed), parts_without(live.surely, killed)};
  for (ref at = block->end; at-- > block->first;) {
    const struct node *node = node_at(graph, at);
    marks[at] |= is_effect(graph, node) ? MARK_NEEDED | MARK_SURELY : 0;
    if (node->kind == NODE_FRAME && marks[at] && (int64_t)node->value >= 8)
      parts_add(&live.live, STACK_ARGUMENTS);
    if (node->kind == NODE_ENTRY && marks[at] & MARK_NEEDED)
      parts_add(&live.live, node->value);
    if (node->kind == NODE_ENTRY && marks[at] & MARK_SURELY)
      parts_add(&live.surely, node->value);
    if (marks[at] & MARK_NEEDED)
      mark_inputs(routine, node, marks[at], marks);
  }
  return live;
}

static bool grow(struct liveness *known, struct liveness more) {
  bool grows = parts_grow(&known->live, more.live);
  return parts_grow(&known->surely, more.surely) || grows;
}

static bool goes_on(const struct block *block) { return !block->callee || block->callee->returns; }

static struct liveness live_after(const struct routine *routine, const struct block *block,
                                  enum variant variant) {
  struct liveness after = {0};
  if (block->exit == EXIT_RETURN) {
    after.live = routine_results(routine, variant);
    after.surely = variant == VARIANT_FULL ? after.live : after.surely;
  }
  BLOCK_EDGES(edge, routine, block)
  if (goes_on(block))
    grow(&after, routine->blocks.at[edge->block].before[variant]);
  return after;
}

static void want(struct solver *solver, struct routine *routine, enum variant variant) {
  if (!routine->variants[variant].is_wanted)
    VECTOR_PUSH(solver->open, (struct wanted){routine, variant});
  routine->variants[variant].is_wanted = true;
}

// Whether the block's call has come to read more since that time.
static bool callee_has_changed(const struct block *block, uint64_t since) {
  return block->callee && (block->callee->variants[VARIANT_PLAIN].changed_at >= since ||
                           block->callee->variants[VARIANT_FULL].changed_at >= since);
}

static bool solve_block(struct solver *solver, struct routine *routine, struct block *block,
                        enum variant variant, uint8_t *marks, bool is_stale) {
  bool grows = false;
  if (grow(&block->after[variant], live_after(routine, block, variant)) || is_stale) {
    if (block->callee)
      want(solver, block->callee, plan_call(block, block->after[variant]).variant);
    grows = grow(&block->before[variant], mark_block(routine, block, variant, marks));
  }
  return (block->pad &&
          grow(&block->before[variant], routine->blocks.at[block->pad].before[variant])) ||
         grows;
}

// Returns whether it reads more than it did.
static bool solve(struct solver *solver, struct routine *routine, enum variant variant) {
  struct summary *summary = &routine->variants[variant];
  uint64_t since = summary->solved_at;
  uint8_t *marks = xmalloc(routine->graph.nodes.count);
  summary->solved_at = ++solver->clock;
  for (bool is_first = true, grows = true; grows; is_first = false) {
    grows = false;
    for (struct block *block = routine->blocks.at + routine->blocks.count;
         block-- > routine->blocks.at;)
      if (block->is_reached)
        grows |= solve_block(solver, routine, block, variant, marks,
                             is_first && (!since || callee_has_changed(block, since)));
  }
  free(marks);
  // A caller may leave an argument unset, so it is no sign that an earlier callee has returned it.
  struct liveness reads = routine->blocks.at[0].before[variant];
  struct parts own = parts_between(STACK_ARGUMENTS + 1, PART_COUNT), usual = {0};
  PARTS_EACH(part, convention_arguments())
  parts_add_whole(&usual, part);
  reads.live = parts_without(reads.live, own);
  reads.surely = parts_without(reads.surely, parts_union(own, usual));
  if (!grow(&summary->reads, reads))
    return false;
  summary->changed_at = solver->clock;
  return true;
}

// Returns whether more is known than before.
static bool find_effects(struct routine *routine) {
  struct parts defines = {0}, clobbers = {0},
               preserved = parts_between(STACK_ARGUMENTS, PART_COUNT);
  for (bool grows = true; grows;) {
    grows = false;
    for (struct block *block = routine->blocks.at + routine->blocks.count;
         block-- > routine->blocks.at;) {
      bool may_return =
          block->exit == EXIT_RETURN || (block->pad && routine->blocks.at[block->pad].may_return);
      BLOCK_EDGES(edge, routine, block)
      may_return |= goes_on(block) && routine->blocks.at[edge->block].may_return;
      grows |= may_return && !block->may_return;
      block->may_return |= may_return;
    }
  }
  VECTOR_EACH (block, routine->blocks) {
    if (!block->may_return)
      continue;
    BLOCK_UPDATES(update, routine, block)
    parts_add(&defines, update->part);
    parts_grow(&clobbers, block->clobbers);
    if (block->exit == EXIT_CALL) {
      parts_grow(&defines, block->callee ? block->callee->defines : convention_results(true));
      parts_grow(&clobbers, block->callee ? block->callee->clobbers : convention_clobbers());
    }
  }
  for (enum part part = 0; part < GENERAL_HALVES; part++)
    if (part == RSP || routine->stack.saved >> part & 1)
      parts_add_whole(&preserved, part);
  bool grows = routine->returns != routine->blocks.at[0].may_return;
  routine->returns = routine->blocks.at[0].may_return;
  grows |= parts_grow(&routine->defines, parts_without(defines, preserved));
  return parts_grow(&routine->clobbers, parts_without(parts_union(clobbers, defines), preserved)) ||
         grows;
}

static void find_reached(struct routine *routine) {
  u32_vector work = {0};
  VECTOR_PUSH(work, 0);
  while (work.count) {
    struct block *block = &routine->blocks.at[VECTOR_POP(work)];
    if (block->is_reached)
      continue;
    block->is_reached = true;
    VECTOR_PUSH(work, block->pad);
    BLOCK_EDGES(edge, routine, block)
    if (goes_on(block))
      VECTOR_PUSH(work, edge->block);
  }
  VECTOR_FREE(work);
}

static void lift_all(struct machine_link *link, struct routine *first) {
  routine_vector fresh = {0};
  if (!first->is_listed)
    VECTOR_PUSH(fresh, first);
  first->is_listed = true;
  for (size_t i = 0; i < fresh.count; i++) {
    struct routine *routine = fresh.at[i];
    routine_lift(link, routine);
    VECTOR_EACH (block, routine->blocks)
      if (block->callee && !block->callee->is_listed) {
        block->callee->is_listed = true;
        VECTOR_PUSH(fresh, block->callee);
      }
  }
  for (bool grows = true; grows;) {
    grows = false;
    for (size_t i = fresh.count; i--;)
      grows |= find_effects(fresh.at[i]);
  }
  VECTOR_EACH (routine, fresh)
    find_reached(*routine);
  VECTOR_FREE(fresh);
}

static bool is_stale(const struct wanted *wanted) {
  uint64_t since = wanted->routine->variants[wanted->variant].solved_at;
  VECTOR_EACH (block, wanted->routine->blocks)
    if (!since || callee_has_changed(block, since))
      return true;
  return false;
}

void routine_summarise(struct machine_link *link, struct routine *routine, enum variant variant) {
  struct solver solver = {.clock = link->code->clock};
  lift_all(link, routine);
  want(&solver, routine, variant);
  for (bool grows = true; grows;) {
    size_t count = solver.open.count;
    grows = false;
    for (size_t i = count; i--;)
      if (is_stale(&solver.open.at[i]))
        grows |= solve(&solver, solver.open.at[i].routine, solver.open.at[i].variant);
    grows |= solver.open.count > count;
  }
  link->code->clock = solver.clock;
  VECTOR_FREE(solver.open);
}

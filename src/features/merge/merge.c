// Merges two states that are at the same place: what differs becomes a choice.
#include "features/merge/merge.h"

#include "exec/ask.h"
#include "exec/branch.h"
#include "exec/compare.h"
#include "term/substitute.h"

enum { MOST_CELLS = 512, MOST_ASKED_CELLS = 1 << 20, USUAL_CELL = 4 };

enum { MERGE_WORK = 1500, MERGE_FEE = 256 }; // the solver's work that a merge is worth, and costs
enum { MERGES_PER_DOUBLING = 6, MOST_DOUBLINGS = 12 };

// A register, if `origin` is 0, or else bytes of an object.
struct difference {
  uint64_t origin, offset;
  unsigned width;
  struct value *place;
  struct value own, other;
};

struct merging {
  struct exec *exec;
  const struct region *region;
  const struct state *kept;
  VECTOR(struct difference) differences;
};

static bool is_asked(const struct merging *merging) {
  return merging->region->kind == REGION_ASKED;
}

// A pointer keeps one origin, and poison is only ever on its way to a use.
static bool add_difference(struct merging *merging, struct difference difference) {
  struct value own = difference.own, other = difference.other;
  VECTOR_PUSH(merging->differences, difference);
  return value_origin(own) == value_origin(other) && !((own.tag | other.tag) & TAG_POISON) &&
         !(value_origin(own) && (value_has_unset(own) || value_has_unset(other))) &&
         merging->differences.count <= (is_asked(merging) ? MOST_ASKED_CELLS : MOST_CELLS);
}

static bool is_symbolic(const struct exec *exec, struct value value) {
  return value_is_term(value) && !term_is_constant(exec->terms, value.term);
}

static bool add_register(void *context, struct frame *frame, const struct live *live,
                         uint32_t index, struct value other) {
  struct merging *merging = context;
  struct analysis *analysis = &merging->exec->analysis;
  struct value own = frame->registers[index];
  unsigned width = register_width(analysis, live->next, index);
  bool was_symbolic = is_symbolic(merging->exec, own) && is_symbolic(merging->exec, other);
  if (!width || (!is_asked(merging) && !was_symbolic &&
                 register_is_hot(analysis, frame->function, live->next, index)))
    return false;
  return add_difference(
      merging, (struct difference){
                   .width = width, .place = &frame->registers[index], .own = own, .other = other});
}

// The bytes around this one that were stored together, as far as the page shows.
static bool find_cell(const struct exec *exec, const struct page *page, uint32_t byte,
                      uint32_t *first, uint32_t *count) {
  const uint8_t *states = page_states(page);
  if (states[byte] & BYTE_MIXED) {
    *count = exec->program->pointer_bytes;
    *first = byte - byte % *count;
  } else if (states[byte] & BYTE_TERM) {
    *count = term_width(exec->terms, page->cells[byte].term) / 8;
    *first = byte - (uint32_t)min_u64(states[byte] >> BYTE_INDEX_SHIFT, byte);
  }
  return states[byte] & (BYTE_MIXED | BYTE_TERM);
}

static bool is_plain(const struct page *page, uint32_t first, uint32_t count) {
  for (uint32_t i = first; i < first + count; i++)
    if (page_states(page)[i] & (BYTE_MIXED | BYTE_TERM))
      return false;
  return true;
}

static bool add_page(void *context, const struct object *own, const struct object *other,
                     uint64_t offset) {
  struct merging *merging = context;
  struct exec *exec = merging->exec;
  // Working two chains into the pages makes a choice of every place that they reach, and
  // a run that forks on indexes has found choices costly.
  if (!chains_are_same(own->writes, other->writes)) {
    if (!is_asked(merging) && exec->counters->index_forks)
      return false;
    chain_settle(&exec->pager, own, offset, PAGE_BYTES);
    chain_settle(&exec->pager, other, offset, PAGE_BYTES);
  }
  const struct page *a = page_stored(&exec->pager, own, offset),
                    *b = page_stored(&exec->pager, other, offset);
  uint32_t size = (uint32_t)min_u64(own->size - offset, PAGE_BYTES);
  for (uint32_t byte = 0, done = 0; byte < size; byte++) {
    if (page_bytes_are_same(a, byte, b, byte))
      continue;
    uint32_t first = byte - byte % USUAL_CELL, count = USUAL_CELL;
    bool is_known =
        find_cell(exec, a, byte, &first, &count) || find_cell(exec, b, byte, &first, &count);
    if (first < done || first + count > size ||
        !(is_known || (is_plain(a, first, count) && is_plain(b, first, count)))) {
      first = byte;
      count = 1;
    }
    struct difference difference = {own->origin, offset + first, 8 * count,
                                    .own = object_read(&exec->pager, own, offset + first, count),
                                    .other =
                                        object_read(&exec->pager, other, offset + first, count)};
    uint64_t origin = value_origin(difference.own);
    // Nothing says how a pointer in memory will be used, and libc's are used all the time.
    if (object_is_systems(exec, own) || origin == ORIGIN_MIXED || (origin && !is_asked(merging)) ||
        !add_difference(merging, difference))
      return false;
    done = first + count;
    byte = done - 1;
  }
  return true;
}

static bool makes_symbolic(const struct merging *merging, const struct memory *memory,
                           uint64_t address) {
  VECTOR_EACH (difference, merging->differences)
    if (difference->origin &&
        !(is_symbolic(merging->exec, difference->own) &&
          is_symbolic(merging->exec, difference->other)) &&
        address - memory_find(memory, difference->origin)->address - difference->offset <
            difference->width / 8)
      return true;
  return false;
}

// A variable in memory, such as a parser's cursor, is as hot as a register that it is loaded into.
// The function's loads are taken to have the addresses that they would have now.
static bool has_hot_cell(const struct merging *merging) {
  struct exec *exec = merging->exec;
  struct frame *frame = state_thread(merging->kept)->frame;
  const struct function *function = frame->function;
  if (is_asked(merging) || !merging->differences.count || !VECTOR_LAST(merging->differences).origin)
    return false;
  for (uint32_t i = function->entry; i < function->end; i++) {
    const struct instruction *at = &exec->program->code.at[i];
    if (at->op != OP_LOAD)
      continue;
    struct value pointer = operand_is_constant(at->a) ? *exec_operand(exec, at->a)
                                                      : frame->registers[operand_index(at->a)];
    if (!value_is_term(pointer) &&
        makes_symbolic(merging, &merging->kept->memory, pointer.bits + (uint64_t)(int32_t)at->c) &&
        register_is_hot(&exec->analysis, function, i + 1, operand_index(at->result)))
      return true;
  }
  return false;
}

// Frames above the first that two states share are their own, unless a third shares them.
static void own_frames(struct pool *pool, struct frame *own, const struct frame *other) {
  for (; own->caller != other->caller && own->caller && other->caller;
       own = own->caller, other = other->caller)
    frame_own(pool, &own->caller);
}

// The results of a summary are kept whether or not this caller reads them.
static bool add_results(struct merging *merging, const struct state *other) {
  const struct program *program = merging->exec->program;
  const struct instruction *call = merging->region->start;
  struct frame *frame = state_thread(merging->kept)->frame;
  for (uint32_t i = 0; i < flow_result_count(program, call); i++) {
    uint32_t index = operand_index(call->result) + i;
    struct difference difference = {.width = program_widths(program, call->extra)[i],
                                    .place = &frame->registers[index],
                                    .own = frame->registers[index],
                                    .other = state_thread(other)->frame->registers[index]};
    if (!values_are_same(difference.own, difference.other) && !add_difference(merging, difference))
      return false;
  }
  return true;
}

static void add_entry(struct exec *exec, struct log_entry **list, struct log_entry entry) {
  entry.count = *list ? (*list)->count + 1 : 1;
  log_push(exec->pool, list, entry);
}

void merge_note(struct exec *exec, struct state *state, const struct instruction *at,
                term_t selector) {
  merger_of(exec)->backoffs[exec_index(exec, at)].balance -= MERGE_FEE;
  merged_of(exec, state)->unpaid++;
  add_entry(exec, &merged_of(exec, state)->selectors,
            (struct log_entry){.number = exec_index(exec, at), .term = selector});
}

void merge_pay(struct exec *exec) {
  struct merged *merged = merged_of(exec, exec->state);
  for (const struct log_entry *merge = merged->selectors; merge && merged->unpaid;
       merge = merge->earlier, merged->unpaid--) {
    // Each merge doubles the paths that a state stands for, but only if they are independent. They
    // cannot be if there are more of them than bytes of input.
    uint32_t earlier = merge->count - 1 > exec->state->past.input_bytes ? 0 : merge->count - 1;
    uint64_t worth = MERGE_WORK << min_u64(earlier / MERGES_PER_DOUBLING, MOST_DOUBLINGS);
    merger_of(exec)->backoffs[merge->number].balance += MERGE_FEE + (int64_t)worth;
    merger_of(exec)->saved += worth;
  }
}

static void join_lists(struct exec *exec, struct log_entry **list, const struct log_entry *other) {
  for (const struct log_entry *own = *list; other && other != own;)
    if (own && own->count > other->count) {
      own = own->earlier;
    } else {
      add_entry(exec, list, *other);
      other = other->earlier;
    }
}

static const struct lineage *first_after(const struct lineage *step,
                                         const struct lineage *ancestor) {
  while (step->parent != ancestor)
    step = step->parent;
  return step;
}

static void add_untested(struct exec *exec, struct state *kept, const struct state *merged,
                         uint32_t shared_discovery) {
  if (merged->coverage.discovery == shared_discovery)
    return;
  coverage_insure(exec, merged->coverage.discovery, shared_discovery);
  add_entry(exec, &merged_of(exec, kept)->untested,
            (struct log_entry){
                .number = merged->coverage.discovery,
                .term = lineage_since(exec, merged->lineage, merger_of(exec)->regions[0].lineage)});
}

// Gives `kept` the lineage of both, and returns a condition that tells it from the other.
static term_t join_lineages(struct exec *exec, struct state *kept, const struct state *other,
                            struct lineage *common) {
  struct terms *terms = exec->terms;
  struct lineage fork = *first_after(kept->lineage, common);
  term_t opposite = lineage_condition(exec, first_after(other->lineage, common));
  term_t own = lineage_since(exec, kept->lineage, common);
  term_t either = term_or(terms, own, lineage_since(exec, other->lineage, common));
  join_lists(exec, &merged_of(exec, kept)->untested, merged_of(exec, other)->untested);
  add_untested(exec, kept, kept, fork.discovery);
  add_untested(exec, kept, other, fork.discovery);
  kept->coverage.discovery = fork.discovery;
  lineage_return(exec, kept, common);
  if (either != TERM_TRUE)
    lineage_add(exec, kept, STEP_HOLDS, either);
  term_t first = lineage_condition(exec, &fork);
  return first == term_not(terms, opposite) ? first : own;
}

static void apply(struct merging *merging, struct state *kept, term_t selector) {
  struct exec *exec = merging->exec;
  VECTOR_EACH (difference, merging->differences) {
    struct value choice =
        value_choose(exec->terms, selector, difference->own, difference->other, difference->width);
    if (difference->place)
      *difference->place = choice;
    else
      object_write(&exec->pager, memory_own(exec->pool, &kept->memory, difference->origin),
                   difference->offset, difference->width / 8, choice);
  }
}

bool merge_states(struct exec *exec, const struct region *region, struct state *kept,
                  const struct state *other) {
  struct merging merging = {.exec = exec, .region = region, .kept = kept};
  struct lineage *common = lineage_common(kept->lineage, other->lineage);
  if (!states_can_merge(exec, kept, other) || common == kept->lineage || common == other->lineage)
    return false;
  own_frames(exec->pool, state_thread(kept)->frame, state_thread(other)->frame);
  bool can_merge =
      frames_agree(exec, state_thread(kept), state_thread(other), add_register, &merging) &&
      (region->kind != REGION_RECORDING || add_results(&merging, other)) &&
      memories_agree(&kept->memory, &other->memory, add_page, &merging) && !has_hot_cell(&merging);
  if (can_merge) {
    term_t selector = join_lineages(exec, kept, other, common);
    apply(&merging, kept, selector);
    join_lists(exec, &merged_of(exec, kept)->selectors, merged_of(exec, other)->selectors);
    merged_of(exec, kept)->unpaid += merged_of(exec, other)->unpaid;
    if (merging.differences.count || kept->lineage != common)
      merge_note(exec, kept, region->start, selector);
    states_merge(exec, kept, other);
    profile_merge(exec, 2 * max_u64(merging.differences.count, 1));
    exec->counters->merges++;
  }
  VECTOR_FREE(merging.differences);
  return can_merge;
}

// Parts the merged paths that one value for each of the term's inputs would leave out, so that each
// gets a value of its own. Returns the term as it is on the path that is left.
static term_t part_paths(struct exec *exec, term_t term) {
  struct terms *terms = exec->terms;
  struct substitution decided = {.terms = terms};
  struct path *fixed = path_share(exec->state->path);
  path_fix_inputs(exec->solver, &fixed, term);
  for (const struct log_entry *merge = merged_of(exec, exec->state)->selectors; merge;
       merge = merge->earlier) {
    term_t opposite = term_not(terms, merge->term);
    bool holds = path_evaluate(exec->solver, fixed, merge->term);
    if (ask_extend(exec, fixed, holds ? opposite : merge->term, EFFORT_MODEST, NULL) !=
        ANSWER_INFEASIBLE)
      continue;
    holds = decide(exec, merge->term);
    map_put(&decided.results, merge->term, holds ? TERM_TRUE : TERM_FALSE);
    map_put(&decided.results, opposite, holds ? TERM_FALSE : TERM_TRUE);
  }
  term = term_substitute(&decided, term);
  substitution_free(&decided);
  path_release(exec->solver, fixed);
  return term;
}

term_t merge_undo(struct exec *exec, term_t term) {
  struct terms *terms = exec->terms;
  const struct state *state = exec->state;
  if (!merged_of(exec, state)->selectors || term_is_constant(terms, term))
    return term;
  uint64_t value = path_evaluate(exec->solver, state->path, term);
  term_t differs = term_is_not(terms, term, value);
  for (const struct log_entry *merge = merged_of(exec, state)->selectors; merge;
       merge = merge->earlier) {
    bool holds = path_evaluate(exec->solver, state->path, merge->term);
    differs = term_and(terms, differs, holds ? merge->term : term_not(terms, merge->term));
  }
  if (may_hold(exec, differs, EFFORT_FULL))
    return part_paths(exec, term);
  return term_constant(terms, term_width(terms, term), split(exec, term));
}

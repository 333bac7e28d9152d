// Compositional execution, after Godefroid's SMART: a call is answered by a summary of its callee.
//
// A function's first calls are run as regions, which covers its code and finds its faults. If they
// merge, it is recorded. A summary is used only where it covers every input of the path.
#include "features/summaries/summary.h"

#include "exec/branch.h"
#include "exec/checks/use.h"
#include "exec/compare.h"
#include "exec/memory/transfer.h"
#include "exec/tracing/profiler.h"
#include "exec/tracing/waypoints.h"
#include "features/driver/promise.h"
#include "features/merge/merge.h"
#include "term/substitute.h"

enum { MOST_KEPT = 8, FREE_RECORDINGS = 4, USES_PER_RECORDING = 2, MOST_IDLE_CALLS = 6 };
enum { FIRST_FORKS = 4096 };

struct tally {
  uint32_t recordings, uses;
  bool is_ripe; // its last call merged, and ran no new code
  struct summary *newest;
};

// A summary, and the running call that it is being fitted to.
struct fitting {
  struct exec *exec;
  const struct summary *summary;
  struct substitution substitution;
};

static struct tally *tally_of(struct exec *exec, const struct instruction *call) {
  uint64_t *slot = map_slot(&summarizer_of(exec)->tallies, call->a + 1);
  if (!*slot)
    *slot = (uintptr_t)xcalloc(1, sizeof(struct tally));
  return (struct tally *)*slot;
}

static void free_from(struct exec *exec, struct summary **link) {
  for (struct summary *summary; (summary = *link);) {
    *link = summary->older;
    summary_free(exec, summary);
  }
}

static void forget_all(struct exec *exec) {
  MAP_EACH (entry, summarizer_of(exec)->tallies) {
    free_from(exec, &((struct tally *)entry->value)->newest);
    free((void *)entry->value);
  }
  map_free(&summarizer_of(exec)->tallies);
}

// A placeholder is its bytes, concatenated, and perhaps cut to its width.
static void bind(struct fitting *fitting, term_t placeholder, term_t value) {
  struct terms *terms = fitting->exec->terms;
  unsigned width = term_width(terms, value), bytes = (width + 7) / 8;
  term_t lowest = term_extract(terms, placeholder, 0, (unsigned)min_u64(width, 8));
  const struct term_node *node = term_node(terms, lowest);
  uint32_t first =
      node_input_index(node->op == TERM_INPUT ? node : term_node(terms, node->operands[0]));
  term_t whole = term_resize(terms, value, 8 * bytes, false);
  for (unsigned i = 0; i < bytes; i++)
    map_put(&fitting->substitution.results, term_input(terms, first + i),
            term_extract(terms, whole, 8 * i, 8));
  map_put(&fitting->substitution.results, placeholder, value);
}

static bool fit_pointer(struct fitting *fitting, uint16_t index) {
  struct exec *exec = fitting->exec;
  const struct parameter *parameters = fitting->summary->parameters.at, *own = &parameters[index];
  struct value given = exec_argument(exec, index), base = exec_argument(exec, own->base);
  if (!can_stand_for_others(given) ||
      (fitting->summary->may_widen && given.tag & ORIGIN_IS_LIMITED) || given.tag != base.tag ||
      given.bits - base.bits != own->given.bits - parameters[own->base].given.bits ||
      (fitting->summary->is_tied && !values_are_same(given, own->given)))
    return false;
  for (uint16_t i = 0; i < index; i++)
    if (parameters[i].base != ABSOLUTE && parameters[i].base != own->base &&
        origins_agree(exec_argument(exec, i).tag, given.tag))
      return false;
  if (own->base == index)
    bind(fitting, own->seen.term, exec_size(exec, given.bits));
  return true;
}

static bool fit_arguments(struct fitting *fitting) {
  struct exec *exec = fitting->exec;
  for (uint16_t i = 0; i < exec->at->width; i++) {
    const struct parameter *parameter = &fitting->summary->parameters.at[i];
    struct value given = exec_argument(exec, i);
    if (parameter->base != ABSOLUTE) {
      if (!fit_pointer(fitting, i))
        return false;
    } else if (values_are_same(parameter->seen, parameter->given)) {
      if (!values_are_same(given, parameter->given))
        return false;
    } else if (is_clean_integer(given)) {
      bind(fitting, parameter->seen.term,
           value_term(exec->terms, given, term_width(exec->terms, parameter->seen.term)));
    } else {
      return false;
    }
  }
  return true;
}

// Where the extent's bytes are now; NULL if they are not all there.
static const struct object *locate(const struct fitting *fitting, const struct extent *extent,
                                   uint64_t *offset) {
  struct exec *exec = fitting->exec;
  const struct summary *summary = fitting->summary;
  const struct object *old = memory_find(&summary->before->memory, extent->origin);
  *offset = extent->offset;
  if (extent->base == ABSOLUTE) {
    const struct object *object = memory_find(&exec->state->memory, extent->origin);
    for (uint16_t i = 0; i < exec->at->width; i++)
      if (summary->parameters.at[i].base != ABSOLUTE &&
          origins_agree(exec_argument(exec, i).tag, extent->origin))
        return NULL;
    return object && !object->dead && objects_are_alike(old, object) ? object : NULL;
  }
  struct value pointer = exec_argument(exec, extent->base);
  const struct object *object = memory_find(&exec->state->memory, pointer.tag);
  if (!object || object->dead || object->undefined || object->is_guarded || object->fixed ||
      object->pointers || (object->read_only && !old->read_only))
    return NULL;
  *offset += old->address - summary->parameters.at[extent->base].given.bits + pointer.bits -
             object->address;
  return *offset <= object->least_size && extent->count <= object->least_size - *offset &&
                 extent->count <= subobjects_room(&exec->subobjects, pointer.tag, *offset)
             ? object
             : NULL;
}

static bool fit_extent(struct fitting *fitting, const struct extent *extent) {
  struct exec *exec = fitting->exec;
  uint64_t offset;
  const struct object *object = locate(fitting, extent, &offset);
  const struct object *old = memory_find(&fitting->summary->before->memory, extent->origin);
  if (object)
    pager_touch(&exec->pager, object, offset, extent->count, TOUCH_READ);
  for (uint64_t i = 0; object && i < extent->count; i++) {
    const struct page *page = page_at(&exec->pager, old, extent->offset + i);
    uint32_t byte = (extent->offset + i) % PAGE_BYTES;
    term_t term = page_states(page)[byte] == BYTE_TERM ? page->cells[byte].term : TERM_NONE;
    if (term && is_placeholder(exec, term)) {
      struct value value = object_read(&exec->pager, object, offset + i, 1);
      if (!is_clean_integer(value))
        return false;
      bind(fitting, term, value_term(exec->terms, value, 8));
    } else if (!page_bytes_are_same(page, byte, page_at(&exec->pager, object, offset + i),
                                    (offset + i) % PAGE_BYTES)) {
      return false;
    }
  }
  return object;
}

static bool fit(struct fitting *fitting) {
  map_clear(&fitting->substitution.results);
  if (!fit_arguments(fitting))
    return false;
  VECTOR_EACH (extent, fitting->summary->extents)
    if (!fit_extent(fitting, extent))
      return false;
  return true;
}

static struct value instantiate(struct fitting *fitting, struct value value) {
  struct exec *exec = fitting->exec;
  uint16_t base = alias_base(fitting->summary, value_origin(value));
  uint64_t origin = base == ABSOLUTE ? value_origin(value) : exec_argument(exec, base).tag;
  if (!value_is_term(value))
    return value_pointer(value.bits, origin);
  term_t shadow = value.shadow ? term_substitute(&fitting->substitution, value.shadow) : TERM_NONE;
  term_t term = term_substitute(&fitting->substitution, value.term);
  if (!(value.tag & TAG_POISON))
    return value_from(exec->terms, term, shadow, origin);
  return add_poison(exec, value_from(exec->terms, term, TERM_NONE, origin),
                    term_width(exec->terms, term),
                    (struct value){.shadow = shadow, .tag = TAG_TERM | TAG_POISON});
}

static void apply_extent(struct fitting *fitting, const struct extent *extent,
                         const struct state *after) {
  struct exec *exec = fitting->exec;
  const struct object *old = memory_find(&fitting->summary->before->memory, extent->origin);
  const struct object *new = memory_find(&after->memory, extent->origin);
  for (uint64_t i = 0, count; i < extent->count; i += count) {
    uint64_t from = extent->offset + i, offset;
    const struct page *page = page_at(&exec->pager, new, from);
    uint32_t byte = from % PAGE_BYTES;
    uint8_t state = page_states(page)[byte];
    count = (state & BYTE_MIXED) == BYTE_FIRST ? exec->program->pointer_bytes
            : state == BYTE_TERM               ? term_width(exec->terms, page->cells[byte].term) / 8
                                               : 1;
    count = min_u64(count, extent->count - i);
    if (count == 1 && page_bytes_are_same(page, byte, page_at(&exec->pager, old, from), byte))
      continue;
    struct tracker tracker = pager_untrack(&exec->pager);
    struct value value = object_read(&exec->pager, new, from, (uint32_t)count);
    bool is_same = values_are_same(value, object_read(&exec->pager, old, from, (uint32_t)count));
    exec->pager.tracker = tracker;
    if (is_same)
      continue;
    struct object *object = own_object(exec, locate(fitting, extent, &offset));
    object_write(&exec->pager, object, offset + i, (uint32_t)count, instantiate(fitting, value));
  }
}

static void apply(struct fitting *fitting, const struct state *after) {
  struct exec *exec = fitting->exec;
  uint32_t count = flow_result_count(exec->program, exec->at);
  struct value *results = xcalloc(count + 1, sizeof *results);
  for (uint32_t i = 0; i < count; i++) {
    results[i] = instantiate(
        fitting,
        state_thread(after)->frame->registers[operand_index(fitting->summary->call->result) + i]);
  }
  VECTOR_EACH (extent, fitting->summary->extents)
    apply_extent(fitting, extent, after);
  for (const struct log_entry *merge = merged_of(exec, after)->selectors; merge;
       merge = merge->earlier) {
    term_t selector = term_substitute(&fitting->substitution, merge->term);
    if (!term_is_constant(exec->terms, selector))
      merge_note(exec, exec->state, exec->at, selector);
  }
  for (uint32_t i = 0; i < count; i++)
    exec_operand(exec, exec->at->result)[i] = results[i];
  free(results);
  profile_merge(
      exec, merged_of(exec, after)->selectors ? merged_of(exec, after)->selectors->count + 1 : 1);
  exec->thread->next = exec->at + 1;
}

static term_t condition_of(struct fitting *fitting, size_t index) {
  return term_substitute(&fitting->substitution, fitting->summary->cases.at[index].condition);
}

static bool use_if_it_covers(struct fitting *fitting) {
  struct exec *exec = fitting->exec;
  size_t count = fitting->summary->cases.count, taken = 0;
  term_t any = TERM_FALSE;
  for (size_t i = 0; i < count; i++)
    any = term_or(exec->terms, any, condition_of(fitting, i));
  if (any != TERM_TRUE && may_hold(exec, term_not(exec->terms, any), EFFORT_MODEST))
    return false;
  while (taken + 1 < count && !decide(exec, condition_of(fitting, taken)))
    taken++;
  apply(fitting, fitting->summary->cases.at[taken].after);
  exec->counters->summary_uses++;
  return true;
}

static bool may_record(const struct tally *tally) {
  return tally->is_ripe && tally->recordings < FREE_RECORDINGS + tally->uses / USES_PER_RECORDING;
}

static bool use_summary(struct exec *exec, struct tally *tally) {
  struct fitting fitting = {.exec = exec, .substitution.terms = exec->terms};
  struct summary **link = &tally->newest;
  bool is_used = false, is_fresh = false;
  for (unsigned i = 0; *link && i < MOST_KEPT && !is_used && !is_fresh;
       i++, link = &(*link)->older) {
    fitting.summary = *link;
    if (!fit(&fitting))
      continue;
    is_used = use_if_it_covers(&fitting);
    is_fresh = (*link)->discoveries == exec->coverage.discoveries.count;
  }
  if (!is_used && !is_fresh && may_record(tally)) {
    free_from(exec, link);
    tally->recordings++;
    struct summary *summary = summary_record(exec);
    if (summary) {
      summary->older = tally->newest;
      fitting.summary = tally->newest = summary;
      is_used = fit(&fitting) && use_if_it_covers(&fitting);
    }
  } else {
    tally->uses += is_used;
  }
  substitution_free(&fitting.substitution);
  return is_used;
}

static void run_call_region(struct exec *exec) {
  struct instruction *call = merger_of(exec)->regions[exec->nesting - 1].start;
  struct backoff *backoff = &merger_of(exec)->backoffs[exec_index(exec, call)];
  uint64_t forks = exec->counters->forks, discoveries = exec->coverage.discoveries.count;
  uint64_t merges = exec->counters->merges;
  merge_run_region(exec);
  // Insistent merging joins the callee's paths first, but a summary still saves running them.
  const struct reduce_options *options = &feature_options(exec)->reduce;
  if (options->merge == POLICY_INSISTED && options->summaries == POLICY_INSISTED &&
      exec->counters->merges > merges)
    backoff_note(backoff, true);
  tally_of(exec, call)->is_ripe =
      !backoff->failures && discoveries == exec->coverage.discoveries.count;
  if (exec->counters->forks == forks && backoff->failures >= MOST_IDLE_CALLS)
    watch_call(exec, call, false);
}

static bool has_branch(const struct program *program, const struct function *function) {
  for (uint32_t i = function->entry; i < function->end; i++)
    if (flow_is_choice(&program->code.at[i]) || program->code.at[i].op == OP_CALL)
      return true;
  return false;
}

// Answers the call with a summary, or opens a region for it, or leaves it alone.
static bool take_call(struct exec *exec) {
  const struct function *callee = &exec->program->functions.at[exec->at->a];
  if (program_grows(exec->program) && program_lower(exec->program, callee) &&
      !has_branch(exec->program, callee)) {
    watch_call(exec, exec->at, false); // it was watched before the callee could be seen
    return true;
  }
  if (!may_merge(exec))
    return true;
  struct backoff *backoff = &merger_of(exec)->backoffs[exec_index(exec, exec->at)];
  if (!merge_is_due(exec, backoff, feature_options(exec)->reduce.summaries)) {
    if (++backoff->misses == 0 && feature_options(exec)->reduce.summaries != POLICY_INSISTED)
      watch_call(exec, exec->at, false);
    return true;
  }
  // Placeholders are not nested, and a summary leaves the upper half of the stack for its callees.
  if (!summarizer_of(exec)->recording && !keeper_of(exec) &&
      exec->thread->frame->stack_bytes < STACK_LIMIT / 2 &&
      use_summary(exec, tally_of(exec, exec->at)))
    return false;
  if (region_open(exec, REGION_CALL, exec_index(exec, exec->at + 1)))
    exec->request = run_call_region;
  return true;
}

static void watch_calls(struct exec *exec, const struct function *function) {
  struct program *program = exec->program;
  if (!summarizer_of(exec)->is_awake)
    return;
  for (uint32_t i = function->entry; i < function->end && !function->in_runtime; i++) {
    const struct function *callee = flow_exact_callee(program, &program->code.at[i]);
    if (callee && !callee->in_runtime && (callee->is_deferred || has_branch(program, callee)))
      watch_call(exec, &program->code.at[i], true);
  }
}

// A call's paths differ more than a branch's. Merged early, they make the questions of a large
// subtree hard, while a summary saves little until the function has been run many times.
static void wake_if_due(struct exec *exec) {
  if (summarizer_of(exec)->is_awake || exec->counters->forks < FIRST_FORKS || exec->nesting)
    return;
  summarizer_of(exec)->is_awake = true;
  VECTOR_EACH (index, exec->program->lowered)
    watch_calls(exec, &exec->program->functions.at[*index]);
}

static bool start(struct exec *exec) {
  enum policy policy = feature_options(exec)->reduce.summaries;
  summarizer_of(exec)->is_awake = policy == POLICY_INSISTED;
  return policy;
}

// Summaries are cheaper to record again than to keep alive when terms are reclaimed.
static void mark_nothing(struct exec *exec, struct map *seen) {
  (void)seen;
  forget_all(exec);
}

const struct feature summaries_feature = {
    .name = "summaries",
    .size = sizeof(struct summarizer),
    .start = start,
    .mark = mark_nothing,
    .shrink = forget_all,
    .on = {.function_added = watch_calls, .watched_call = take_call, .leaves = wake_if_due},
};

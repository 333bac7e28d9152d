// Decides whether a fuzz target is called again, from a digest of what its calls have changed.
#include "features/fuzz/calls.h"

#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "features/concolic/seeds.h"
#include "features/fuzz/mutants.h"
#include "features/threads/threads.h"
#include "kernel/tables.h"

#include <string.h>

// Each new input costs as much as exploring the target once more, so a run that has forked a lot
// gets fewer. Repeats fork little, and find what only builds up over many calls.
enum { MOST_NEW_INPUTS = 8, LEAST_NEW_INPUTS = 2, FEW_FORKS = 1000 };
enum { MOST_REPEATS = 1100, REPEATING_EFFORT = 20 << 20 };
// Pruning is given up rather than told of more bytes than this on every path.
enum { MOST_TRACKED_BYTES = 16 << 10 };

// Up to this many symbolic values in a state are forked on, if each has only a few.
enum { MOST_SPLIT_VALUES = 3, FEW_VALUES = 4 };

struct byte_place {
  uint64_t origin, offset;
};

// The digest leaves out the addresses of new objects, which differ from path to path.
struct survey {
  struct exec *exec;
  uint64_t digest;
  bool is_symbolic;                         // in a way that is not to be forked on
  VECTOR(term_t) values;                    // the symbolic ones that are
  VECTOR(struct byte_place) symbolic_bytes; // where those lie
  struct map numbers; // of the new objects, by origin, in the order that they were reached
  VECTOR(const struct object *) work;
  const struct object *object, *old; // the one being read, and how it was at first
  struct tracker tracker;
  uint64_t tracked_bytes;
};

static bool is_alive(const struct object *object) { return object && !object->dead; }

static void add(struct survey *survey, uint64_t word) {
  survey->digest = digest_add(survey->digest, word);
}

static void add_pointer(struct survey *survey, struct value pointer) {
  const struct object *object = memory_find(&survey->exec->state->memory, pointer.tag);
  if (memory_find(&fuzz_calls_of(survey->exec)->first, pointer.tag)) {
    add(survey, pointer.bits);
  } else if (!is_alive(object)) {
    add(survey, origin_site(pointer.tag) + 1);
  } else {
    uint64_t *number = map_slot(&survey->numbers, pointer.tag);
    if (!*number) {
      *number = survey->numbers.count;
      VECTOR_PUSH(survey->work, object);
    }
    add(survey, *number << 32 ^ (pointer.bits - object->address));
  }
}

static bool has_few_values(struct exec *exec, term_t term) {
  struct terms *terms = exec->terms;
  if (term_width(terms, term) > 64)
    return false;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, term);
  return bounds.high - bounds.low < FEW_VALUES ||
         !may_hold(exec,
                   term_and(terms, term_is_not(terms, term, bounds.low),
                            term_is_not(terms, term, bounds.high)),
                   EFFORT_MODEST);
}

// Merging, or code with no branch, leaves a flag or a stage symbolic.
static bool note_value(struct survey *survey, const struct page *page, uint64_t start,
                       uint32_t index) {
  struct cell cell = page->cells[index];
  if (cell.unset || page_states(page)[index] & BYTE_MIXED)
    return false;
  VECTOR_PUSH(survey->symbolic_bytes, (struct byte_place){survey->object->origin, start + index});
  VECTOR_EACH (value, survey->values)
    if (*value == cell.term)
      return true;
  VECTOR_PUSH(survey->values, cell.term);
  return survey->values.count <= MOST_SPLIT_VALUES;
}

// Makes those values concrete, in memory too. False if they are not all fit for that.
static bool split_values(struct survey *survey) {
  struct exec *exec = survey->exec;
  VECTOR_EACH (value, survey->values)
    if (!has_few_values(exec, *value))
      return false;
  VECTOR_EACH (value, survey->values)
    split(exec, *value);
  VECTOR_EACH (place, survey->symbolic_bytes) {
    struct object *object = memory_own(exec->pool, &exec->state->memory, place->origin);
    term_t byte = value_term(exec->terms, object_read(&exec->pager, object, place->offset, 1), 8);
    object_write(&exec->pager, object, place->offset, 1,
                 value_word(path_evaluate(exec->solver, exec->state->path, byte)));
  }
  return true;
}

static bool pages_are_same(const struct page *page, const struct page *old, uint32_t size) {
  for (uint32_t i = 0; i < size; i++)
    if (page_states(page)[i] & BYTE_TERM || !page_bytes_are_same(page, i, old, i))
      return false;
  return true;
}

static bool add_page(void *context, void *now, void *before, uint64_t index) {
  (void)now, (void)before;
  struct survey *survey = context;
  struct pager *pager = &survey->exec->pager;
  uint64_t start = index << PAGE_BITS;
  uint32_t size = (uint32_t)min_u64(survey->object->size - start, PAGE_BYTES);
  const struct page *page = page_at(pager, survey->object, start);
  if (survey->old && pages_are_same(page, page_at(pager, survey->old, start), size))
    return true;
  add(survey, survey->old ? survey->old->address + start : start);
  for (uint32_t i = 0; i < size && !survey->is_symbolic; i++) {
    uint8_t state = page_states(page)[i];
    survey->is_symbolic = state & BYTE_TERM && !note_value(survey, page, start, i);
    struct value pointer = (state & BYTE_MIXED) == BYTE_FIRST && i + pager->pointer_bytes <= size
                               ? object_read(pager, survey->object, start + i, pager->pointer_bytes)
                               : value_word(0);
    if (!value_is_term(pointer) && origin_names_object(pointer.tag)) {
      add_pointer(survey, pointer);
      i += pager->pointer_bytes - 1;
    } else {
      add(survey, (uint64_t)state << 8 | page->bytes[i]);
    }
  }
  return !survey->is_symbolic;
}

// Whether the target is called again depends on all of the object.
static void track(struct survey *survey, const struct object *object) {
  survey->tracked_bytes += object->size;
  if (survey->tracker.touch && survey->tracked_bytes <= MOST_TRACKED_BYTES)
    survey->tracker.touch(survey->tracker.context, object, 0, object->size, TOUCH_READ);
}

static void add_old_object(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  struct survey *survey = context;
  survey->old = leaf;
  if (!is_alive(survey->old))
    return;
  survey->object = memory_find(&survey->exec->state->memory, survey->old->origin);
  if (!is_alive(survey->object)) {
    add(survey, survey->old->origin);
    return;
  }
  track(survey, survey->object);
  survey->is_symbolic |= object_has_chain(survey->object) || object_has_chain(survey->old);
  if (!survey->is_symbolic)
    tree_compare(&survey->object->pages, &survey->old->pages, add_page, survey);
}

static void add_new_page(void *survey, void *page, uint64_t index) {
  add_page(survey, page, NULL, index);
}

// 0 if nothing has changed since the first call began. A symbolic state is unlike any other.
// NOLINTNEXTLINE(misc-no-recursion): the second survey meets no symbolic value
static uint64_t digest_changes(struct exec *exec, bool *is_symbolic) {
  struct fuzz_calls *calls = fuzz_calls_of(exec);
  struct survey survey = {.exec = exec, .tracker = pager_untrack(&exec->pager)};
  VECTOR_EACH (origin, calls->variables)
    add_old_object(&survey, (void *)memory_find(&calls->first, *origin), 0);
  tree_visit(&calls->first.zones[ZONE_HEAP].objects,
             &(struct tree_visitor){add_old_object, &survey, NULL});
  survey.old = NULL;
  for (size_t i = 0; i < survey.work.count && !survey.is_symbolic; i++) {
    survey.object = survey.work.at[i];
    survey.is_symbolic = survey.object->size_term || object_has_chain(survey.object);
    add(&survey, survey.object->size);
    track(&survey, survey.object);
    if (!object_has_chain(survey.object))
      tree_visit(&survey.object->pages, &(struct tree_visitor){add_new_page, &survey, NULL});
  }
  exec->pager.tracker = survey.tracker;
  if (survey.tracked_bytes > MOST_TRACKED_BYTES)
    TELL(exec, hidden_read);
  bool has_split = !survey.is_symbolic && survey.values.count && split_values(&survey);
  *is_symbolic = survey.is_symbolic || survey.values.count;
  map_free(&survey.numbers);
  VECTOR_FREE(survey.work);
  VECTOR_FREE(survey.values);
  VECTOR_FREE(survey.symbolic_bytes);
  return has_split ? digest_changes(exec, is_symbolic) : survey.digest;
}

static void note_variable(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  struct exec *exec = context;
  const struct object *object = leaf;
  if (!object->read_only &&
      (object->is_mapping || exec->program->sites.at[origin_site(object->origin)].is_users))
    VECTOR_PUSH(fuzz_calls_of(exec)->variables, object->origin);
}

static void begin(struct exec *exec) {
  struct fuzz_calls *calls = fuzz_calls_of(exec);
  pager_protect_all(&exec->pager);
  calls->has_begun = true;
  feature_listen(exec, FEATURE_fuzz, true);
  calls->first = memory_share(&exec->state->memory);
  tree_visit(&calls->first.zones[ZONE_STATIC].objects,
             &(struct tree_visitor){note_variable, exec, NULL});
}

// The call that a test has next. It holds the count of repeats, which the guest has taken already.
static enum fuzz_call call_of_test(const struct given_inputs *test, uint32_t taken,
                                   uint64_t repeats) {
  for (size_t i = taken; i < test->values.count && !repeats; i++)
    if (test->values.at[i].name && strcmp(test->values.at[i].name, FUZZ_SIZE) == 0)
      return FUZZ_NEW_INPUT;
  uint16_t wanted = 0;
  VECTOR_EACH (input, test->values)
    if (input->name && strcmp(input->name, FUZZ_REPEATS) == 0 && input->count == sizeof wanted)
      memcpy(&wanted, input->bytes, sizeof wanted);
  return repeats < wanted ? FUZZ_SAME_INPUT : FUZZ_NO_CALL;
}

static enum fuzz_call choose_call(struct exec *exec, uint64_t digest, bool is_symbolic,
                                  uint64_t repeats) {
  struct fuzz_calls *calls = fuzz_calls_of(exec);
  struct counters *counters = exec->counters;
  if (!is_symbolic && map_find(&calls->explored, digest | 1))
    return FUZZ_NO_CALL;
  if (!repeats &&
      calls->new_inputs < (counters->forks < FEW_FORKS ? MOST_NEW_INPUTS : LEAST_NEW_INPUTS)) {
    calls->new_inputs++;
    if (!is_symbolic)
      map_put(&calls->explored, digest | 1, true);
    return FUZZ_NEW_INPUT;
  }
  counters->fuzz_sequences++;
  if (!calls->repeating_since)
    calls->repeating_since = counters_effort(counters);
  return repeats < MOST_REPEATS &&
                 counters_effort(counters) - calls->repeating_since < REPEATING_EFFORT
             ? FUZZ_SAME_INPUT
             : FUZZ_NO_CALL;
}

bool builtin_next_fuzz_call(struct exec *exec) {
  struct state *state = exec->state;
  const struct seeding *seeding = seeding_of(exec, state);
  uint64_t calls = concrete_argument(exec, 0), repeats = concrete_argument(exec, 1);
  if (!calls) {
    if (!fuzz_calls_of(exec)->has_begun)
      begin(exec);
    return give(exec, value_word(FUZZ_NEW_INPUT));
  }
  if (exec->options.counts_edges) // it is the fuzzer's
    return give(exec, value_word(mutants_of(exec)->calls_again ? FUZZ_NEW_INPUT : FUZZ_NO_CALL));
  if (seeding->given)
    return give(exec, value_word(call_of_test(seeding->given, seeding->inputs_made, repeats)));
  if (state_is(state, STATE_TRIAL))
    return give(exec,
                value_word(seeding->seed && seeding->seed->kind == SEED_NAMED
                               ? call_of_test(&seeding->seed->inputs, seeding->inputs_made, repeats)
                               : FUZZ_NO_CALL));
  bool is_symbolic;
  uint64_t digest = digest_changes(exec, &is_symbolic);
  if (!digest)
    return give(exec, value_word(FUZZ_NO_CALL));
  if (state_is(exec->state, STATE_SUPPOSING)) { // such a path must not take the place of a real one
    exec->counters->fuzz_sequences++;
    return give(exec, value_word(FUZZ_NO_CALL));
  }
  is_symbolic |=
      threads_of(exec, state) != NULL; // a later search of the schedules must get here again
  // The choice depends on the run so far, so a path that is rebuilt must be told it.
  bool is_told = state->past.script && state->past.script->kind == STEP_CHOICE;
  enum fuzz_call call = lineage_take(
      exec, STEP_CHOICE, is_told ? FUZZ_NO_CALL : choose_call(exec, digest, is_symbolic, repeats));
  if (call != FUZZ_NO_CALL) {
    exec->counters->fuzz_calls += !is_told;
    TELL(exec, side_effect);
  }
  return give(exec, value_word(call));
}

void fuzz_calls_free(struct exec *exec) {
  memory_release(exec->pool, &fuzz_calls_of(exec)->first);
  VECTOR_FREE(fuzz_calls_of(exec)->variables);
  map_free(&fuzz_calls_of(exec)->explored);
}

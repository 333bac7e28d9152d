#include "explore/fuzzer/late_start.h"

#include "exec/copy.h"
#include "features/concolic/seeds.h"

#include <string.h>

void late_start_describe(struct late_start *late, struct exec *exec, const struct state *state) {
  late->conditions.count = late->inputs.count = 0;
  for (const struct lineage *step = state->lineage; step; step = step->parent)
    if (step->kind <= STEP_FAILS)
      VECTOR_PUSH(late->conditions, lineage_condition(exec, step));
  for (const struct log_entry *entry = state->past.log; entry; entry = entry->earlier)
    if (entry->kind == LOGGED_INPUT)
      VECTOR_PUSH(late->inputs,
                  (struct late_input){entry->text, entry->number, entry->count, entry->term});
  late->bytes.count = state->past.input_bytes;
  VECTOR_RESERVE(late->bytes, late->bytes.count + 1);
}

static uint8_t read_input(const void *context, uint32_t index) {
  const byte_vector *bytes = context;
  return index < bytes->count ? bytes->at[index] : 0;
}

bool late_start_fits(struct late_start *late, struct exec *exec, const struct seed *seed) {
  struct seeding seeding = {.seed = seed};
  evaluator_start(&late->evaluator, exec->terms, read_input, &late->bytes);
  memset(late->bytes.at, 0, late->bytes.count);
  late->counts.count = 0;
  for (size_t i = late->inputs.count; i--;) {
    const struct late_input *input = &late->inputs.at[i];
    struct given_input value = seed_next(&seeding, input->name);
    uint64_t count = input->size ? evaluate(&late->evaluator, input->size) : input->most;
    if (count > input->most)
      return false;
    VECTOR_PUSH(late->counts, (uint32_t)count);
    if (value.count)
      memcpy(late->bytes.at + input->first, value.bytes, min_u64(value.count, count));
  }
  late->taken = seeding.inputs_made;
  VECTOR_EACH (condition, late->conditions)
    if (!evaluate(&late->evaluator, *condition))
      return false;
  return true;
}

struct survey {
  struct late_start *late;
  struct exec *exec;
  const struct object *object;
  const struct memory *memory;
  bool is_tangled;
};

static void find_in_page(void *context, void *leaf, uint64_t index) {
  struct survey *survey = context;
  struct late_start *late = survey->late;
  const struct page *page = leaf;
  for (uint64_t i = 0, offset = index << PAGE_BITS; page->cells && i < page->size; i++, offset++) {
    if (!(page_states(page)[i] & BYTE_TERM) || offset >= survey->object->size ||
        term_is_constant(survey->exec->terms, page->cells[i].term))
      continue;
    struct value byte = object_read(&survey->exec->pager, survey->object, offset, 1);
    survey->is_tangled |= value_has_unset(byte) || page_states(page)[i] & BYTE_MIXED;
    term_t term = value_term(survey->exec->terms, byte, 8);
    const struct term_node *node = term_node(survey->exec->terms, term);
    struct hole hole = {survey->object->origin, offset, node->op == TERM_INPUT, node->detail, term};
    struct hole *last = late->holes.count ? &VECTOR_LAST(late->holes) : &(struct hole){0};
    if (hole.count && last->count && last->origin == hole.origin &&
        last->offset + last->count == offset && last->first + last->count == hole.first)
      last->count++;
    else
      VECTOR_PUSH(late->holes, hole);
  }
}

// The copy with which a fuzz target's input is compared must go on sharing its bytes.
static void find_in_object(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  struct survey *survey = context;
  const struct object *object = survey->object = leaf;
  survey->is_tangled |= object_has_chain(object);
  if (object->dead)
    return;
  VECTOR_EACH (hole, survey->late->sizes)
    if (origin_zone(object->origin) == ZONE_STATIC && !origin_site(object->origin) && !hole->twin &&
        object->pages.root &&
        objects_share_bytes(object, memory_find(survey->memory, hole->origin))) {
      hole->twin = object->origin;
      return;
    }
  if (object->size_term)
    VECTOR_PUSH(survey->late->sizes, (struct size_hole){object->origin, object->size_term, 0});
  tree_visit(&object->pages, &(struct tree_visitor){find_in_page, survey, NULL});
}

void late_start_cut(struct late_start *late, struct exec *exec, struct state *state) {
  struct survey survey = {late, exec, .memory = &state->memory};
  for (enum zone zone = ZONE_COUNT; zone--;)
    tree_visit(&state->memory.zones[zone].objects,
               &(struct tree_visitor){find_in_object, &survey, NULL});
  late->state = state;
  if (survey.is_tangled) {
    late_start_free(late, exec);
    return;
  }
  late->symbolic = exec_copy(exec, state);
  VECTOR_EACH (hole, late->holes) { // pages of terms are costly to copy
    struct object *object = memory_own(exec->pool, &state->memory, hole->origin);
    if (hole->count == object->size)
      object_drop_pages(&exec->pager, object);
  }
}

static void fill_frames(struct late_start *late, struct exec *exec, struct frame *frame) {
  for (; frame; frame = frame->caller) {
    for (struct value *value = frame->registers;
         value != frame->registers + frame->function->registers; value++)
      if (value_is_term(*value) && !value->shadow && term_width(exec->terms, value->term) <= 64)
        *value = value_pointer(evaluate(&late->evaluator, value->term), value_origin(*value));
    struct frame *shared = frame->caller;
    if (shared) {
      frame->caller = frame_copy(exec->pool, shared);
      frames_release(exec->pool, shared);
    }
  }
}

static void fill_sizes(struct late_start *late, struct exec *exec, struct memory *memory) {
  VECTOR_EACH (hole, late->sizes) {
    struct object *object = memory_own(exec->pool, memory, hole->origin);
    object->least_size = object->size = evaluate(&late->evaluator, hole->size);
    object->size_term = TERM_NONE;
  }
}

struct state *late_start_follow(struct late_start *late, struct exec *exec) {
  struct state *state = state_copy(exec, late->symbolic, path_new(exec->solver), COPY_WHOLE);
  seeding_of(exec, state)->inputs_made = late->taken;
  fill_sizes(late, exec, &state->memory);
  for (uint32_t i = 0; i < late->bytes.count; i++)
    if (late->bytes.at[i])
      path_suggest(exec->solver, &state->path, i, late->bytes.at[i]);
  VECTOR_EACH (hole, late->sizes)
    path_fix_inputs(exec->solver, &state->path, hole->size);
  VECTOR_EACH (condition, late->conditions)
    path_constrain(exec->solver, &state->path, *condition);
  return state;
}

struct state *late_start_fill(struct late_start *late, struct exec *exec) {
  struct state *state = exec_start_trial(exec, late->state);
  struct memory *memory = &state->memory;
  seeding_of(exec, state)->inputs_made = late->taken;
  fill_frames(late, exec, state_thread(state)->frame);
  fill_sizes(late, exec, memory);
  VECTOR_EACH (hole, late->holes) {
    struct object *object = memory_own(exec->pool, memory, hole->origin);
    uint8_t byte = hole->count ? 0 : (uint8_t)evaluate(&late->evaluator, hole->term);
    if (hole->offset < object->size)
      object_write_bytes(&exec->pager, object, hole->offset,
                         hole->count ? late->bytes.at + hole->first : &byte,
                         min_u64(max_u64(hole->count, 1), object->size - hole->offset));
  }
  VECTOR_EACH (hole, late->sizes) {
    if (!hole->twin)
      continue;
    struct object *twin = memory_own(exec->pool, memory, hole->twin);
    const struct object *object = memory_find(memory, hole->origin);
    object_drop_pages(&exec->pager, twin);
    object_share_bytes(twin, object);
    twin->least_size = twin->size = object->size;
  }
  return state;
}

void late_start_mark(const struct late_start *late, struct exec *exec, struct map *seen) {
  if (!late->state)
    return;
  exec_mark(exec, seen, late->state);
  exec_mark(exec, seen, late->symbolic);
  VECTOR_EACH (condition, late->conditions)
    term_mark(exec->terms, *condition);
  VECTOR_EACH (hole, late->holes)
    term_mark(exec->terms, hole->term);
}

void late_start_free(struct late_start *late, struct exec *exec) {
  if (late->state)
    exec_release(exec, late->state);
  if (late->symbolic)
    exec_release(exec, late->symbolic);
  VECTOR_FREE(late->conditions);
  VECTOR_FREE(late->inputs);
  VECTOR_FREE(late->holes);
  VECTOR_FREE(late->sizes);
  VECTOR_FREE(late->bytes);
  VECTOR_FREE(late->counts);
  evaluator_free(&late->evaluator);
  *late = (struct late_start){0};
}

#include "features/unset_marks.h"

#include "exec/builtins/inputs.h"
#include "exec/checks/fault.h"
#include "features/table.h"
#include "term/substitute.h"

#include <string.h>

enum { FIRST_MARK = MAX_INPUT_BYTES, MOST_MARKED_BYTES = 16 << 20, MOST_SUSPECTS = 64 };

static struct value marked_value(struct unset_marks *marks, struct terms *terms,
                                 struct object_site site, unsigned width) {
  uint64_t key =
      digest_add_text((uint64_t)site.location << 32 | site.call, site.name ? site.name : "") | 1;
  uint64_t *number = map_slot(&marks->numbers, key);
  if (!*number) {
    VECTOR_PUSH(marks->sites, site);
    *number = marks->sites.count;
  }
  term_t mark = term_input(terms, FIRST_MARK + (uint32_t)*number - 1);
  struct value value = value_unset(terms, width);
  value.shadow = term_resize(terms, term_not(terms, term_extract(terms, mark, 0, 1)), width, true);
  return value;
}

void unset_marks_start(struct unset_marks *marks, struct program *program) {
  VECTOR_EACH (at, program->code) {
    at->flags &= ~FLAG_WATCHED; // by the executor whose program this is a copy of
    if (at->op != OP_MOVE || !at->c || !operand_is_constant(at->a) ||
        !value_has_unset(program->constants.at[operand_index(at->a)]))
      continue;
    const struct site *site = &program->sites.at[at->c];
    struct object_site variable = {.location = site->location, .name = site->name};
    VECTOR_PUSH(program->constants, marked_value(marks, program->terms, variable, at->width));
    at->a = operand_constant((uint32_t)program->constants.count - 1);
  }
}

void unset_marks_free(struct unset_marks *marks) {
  VECTOR_FREE(marks->sites);
  map_free(&marks->numbers);
  map_free(&marks->facts);
}

static void mark_object(struct exec *exec, struct object *object) {
  struct unset_marks *marks = feature_options(exec)->marks;
  if (object->zeroed)
    return;
  struct object_site site = object_site_of(exec, &marks->facts, object->origin);
  // What libc or the compiler has made for itself is put down to the user's line.
  if (!site.location || exec->program->locations.at[site.location].in_runtime ||
      (!site.is_heap && exec->thread->frame->function->in_runtime))
    site = (struct object_site){.location = user_location(exec)};
  uint64_t size = min_u64(object->size, MOST_MARKED_BYTES);
  object_fill(&exec->pager, object, 0, size, marked_value(marks, exec->terms, site, 8));
  exec->counters->instructions += min_u64(size, PAGE_BYTES) + size / PAGE_BYTES;
}

static bool is_visited(void *visited, term_t term) { return map_find(visited, term); }

static u32_vector marks_in(struct terms *terms, term_t root) {
  u32_vector stack = {0}, found = {0};
  struct map visited = {0};
  VECTOR_PUSH(stack, root);
  for (term_t term; (term = term_walk_next(terms, &stack, is_visited, &visited));) {
    const struct term_node *node = term_node(terms, term);
    map_put(&visited, term, true);
    if (node->op == TERM_INPUT && node_input_index(node) >= FIRST_MARK)
      VECTOR_PUSH(found, term);
  }
  map_free(&visited);
  VECTOR_FREE(stack);
  return found;
}

// Sets each origin's bits in turn, for as long as some bit stays unset. The first that cannot be
// set is needed, even where the bits of two origins only have an effect together.
static struct object_site find_origin(struct exec *exec, term_t is_unset) {
  struct terms *terms = exec->terms;
  u32_vector suspects = marks_in(terms, is_unset);
  struct object_site origin = {0};
  for (size_t i = 0; i < suspects.count && i < MOST_SUSPECTS && !origin.location; i++) {
    struct substitution set = {.terms = terms};
    map_put(&set.results, suspects.at[i], term_constant(terms, 8, 1));
    term_t rest = term_substitute(&set, is_unset);
    substitution_free(&set);
    if (path_evaluate(exec->solver, exec->state->path, rest))
      is_unset = rest;
    else
      origin =
          feature_options(exec)
              ->marks->sites.at[node_input_index(term_node(terms, suspects.at[i])) - FIRST_MARK];
  }
  VECTOR_FREE(suspects);
  return origin;
}

static bool note_use(struct exec *exec, term_t is_unset) {
  struct unset_marks *marks = feature_options(exec)->marks;
  if (marks->has_met_use || !path_evaluate(exec->solver, exec->state->path, is_unset))
    return false;
  u32_vector stack = {0};
  exec_fault_stack(exec, exec->state, &(struct fault){0}, &stack);
  if (stack.count == marks->stack->count &&
      memcmp(stack.at, marks->stack->at, stack.count * sizeof *stack.at) == 0) {
    marks->has_met_use = true;
    marks->origin = find_origin(exec, is_unset);
  }
  VECTOR_FREE(stack);
  return false;
}

static bool start(struct exec *exec) { return feature_options(exec)->marks; }

const struct feature unset_marks_feature = {
    .name = "unset-marks",
    .start = start,
    .on = {.object_made = mark_object, .unset_used = note_use},
};

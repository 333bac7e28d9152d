#include "solver/two_paths.h"

#include "solver/path.h"
#include "solver/stages/simplify.h"

struct adoption {
  struct solver *solver;
  struct path **path;
};

// Each node is at `height`, above the blocks from `first` on, or NULL.
static void adopt(const struct adoption *adoption, const struct path_node *own,
                  const struct path_node *other, unsigned height, uint32_t first) {
  for (unsigned i = 0; own != other && i < PATH_FAN; i++) {
    if (height)
      adopt(adoption, own ? own->children[i] : NULL, other ? other->children[i] : NULL, height - 1,
            first + (i << (height - 1) * PATH_FAN_BITS));
    else if ((own ? own->values[i] : 0) != (other ? other->values[i] : 0))
      path_set_value(adoption->solver, path_own(adoption->solver, adoption->path),
                     first * BLOCK_BYTES + i, other ? other->values[i] : 0);
  }
}

void path_adopt_model(struct solver *solver, struct path **path, const struct path *other) {
  _Static_assert(PATH_FAN - BLOCK_BYTES == 0, "one loop serves nodes and leaves");
  if ((*path)->model_name == other->model_name)
    return;
  struct path *before = path_share(*path);
  struct path_node above[32 / PATH_FAN_BITS + 1] = {0};
  const struct path *both[] = {before, other};
  const struct path_node *roots[] = {before->root, other->root};
  unsigned lower = other->height < before->height;
  for (unsigned height = both[lower]->height; height < both[!lower]->height; height++) {
    above[height].children[0] = (struct path_node *)roots[lower];
    roots[lower] = &above[height];
  }
  adopt(&(struct adoption){solver, path}, roots[0], roots[1], both[!lower]->height, 0);
  path_release(solver, before);
}

struct comparison {
  struct solver *solver;
  const struct path *path, *other;
  struct map met; // from a block, plus 1, to its bytes
  VECTOR(struct block_mask) work;
  u32_vector constraints;
};

static void meet(struct comparison *comparison, term_t term) {
  struct input_set inputs = inputs_of(&comparison->solver->inputs, term);
  for (const struct interval *at = inputs.at; at != inputs.at + inputs.count; at++)
    for (uint32_t block = at->first / BLOCK_BYTES; block <= at->last / BLOCK_BYTES; block++) {
      uint64_t *met = map_slot(&comparison->met, block + 1);
      uint8_t fresh = interval_mask(*at, block) & (uint8_t)~*met;
      *met |= fresh;
      if (fresh)
        VECTOR_PUSH(comparison->work, (struct block_mask){block, fresh});
    }
}

static bool has_constraint(const struct comparison *comparison, term_t constraint) {
  unsigned width = term_node(comparison->solver->terms, constraint)->width;
  if (width == 1)
    return simplify_by_lookup(comparison->solver, comparison->path, constraint) == TERM_TRUE;
  const struct fact *own = facts_find(comparison->path->facts, constraint);
  return own && arc_within(own->arc, facts_find(comparison->other->facts, constraint)->arc, width);
}

// The other path's. A byte with one value is a constant, and connects nothing.
static void list_constraints(struct comparison *comparison, struct block_mask bytes) {
  const struct path_node *leaf = path_leaf(comparison->other, bytes.block);
  bytes.mask &= leaf ? (uint8_t)~leaf->fixed : UINT8_MAX;
  comparison->constraints.count = 0;
  path_constraints_on(comparison->solver, comparison->other, bytes, &comparison->constraints);
}

static bool bytes_are_within(struct comparison *comparison, struct block_mask bytes) {
  struct solver *solver = comparison->solver;
  BLOCK_EACH (input, bytes) {
    domain_t own = path_domain(comparison->path, input);
    domain_t other = path_domain(comparison->other, input);
    if (own != other && !byte_set_within(domain_at(&solver->domains, own)->set,
                                         domain_at(&solver->domains, other)->set))
      return false;
  }
  list_constraints(comparison, bytes);
  VECTOR_EACH (constraint, comparison->constraints) {
    if (!has_constraint(comparison, *constraint))
      return false;
    meet(comparison, *constraint);
  }
  return true;
}

static bool terms_are_within(struct comparison *comparison, const u32_vector *terms) {
  bool within = true;
  for (size_t i = 0; i < terms->count && within; i++) {
    meet(comparison, terms->at[i]);
    while (comparison->work.count && within)
      within = bytes_are_within(comparison, VECTOR_POP(comparison->work));
  }
  return within;
}

static void comparison_free(struct comparison *comparison) {
  map_free(&comparison->met);
  VECTOR_FREE(comparison->work);
  VECTOR_FREE(comparison->constraints);
}

bool path_is_narrower(struct solver *solver, const struct path *path, const struct path *other,
                      const u32_vector *terms) {
  struct comparison comparison = {.solver = solver, .path = path, .other = other};
  bool within = terms_are_within(&comparison, terms);
  comparison_free(&comparison);
  return within;
}

enum { NODES_PER_PAIR = 256 };

static struct block_mask byte_at(uint32_t input) {
  return (struct block_mask){input / BLOCK_BYTES, (uint8_t)(1U << input % BLOCK_BYTES)};
}

struct renaming {
  const struct terms *terms;
  struct map inputs; // from one of the other path's to its counterpart, each plus 1
  u32_vector same;   // the terms that both have
  unsigned budget;
  bool is_settled; // so a term matches only through the inputs that are paired already
};

static bool match(struct renaming *renaming, term_t own, term_t other) {
  const struct term_node *a = term_node(renaming->terms, own);
  const struct term_node *b = term_node(renaming->terms, other);
  if (own == other && (!renaming->is_settled || a->op == TERM_CONSTANT)) {
    VECTOR_PUSH(renaming->same, own);
    return true;
  }
  if (a->op != b->op || a->width != b->width || a->op == TERM_CONSTANT || a->op == TERM_TABLE ||
      !renaming->budget--)
    return false;
  if (a->op == TERM_INPUT && renaming->is_settled)
    return map_get(&renaming->inputs, b->detail + 1) == a->detail + 1;
  if (a->op == TERM_INPUT) {
    uint64_t *counterpart = map_slot(&renaming->inputs, b->detail + 1);
    *counterpart = *counterpart ? *counterpart : a->detail + 1;
    return *counterpart == a->detail + 1;
  }
  bool matches = a->detail == b->detail;
  for (unsigned i = 0; i < a->arity && matches; i++)
    matches = match(renaming, a->operands[i], b->operands[i]);
  return matches;
}

// Whether the path has the other's constraint, on the counterparts of its inputs.
static bool has_renamed(struct comparison *comparison, struct renaming *renaming, term_t constraint,
                        uint32_t own_input) {
  u32_vector own = {0};
  bool is_found = false;
  path_constraints_on(comparison->solver, comparison->path, byte_at(own_input), &own);
  for (size_t i = 0; i < own.count && !is_found; i++) {
    renaming->budget = NODES_PER_PAIR;
    is_found =
        term_width(renaming->terms, constraint) == 1 && match(renaming, own.at[i], constraint);
  }
  VECTOR_FREE(own);
  return is_found;
}

// Whether the other path's input can take its counterpart's value.
static bool can_stand_for(struct comparison *comparison, struct renaming *renaming, uint32_t other,
                          uint32_t own) {
  const struct solver *solver = comparison->solver;
  struct block_mask byte = byte_at(other);
  if (map_get(&comparison->met, byte.block + 1) & byte.mask ||
      !byte_set_within(domain_at(&solver->domains, path_domain(comparison->path, own))->set,
                       domain_at(&solver->domains, path_domain(comparison->other, other))->set))
    return false;
  list_constraints(comparison, byte);
  VECTOR_EACH (constraint, comparison->constraints)
    if (!has_renamed(comparison, renaming, *constraint, own))
      return false;
  return true;
}

bool path_is_narrower_renamed(struct solver *solver, const struct path *path,
                              const struct path *other, const u32_vector *pairs) {
  struct comparison comparison = {.solver = solver, .path = path, .other = other};
  struct renaming renaming = {.terms = solver->terms};
  bool within = true;
  for (size_t i = 0; i < pairs->count && within; i += 2) {
    renaming.budget = NODES_PER_PAIR;
    within = match(&renaming, pairs->at[i], pairs->at[i + 1]);
  }
  within = within && terms_are_within(&comparison, &renaming.same);
  renaming.is_settled = true;
  MAP_EACH (entry, renaming.inputs)
    within = within && can_stand_for(&comparison, &renaming, (uint32_t)entry->key - 1,
                                     (uint32_t)entry->value - 1);
  comparison_free(&comparison);
  map_free(&renaming.inputs);
  VECTOR_FREE(renaming.same);
  return within;
}

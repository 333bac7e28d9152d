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

static bool bytes_are_within(struct comparison *comparison, struct block_mask bytes) {
  struct solver *solver = comparison->solver;
  BLOCK_EACH (input, bytes) {
    domain_t own = path_domain(comparison->path, input);
    domain_t other = path_domain(comparison->other, input);
    if (own != other && !byte_set_within(domain_at(&solver->domains, own)->set,
                                         domain_at(&solver->domains, other)->set))
      return false;
  }
  // A byte with one value is a constant, and connects nothing.
  const struct path_node *leaf = path_leaf(comparison->other, bytes.block);
  bytes.mask &= leaf ? (uint8_t)~leaf->fixed : UINT8_MAX;
  comparison->constraints.count = 0;
  path_constraints_on(solver, comparison->other, bytes, &comparison->constraints);
  VECTOR_EACH (constraint, comparison->constraints) {
    if (!has_constraint(comparison, *constraint))
      return false;
    meet(comparison, *constraint);
  }
  return true;
}

bool path_is_narrower(struct solver *solver, const struct path *path, const struct path *other,
                      const u32_vector *terms) {
  struct comparison comparison = {.solver = solver, .path = path, .other = other};
  bool within = true;
  for (size_t i = 0; i < terms->count && within; i++) {
    meet(&comparison, terms->at[i]);
    while (comparison.work.count && within)
      within = bytes_are_within(&comparison, VECTOR_POP(comparison.work));
  }
  map_free(&comparison.met);
  VECTOR_FREE(comparison.work);
  VECTOR_FREE(comparison.constraints);
  return within;
}

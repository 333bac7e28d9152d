// The persistent tree over input bytes. Nodes are shared by counting references, and changed in
// place when they are not shared.
#include "solver/path.h"

#include <stddef.h>
#include <string.h>

enum {
  LEAF_SIZE = offsetof(struct path_node, fixed) + 1,
  MOST_LEAVES_LISTED = 8,
  NEWEST_CONSTRAINTS = 8,
  MOST_PENDING = (32 / PATH_FAN_BITS + 1) * PATH_FAN,
};

static size_t node_size(unsigned height) { return height ? sizeof(struct path_node) : LEAF_SIZE; }

// The nodes that a walk over the tree has still to visit.
struct walk {
  unsigned count;
  struct visit {
    struct path_node *node;
    unsigned height;
  } pending[MOST_PENDING];
};

static void walk_start(struct walk *walk, const struct path *path) {
  walk->pending[0] = (struct visit){path->root, path->height};
  walk->count = path->root != NULL;
}

static void walk_enter(struct walk *walk, struct visit visit) {
  for (unsigned i = 0; visit.height && i < PATH_FAN; i++)
    if (visit.node->children[i])
      walk->pending[walk->count++] = (struct visit){visit.node->children[i], visit.height - 1};
}

struct path *path_new(struct solver *solver) {
  return path_copy(solver, &(struct path){.model_name = ++solver->models_named});
}

struct path *path_share(struct path *path) {
  path->references++;
  return path;
}

struct path *path_copy(struct solver *solver, const struct path *path) {
  struct path *copy = pool_take(solver->pool, sizeof *copy);
  *copy = *path;
  copy->references = 1;
  if (copy->root)
    copy->root->references++;
  if (copy->facts)
    copy->facts->references++;
  return copy;
}

static void release_constraints(struct pool *pool, struct constraint *constraint) {
  while (constraint && !--constraint->references) {
    struct constraint *next = constraint->next;
    pool_give(pool, constraint, sizeof *constraint);
    constraint = next;
  }
}

void path_release(struct solver *solver, struct path *path) {
  if (!path || --path->references)
    return;
  struct walk walk;
  for (walk_start(&walk, path); walk.count;) {
    struct visit visit = walk.pending[--walk.count];
    if (--visit.node->references)
      continue;
    walk_enter(&walk, visit);
    release_constraints(solver->pool, visit.node->constraints);
    pool_give(solver->pool, visit.node, node_size(visit.height));
  }
  facts_release(solver->pool, path->facts);
  pool_give(solver->pool, path, sizeof *path);
}

void path_mark(struct solver *solver, const struct path *path) {
  uint32_t mark = solver->collections + 1;
  struct walk walk;
  for (walk_start(&walk, path); walk.count;) {
    struct visit visit = walk.pending[--walk.count];
    if (visit.node->mark == mark)
      continue;
    visit.node->mark = mark;
    walk_enter(&walk, visit);
    for (struct constraint *at = visit.node->constraints; at && at->mark != mark; at = at->next) {
      at->mark = mark;
      term_mark(solver->terms, at->term);
    }
    for (unsigned i = 0; !visit.height && i < BLOCK_BYTES; i++)
      solver->domains.all.at[visit.node->domains[i]].marked = true;
  }
  facts_mark(solver->terms, path->facts, mark);
}

void path_read_inputs(const struct path *path, uint32_t first, uint32_t count, uint8_t *bytes) {
  for (uint32_t done = 0, run = 0; done < count; done += run) {
    const struct path_node *leaf = path_leaf(path, (first + done) / BLOCK_BYTES);
    uint32_t offset = (first + done) % BLOCK_BYTES;
    run = (uint32_t)min_u64(BLOCK_BYTES - offset, count - done);
    for (uint32_t i = 0; i < run; i++)
      bytes[done + i] = leaf ? leaf->values[offset + i] : 0;
  }
}

static inline struct path_node *own_node(struct pool *pool, struct path_node *node,
                                         unsigned height) {
  if (node && node->references == 1)
    return node;
  struct path_node *copy = pool_take(pool, node_size(height));
  if (!node) {
    memset(copy, 0, node_size(height));
  } else {
    node->references--;
    if (node->constraints)
      node->constraints->references++;
    memcpy(copy, node, LEAF_SIZE);
    for (unsigned i = 0; height && i < PATH_FAN; i++) {
      copy->children[i] = node->children[i];
      if (node->children[i])
        node->children[i]->references++;
    }
  }
  copy->references = 1;
  return copy;
}

// The node at `height` above the block, which this path alone now owns.
static struct path_node *edit(struct pool *pool, struct path *path, uint32_t block,
                              unsigned height) {
  while (!path_covers(path, block) || path->height < height) {
    struct path_node *below = path->root;
    path->root = own_node(pool, NULL, ++path->height);
    path->root->children[0] = below;
  }
  struct path_node **link = &path->root;
  for (unsigned at = path->height;; at--) {
    *link = own_node(pool, *link, at);
    if (at == height)
      return *link;
    link = &(*link)->children[path_child_index(block, at)];
  }
}

void path_set_value(struct solver *solver, struct path *path, uint32_t input, uint8_t value) {
  edit(solver->pool, path, input / BLOCK_BYTES, 0)->values[input % BLOCK_BYTES] = value;
  path->model_name = ++solver->models_named;
}

void path_suggest(struct solver *solver, struct path **path, uint32_t input, uint8_t value) {
  if (value != path_value(*path, input))
    path_set_value(solver, path_own(solver, path), input, value);
}

void path_freeze(struct solver *solver, struct path **path) {
  path_own(solver, path)->is_frozen = true;
}

static uint8_t first_choice(const struct solver *solver, uint32_t input,
                            const struct domain *domain) {
  if (input >= solver->preferred.count)
    return domain->low;
  struct byte_set liked = byte_set_and(solver->preferred.at[input], domain->set);
  // Among text, letters are the easiest to read.
  unsigned value = byte_set_next(&liked, byte_set_has(&liked, 0) ? 0 : 'a');
  value = value < BYTE_VALUES ? value : byte_set_next(&liked, 0);
  return value < BYTE_VALUES ? (uint8_t)value : domain->low;
}

void path_set_domain(struct solver *solver, struct path *path, uint32_t input,
                     struct byte_set set) {
  struct path_node *leaf = edit(solver->pool, path, input / BLOCK_BYTES, 0);
  unsigned offset = input % BLOCK_BYTES;
  leaf->domains[offset] = domains_intern(&solver->domains, set);
  const struct domain *domain = domain_at(&solver->domains, leaf->domains[offset]);
  leaf->fixed |= (uint8_t)((domain->size == 1) << offset);
  if (!byte_set_has(&set, leaf->values[offset])) {
    leaf->values[offset] = first_choice(solver, input, domain);
    path->model_name = ++solver->models_named;
  }
}

// The term of which a listed constraint in a run rules out a value.
static term_t run_subject(const struct terms *terms, term_t constraint) {
  return term_node(terms, term_node(terms, constraint)->operands[0])->operands[0];
}

// The constraint that the subject has not this value, if the path's facts hold it; or TERM_NONE.
static term_t known_exclusion(struct terms *terms, const struct path *path, term_t subject,
                              uint64_t value) {
  term_t equal =
      term_binary(terms, TERM_EQ, subject, term_constant(terms, term_width(terms, subject), value));
  const struct fact *fact = facts_find(path->facts, equal);
  return fact && !fact->arc.first && !fact->arc.span ? term_not(terms, equal) : TERM_NONE;
}

// A member of a run must be found again from its value alone.
static bool can_be_in_run(struct terms *terms, const struct path *path, term_t constraint) {
  const struct term_node *node = term_node(terms, constraint);
  if (node->op != TERM_NOT || node->width != 1)
    return false;
  node = term_node(terms, node->operands[0]);
  return node->op == TERM_EQ && node_operand_width(node) <= 64 &&
         term_is_constant(terms, node->operands[1]) &&
         known_exclusion(terms, path, node->operands[0],
                         term_node(terms, node->operands[1])->value) == constraint;
}

static void prepend(struct solver *solver, struct path_node *node, term_t term, uint8_t mask,
                    bool is_in_run) {
  struct constraint *constraint = pool_take(solver->pool, sizeof *constraint);
  struct constraint *next = node->constraints;
  *constraint = (struct constraint){1, 0, term, mask, is_in_run, next, next};
  if (is_in_run && next && next->run_length &&
      run_subject(solver->terms, next->term) == run_subject(solver->terms, term)) {
    constraint->run_length = (uint8_t)min_u64(next->run_length + 1, LONG_RUN);
    constraint->after_run = next->after_run;
  }
  node->constraints = constraint;
}

// The blocks that the set touches. False if there are too many.
static bool list_blocks(struct input_set inputs, uint32_t blocks[MOST_LEAVES_LISTED],
                        unsigned *count) {
  for (const struct interval *at = inputs.at; at != inputs.at + inputs.count; at++)
    for (uint32_t block = at->first / BLOCK_BYTES; block <= at->last / BLOCK_BYTES; block++) {
      if (*count && blocks[*count - 1] == block)
        continue;
      if (*count == MOST_LEAVES_LISTED)
        return false;
      blocks[(*count)++] = block;
    }
  return true;
}

void path_list(struct solver *solver, struct path *path, term_t constraint) {
  bool is_in_run = can_be_in_run(solver->terms, path, constraint);
  struct input_set inputs = inputs_of(&solver->inputs, constraint);
  uint32_t blocks[MOST_LEAVES_LISTED];
  unsigned count = 0;
  if (!list_blocks(inputs, blocks, &count)) {
    uint32_t last = inputs.at[inputs.count - 1].last / BLOCK_BYTES;
    unsigned height = 1;
    while ((blocks[0] ^ last) >> height * PATH_FAN_BITS)
      height++;
    prepend(solver, edit(solver->pool, path, last, height), constraint, 0, false);
    path->has_wide = true;
    return;
  }
  for (unsigned i = 0; i < count; i++) {
    struct path_node *leaf = edit(solver->pool, path, blocks[i], 0);
    uint8_t mask = input_set_mask(inputs, blocks[i]);
    leaf->linked |= mask;
    prepend(solver, leaf, constraint, mask, is_in_run);
  }
}

// Appends those that are listed above the leaf, and returns the leaf's list if any of it matters.
static const struct constraint *descend(struct solver *solver, const struct path *path,
                                        struct block_mask bytes, u32_vector *constraints) {
  const struct path_node *node = path_covers(path, bytes.block) ? path->root : NULL;
  for (unsigned height = path->height; node && height; height--) {
    for (const struct constraint *at = node->constraints; at; at = at->next)
      if (input_set_mask(inputs_of(&solver->inputs, at->term), bytes.block) & bytes.mask)
        VECTOR_PUSH(*constraints, at->term);
    node = node->children[path_child_index(bytes.block, height)];
  }
  return node && node->linked & bytes.mask ? node->constraints : NULL;
}

void path_constraints_on(struct solver *solver, const struct path *path, struct block_mask bytes,
                         u32_vector *constraints) {
  for (const struct constraint *at = descend(solver, path, bytes, constraints); at; at = at->next)
    if (at->mask & bytes.mask)
      VECTOR_PUSH(*constraints, at->term);
}

static const struct constraint *skip(const struct constraint *constraint) {
  return constraint->run_length == LONG_RUN ? constraint->after_run : constraint->next;
}

void path_constraints_to_check(struct solver *solver, const struct path *path,
                               struct block_mask bytes, u32_vector *constraints) {
  for (const struct constraint *at = descend(solver, path, bytes, constraints); at; at = skip(at)) {
    term_t constraint = at->mask & bytes.mask ? at->term : TERM_NONE;
    if (constraint && at->run_length == LONG_RUN) {
      term_t subject = run_subject(solver->terms, constraint);
      constraint =
          known_exclusion(solver->terms, path, subject, path_evaluate(solver, path, subject));
    }
    if (constraint)
      VECTOR_PUSH(*constraints, constraint);
  }
}

bool path_has_long_run(const struct path *path, struct block_mask bytes) {
  const struct path_node *leaf = path_leaf(path, bytes.block);
  const struct constraint *at = leaf ? leaf->constraints : NULL;
  for (unsigned i = 0; at && i < NEWEST_CONSTRAINTS; i++, at = at->after_run)
    if (at->run_length == LONG_RUN && at->mask & bytes.mask)
      return true;
  return false;
}

bool path_is_linked(struct solver *solver, const struct path *path, uint32_t input) {
  struct block_mask byte = block_mask_of_input(input);
  const struct path_node *leaf = path_leaf(path, byte.block);
  if (leaf && leaf->linked & byte.mask)
    return true;
  if (!path->has_wide)
    return false;
  solver->found.count = 0;
  path_constraints_on(solver, path, byte, &solver->found);
  return solver->found.count;
}

void path_all_constraints(const struct path *path, u32_vector *constraints) {
  struct walk walk;
  for (walk_start(&walk, path); walk.count;) {
    struct visit visit = walk.pending[--walk.count];
    walk_enter(&walk, visit);
    for (const struct constraint *at = visit.node->constraints; at; at = at->next)
      VECTOR_PUSH(*constraints, at->term);
  }
}

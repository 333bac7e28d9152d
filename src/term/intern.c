// Interning nodes, and reclaiming them by mark and sweep.
#include "term/intern.h"
#include "base/map.h"
#include "term/bounds.h"
#include "term/wide.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(struct term_node) == 64, "a node is the size of a cache line");

enum { FIRST_SLOTS = 512 };

// The size of what a node keeps behind its pointer, or 0.
static size_t outside_size(node_t node) {
  if (node->op == TERM_TABLE)
    return node_child_count(node) * sizeof(term_t);
  return node->op == TERM_CONSTANT && node->width > 64 ? width_words(node->width) * sizeof(uint64_t)
                                                       : 0;
}

static inline uint32_t structural_hash(const struct terms *terms, node_t node) {
  uint64_t hash = hash_u64((uint64_t)node->detail << 24 | (uint64_t)node->width << 8 | node->op);
  if (node->op == TERM_CONSTANT)
    for (unsigned i = 0; i < width_words(node->width); i++)
      hash = hash_u64(hash + node_words(node)[i]);
  const term_t *children = node_children(node);
  for (uint32_t i = 0, count = node_child_count(node); i < count; i++)
    hash = hash_u64(hash + term_node(terms, children[i])->hash);
  return (uint32_t)(hash >> 32);
}

static inline bool is_same(node_t a, node_t b) {
  if (a->op != b->op || a->width != b->width || a->detail != b->detail)
    return false;
  size_t size = outside_size(a);
  return size ? !memcmp(a->words, b->words, size)
              : !memcmp(a->operands, b->operands, sizeof a->operands);
}

static void place(struct terms *terms, struct slot slot) {
  size_t i = slot.hash & terms->slot_mask;
  while (terms->slots[i].term)
    i = (i + 1) & terms->slot_mask;
  terms->slots[i] = slot;
}

static void grow_slots(struct terms *terms) {
  struct slot *old = terms->slots;
  size_t room = terms->slot_mask + 1;
  terms->slots = xcalloc(2 * room, sizeof *old);
  terms->slot_mask = 2 * room - 1;
  for (size_t i = 0; i < room; i++)
    if (old[i].term)
      place(terms, old[i]);
  free(old);
}

static term_t add_node(struct terms *terms, node_t draft, uint32_t hash) {
  term_t term = terms->first_free;
  if (term) {
    terms->first_free = term_node(terms, term)->operands[0];
  } else {
    assert(terms->nodes.limit < terms->node_room && terms->nodes.limit < UINT32_MAX);
    term = terms->nodes.limit++;
  }
  struct term_node *node = &terms->nodes.at[term];
  *node = *draft;
  node->hash = hash;
  node->maker = terms->nodes.maker;
  node->used = node->op <= TERM_INPUT;
  terms->tallies.at[node->maker].made += !node->used;
  node->magnitude = node->width <= 64 ? node_magnitude(terms, node) : UINT32_MAX;
  size_t size = outside_size(node);
  if (size)
    node->words = memcpy(xmalloc(size), draft->words, size);
  terms->outside_bytes += size;
  terms->count++;
  return term;
}

node_t intern(struct terms *terms, node_t draft) {
  uint32_t hash = structural_hash(terms, draft);
  ((struct term_nodes *)terms)->interned++;
  size_t i = hash & terms->slot_mask;
  for (; terms->slots[i].term; i = (i + 1) & terms->slot_mask)
    if (terms->slots[i].hash == hash && is_same(term_node(terms, terms->slots[i].term), draft))
      return term_node(terms, terms->slots[i].term);
  term_t term = add_node(terms, draft, hash);
  terms->slots[i] = (struct slot){hash, term};
  if (UNLIKELY(2 * terms->count > terms->slot_mask))
    grow_slots(terms);
  return term_node(terms, term);
}

static node_t intern_word(struct terms *terms, unsigned width, uint64_t value) {
  struct term_node draft = {.op = TERM_CONSTANT, .width = width};
  draft.value = value;
  draft.bounds = bounds_exact(width, value);
  return intern(terms, &draft);
}

static __attribute__((noinline)) node_t intern_words(struct terms *terms, unsigned width,
                                                     const uint64_t *words, unsigned count) {
  assert(width <= TERM_MAX_WIDTH);
  uint64_t padded[WIDE_MAX_WORDS];
  memset(padded, 0, width_words(width) * sizeof *padded);
  memcpy(padded, words, count * sizeof *padded);
  wide_trim(padded, width);
  struct term_node draft = {.op = TERM_CONSTANT, .width = width};
  draft.words = padded;
  return intern(terms, &draft);
}

node_t make_constant(struct terms *terms, unsigned width, uint64_t value) {
  assert(width);
  if (UNLIKELY(width > 64))
    return intern_words(terms, width, &value, 1);
  value &= width_mask(width);
  if (width == 1)
    return term_node(terms, value ? TERM_TRUE : TERM_FALSE);
  if (value >= SMALL_CONSTANTS || width < 8 || (width & (width - 1)))
    return intern_word(terms, width, value);
  term_t *small = &terms->small_constants[__builtin_ctz(width / 8)][value];
  if (UNLIKELY(!*small))
    *small = handle_of(terms, intern_word(terms, width, value));
  return term_node(terms, *small);
}

node_t make_wide_constant(struct terms *terms, unsigned width, const uint64_t *words) {
  return width <= 64 ? make_constant(terms, width, *words)
                     : intern_words(terms, width, words, width_words(width));
}

term_t term_constant(struct terms *terms, unsigned width, uint64_t value) {
  return publish(terms, make_constant(terms, width, value));
}

term_t term_wide_constant(struct terms *terms, unsigned width, const uint64_t *words) {
  return publish(terms, make_wide_constant(terms, width, words));
}

struct terms *terms_new(void) {
  struct terms *terms = xcalloc(1, sizeof *terms);
  terms->nodes.at =
      vector_grow(NULL, &terms->node_room, (size_t)2 * NODE_SLACK, sizeof(struct term_node));
  terms->nodes.at[terms->nodes.limit++] = (struct term_node){0};
  terms->slots = xcalloc(FIRST_SLOTS, sizeof *terms->slots);
  terms->slot_mask = FIRST_SLOTS - 1;
  terms_add_makers(terms, 1);
  intern_word(terms, 1, false);
  intern_word(terms, 1, true);
  return terms;
}

static void free_outside(struct terms *terms, node_t node) {
  size_t size = outside_size(node);
  if (size)
    free(node->words);
  terms->outside_bytes -= size;
}

void terms_free(struct terms *terms) {
  if (!terms)
    return;
  for (term_t term = 0; terms->outside_bytes; term++)
    free_outside(terms, term_node(terms, term));
  free(terms->nodes.at);
  free(terms->slots);
  VECTOR_FREE(terms->stack);
  VECTOR_FREE(terms->tallies);
  free(terms);
}

unsigned term_width(const struct terms *terms, term_t term) {
  return term_node(terms, term)->width;
}

bool term_is_constant(const struct terms *terms, term_t term) {
  return term_node(terms, term)->op == TERM_CONSTANT;
}

uint64_t term_constant_value(const struct terms *terms, term_t term) {
  assert(term_is_constant(terms, term));
  return *node_words(term_node(terms, term));
}

struct bounds term_bounds(const struct terms *terms, term_t term) {
  assert(term_width(terms, term) <= 64);
  return term_node(terms, term)->bounds;
}

void terms_add_makers(struct terms *terms, uint32_t limit) {
  while (terms->tallies.count < limit)
    VECTOR_PUSH(terms->tallies, (struct term_tally){0});
}

struct term_tally terms_tally(const struct terms *terms, uint32_t maker) {
  return terms->tallies.at[maker];
}

void term_note_first_use(struct terms *terms, term_t root) {
  VECTOR_PUSH(terms->stack, root);
  while (terms->stack.count) {
    struct term_node *node = &terms->nodes.at[VECTOR_POP(terms->stack)];
    if (node->used)
      continue;
    node->used = true;
    terms->tallies.at[node->maker].used++;
    for (uint32_t i = 0; i < node_child_count(node); i++)
      VECTOR_PUSH(terms->stack, node_children(node)[i]);
  }
}

uint64_t terms_rule_hits(const struct terms *terms, enum rewrite_rule rule) {
  return terms->hits[rule];
}

size_t terms_count(const struct terms *terms) { return terms->count; }

size_t terms_bytes(const struct terms *terms) {
  return sizeof *terms + terms->nodes.limit * sizeof(struct term_node) +
         (terms->slot_mask + 1) * sizeof(struct slot) + terms->outside_bytes;
}

bool term_is_marked(const struct terms *terms, term_t term) {
  return term <= TERM_TRUE || term_node(terms, term)->marked;
}

static void mark_one(struct terms *terms, term_t term) {
  if (term_is_marked(terms, term))
    return;
  assert(term_width(terms, term));
  terms->nodes.at[term].marked = true;
  VECTOR_PUSH(terms->stack, term);
}

void term_mark(struct terms *terms, term_t root) {
  mark_one(terms, root);
  while (terms->stack.count) {
    node_t node = term_node(terms, VECTOR_POP(terms->stack));
    for (uint32_t i = 0; i < node_child_count(node); i++)
      mark_one(terms, node_children(node)[i]);
  }
}

void terms_sweep(struct terms *terms) {
  memset(terms->small_constants, 0, sizeof terms->small_constants);
  memset(terms->recent, 0, sizeof terms->recent);
  memset(terms->slots, 0, (terms->slot_mask + 1) * sizeof *terms->slots);
  terms->first_free = TERM_NONE;
  terms->count = 0;
  // Downwards, so that the lowest handles are reused first.
  for (term_t term = terms->nodes.limit; --term;) {
    struct term_node *node = &terms->nodes.at[term];
    if (term_is_marked(terms, term)) {
      node->marked = false;
      place(terms, (struct slot){node->hash, term});
      terms->count++;
    } else {
      free_outside(terms, node);
      *node = (struct term_node){.operands = {terms->first_free}};
      terms->first_free = term;
    }
  }
}

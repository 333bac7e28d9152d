// How a path is stored: a persistent tree over the input bytes, and a table of facts.
//
// A leaf has the model's value and the domain of each byte in one block. Constraints on one byte
// live only in its domain. Any other constraint is listed in each leaf that it reads or, if those
// are many, once in the lowest node above them all. So the independent set of a byte is whatever
// can be reached from it through these lists, and nothing else is ever looked at.
#pragma once
#include "solver/context.h"
#include "solver/domains/facts.h"

enum { PATH_FAN_BITS = 3, PATH_FAN = 1 << PATH_FAN_BITS, LONG_RUN = 32 };

struct constraint {
  uint32_t references, mark;
  term_t term;  // a condition; or, if it is wider than one bit, a term that lies in its fact's arc
  uint8_t mask; // in a leaf, the bytes that it reads
  // A run is a series of constraints that each rule out one value of the same term, as a chain of
  // ifs leaves them. This counts its members from here on, up to LONG_RUN, and is 0 outside one.
  uint8_t run_length;
  struct constraint *next, *after_run;
};

struct path_node {
  uint32_t references, mark;
  struct constraint *constraints;
  union {
    struct path_node *children[PATH_FAN]; // NULL where nothing is constrained
    struct {
      uint8_t values[BLOCK_BYTES];
      domain_t domains[BLOCK_BYTES];
      uint8_t linked; // bytes that some constraint of this leaf reads
      uint8_t fixed;  // bytes whose domain has one value
    };
  };
};

struct path {
  uint32_t references;
  uint8_t height; // 0 if the root is a leaf
  bool has_wide;  // some constraint is listed above the leaves
  bool is_frozen;
  uint64_t model_name; // paths with the same name have the same model
  struct path_node *root;
  struct fact *facts;
};

static inline unsigned path_child_index(uint32_t block, unsigned height) {
  return block >> (height - 1) * PATH_FAN_BITS & (PATH_FAN - 1);
}

static inline bool path_covers(const struct path *path, uint32_t block) {
  return !(block >> path->height * PATH_FAN_BITS);
}

// NULL if the block has no leaf: its bytes are 0 and may be anything.
static inline const struct path_node *path_leaf(const struct path *path, uint32_t block) {
  const struct path_node *node = path_covers(path, block) ? path->root : NULL;
  for (unsigned height = path->height; node && height; height--)
    node = node->children[path_child_index(block, height)];
  return node;
}

static inline uint8_t path_value(const struct path *path, uint32_t input) {
  const struct path_node *leaf = path_leaf(path, input / BLOCK_BYTES);
  return leaf ? leaf->values[input % BLOCK_BYTES] : 0;
}

static inline domain_t path_domain(const struct path *path, uint32_t input) {
  const struct path_node *leaf = path_leaf(path, input / BLOCK_BYTES);
  return leaf ? leaf->domains[input % BLOCK_BYTES] : DOMAIN_ANY;
}

// A new path that says the same.
struct path *path_copy(struct solver *solver, const struct path *path);

// Makes `*path` one that no one else refers to. The functions that change a path need that.
static inline struct path *path_own(struct solver *solver, struct path **path) {
  if ((*path)->references > 1) {
    (*path)->references--;
    *path = path_copy(solver, *path);
  }
  return *path;
}

void path_set_value(struct solver *solver, struct path *path, uint32_t input, uint8_t value);
// If the byte's value is not in the set, it becomes a preferred member, or else the least.
void path_set_domain(struct solver *solver, struct path *path, uint32_t input, struct byte_set set);
// Lists a constraint under the bytes that it reads.
void path_list(struct solver *solver, struct path *path, term_t constraint);

// Appends the listed constraints that read any of these bytes.
void path_constraints_on(struct solver *solver, const struct path *path, struct block_mask bytes,
                         u32_vector *constraints);
// The same, but of a long run only the member that the path's model breaks, if there is one.
void path_constraints_to_check(struct solver *solver, const struct path *path,
                               struct block_mask bytes, u32_vector *constraints);
// Whether one of the newest constraints on these bytes is in a long run.
bool path_has_long_run(const struct path *path, struct block_mask bytes);
// Whether any listed constraint reads the byte.
bool path_is_linked(struct solver *solver, const struct path *path, uint32_t input);
// Appends every listed constraint, perhaps more than once.
void path_all_constraints(const struct path *path, u32_vector *constraints);

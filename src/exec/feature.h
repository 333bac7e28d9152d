// The seam for features. The executor is given a table of them, and knows none by name.
//
// A feature owns some memory in the executor and a part of each state, listens to events, and may
// bring builtins. Its row in the table is its number, which also gives it one bit of each object's
// `marks` and of each instruction's watches.
#pragma once
#include "exec/events.h"

enum { MOST_FEATURES = 32 };

enum copy_kind {
  COPY_FORK,     // it goes another way from here
  COPY_WHOLE,    // it may go the same way
  COPY_SNAPSHOT, // it is kept to compare with or to start from, outside the search
};

// A part starts as zeros. Each function may be NULL, and a part of plain data needs none.
struct part_operations {
  size_t size;
  // The bytes have been copied already. These two are called only while the feature listens.
  void (*copy)(struct exec *exec, struct state *copy, struct state *original, enum copy_kind kind);
  void (*release)(struct exec *exec, struct state *state);
  // Marks the terms that it holds.
  void (*mark)(struct exec *exec, struct map *seen, const struct state *state);
  // Whether the parts let one state stand for the other. Without this function their bytes must be
  // the same, so no part is overlooked.
  bool (*agree)(struct exec *exec, const struct state *a, const struct state *b);
  // `kept` now stands for both.
  void (*merge)(struct exec *exec, struct state *kept, const struct state *other);
  // A saved state is rebuilt by running the program again, which rebuilds most parts. These are for
  // what it does not. `load` gets the state at the start, and no bytes if none were saved.
  void (*save)(struct exec *exec, const struct state *state, byte_vector *out);
  void (*load)(struct exec *exec, struct state *state, struct wire *wire);
};

// As `agree`, for a part that only keeps account of the search.
bool parts_always_agree(struct exec *exec, const struct state *a, const struct state *b);

// For an event that a feature always says no to.
static inline bool feature_refuses(struct exec *exec) {
  (void)exec;
  return false;
}

// Each function may be NULL.
struct feature {
  const char *name;
  size_t size; // of its memory in the executor, which starts as zeros
  // Returns whether it listens from the start.
  bool (*start)(struct exec *exec);
  void (*free)(struct exec *exec);
  void (*mark)(struct exec *exec, struct map *seen);
  // Drops what it keeps only to save work.
  void (*shrink)(struct exec *exec);
  // What it has learnt over the whole run, which goes from workers to their coordinator and into
  // checkpoints. `add` may be given the same again, so it takes a union, a least or a greatest.
  void (*save)(struct exec *exec, byte_vector *out);
  void (*add)(struct exec *exec, struct wire *wire);
  struct part_operations part;
  struct events on;
  const struct builtin *builtins; // the list ends with one that has no name
};

// The first listener has each function of the first feature that has it, and so on.
struct listener {
  void (*copy)(struct exec *exec, struct state *copy, struct state *original, enum copy_kind kind);
  void (*release)(struct exec *exec, struct state *state);
  struct events on;
};

struct features {
  const struct feature *const *rows;
  unsigned count;
  uint32_t listening; // a bit for each row
  size_t state_bytes;
  uint16_t offsets[MOST_FEATURES]; // of their parts, from the start of a state
  void *own[MOST_FEATURES];
  struct listener listeners[MOST_FEATURES + 1];
};

#define FEATURES_EACH(feature, exec)                                                             \
  for (const struct feature *const *row_ = (exec)->features.rows, *feature; ((feature) = *row_); \
       row_++)

void features_start(struct exec *exec);
void features_free(struct exec *exec);
void features_save(struct exec *exec, byte_vector *out);
void features_add(struct exec *exec, struct wire *wire);
void feature_listen(struct exec *exec, unsigned row, bool listens);
// Whether every feature's part lets one state stand for the other.
bool parts_agree(struct exec *exec, const struct state *a, const struct state *b);
void parts_merge(struct exec *exec, struct state *kept, const struct state *other);

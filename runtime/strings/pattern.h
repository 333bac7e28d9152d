// A regular expression as a tree, of bounded size so that it needs no heap.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PATTERN_NODES = 4096, PATTERN_SETS = 1024, PATTERN_RANGES = 4096 };

enum node_kind {
  NODE_BYTE, // one of a set
  // These match no byte.
  NODE_EMPTY,
  NODE_START,
  NODE_END,
  NODE_BOUNDARY,
  NODE_NO_BOUNDARY,
  NODE_WORD_START,
  NODE_WORD_END,
  // These have one operand, and the last two have two.
  NODE_OPTIONAL,
  NODE_REPEATED, // once or more
  NODE_SEQUENCE,
  NODE_CHOICE,
};

// A node's last operand is the node just before it, so a subtree is a run of nodes and can be
// copied as it is.
struct node {
  uint16_t kind;
  uint16_t detail; // a set's index, or how far back the first of two operands is
};

struct byte_range {
  uint8_t first, last;
};

struct pattern {
  size_t node_count, set_count;
  struct node nodes[PATTERN_NODES];         // the root is last
  uint16_t set_starts[PATTERN_SETS + 1];    // each set's ranges end where the next one's start
  struct byte_range ranges[PATTERN_RANGES]; // none holds NUL
};

struct pattern_error {
  const char *reason;
  size_t offset; // in the source
};

bool tine_pattern_parse(struct pattern *pattern, const char *source, struct pattern_error *error);

// bracket.c

struct byte_class {
  bool has[256];
};

// Adds a class such as "alpha", whose name has that length. False if there is none of that name.
bool tine_class_add_named(struct byte_class *members, const char *name, size_t length);
// Adds the items of the bracket expression whose first item `*at` points to, and moves past its
// "]". Returns NULL, or why it cannot.
const char *tine_class_add_bracket(struct byte_class *members, const char **at);

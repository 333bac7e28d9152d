// A function's summary: what some of its paths need, and what they do, over placeholders.
//
// A placeholder is an input byte that no path can make. Symbolic arguments and symbolic bytes that
// the function touches are replaced by placeholders, and so is each pointer argument, which lets
// the summary serve another object or offset. What was concrete must be the same again.
#pragma once
#include "features/table.h"

enum { FIRST_PLACEHOLDER = 1 << 23, ABSOLUTE = UINT16_MAX };

struct parameter {
  struct value given; // by the call that was recorded
  struct value seen;  // by the function
  uint16_t base;      // for a pointer, the first parameter that led into its object; or ABSOLUTE
};

// Bytes that the function touches, in the object of a parameter or else at a fixed place.
struct extent {
  uint16_t base;
  uint64_t origin, offset, count; // as they were recorded
};

// The paths that end with the same pointers, merged.
struct summary_case {
  term_t condition;
  struct state *after;
};

struct summary {
  struct summary *older;
  VECTOR(struct parameter) parameters;
  VECTOR(struct extent) extents;
  VECTOR(struct summary_case) cases;
  struct state *before;
  const struct instruction *call;
  size_t discoveries; // how many there had been
  bool may_widen;     // it may lift a parameter's limit to a sub-object, so there must be none
  bool is_tied; // it reached a parameter's object in another way too, so the pointers must not move
};

struct summarizer {
  bool is_awake;               // calls are watched
  struct map tallies;          // from a function, plus 1, to what summary.c keeps for it
  struct recording *recording; // that is being made, or NULL
};

static inline struct summarizer *summarizer_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_summaries);
}

static inline bool is_clean_integer(struct value value) {
  return !value.tag || (value.tag == TAG_TERM && !value.shadow);
}

static inline bool is_placeholder(const struct exec *exec, term_t term) {
  const struct term_node *node = term_node(exec->terms, term);
  return node->op == TERM_INPUT && node_input_index(node) >= FIRST_PLACEHOLDER;
}

static inline bool can_stand_for_others(struct value pointer) {
  return !value_is_term(pointer) && origin_names_object(pointer.tag) &&
         pointer.bits >= NULL_PAGE_END;
}

// A pointer that stands for a parameter has the origin of that one's object, but for its site.
static inline uint64_t alias_origin(uint64_t origin, uint16_t base) {
  return origin_with_site(origin, width_mask(SITE_BITS) - base);
}

// The parameter that an origin is the alias of, or ABSOLUTE.
static inline uint16_t alias_base(const struct summary *summary, uint64_t origin) {
  uint64_t base = width_mask(SITE_BITS) - origin_site(origin);
  return origin_names_object(origin) && base < summary->parameters.count ? (uint16_t)base
                                                                         : ABSOLUTE;
}

// Explores the running call's callee on a copy of the state. NULL if that gave nothing.
struct summary *summary_record(struct exec *exec);
void summary_free(struct exec *exec, struct summary *summary);

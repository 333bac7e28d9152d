// Which subroutine each instruction belongs to, as far as branches and calls by label tell.
#pragma once
#include "frontends/lc3/machine.h"

struct lc3_routines {
  uint16_t owner[LC3_WORDS]; // the first address of the first subroutine that reaches it
  bool is_reached[LC3_WORDS], is_shared[LC3_WORDS];
  bool starts_sharing[LC3_WORDS]; // a second subroutine may come into shared code here
};

// The caller frees it.
struct lc3_routines *lc3_find_routines(const struct lc3_image *image);
// "main", a label, or "" if it has none.
const char *lc3_routine_name(const struct lc3_image *image, uint16_t first);

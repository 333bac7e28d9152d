// Terms as Z3's reals and Booleans.
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "term/term.h"

#include <z3.h>

struct exact {
  Z3_ast value;
  Z3_ast is_defined; // NULL if it always is
};

// Zeroed but for its first two fields at the start. The context counts no references.
struct real_translation {
  struct terms *terms;
  Z3_context context;
  struct map numbers;    // from a term to its index in `exacts`, plus 1
  struct map magnitudes; // from all but the sign of an unknown float, to that float
  VECTOR(struct exact) exacts;
  u32_vector unknowns;
  VECTOR(Z3_ast) axioms;
};

// A term of width 1 is a Boolean, and any other is a float.
struct exact real_translate(struct real_translation *translation, term_t root);
// A constant's value; NULL for a float that is not finite.
Z3_ast real_constant(const struct real_translation *translation, term_t constant);
void real_translation_free(struct real_translation *translation);

static inline Z3_ast real_both(Z3_context context, Z3_ast a, Z3_ast b) {
  return a && b ? Z3_mk_and(context, 2, (Z3_ast[]){a, b}) : a ? a : b;
}

static inline Z3_ast real_is_defined(Z3_context context, struct exact exact) {
  return exact.is_defined ? exact.is_defined : Z3_mk_true(context);
}

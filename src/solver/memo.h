// The back ends' answers, in a form that outlasts the run. A query is known by the digests of its
// terms, which do not depend on the program's layout or on the order of the search.
#pragma once
#include "solver/solver.h"
#include "term/portable.h"

// Starts zeroed.
struct memo {
  byte_vector loaded, news;
  size_t written;   // in all
  struct map index; // from a key to a link, counted from 1
  VECTOR(struct memo_link {
    uint32_t record;
    uint32_t older;
  }) links;
  struct term_notes digests;
  struct map members;
};

enum memo_kind { MEMO_NONE, MEMO_MODEL, MEMO_CORE, MEMO_WIDEN, MEMO_GAVE_UP };

// Looks for the present query, and leaves the changes or the core in it as a stage does.
enum memo_kind memo_find(struct solver *solver);
// A back end has spent that work on it. `solved` is the path that it found, if any.
void memo_keep(struct solver *solver, enum memo_kind kind, const struct path *solved,
               uint64_t work);
void memo_free(struct memo *memo);

// Takes the records that memo_keep has made in another run. False if they are damaged.
bool solver_learn(struct solver *solver, struct wire records);
const byte_vector *solver_learnt(const struct solver *solver);
// The records made since the caller last emptied this.
byte_vector *solver_news(struct solver *solver);

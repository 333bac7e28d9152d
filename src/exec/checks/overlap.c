#include "exec/checks/overlap.h"

#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"

#include <inttypes.h>

struct range {
  term_t address, length;
};

static struct range range_of(struct exec *exec, struct value pointer, struct value length) {
  return (struct range){value_term(exec->terms, pointer, exec->pointer_width),
                        value_term(exec->terms, length, exec->pointer_width)};
}

// Whether `inner` is not empty, and starts inside `outer`.
static term_t starts_inside(struct terms *terms, struct range inner, struct range outer) {
  term_t distance = term_binary(terms, TERM_SUB, inner.address, outer.address);
  return term_and(terms, term_is_not(terms, inner.length, 0),
                  term_binary(terms, TERM_ULT, distance, outer.length));
}

static bool are_surely_apart(struct value to, struct value to_length, struct value from,
                             struct value from_length) {
  if (origins_differ(value_origin(to), value_origin(from)))
    return true;
  return !((to.tag | to_length.tag | from.tag | from_length.tag) & TAG_TERM) &&
         ranges_are_apart(to.bits, to_length.bits, from.bits, from_length.bits);
}

static bool check_apart(struct exec *exec, struct value to, struct value to_length,
                        struct value from, struct value from_length, bool may_be_same) {
  if (finding_set_has(exec->options.unchecked, FINDING_OVERLAPPING_COPY) ||
      are_surely_apart(to, to_length, from, from_length))
    return true;
  struct terms *terms = exec->terms;
  struct range target = range_of(exec, to, to_length), source = range_of(exec, from, from_length);
  term_t overlap =
      term_or(terms, starts_inside(terms, target, source), starts_inside(terms, source, target));
  if (may_be_same)
    overlap =
        term_and(terms, overlap,
                 term_not(terms, term_binary(terms, TERM_EQ, target.address, source.address)));
  if (!may_hold(exec, overlap, EFFORT_QUICK))
    return true;
  struct fault fault = {.kind = FINDING_OVERLAPPING_COPY};
  bool goes_on = true;
  if (fault_find(exec, &fault, overlap)) {
    term_t gap = term_binary(terms, TERM_SUB, target.address, source.address);
    int64_t distance = word_signed(fault_value(exec, &fault, gap), exec->pointer_width);
    goes_on = fault_report(exec, &fault,
                           "%" PRIu64 " bytes are written at offset %" PRId64
                           " of the bytes that they are copied from",
                           fault_value(exec, &fault, target.length), distance);
  }
  note_unpredictable(exec, overlap, "it copies between ranges that overlap");
  return goes_on;
}

bool builtin_check_apart(struct exec *exec) {
  return check_apart(exec, exec_argument(exec, 0), exec_argument(exec, 1), exec_argument(exec, 2),
                     exec_argument(exec, 3), false);
}

// The copy goes first, so that a length that leaves an object is reported as that alone. Compilers
// use memcpy to assign a struct to itself.
bool builtin_copy_apart(struct exec *exec) {
  struct value to = exec_argument(exec, 0), from = exec_argument(exec, 1);
  struct value length = exec_argument(exec, 2);
  return block_copy(exec, to, from, length) && check_apart(exec, to, length, from, length, true);
}

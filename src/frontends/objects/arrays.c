// Copies between arrays. Positions and counts that are terms give formulas, and no forks.
#include "exec/branch.h"
#include "exec/memory/block.h"
#include "exec/memory/concrete.h"
#include "exec/memory/transfer.h"
#include "exec/tracing/profiler.h"
#include "frontends/objects/objects.h"

enum { MOST_CHOICES = 1 << 16, MOST_PLACES = 1 << 12 };

uint64_t array_most(struct exec *exec, const struct object *array) {
  return min_u64(value_bounds(exec, array_length(exec, array)).high,
                 (array->size - HEADER_BYTES) >> object_type(exec, array)->element->shift);
}

bool concrete_least(struct exec *exec, const struct value *arguments, struct value *result) {
  return concrete_split(exec, arguments, result);
}

bool concrete_most(struct exec *exec, const struct value *arguments, struct value *result) {
  return concrete_split(exec, arguments, result);
}

// The caller knows that the number is not negative.
bool builtin_least(struct exec *exec) {
  TELL(exec, hidden_read);
  return give(exec, value_word(value_bounds(exec, exec_argument(exec, 0)).low));
}

bool builtin_most(struct exec *exec) {
  TELL(exec, hidden_read);
  return give(exec,
              value_word(min_u64(value_bounds(exec, exec_argument(exec, 0)).high, INT32_MAX)));
}

bool concrete_narrow(struct exec *exec, const struct value *arguments, struct value *result) {
  return concrete_split(exec, arguments, result);
}

// Its high bits are dropped. A choice would be tighter, but would also reach the solver.
bool builtin_narrow(struct exec *exec) {
  struct terms *terms = exec->terms;
  term_t number = value_term(terms, exec_argument(exec, 0), 32);
  uint64_t most = concrete_argument(exec, 1);
  if (term_bounds(terms, number).high <= most)
    return give_term(exec, number);
  unsigned width = 64 - (unsigned)__builtin_clzll(most | 1);
  return give_term(exec, term_resize(terms, term_extract(terms, number, 0, width), 32, false));
}

// One end of a copy.
struct side {
  const struct object *array;
  term_t position; // in elements
  struct bounds bounds;
};

static struct side side_of(struct exec *exec, struct value pointer, unsigned shift) {
  struct terms *terms = exec->terms;
  struct side side = {.array = object_referred(exec, pointer)};
  term_t offset = term_with(terms, TERM_SUB, value_term(terms, pointer, 64),
                            side.array->address + HEADER_BYTES);
  side.position = term_extract(terms, offset, shift, 32);
  side.bounds = value_bounds(exec, value_from(terms, side.position, TERM_NONE, ORIGIN_NONE));
  side.bounds.high = min_u64(side.bounds.high, (side.array->size - HEADER_BYTES) >> shift);
  return side;
}

static term_t element_at(struct exec *exec, const struct object *array, int64_t index,
                         unsigned shift) {
  uint64_t offset = HEADER_BYTES + ((uint64_t)index << shift);
  return index < 0 || offset >= array->size
             ? term_zeros(exec->terms, 8U << shift)
             : value_term(exec->terms, object_read(&exec->pager, array, offset, 1U << shift),
                          8U << shift);
}

static uint64_t spread_of(const struct side *side) { return side->bounds.high - side->bounds.low; }

// Each place that may be written gets a choice among the elements that may come there.
static void copy_as_formulas(struct exec *exec, struct side to, struct side from, term_t count,
                             uint64_t end, unsigned shift) {
  struct terms *terms = exec->terms;
  int64_t least = (int64_t)from.bounds.low - (int64_t)to.bounds.high;
  uint32_t choices = (uint32_t)(spread_of(&to) + spread_of(&from) + 1);
  term_t choice = term_with(
      terms, TERM_SUB, term_binary(terms, TERM_SUB, from.position, to.position), (uint32_t)least);
  VECTOR(term_t) entries = {0}, results = {0};
  for (uint64_t place = to.bounds.low; place < end; place++) {
    entries.count = 0;
    for (uint32_t i = 0; i < choices; i++)
      VECTOR_PUSH(entries, element_at(exec, from.array, (int64_t)place + least + i, shift));
    term_t copied = choices == 1 ? entries.at[0] : term_table(terms, entries.at, choices, choice);
    term_t rank = term_binary(terms, TERM_SUB, term_constant(terms, 32, place), to.position);
    VECTOR_PUSH(results, term_ite(terms, term_binary(terms, TERM_ULT, rank, count), copied,
                                  element_at(exec, to.array, (int64_t)place, shift)));
  }
  struct object *owned = own_object(exec, to.array);
  for (size_t i = 0; i < results.count; i++)
    object_write(&exec->pager, owned, HEADER_BYTES + ((to.bounds.low + i) << shift), 1U << shift,
                 value_from(terms, results.at[i], TERM_NONE, ORIGIN_NONE));
  profile_merge(exec, results.count * choices);
  VECTOR_FREE(entries);
  VECTOR_FREE(results);
}

bool concrete_copy_elements(struct exec *exec, const struct value *arguments,
                            struct value *result) {
  (void)result;
  return copy_concretely(exec, arguments[0], arguments[1], arguments[2].bits << arguments[3].bits);
}

// References cannot be chosen among, and threads must see every access. Such copies go by blocks.
bool builtin_copy_elements(struct exec *exec) {
  struct terms *terms = exec->terms;
  struct value target = exec_argument(exec, 0), source = exec_argument(exec, 1),
               count = exec_argument(exec, 2);
  unsigned shift = (unsigned)exec_argument(exec, 3).bits;
  term_t elements = value_term(terms, count, 32);
  if ((target.tag | source.tag | count.tag) & TAG_TERM &&
      !exec->features.listeners->on.may_skip_accesses) {
    struct side to = side_of(exec, target, shift), from = side_of(exec, source, shift);
    uint64_t most =
        min_u64(value_bounds(exec, count).high, (from.array->size - HEADER_BYTES) >> shift);
    uint64_t end = min_u64(to.bounds.high + most, (to.array->size - HEADER_BYTES) >> shift);
    uint64_t places = end - min_u64(end, to.bounds.low);
    TELL(exec, hidden_read);
    if (object_type(exec, to.array)->element->is_primitive && places <= MOST_PLACES &&
        places * (spread_of(&to) + spread_of(&from) + 1) <= MOST_CHOICES) {
      copy_as_formulas(exec, to, from, elements, end, shift);
      return true;
    }
  }
  term_t bytes = term_with(terms, TERM_SHL, term_resize(terms, elements, 64, false), shift);
  return block_copy(exec, target, source, value_from(terms, bytes, TERM_NONE, ORIGIN_NONE));
}

#include "exec/interpreter/operate.h"

#include "exec/branch.h"
#include "exec/checks/arithmetic.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/interpreter/unset.h"
#include "exec/memory/access.h"
#include "exec/tracing/profiler.h"
#include "ir/meaning.h"

_Static_assert(OP_XOR - OP_ADD == TERM_XOR - TERM_ADD, "plain operations are in one order");

static term_t count_ones(struct terms *terms, term_t a) {
  unsigned width = term_width(terms, a), narrow = 32 - (unsigned)__builtin_clz(width);
  term_t sum = term_zeros(terms, narrow);
  for (unsigned bit = 0; bit < width; bit++)
    sum = term_binary(terms, TERM_ADD, sum,
                      term_resize(terms, term_extract(terms, a, bit, 1), narrow, false));
  return term_resize(terms, sum, width, false);
}

static term_t count_zeros(struct terms *terms, term_t a, bool leading) {
  unsigned width = term_width(terms, a), narrow = 32 - (unsigned)__builtin_clz(width);
  term_t count = term_constant(terms, narrow, width);
  for (unsigned zeros = width; zeros--;)
    count = term_ite(terms, term_extract(terms, a, leading ? width - 1 - zeros : zeros, 1),
                     term_constant(terms, narrow, zeros), count);
  return term_resize(terms, count, width, false);
}

// x86 keeps five bits of the count, or as many as a wider operand needs.
static unsigned count_mask(unsigned width) {
  unsigned limit = 32;
  while (limit < width)
    limit *= 2;
  return limit - 1;
}

static term_t shift(struct terms *terms, enum term_op op, term_t a, term_t count) {
  return term_binary(terms, op, a,
                     term_with(terms, TERM_AND, count, count_mask(term_width(terms, a))));
}

static term_t named_operation(struct terms *terms, const struct instruction *at, term_t a,
                              term_t b) {
  if (at->c >= TERM_ZEXT)
    return term_convert(terms, at->c, a, at->width);
  return at->c >= TERM_NOT ? term_unary(terms, at->c, a) : term_binary(terms, at->c, a, b);
}

term_t operation_term(struct exec *exec, enum opcode op, term_t a, term_t b) {
  struct terms *terms = exec->terms;
  const struct instruction *at = exec->at;
  switch (op) {
  case OP_SHL: return shift(terms, TERM_SHL, a, b);
  case OP_LSHR: return shift(terms, TERM_LSHR, a, b);
  case OP_ASHR: return shift(terms, TERM_ASHR, a, b);
  case OP_EQ: return term_binary(terms, TERM_EQ, a, b);
  case OP_NE: return term_not(terms, term_binary(terms, TERM_EQ, a, b));
  case OP_ULT: return term_binary(terms, TERM_ULT, a, b);
  case OP_ULE: return term_not(terms, term_binary(terms, TERM_ULT, b, a));
  case OP_SLT: return term_binary(terms, TERM_SLT, a, b);
  case OP_SLE: return term_not(terms, term_binary(terms, TERM_SLT, b, a));
  case OP_POPCOUNT: return count_ones(terms, a);
  case OP_LEADING_ZEROS:
  case OP_TRAILING_ZEROS: return count_zeros(terms, a, op == OP_LEADING_ZEROS);
  case OP_TRUNCATE:
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND: return term_resize(terms, a, at->width, op == OP_SIGN_EXTEND);
  case OP_TERM: return named_operation(terms, at, a, b);
  case OP_INDEX:
    return term_binary(terms, TERM_ADD, a,
                       term_with(terms, TERM_MUL, term_resize(terms, b, at->width, true), at->c));
  default: return term_binary(terms, TERM_ADD + (op - OP_ADD), a, b);
  }
}

static bool is_freed(const struct exec *exec, uint64_t origin) {
  if (!origin_names_object(origin) || origin_zone(origin) != ZONE_HEAP)
    return false;
  const struct object *block = memory_find(&exec->state->memory, origin);
  return !block || block->dead;
}

// Whether the address may lie before the member that the origin is limited to.
static bool may_leave_member(const struct exec *exec, uint64_t origin, uint64_t address) {
  const struct subobject *part = subobject_of(&exec->subobjects, origin);
  const struct object *object = memory_find(&exec->state->memory, origin);
  return !object || part->start_term || exec->features.listeners->on.limits ||
         word_signed(address - object->address - part->start, exec->pointer_width) < 0;
}

bool index_is_plain(const struct exec *exec, const struct instruction *at, struct value base,
                    struct value count) {
  int64_t index = word_signed(count.bits, at->extra), offset;
  uint64_t sum;
  if (!base.bits || (count.tag && (!origin_names_object(base.tag) || is_freed(exec, base.tag))))
    return false;
  if (base.tag & ORIGIN_IS_LIMITED &&
      ((at->flags & FLAG_RETREATS &&
        may_leave_member(exec, base.tag, base.bits + (uint64_t)index * at->c)) ||
       (at->flags & FLAG_FIELD &&
        (uint64_t)index >= subobject_of(&exec->subobjects, base.tag)->size)))
    return false;
  return !(at->flags & FLAG_CHECKED) ||
         ((!index || !(at->flags & (index < 0 ? FLAG_ADDS : FLAG_SUBTRACTS))) &&
          !__builtin_mul_overflow(index, at->c, &offset) &&
          !__builtin_add_overflow(base.bits, offset, &sum) && sum <= width_mask(at->width));
}

// A pointer with no origin gets one before an offset hides where it pointed.
static uint64_t origin_of_base(struct exec *exec, struct value base, struct value index) {
  // After realloc, programs move their pointers along by the distance between the two blocks.
  if (value_origin(index) && is_freed(exec, value_origin(base)))
    return ORIGIN_MIXED;
  if (value_is_term(base) || value_origin(base) > ORIGIN_MIXED || (!index.tag && !index.bits))
    return value_origin(base);
  if (!base.bits)
    return value_origin(index) ? ORIGIN_MIXED : ORIGIN_NULL;
  const struct object *object =
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, base.bits);
  return object && base.bits - object->address <= object->size ? object->origin
                                                               : value_origin(base);
}

static uint64_t origin_of(struct exec *exec, enum opcode op, struct value a, struct value b) {
  uint64_t x_origin = value_origin(a), y_origin = value_origin(b);
  uint64_t x = value_is_term(a) ? 0 : a.bits, y = value_is_term(b) ? 0 : b.bits; // as a small mask
  switch (op) {
  case OP_ADD:
  case OP_OR: return SUM_ORIGIN;
  case OP_SUB: return DIFFERENCE_ORIGIN;
  case OP_AND: return MASKED_ORIGIN;
  case OP_INDEX: return origin_of_base(exec, a, b);
  default: return op >= OP_EQ && op <= OP_TRAILING_ZEROS ? NO_ORIGIN : MIXED_ORIGIN;
  }
}

static bool is_below_a_page(struct value value) { return !value.tag && value.bits < PAGE_BYTES; }

// Whether the result could change if an operand's object lay elsewhere. Each starts a page.
static bool uses_address(enum opcode op, struct value a, struct value b, struct value result) {
  if ((op == OP_AND || (op >= OP_ULT && op <= OP_SLE)) &&
      ((is_below_a_page(a) && value_origin(b) != ORIGIN_MIXED) ||
       (is_below_a_page(b) && value_origin(a) != ORIGIN_MIXED)))
    return false;
  if (op >= OP_ULT && op <= OP_SLE)
    return value_origin(a) == ORIGIN_MIXED || !origins_agree(value_origin(a), value_origin(b));
  return value_origin(result) == ORIGIN_MIXED || (op >= OP_POPCOUNT && op <= OP_TRAILING_ZEROS);
}

static struct value apply(struct exec *exec, enum opcode op, struct value a, struct value b) {
  struct terms *terms = exec->terms;
  const struct instruction *at = exec->at;
  unsigned width = op >= OP_TRUNCATE && op <= OP_TERM ? at->extra : at->width;
  term_t term = operation_term(exec, op, value_term(terms, a, width),
                               value_term(terms, b, op == OP_INDEX ? at->extra : width));
  term_t unset =
      value_has_unset(a) || value_has_unset(b) ? unset_bits(exec, op, width, a, b) : TERM_NONE;
  struct value result = value_from(terms, term, unset, origin_of(exec, op, a, b));
  if (UNLIKELY(value_origin(a) | value_origin(b)) && uses_address(op, a, b, result))
    TELL(exec, address_used, value_origin(a), value_origin(b));
  if (UNLIKELY((a.tag | b.tag) & TAG_POISON)) {
    width = term_width(terms, term);
    result = add_poison(exec, add_poison(exec, result, width, a), width, b);
  }
  return result;
}

static bool is_pure_input(struct value value) {
  return value_is_term(value) && !value_origin(value) && !value_has_unset(value);
}

struct value compare(struct exec *exec, enum opcode op, struct value a, struct value b) {
  if (UNLIKELY((is_pure_input(a) && value_origin(b)) || (is_pure_input(b) && value_origin(a))))
    note_unpredictable(exec, TERM_TRUE, "it compares an input with an address");
  return apply(exec, op, a, b);
}

// A shift's count is an index into bits. Returns how many values its kept bits can have.
static uint64_t fork_on_count(struct exec *exec, struct value *count) {
  if (!value_is_term(*count) || count->shadow || exec->at->width > 64)
    return 1;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, count->term);
  uint64_t mask = count_mask(exec->at->width);
  uint64_t values = min_u64(bounds.high - bounds.low, mask) + 1;
  // A path goes on after an invalid shift, so the whole count may have any number of values.
  term_t kept =
      bounds.high > mask ? term_with(exec->terms, TERM_AND, count->term, mask) : count->term;
  if (values == 1 || (ALL_AGREE(exec, keeps_index, count->term, NULL, ACCESS_READ) &&
                      ALL_AGREE(exec, keeps_choice, kept, values)))
    return values;
  *count = value_word(split(exec, kept));
  return 1;
}

bool operate(struct exec *exec, struct value a, struct value b, struct value *result) {
  const struct instruction *at = exec->at;
  enum opcode op = at->op;
  term_t poison = TERM_FALSE;
  if ((at->flags & FLAG_CHECKED || (op >= OP_UDIV && op <= OP_SREM)) &&
      !check_arithmetic(exec, a, b, &poison))
    return false;
  uint64_t counts = op >= OP_SHL && op <= OP_ASHR ? fork_on_count(exec, &b) : 1;
  *result = op >= OP_EQ && op <= OP_SLE ? compare(exec, op, a, b) : apply(exec, op, a, b);
  if (op == OP_INDEX && at->flags & (FLAG_FIELD | FLAG_RETREATS) && !ALL_AGREE(exec, limits, a, 0))
    return false;
  if (op == OP_INDEX && at->flags & FLAG_FIELD)
    *result = subobject_after_field(exec, *result, b.bits);
  if (op == OP_INDEX && at->flags & FLAG_RETREATS)
    *result = subobject_after_retreat(exec, *result);
  if (counts > 1)
    TELL(exec, made_choice, *result, counts);
  if (poison != TERM_FALSE) {
    term_t culprit = term_ite(exec->terms, poison,
                              term_constant(exec->terms, CULPRIT_WIDTH, exec_index(exec, at)),
                              term_zeros(exec->terms, CULPRIT_WIDTH));
    *result = add_poison(exec, *result, at->width,
                         (struct value){.shadow = culprit, .tag = TAG_TERM | TAG_POISON});
  }
  return true;
}

static term_t culprit_of(struct terms *terms, struct value value) {
  return value.tag & TAG_POISON ? value.shadow : term_zeros(terms, CULPRIT_WIDTH);
}

static struct value choose(struct exec *exec, term_t condition, struct value a, struct value b) {
  struct terms *terms = exec->terms;
  // A pointer keeps one origin, so a choice between two objects is a fork. A segment holds many.
  if (term_is_constant(terms, condition) ||
      (exec->at->flags & FLAG_POINTER &&
       (value_origin(a) != value_origin(b) || segment_of(exec, a))))
    return decide(exec, condition) ? a : b;
  profile_merge(exec, 2);
  struct value result = value_choose(terms, condition, a, b, exec->at->width);
  if (!((a.tag | b.tag) & TAG_POISON))
    return result;
  term_t culprit = term_ite(terms, condition, culprit_of(terms, a), culprit_of(terms, b));
  return add_poison(exec, result, exec->at->width,
                    (struct value){.shadow = culprit, .tag = TAG_TERM | TAG_POISON});
}

struct value select_value(struct exec *exec, struct value condition, struct value a,
                          struct value b) {
  struct terms *terms = exec->terms;
  unsigned width = exec->at->width;
  struct value result = choose(exec, value_term(terms, condition, 1), a, b);
  if (!value_has_unset(condition))
    return add_poison(exec, result, width, condition);
  // With an unset condition, only the bits on which both sides agree are known.
  term_t differ =
      term_binary(terms, TERM_XOR, value_term(terms, a, width), value_term(terms, b, width));
  differ =
      term_or(terms, differ,
              term_or(terms, value_unset_bits(terms, a, width), value_unset_bits(terms, b, width)));
  return value_from(
      terms, value_term(terms, result, width),
      term_ite(terms, condition.shadow, differ, value_unset_bits(terms, result, width)),
      value_origin(result));
}

#include "exec/checks/pointers.h"

#include "exec/checks/checks.h"
#include "exec/checks/fault.h"
#include "exec/memory/mappings.h"
#include "kernel/tables.h"

#include <inttypes.h>
#include <string.h>

bool check_alignment(struct exec *exec, struct value pointer) {
  struct terms *terms = exec->terms;
  const struct instruction *at = exec->at;
  if (!(at->flags & FLAG_CHECKED) || (!value_is_term(pointer) && !(pointer.bits & at->alignment)))
    return true;
  term_t excess =
      term_with(terms, TERM_AND, value_term(terms, pointer, exec->pointer_width), at->alignment);
  term_t wrong = if_set(exec, term_is_not(terms, excess, 0), pointer);
  struct fault fault = {.kind = FINDING_MISALIGNED_ACCESS};
  if (wrong == TERM_FALSE || !check_is_wanted(exec, fault.kind) || !fault_find(exec, &fault, wrong))
    return true;
  uint64_t origin = value_origin(subobject_widen(exec, pointer));
  bool is_known = origin_names_object(origin);
  if (!is_known || origin_zone(origin) != ZONE_HEAP || at->alignment >= 16)
    fault.unconfirmable = "the native object may lie where this access is aligned";
  uint64_t past = fault_value(exec, &fault, excess);
  return fault_report(
      exec, &fault, "a %s that needs %u-byte alignment is %" PRIu64 " byte%s past it%s%s",
      at->op == OP_STORE ? "write" : "read", at->alignment + 1, past, past == 1 ? "" : "s",
      is_known ? ", in " : "", is_known ? access_describe(exec, &fault, origin).text : "");
}

static bool is_small(struct exec *exec, struct value index) {
  const struct instruction *at = exec->at;
  uint64_t limit = min_u64(width_mask(at->extra - 1), (UINT64_C(1) << at->width / 2) / (at->c + 1));
  if (at->flags & FLAG_SUBTRACTS)
    return false;
  if (!value_is_term(index))
    return index.bits <= limit;
  return term_bounds(exec->terms, index.term).high <= limit ||
         solver_bounds(exec->solver, exec->state->path, index.term).high <= limit;
}

// No narrow index can take the address of an object round a 64-bit address space.
static bool is_narrow(const struct instruction *at) {
  return at->width == 64 && at->extra <= 32 && at->c <= 1 << 13;
}

term_t pointer_wraps(struct exec *exec, struct value base, struct value index) {
  struct terms *terms = exec->terms;
  const struct instruction *at = exec->at;
  bool is_null = !value_is_term(base) && !base.bits;
  // A sum of two pointers is how a program moves one of them to a block that has moved.
  if (value_has_unset(base) || value_has_unset(index) || value_origin(index) ||
      (origin_names_object(value_origin(base)) ? is_narrow(at) || is_small(exec, index)
                                               : value_is_term(base)))
    return TERM_FALSE;
  term_t count = term_resize(terms, value_term(terms, index, at->extra), at->width, true);
  term_t offset = term_with(terms, TERM_MUL, count, at->c);
  if (is_null)
    return term_is_not(terms, offset, 0);
  term_t start = value_term(terms, base, at->width);
  term_t sum = term_binary(terms, TERM_ADD, start, offset);
  term_t fell = term_binary(terms, TERM_ULT, sum, start);
  term_t wraps = at->flags & FLAG_ADDS ? fell
                 : at->flags & FLAG_SUBTRACTS
                     ? term_binary(terms, TERM_ULT, start, sum)
                     : term_binary(terms, TERM_XOR, fell, term_with(terms, TERM_SLT, offset, 0));
  uint64_t most = width_mask(at->width - 1) / max_u64(at->c, 1);
  term_t is_huge =
      at->c <= 1 ? TERM_FALSE
                 : term_not(terms, term_within(terms, term_with(terms, TERM_ADD, count, most + 1),
                                               0, 2 * most + 1));
  return term_or(terms, wraps, is_huge);
}

// A shadow is a tree of choices among culprits.
static bool has_other_culprit(const struct exec *exec, term_t shadow) {
  const struct term_node *node = term_node(exec->terms, shadow);
  for (; node->op == TERM_ITE; node = term_node(exec->terms, shadow = node->operands[2]))
    if (has_other_culprit(exec, node->operands[1]))
      return true;
  if (!term_is_constant(exec->terms, shadow))
    return true;
  uint64_t culprit = term_constant_value(exec->terms, shadow);
  return culprit && exec->program->code.at[culprit].op != OP_INDEX;
}

bool has_only_wrapped(const struct exec *exec, struct value pointer) {
  return !has_other_culprit(exec, pointer.shadow);
}

bool check_wrapped_access(struct exec *exec, struct value pointer, term_t happens) {
  struct terms *terms = exec->terms;
  uint64_t origin = value_origin(subobject_widen(exec, pointer));
  struct fault fault = {.kind = FINDING_OUT_OF_BOUNDS,
                        .object = origin,
                        .unconfirmable = "only UBSan sees an offset wrap, where it is added"};
  if (!fault_find(exec, &fault, term_and(terms, happens, term_is_not(terms, pointer.shadow, 0))))
    return true;
  return fault_report(exec, &fault, "an offset wraps round the address space, back into %s",
                      origin_names_object(origin) ? access_describe(exec, &fault, origin).text
                                                  : "an object");
}

// Each pointer parameter of a generated driver gets a block of its own, which has no site, though
// a real caller may pass the two ends of one array.
static bool is_generated(uint64_t origin) {
  return origin_zone(origin) == ZONE_HEAP && !origin_site(origin);
}

static bool is_frame_address(const struct exec *exec, uint64_t origin) {
  const struct object *object = memory_find(&exec->state->memory, origin);
  return object && object->undefined &&
         strcmp(exec->program->sites.at[origin_site(origin)].name, FRAMES_NAME) == 0;
}

bool check_pair(struct exec *exec, struct value a, struct value b) {
  if (!origins_differ(value_origin(a), value_origin(b)))
    return true;
  uint64_t first = value_origin(subobject_widen(exec, a)),
           second = value_origin(subobject_widen(exec, b));
  if (mappings_may_be_one(exec, first, second))
    return true;
  if (!ALL_AGREE(exec, pairs_pointers, first, second))
    return false;
  if (is_frame_address(exec, first) || is_frame_address(exec, second))
    return lose(exec, LOSS_UNSUPPORTED, "comparing a frame's address with a variable's");
  struct fault fault = {.kind = FINDING_INVALID_POINTER_PAIR};
  if ((is_generated(first) && is_generated(second)) || !check_is_wanted(exec, fault.kind) ||
      !fault_find(exec, &fault, TERM_TRUE))
    return true;
  struct description other = access_describe(exec, &fault, second);
  struct fault_note note = fault.notes[0];
  struct description own = access_describe(exec, &fault, first);
  fault.notes[1] = note;
  return fault_report(exec, &fault, "a pointer into %s is %s one into %s", own.text,
                      exec->at->op == OP_SUB ? "reduced by" : "ordered against", other.text);
}

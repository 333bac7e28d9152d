#include "features/driver/promise.h"

#include "driver/promises.h"
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/interpreter/call.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"

static const struct object *record_of(const struct exec *exec, struct value value) {
  return promise_record(&exec->state->memory, value);
}

static struct value value_of(struct exec *exec, const struct object *record) {
  return object_read(&exec->pager, record, 0, exec->program->pointer_bytes);
}

static enum promise_state state_of(struct exec *exec, const struct object *record) {
  uint32_t size = exec->program->pointer_bytes;
  return (enum promise_state)object_read(&exec->pager, record, size, size).bits;
}

static bool call_keeper(struct exec *exec, const struct object *record, enum promise_use use,
                        struct value other) {
  struct value *parameters = call_guest(exec, keeper_of(exec));
  parameters[0] = value_pointer(record->address, record->origin);
  parameters[1] = value_word(use);
  parameters[2] = other;
  return false;
}

// Replaces a promise that has been kept. Returns the record of one that has not, or NULL.
static const struct object *redeem(struct exec *exec, struct value *value) {
  const struct object *record = record_of(exec, *value);
  if (!record || state_of(exec, record) != PROMISE_KEPT)
    return record;
  *value = value_of(exec, record);
  return NULL;
}

static bool keep(struct exec *exec, operand which, enum promise_use use) {
  const struct object *record = redeem(exec, exec_operand(exec, which));
  return !record || call_keeper(exec, record, use, value_word(0));
}

static bool finish_as_unequal(struct exec *exec) {
  struct instruction *at = exec->at;
  if (at->op != OP_BRANCH_EQ)
    *exec_operand(exec, at->result) = value_word(at->op == OP_NE);
  exec->thread->next = at->op == OP_BRANCH_EQ ? exec->program->code.at + at->c : at + 1;
  return false;
}

static bool keep_compared(struct exec *exec) {
  struct value *a = exec_operand(exec, exec->at->a), *b = exec_operand(exec, exec->at->b);
  const struct object *left = redeem(exec, a), *right = redeem(exec, b);
  if (!left && !right)
    return true;
  if (left && right)
    return call_keeper(exec, left, USE_COMPARISON, value_word(0));
  const struct object *record = left ? left : right;
  struct value other = left ? *b : *a;
  if (value_is_term(other) || other.bits)
    return call_keeper(exec, record, USE_COMPARISON, other);
  return state_of(exec, record) == PROMISE_NOT_NULL
             ? finish_as_unequal(exec)
             : call_keeper(exec, record, USE_NULL_TEST, value_word(0));
}

static bool promises_keep_arguments(struct exec *exec) {
  for (uint32_t i = 0; i < exec->at->width; i++)
    if (!keep(exec, exec->program->operands.at[exec->at->b + i], USE_ADDRESS))
      return false;
  return true;
}

bool promises_keep_operands(struct exec *exec) {
  const struct instruction *at = exec->at;
  switch (at->op) {
  case OP_MOVE:
  case OP_STACK_SAVE:
  case OP_STACK_RESTORE:
  case OP_SCOPE_END:
  case OP_JUMP:
  case OP_UNWIND:
  case OP_RETURN:
  case OP_FAULT:
  case OP_UNSUPPORTED: return true;
  case OP_EQ:
  case OP_NE:
  case OP_BRANCH_EQ: return keep_compared(exec);
  case OP_LOAD:
  case OP_STORE: return keep(exec, at->a, USE_ADDRESS);
  case OP_CALL: return !(at->flags & FLAG_INDIRECT) || keep(exec, at->a, USE_ADDRESS);
  case OP_BUILTIN: return promises_keep_arguments(exec);
  case OP_INDEX: return keep(exec, at->a, USE_ADDRESS) && keep(exec, at->b, USE_BITS);
  case OP_CHECK: return true;
  case OP_FREEZE:
  case OP_TRUNCATE:
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
  case OP_ALLOCA:
  case OP_SWITCH: return keep(exec, at->a, USE_BITS);
  default: return keep(exec, at->a, USE_BITS) && keep(exec, at->b, USE_BITS);
  }
}

// Moves `*offset` to the first promise that starts there or later, and before `end`.
static bool find_promise(struct exec *exec, const struct object *object, uint64_t *offset,
                         uint64_t end) {
  uint32_t size = exec->program->pointer_bytes;
  for (; *offset < end && *offset + size <= object->size; ++*offset)
    if ((object_states(&exec->pager, object, *offset, 1) & BYTE_MIXED) == BYTE_FIRST &&
        record_of(exec, object_read(&exec->pager, object, *offset, size)))
      return true;
  return false;
}

// The first offset at which a pointer that covers the byte before `edge` and that one could start.
static uint64_t reach_before(const struct exec *exec, uint64_t edge) {
  return edge - min_u64(edge, exec->program->pointer_bytes - 1);
}

// Keeps the first promise that has bytes on both sides of `first`, or starts before `end`.
static bool keep_between(struct exec *exec, const struct object *object, uint64_t first,
                         uint64_t end) {
  uint64_t offset = reach_before(exec, first);
  if (!find_promise(exec, object, &offset, end))
    return true;
  uint32_t size = exec->program->pointer_bytes;
  struct value value = object_read(&exec->pager, object, offset, size);
  const struct object *record = redeem(exec, &value);
  if (record)
    return call_keeper(exec, record, USE_BITS, value_word(0));
  object_write(&exec->pager, own_object(exec, object), offset, size, value);
  exec->thread->next = exec->at;
  return false;
}

// Whether an access at a symbolic offset overlaps a promise, other than by being exactly it.
static term_t cuts_promise(struct exec *exec, const struct access *access, uint32_t count) {
  struct terms *terms = exec->terms;
  uint32_t size = exec->program->pointer_bytes;
  term_t place = access->offset.term, cuts = TERM_FALSE;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, place);
  uint64_t end = min_u64(bounds.high, access->object->size) + count;
  for (uint64_t offset = reach_before(exec, bounds.low);
       find_promise(exec, access->object, &offset, end); offset += size) {
    term_t overlaps =
        term_within(terms, place, offset - min_u64(offset, count - 1), offset + size - 1);
    if (count == size)
      overlaps = term_and(terms, overlaps, term_is_not(terms, place, offset));
    cuts = term_or(terms, cuts, overlaps);
  }
  return cuts;
}

bool promises_keep_cut(struct exec *exec, const struct access *access, uint32_t count) {
  uint64_t offset = access->offset.bits;
  if (value_is_term(access->offset)) {
    if (!decide(exec, cuts_promise(exec, access, count)))
      return true;
    offset = split(exec, access->offset.term);
  }
  if (!(object_states(&exec->pager, access->object, offset, count) & BYTE_MIXED))
    return true;
  uint64_t first = offset;
  if (count == exec->program->pointer_bytes &&
      find_promise(exec, access->object, &first, first + 1))
    return true;
  return keep_between(exec, access->object, offset, offset + count);
}

bool promises_keep_block(struct exec *exec, const struct block *block) {
  bool moves = exec->at->op == OP_BUILTIN && builtin_of(exec, exec->at)->traits & BUILTIN_MOVES;
  uint64_t first = block->offset;
  return keep_between(exec, block->object, first, first) &&
         keep_between(exec, block->object, moves ? first + block->least : first,
                      first + block->most);
}

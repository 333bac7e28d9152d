// What libFuzzer itself reports of a call of its target.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "features/fuzz/calls.h"
#include "kernel/tables.h"

#include <inttypes.h>

static const struct object *argument_object(struct exec *exec, uint32_t index) {
  return find_object(exec, value_origin(exec_argument(exec, index)));
}

static bool builtin_guard_fuzz_input(struct exec *exec) {
  struct object *input = own_object(exec, argument_object(exec, 0));
  object_close_windows(&exec->pager, input);
  object_set_mark(input, FEATURE_fuzz, true); // until it is written to
  feature_listen(exec, FEATURE_fuzz, true);
  struct object *copy =
      memory_allocate(&exec->pager, &exec->state->memory, ZONE_STATIC, 0, input->size, 1);
  if (!copy)
    return lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  object_share_bytes(copy, input);
  return give(exec, value_pointer(copy->address, copy->origin));
}

// A living block has no other use for `freed_at`.
static void note_write(struct exec *exec, struct access *access, struct value size,
                       enum access_kind kind) {
  (void)size;
  if (kind != ACCESS_WRITE || !access->object || !object_has_mark(access->object, FEATURE_fuzz) ||
      state_is(exec->state, STATE_SUPPOSING))
    return;
  struct object *owned = own_object(exec, access->object);
  object_set_mark(owned, FEATURE_fuzz, false);
  owned->freed_at = user_location(exec);
  access->object = owned;
}

static term_t any_byte_differs(struct exec *exec, const struct object *input,
                               const struct object *copy) {
  struct terms *terms = exec->terms;
  struct block whole = {.least = input->least_size, .length = input->size_term};
  term_t any = TERM_FALSE;
  for (uint64_t i = 0; i < input->size; i++) {
    term_t now = value_term(terms, object_read(&exec->pager, input, i, 1), 8);
    term_t before = value_term(terms, object_read(&exec->pager, copy, i, 1), 8);
    if (now != before)
      any = term_or(terms, any,
                    term_and(terms, block_holds(exec, &whole, i),
                             term_not(terms, term_binary(terms, TERM_EQ, now, before))));
  }
  return any;
}

// If the target has freed its input, freeing it again is the finding.
static bool builtin_check_fuzz_input(struct exec *exec) {
  const struct object *input = argument_object(exec, 0), *copy = argument_object(exec, 1);
  if (input && !input->dead &&
      (!object_has_mark(input, FEATURE_fuzz) || !objects_share_bytes(input, copy))) {
    struct fault fault = {.kind = FINDING_READ_ONLY_WRITE, .location = input->freed_at};
    if (fault_find(exec, &fault, any_byte_differs(exec, input, copy)) &&
        !fault_report(exec, &fault,
                      "the fuzz target changes its input, which libFuzzer reports as a crash"))
      return false;
  }
  return true;
}

static bool check_allocation(struct exec *exec, struct value size) {
  if (!fuzz_calls_of(exec)->has_begun || (!value_is_term(size) && size.bits < FUZZ_MALLOC_LIMIT))
    return true;
  struct terms *terms = exec->terms;
  term_t bytes = value_term(terms, size, exec->pointer_width);
  struct fault fault = {.kind = FINDING_ABORT};
  if (!fault_find(exec, &fault,
                  term_not(terms, term_with(terms, TERM_ULT, bytes, FUZZ_MALLOC_LIMIT))))
    return true;
  if (exec->pointer_width < 64 ||
      !fault_prefer(exec, &fault, term_with(terms, TERM_ULT, bytes, 2 * FUZZ_MALLOC_LIMIT)))
    fault.unconfirmable = "a native allocator may refuse so large a block before it is counted";
  return fault_report(exec, &fault,
                      "the fuzz target allocates %" PRIu64
                      " bytes at once, which libFuzzer reports as being out of memory",
                      fault_value(exec, &fault, bytes));
}

static const struct builtin builtins[] = {
    BUILTIN(guard_fuzz_input),
    BUILTIN(check_fuzz_input),
    BUILTIN(next_fuzz_call),
    {0},
};

const struct feature fuzz_feature = {
    .name = "fuzz",
    .size = sizeof(struct fuzz_calls),
    .free = fuzz_calls_free,
    .on = {.accessed = note_write, .allocates = check_allocation},
    .builtins = builtins,
};

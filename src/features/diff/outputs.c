// Compares what two versions wrote to a stream, however each divided it among its writes.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "features/diff/diff.h"

typedef VECTOR(const struct log_entry *) write_vector;

// The newest comes first.
static write_vector writes_of(const struct exec *exec, enum version version, uint32_t stream) {
  write_vector writes = {0};
  uint32_t stage = STAGE_COMPARING;
  for (const struct log_entry *entry = exec->state->past.log; entry; entry = entry->earlier)
    if (is_stage(entry))
      stage = entry->number - 1;
    else if (entry->kind == LOGGED_OUTPUT && entry->number == stream && stage == version)
      VECTOR_PUSH(writes, entry);
  return writes;
}

static bool are_same(const struct log_entry *old, const struct log_entry *new) {
  bool same = old->count == new->count && old->term == new->term;
  for (uint32_t i = 0; same && i < old->count; i++)
    same = old->bytes[i] == new->bytes[i];
  return same;
}

// Joins the writes, and returns their length. It forks on the length of each but the last.
static term_t join(struct exec *exec, write_vector writes, u32_vector *bytes) {
  term_t length = exec_size(exec, 0);
  while (writes.count) {
    const struct log_entry *write = VECTOR_POP(writes);
    uint64_t count = write->term && writes.count ? split(exec, write->term) : write->count;
    length = write->term && !writes.count
                 ? term_with(exec->terms, TERM_ADD, write->term, bytes->count)
                 : exec_size(exec, bytes->count + count);
    for (uint64_t i = 0; i < count; i++)
      VECTOR_PUSH(*bytes, write->bytes[i]);
  }
  return length;
}

static term_t writes_differ(struct exec *exec, write_vector old, write_vector new) {
  struct terms *terms = exec->terms;
  while (old.count && new.count && are_same(VECTOR_LAST(old), VECTOR_LAST(new)))
    old.count--, new.count--;
  u32_vector first = {0}, second = {0};
  term_t length = join(exec, old, &first);
  term_t differs = term_not(terms, term_binary(terms, TERM_EQ, length, join(exec, new, &second)));
  for (size_t i = 0; i < first.count && i < second.count; i++) {
    term_t is_written = term_binary(terms, TERM_ULT, exec_size(exec, i), length);
    term_t is_other = term_not(terms, term_binary(terms, TERM_EQ, first.at[i], second.at[i]));
    differs = term_or(terms, differs, term_and(terms, is_written, is_other));
  }
  VECTOR_FREE(first);
  VECTOR_FREE(second);
  return differs;
}

bool builtin_outputs_differ(struct exec *exec) {
  uint32_t stream = (uint32_t)concrete_argument(exec, 0);
  write_vector old = writes_of(exec, VERSION_OLD, stream),
               new = writes_of(exec, VERSION_NEW, stream);
  stand_apart(exec); // pruning does not see what was written
  bool differs = decide(exec, writes_differ(exec, old, new));
  VECTOR_FREE(old);
  VECTOR_FREE(new);
  return give(exec, value_word(differs));
}

void output_of_version(struct exec *exec, struct fault *fault, enum version version,
                       uint32_t stream, byte_vector *bytes) {
  write_vector writes = writes_of(exec, version, stream);
  while (writes.count) {
    const struct log_entry *write = VECTOR_POP(writes);
    uint64_t count = write->term ? fault_value(exec, fault, write->term) : write->count;
    for (uint64_t i = 0; i < count; i++)
      VECTOR_PUSH(*bytes, (uint8_t)fault_value(exec, fault, write->bytes[i]));
  }
  VECTOR_FREE(writes);
}

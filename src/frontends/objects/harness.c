// What a test is made of: its inputs, its script, and the exception that ends it.
#include "exec/branch.h"
#include "exec/builtins/inputs.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "frontends/objects/objects.h"
#include "frontends/objects/script.h"

static const char *text_argument(struct exec *exec, uint32_t index) {
  return names_adopt(&exec->program->names,
                     array_text(exec, exec_argument(exec, index), exec->state->path));
}

// The first two arguments are the input's name and its layout.
static bool make_input(struct exec *exec, const struct object *object, uint64_t offset,
                       uint64_t count) {
  const struct log_entry *before = exec->state->past.log;
  if (!input_make(exec, (struct block){object, offset, count, count, TERM_NONE},
                  text_argument(exec, 0)))
    return false;
  for (struct log_entry *entry = exec->state->past.log; entry != before; entry = entry->earlier)
    if (entry->kind == LOGGED_INPUT)
      entry->layout = text_argument(exec, 1);
  return true;
}

// It is made in a spare word, which is then cleared.
bool builtin_input_number(struct exec *exec) {
  struct value word = exec_argument(exec, 2);
  uint32_t size = (uint32_t)exec_argument(exec, 3).bits;
  uint64_t offset = word.bits - object_referred(exec, word)->address;
  if (!make_input(exec, object_referred(exec, word), offset, size))
    return false;
  struct object *owned = own_object(exec, object_referred(exec, word));
  struct value value = object_read(&exec->pager, owned, offset, size);
  object_write(&exec->pager, owned, offset, size, value_word(0));
  return give(exec, value_resize(exec->terms, value, 8 * size, 64));
}

// The input is a count of two bytes, and then as many elements as the array has room for. A
// concrete count that is too large stands for the most.
bool builtin_input_array(struct exec *exec) {
  struct value reference = exec_argument(exec, 2);
  const struct object *array = object_referred(exec, reference);
  uint64_t start = HEADER_BYTES - INPUT_COUNT_BYTES, most = exec_argument(exec, 3).bits;
  if (!make_input(exec, array, start, array->size - start))
    return false;
  struct value count =
      object_read(&exec->pager, object_referred(exec, reference), start, INPUT_COUNT_BYTES);
  if (!value_is_term(count))
    return give(exec, value_word(min_u64(count.bits, most)));
  unsigned width = 64 - (unsigned)__builtin_clzll(most | 1);
  return assume(exec, term_within(exec->terms, count.term, 0, most)) &&
         give_term(exec, term_resize(exec->terms, term_extract(exec->terms, count.term, 0, width),
                                     32, false));
}

// The fuzzer's runs get no test.
bool concrete_tell(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)arguments, (void)result;
  return exec->options.counts_edges;
}

// An array that is too long is told with no elements, and with its true length.
bool builtin_tell(struct exec *exec) {
  struct terms *terms = exec->terms;
  const struct object *array = object_referred(exec, exec_argument(exec, 2));
  term_t word = value_term(terms, exec_argument(exec, 1), 64);
  uint64_t bytes = 0;
  if (array) {
    unsigned shift = object_type(exec, array)->element->shift;
    bytes = min_u64(array_most(exec, array) << shift, MOST_SCRIPT_BYTES);
    word = term_with(
        terms, TERM_SHL,
        term_resize(terms, value_term(terms, array_length(exec, array), 32), 64, false), shift);
  }
  struct log_entry *entry = state_log(exec->pool, exec->state,
                                      (struct log_entry){.kind = LOGGED_OUTPUT,
                                                         .number = SCRIPT_STREAM,
                                                         .count = (uint32_t)(SCRIPT_HEAD + bytes)});
  term_t head[] = {term_constant(terms, 64, exec_argument(exec, 0).bits | bytes << 16), word};
  for (unsigned i = 0; i < SCRIPT_HEAD; i++)
    entry->bytes[i] = term_extract(terms, head[i / 8], 8 * (i % 8), 8);
  for (uint64_t i = 0; i < bytes; i++)
    entry->bytes[SCRIPT_HEAD + i] =
        value_term(terms, object_read(&exec->pager, array, HEADER_BYTES + i, 1), 8);
  return true;
}

// The finding is where the exception was made, as its own stack trace would say.
bool builtin_fail_thrown(struct exec *exec) {
  const struct object *exception = object_referred(exec, exec_argument(exec, 0));
  bool is_assertion = concrete_argument(exec, 1);
  struct fault fault = {.kind = is_assertion ? FINDING_ASSERTION : FINDING_UNCAUGHT_EXCEPTION,
                        .location = origin_site(exception->origin),
                        .call_path = exception->call_path};
  if (!fault_find(exec, &fault, TERM_TRUE))
    return false;
  char *type = array_text(exec, exec_argument(exec, 2), fault.witness);
  char *message = array_text(exec, exec_argument(exec, 3), fault.witness);
  bool goes_on =
      fault_report(exec, &fault, "%s%s%s%s", is_assertion ? "assertion failed" : "nothing catches ",
                   is_assertion ? "" : type, *message ? ": " : "", message);
  free(type);
  free(message);
  return goes_on;
}

// The calls that guest code makes to the engine. runtime/engine.h says what each one does.
#include "exec/diff/diff.h"
#include "exec/executor.h"
#include "exec/induction/proof.h"
#include "exec/promise.h"

#include <inttypes.h>

static unsigned argument_width(const struct exec *exec, uint32_t index) {
  return program_widths(exec->program, exec->at->c)[index];
}

static term_t argument_term(struct exec *exec, uint32_t index, const char *effect) {
  return value_term(exec->terms, use_value(exec, exec_argument(exec, index), effect),
                    argument_width(exec, index));
}

uint64_t concrete_argument(struct exec *exec, uint32_t index) {
  struct value value = exec_argument(exec, index);
  return value_is_term(value) ? split(exec, argument_term(exec, index, "is passed to libc"))
                              : value.bits;
}

bool give(struct exec *exec, struct value result) {
  if (exec->at->extra)
    *exec_operand(exec, exec->at->result) = result;
  return true;
}

static bool give_term(struct exec *exec, term_t term) {
  return give(exec, value_from(exec->terms, term, TERM_NONE, ORIGIN_NONE));
}

static void add_condition(struct exec *exec, enum event_kind kind, term_t condition) {
  if (!term_is_constant(exec->terms, condition))
    state_add_event(exec->pool, exec->state, (struct event){.kind = kind, .term = condition});
}

static bool builtin_assume(struct exec *exec) {
  return assume(exec, term_is_not(exec->terms, argument_term(exec, 0, "is assumed"), 0));
}

static bool builtin_require(struct exec *exec) {
  term_t condition = term_is_not(exec->terms, argument_term(exec, 0, "is assumed"), 0);
  if (exec->options.false_assumptions_fail && !may_hold(exec, condition, EFFORT_FULL))
    return lose(exec, LOSS_HARNESS_ERROR, "invalid klee_assume call (provably false)");
  return assume(exec, condition);
}

static bool builtin_prefer(struct exec *exec) {
  term_t term = value_term(exec->terms, exec_argument(exec, 0), argument_width(exec, 0));
  term_t condition = term_is_not(exec->terms, term, 0);
  add_condition(exec, EVENT_PREFERENCE, condition);
  solver_prefer(exec->solver, condition);
  return true;
}

static bool builtin_is_symbolic(struct exec *exec) {
  struct value value = exec_argument(exec, 0);
  bool symbolic = value_is_term(value) && !term_is_constant(exec->terms, value.term);
  return give(exec, value_word(symbolic));
}

static bool builtin_example(struct exec *exec) {
  term_t term = merge_undo(exec, argument_term(exec, 0, "is made concrete"));
  uint64_t example = path_evaluate(exec->solver, exec->state->path, term);
  if (may_hold(exec, term_is_not(exec->terms, term, example), EFFORT_FULL)) {
    note_loss(exec, LOSS_CONCRETIZED, "the harness asked for one value");
    add_condition(exec, EVENT_EXAMPLE, term_with(exec->terms, TERM_EQ, term, example));
  }
  return give(exec, value_pointer(example, value_origin(exec_argument(exec, 0))));
}

static bool builtin_settle(struct exec *exec) {
  const char *why;
  term_t term = merge_undo(exec, argument_term(exec, 0, "is made concrete"));
  if (!block_text(exec, exec_argument(exec, 1), &why))
    return false;
  if (!term_is_constant(exec->terms, term) &&
      path_fix_inputs(exec->solver, &exec->state->path, term))
    note_loss(exec, LOSS_CONCRETIZED, why);
  return give(exec, value_word(path_evaluate(exec->solver, exec->state->path, term)));
}

static bool builtin_fix(struct exec *exec) {
  struct terms *terms = exec->terms;
  struct value value = use_poison(exec, exec_argument(exec, 0));
  if (!value_is_term(value))
    return give(exec, value);
  merge_undo(exec, value.term);
  uint64_t example = path_evaluate(exec->solver, exec->state->path, value.term);
  term_t is_example = term_with(terms, TERM_EQ, value.term, example);
  if (concrete_argument(exec, 1)) {
    decide(exec, is_example);
  } else {
    if (may_hold(exec, term_not(terms, is_example), EFFORT_MODEST))
      note_loss(exec, LOSS_CONCRETIZED, "the harness asked for one value");
    if (!assume(exec, is_example))
      return false;
  }
  return give(exec, value_from(terms, term_constant(terms, argument_width(exec, 0), example),
                               value.shadow, value_origin(value)));
}

static bool builtin_split(struct exec *exec) {
  return give(exec,
              value_pointer(concrete_argument(exec, 0), value_origin(exec_argument(exec, 0))));
}

static bool builtin_set_forking(struct exec *exec) {
  exec->state->forking_off = !concrete_argument(exec, 0);
  return true;
}

static bool builtin_await_signal(struct exec *exec) {
  exec->state->reduced.awaits_signal = concrete_argument(exec, 0);
  return true;
}

static bool builtin_exit(struct exec *exec) {
  if (exec->exit_catcher && version_is_running(exec))
    return version_catch_exit(exec);
  exec->state->exit_status = argument_term(exec, 0, "is the exit status");
  if (concrete_argument(exec, 1))
    check_leaks(exec);
  report_stray_pointers(exec);
  return exec_end(exec, ENDING_EXIT);
}

static bool builtin_silent_exit(struct exec *exec) { return exec_end(exec, ENDING_DROPPED); }

static bool builtin_fail(struct exec *exec) {
  const char *name, *message;
  enum finding_kind kind;
  if (!block_text(exec, exec_argument(exec, 0), &name) ||
      !block_text(exec, exec_argument(exec, 1), &message))
    return false;
  if (!finding_kind_named(name, &kind))
    return lose(exec, LOSS_HARNESS_ERROR, message);
  struct fault fault = {.kind = kind, .ends_path = true};
  return fault_find(exec, &fault, TERM_TRUE) &&
         fault_report(exec, &fault, "%s%s", kind == FINDING_ASSERTION ? "assertion failed: " : "",
                      message);
}

static bool builtin_check(struct exec *exec) {
  term_t is_wrong = term_is_not(exec->terms, argument_term(exec, 1, "is passed to libc"), 0);
  if (is_wrong == TERM_FALSE)
    return true;
  const char *name, *message;
  struct fault fault = {0};
  if (!block_text(exec, exec_argument(exec, 0), &name) ||
      !block_text(exec, exec_argument(exec, 2), &message))
    return false;
  if (!finding_kind_named(name, &fault.kind))
    return lose(exec, LOSS_HARNESS_ERROR, message);
  return !fault_find(exec, &fault, is_wrong) || fault_report(exec, &fault, "%s", message);
}

static bool builtin_report(struct exec *exec) {
  const char *message;
  struct fault fault = {.kind = FINDING_REPORTED};
  return block_text(exec, exec_argument(exec, 0), &message) &&
         block_text(exec, exec_argument(exec, 1), &fault.label) &&
         fault_find(exec, &fault, TERM_TRUE) && fault_report(exec, &fault, "%s", message);
}

static bool builtin_unsupported(struct exec *exec) {
  const char *what;
  return block_text(exec, exec_argument(exec, 0), &what) && lose(exec, LOSS_UNSUPPORTED, what);
}

static bool builtin_allocate(struct exec *exec) {
  struct value pointer;
  uint64_t alignment = concrete_argument(exec, 1);
  return allocate_block(exec, exec_argument(exec, 0), alignment,
                        (unsigned)concrete_argument(exec, 2), &pointer) &&
         give(exec, pointer);
}

static bool builtin_free(struct exec *exec) {
  const struct object *block;
  if (!find_block(exec, exec_argument(exec, 0), &block))
    return false;
  if (block && UNLIKELY(exec->state->threads))
    threads_note_end(exec, block);
  if (block)
    memory_remove(&exec->pager, &exec->state->memory, block->origin)->freed_at =
        user_location(exec);
  return true;
}

static bool builtin_block_size(struct exec *exec) {
  const struct object *block;
  return find_block(exec, exec_argument(exec, 0), &block) &&
         give_term(exec, block ? exec_object_size(exec, block) : exec_size(exec, 0));
}

static bool builtin_object_size(struct exec *exec) {
  uint64_t origin =
      access_origin(exec, use_value(exec, exec_argument(exec, 0), "is used as an address"));
  const struct object *object = origin ? find_object(exec, origin) : NULL;
  if (!object || object->dead)
    return lose(exec, LOSS_HARNESS_ERROR, "the size of something that is no object was asked for");
  note_unpredictable(exec, TERM_TRUE, "it asks for the size of an object");
  return give_term(exec, exec_object_size(exec, object));
}

static bool builtin_copy(struct exec *exec) {
  return block_copy(exec, exec_argument(exec, 0), exec_argument(exec, 1), exec_argument(exec, 2));
}

static bool builtin_fill(struct exec *exec) {
  struct value byte = value_resize(exec->terms, use_poison(exec, exec_argument(exec, 1)),
                                   argument_width(exec, 1), 8);
  return block_fill(exec, exec_argument(exec, 0), byte, exec_argument(exec, 2));
}

static bool builtin_check_access(struct exec *exec) {
  struct access access;
  return access_check(exec, exec_argument(exec, 0),
                      use_value(exec, exec_argument(exec, 1), "is used as a length"), ACCESS_READ,
                      &access);
}

static void check_block_set(struct exec *exec, const struct block *block) {
  if (!block->object || !(object_states(&exec->pager, block->object, block->offset, block->most) &
                          (BYTE_TERM | BYTE_UNSET)))
    return;
  struct terms *terms = exec->terms;
  term_t any = TERM_FALSE;
  for (uint64_t i = 0; i < block->most; i++) {
    struct value byte = object_read(&exec->pager, block->object, block->offset + i, 1);
    if (value_has_unset(byte))
      any =
          term_or(terms, any,
                  term_and(terms, block_holds(exec, block, i), term_is_not(terms, byte.shadow, 0)));
  }
  use_value(exec, value_from(terms, TERM_FALSE, any, ORIGIN_NONE), "is written to the output");
}

static bool builtin_check_set(struct exec *exec) {
  struct block block;
  if (!block_check(exec, exec_argument(exec, 0), exec_argument(exec, 1), ACCESS_READ, &block))
    return false;
  check_block_set(exec, &block);
  return true;
}

// The bytes that are certainly in bounds, from the first argument on and up to argument `limit`.
static struct block certain_bytes(struct exec *exec, uint32_t limit_index) {
  struct value pointer = exec_argument(exec, 0), limit = exec_argument(exec, limit_index);
  if (UNLIKELY(exec->reducer.recording) && !value_is_term(pointer))
    pointer = summary_locate(exec, pointer);
  uint64_t origin = value_origin(pointer);
  if (((pointer.tag | limit.tag) & (TAG_TERM | TAG_POISON)) || !origin_names_object(origin))
    return (struct block){0};
  const struct object *object = find_object(exec, origin);
  if (!object || object->dead || object->undefined || !is_unwatched(exec, object))
    return (struct block){0};
  uint64_t offset = pointer.bits - object->address;
  uint64_t count = min_u64(object->least_size - min_u64(offset, object->least_size), limit.bits);
  count = min_u64(count, subobjects_room(&exec->subobjects, origin, offset));
  return (struct block){.object = object, .offset = offset, .least = count, .most = count};
}

static bool builtin_readable(struct exec *exec) {
  struct block block = certain_bytes(exec, 1);
  uint64_t count = 0;
  while (count < block.least) {
    struct value byte = object_read(&exec->pager, block.object, block.offset + count, 1);
    if (value_has_unset(byte))
      break;
    count++;
    if (!value_is_term(byte) && !byte.bits)
      break;
  }
  return give(exec, value_word(count));
}

static bool builtin_skip(struct exec *exec) {
  struct block block = certain_bytes(exec, 2);
  struct value stop = exec_argument(exec, 1);
  return give(exec, value_word(stop.tag ? 0
                                        : object_skip(&exec->pager, block.object, block.offset,
                                                      block.least, (uint8_t)stop.bits)));
}

static bool builtin_define_fixed_object(struct exec *exec) {
  uint64_t address = concrete_argument(exec, 0), size = concrete_argument(exec, 1);
  struct memory *memory = &exec->state->memory;
  unsigned pointer_bytes = exec->program->pointer_bytes;
  if (!size || size >> 32 || memory_locate(memory, pointer_bytes, address) ||
      memory_locate(memory, pointer_bytes, address + size - 1))
    return lose(exec, LOSS_HARNESS_ERROR,
                "a fixed object is empty, huge, or overlaps another object");
  struct object *object = memory_allocate(&exec->pager, memory, ZONE_STATIC, 0, 0, 1);
  object->address = address;
  object->least_size = object->size = size;
  object->zeroed = object->fixed = true;
  object->previous = memory->fixed;
  memory->fixed = object->origin;
  note_unpredictable(exec, TERM_TRUE, "it uses memory at a fixed address");
  return true;
}

static bool builtin_setjmp(struct exec *exec) {
  return save_context(exec, exec_argument(exec, 0)) && give(exec, value_word(0));
}

static bool builtin_longjmp(struct exec *exec) {
  return restore_context(exec, exec_argument(exec, 0), exec_argument(exec, 1));
}

static bool builtin_output(struct exec *exec) {
  struct block block;
  uint32_t stream = (uint32_t)concrete_argument(exec, 0);
  if (!block_check(exec, exec_argument(exec, 1), exec_argument(exec, 2), ACCESS_READ, &block))
    return false;
  if (!block.most)
    return true;
  // What stdio flushes was checked when the user's code handed it over.
  if (!origins_agree(block.object->origin, value_origin(watched_pointer(exec, exec->state, 0))))
    check_block_set(exec, &block);
  struct event *event = state_add_event(exec->pool, exec->state,
                                        (struct event){.kind = EVENT_OUTPUT,
                                                       .number = stream,
                                                       .count = (uint32_t)block.most,
                                                       .term = block.length});
  struct tracker tracker = pager_untrack(&exec->pager); // nothing that follows depends on them
  for (uint32_t i = 0; i < event->count; i++)
    event->bytes[i] =
        value_term(exec->terms, object_read(&exec->pager, block.object, block.offset + i, 1), 8);
  exec->pager.tracker = tracker;
  return true;
}

static bool builtin_watch_output(struct exec *exec) {
  for (uint32_t i = 0; i < 3; i++)
    exec->watched_output[i] = exec_argument(exec, i);
  return true;
}

static bool builtin_unpredictable(struct exec *exec) {
  const char *why;
  if (!block_text(exec, exec_argument(exec, 0), &why))
    return false;
  note_unpredictable(exec, TERM_TRUE, why);
  return true;
}

static void say(struct exec *exec, const char *text) {
  exec->hooks.message(exec->hooks.context, user_location(exec), text);
}

static bool builtin_warn(struct exec *exec) {
  const char *message;
  bool once = concrete_argument(exec, 1);
  if (!block_text(exec, exec_argument(exec, 0), &message))
    return false;
  if (!once || !(*map_slot(&exec->warned, (uintptr_t)message))++)
    say(exec, message);
  return true;
}

// Says what `print` writes about the term.
static void say_printed(struct exec *exec, const char *label, term_t term,
                        void (*print)(struct exec *, term_t, FILE *)) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return;
  fprintf(out, "%s:", label);
  print(exec, term, out);
  fclose(out);
  say(exec, text);
  free(text);
}

static bool say_argument(struct exec *exec, void (*print)(struct exec *, term_t, FILE *)) {
  const char *label;
  if (!block_text(exec, exec_argument(exec, 0), &label))
    return false;
  say_printed(exec, label, value_term(exec->terms, exec_argument(exec, 1), argument_width(exec, 1)),
              print);
  return true;
}

static void print_value(struct exec *exec, term_t term, FILE *out) {
  fputc(' ', out);
  term_print(exec->terms, term, out);
}

static void print_range(struct exec *exec, term_t term, FILE *out) {
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, term);
  uint64_t low = bounds.low, high = bounds.high;
  for (uint64_t above = high; low < above;) {
    uint64_t middle = low + (above - low) / 2;
    if (may_hold(exec, term_within(exec->terms, term, low, middle), EFFORT_FULL))
      above = middle;
    else
      low = middle + 1;
  }
  for (uint64_t below = low; below < high;) {
    uint64_t middle = high - (high - below) / 2;
    if (may_hold(exec, term_within(exec->terms, term, middle, high), EFFORT_FULL))
      below = middle;
    else
      high = middle - 1;
  }
  fprintf(out, " from %" PRIu64 " to %" PRIu64, low, high);
}

static void print_stack(struct exec *exec, term_t unused, FILE *out) {
  (void)unused;
  u32_vector stack = {0};
  exec_fault_stack(exec, exec->state, &(struct fault){0}, &stack);
  const char *separator = "";
  VECTOR_EACH (index, stack) {
    const struct location *location = &exec->program->locations.at[*index];
    if (!location->in_runtime) {
      fprintf(out, "%s %s at %s:%u", separator, location->function, location->file, location->line);
      separator = ", called from";
    }
  }
  VECTOR_FREE(stack);
}

static bool builtin_print_value(struct exec *exec) { return say_argument(exec, print_value); }

static bool builtin_print_range(struct exec *exec) { return say_argument(exec, print_range); }

static bool builtin_print_stack(struct exec *exec) {
  say_printed(exec, "stack", TERM_NONE, print_stack);
  return true;
}

bool run_builtin(struct exec *exec) {
  static bool (*const builtins[])(struct exec *) = {
#define X(NAME, name) builtin_##name,
      BUILTINS(X)
#undef X
  };
  if (!builtins[exec->at->a](exec))
    return false;
  if (exec->at->a != BUILTIN_LONGJMP)
    exec->thread->next = exec->at + 1;
  return true;
}

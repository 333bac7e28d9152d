#include "ir/growth.h"

#include <assert.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

// Room that is never touched takes no memory, but `ulimit -v` counts it, and so does a sanitized
// build's measure of memory.
#ifdef TINE_SANITIZED
enum { MOST_INSTRUCTIONS = 1 << 20 };
#else
enum { MOST_INSTRUCTIONS = 1 << 24 };
#endif
enum { ADDRESS_SPACE_PER_INSTRUCTION = 2048, MOST_LIFTED_INSTRUCTIONS = 1 << 25 };

// What states, the interpreter and features point into, and how many instructions there are at
// least for each item.
#define PINNED_VECTORS(X) \
  X(code, 1) X(code_locations, 1) X(constants, 4) X(operands, 1) X(functions, 16)

void program_set_source(struct program *program, struct program_source *source) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  // Machine code has a few keys for each of its bytes, and about as many instructions.
  size_t most = max_u64(MOST_INSTRUCTIONS, min_u64(program->key_limit, MOST_LIFTED_INSTRUCTIONS));
  most = min_u64(most, limit.rlim_cur / ADDRESS_SPACE_PER_INSTRUCTION);
#define X(name, share) VECTOR_SET_ROOM(program->name, program->name.count + most / (share));
  PINNED_VECTORS(X)
#undef X
  program->source = source;
}

static size_t pinned_room(const struct program *program) {
  size_t room = 0;
#define X(name, share) room += program->name.room;
  PINNED_VECTORS(X)
#undef X
  return room;
}

static void check_unmoved(const struct program *program, size_t room) {
  if (pinned_room(program) == room)
    return;
  fputs("tine: error: out of memory for the program's code; raise 'ulimit -v' if it is set\n",
        stderr);
  _exit(3);
}

uint32_t program_add_function(struct program *program, uint32_t key, struct function function) {
  assert(key && (key == KEY_NONE || !map_find(&program->function_by_key, key)));
  function.key = key;
  VECTOR_PUSH(program->functions, function);
  if (key != KEY_NONE)
    map_put(&program->function_by_key, key, program->functions.count);
  return (uint32_t)program->functions.count - 1;
}

const struct function *program_find_function(const struct program *program, uint64_t key) {
  if (key < program->functions.count && !program->functions.at[key].key)
    return &program->functions.at[key];
  if (!key || key >= program->key_limit)
    return NULL;
  if (!map_find(&program->function_by_key, key) && program_grows(program) &&
      program->source->discover) {
    size_t room = pinned_room(program);
    program->source->discover(program->source, (uint32_t)key);
    check_unmoved(program, room);
  }
  uint64_t number = map_get(&program->function_by_key, key);
  return number ? &program->functions.at[number - 1] : NULL;
}

bool program_lower(struct program *program, const struct function *function) {
  if (!function->is_deferred || !program_grows(program))
    return function->entry;
  uint32_t index = (uint32_t)(function - program->functions.at);
  size_t room = pinned_room(program);
  program->source->lower(program->source, index);
  check_unmoved(program, room);
  program->functions.at[index].is_deferred = false;
  VECTOR_EACH (listener, program->listeners)
    listener->lowered(listener->context, function);
  return function->entry;
}

bool program_complete(struct program *program, const atomic_int *stop) {
  if (program_grows(program))
    program->is_complete = program->source->lower_reachable(program->source, stop);
  return !program_grows(program);
}

static struct program *complete_copy(struct program *program, bool is_outline) {
  struct program *copy = program->source->reload(program->source, terms_new(), is_outline);
  program_complete(copy, NULL);
  return copy;
}

const struct program *program_whole(struct program *program) {
  if (!program->whole && program_grows(program))
    program->whole = complete_copy(program, false);
  return program->whole ? program->whole : program;
}

const struct program *program_outline(struct program *program) {
  if (!program->outline && program_has_outline(program))
    program->outline = complete_copy(program, true);
  return program->outline ? program->outline : program_whole(program);
}

void program_add_listener(struct program *program, struct program_listener listener) {
  VECTOR_PUSH(program->listeners, listener);
}

void program_remove_listener(struct program *program, const void *context) {
  size_t kept = 0;
  VECTOR_EACH (listener, program->listeners)
    if (listener->context != context)
      program->listeners.at[kept++] = *listener;
  program->listeners.count = kept;
}

void instruction_put(const struct program *program, uint32_t instruction, byte_vector *out) {
  const struct function *function = program_function_of(program, instruction);
  wire_put(out, function ? (uint64_t)function_key(program, function) + 1 : 0);
  if (function)
    wire_put(out, instruction - function->entry);
}

uint32_t instruction_get(struct program *program, struct wire *wire) {
  uint64_t number = wire_get(wire);
  if (!number)
    return 0;
  const struct function *function = program_find_function(program, number - 1);
  if (function && program_lower(program, function))
    return function->entry + (uint32_t)wire_get_below(wire, function->end - function->entry);
  wire_get(wire);
  if (number > program_key_count(program))
    wire_fail(wire);
  return 0;
}

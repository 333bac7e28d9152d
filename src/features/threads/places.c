// What the threads need to know of the places in the user's code.
#include "base/text.h"
#include "exec/compare.h"
#include "exec/memory/allocate.h"
#include "exec/tracing/waypoints.h"
#include "features/driver/promise.h"
#include "features/threads/insides.h"

#include <string.h>

// An entry of `places` is a key and, above it, a kind. A key must fit a step of a lineage.
enum { KEY_BITS = 22, KEY_MASK = (1 << KEY_BITS) - 1 };

static const struct {
  const char *name; // a prefix, if it ends with an underscore
  enum place_kind kind;
} callees[] = {
    {"sleep", PLACE_YIELDS},
    {"usleep", PLACE_YIELDS},
    {"nanosleep", PLACE_YIELDS},
    {"clock_nanosleep", PLACE_YIELDS},
    {"sched_yield", PLACE_YIELDS},
    {"thrd_yield", PLACE_YIELDS},
    {"thrd_sleep", PLACE_YIELDS},
    {"time", PLACE_CLOCK},
    {"clock", PLACE_CLOCK},
    {"clock_gettime", PLACE_CLOCK},
    {"gettimeofday", PLACE_CLOCK},
    {"timespec_get", PLACE_CLOCK},
    {"printf", PLACE_PRIVATE},
    {"vprintf", PLACE_PRIVATE},
    {"printf_chk", PLACE_PRIVATE},
    {"puts", PLACE_PRIVATE},
    {"putchar", PLACE_PRIVATE},
    {"perror", PLACE_PRIVATE},
    {"assert_fail", PLACE_PRIVATE},
    {"pthread_", PLACE_PRIVATE},
    {"sem_", PLACE_PRIVATE},
    {"thrd_", PLACE_PRIVATE},
    {"mtx_", PLACE_PRIVATE},
    {"cnd_", PLACE_PRIVATE},
    {"tss_", PLACE_PRIVATE},
    {"call_once", PLACE_PRIVATE},
    {"syscall", PLACE_PRIVATE},
    {"cxa_", PLACE_PRIVATE},
    {"dynamic_cast", PLACE_PRIVATE},
    {"flockfile", PLACE_LOCKS_STREAM},
    {"ftrylockfile", PLACE_LOCKS_STREAM},
    {"funlockfile", PLACE_LOCKS_STREAM},
};

// NULL unless it is a direct call.
static const struct function *callee_of(const struct program *program, uint32_t site) {
  const struct instruction *at = &program->code.at[site];
  return at->op == OP_CALL && !(at->flags & FLAG_INDIRECT) ? &program->functions.at[at->a] : NULL;
}

static enum place_kind kind_of_callee(const struct function *callee) {
  if (!callee || !callee->in_runtime)
    return PLACE_PLAIN;
  // The libraries of C++ and Rust promise that their own variables are safe to share.
  if (text_starts_with(callee->name, "_Z") || text_starts_with(callee->name, "_R"))
    return PLACE_PRIVATE;
  const char *name = callee->name + strspn(callee->name, "_");
  for (size_t i = 0; i < COUNT_OF(callees); i++) {
    size_t length = strlen(callees[i].name);
    if (text_starts_with(name, callees[i].name) &&
        (!name[length] || callees[i].name[length - 1] == '_' ||
         strcmp(name + length, "_time32") == 0 || strcmp(name + length, "32") == 0))
      return callees[i].kind;
  }
  return PLACE_PLAIN;
}

static uint32_t place_entry(const struct exec *exec, uint32_t site) {
  uint32_t *entry = &thread_search_of(exec)->places[site];
  if (*entry)
    return *entry;
  const struct program *program = exec->program;
  const struct location *at = &program->locations.at[program->code_locations.at[site]];
  uint64_t digest = digest_add_text((uint64_t)at->line << 16 | at->column, at->function);
  return *entry = (uint32_t)(digest % KEY_MASK + 1) |
                  (uint32_t)kind_of_callee(callee_of(program, site)) << KEY_BITS;
}

uint32_t racy_key(const struct exec *exec, uint32_t site) {
  return place_entry(exec, site) & KEY_MASK;
}

enum place_kind place_kind(const struct exec *exec, uint32_t site) {
  return place_entry(exec, site) >> KEY_BITS;
}

bool is_racy(const struct exec *exec, uint32_t site) {
  const struct epoch *epoch = running_threads(exec)->epoch;
  return epoch->keys.count && site && map_find(&epoch->racy, racy_key(exec, site));
}

struct user_place user_place(const struct exec *exec) {
  const struct instruction *at = exec->at;
  const struct frame *frame = exec->thread->frame;
  for (; frame->function->in_runtime; at = frame->call, frame = frame->caller)
    if (!frame->call || frame->function == keeper_of(exec))
      return (struct user_place){0};
  return (struct user_place){exec_index(exec, at), frame};
}

static struct value argument_of(const struct program *program, struct user_place place,
                                uint32_t index) {
  operand which = program->operands.at[program->code.at[place.site].b + index];
  return (operand_is_constant(which) ? program->constants.at
                                     : place.frame->registers)[operand_index(which)];
}

bool place_only_joins(const struct exec *exec, struct user_place place) {
  const struct function *callee = callee_of(exec->program, place.site);
  return callee && exec->program->code.at[place.site].width == 2 &&
         (strcmp(callee->name, "pthread_join") == 0 || strcmp(callee->name, "thrd_join") == 0) &&
         values_are_same(argument_of(exec->program, place, 1), value_word(0));
}

bool place_names(const struct exec *exec, struct user_place place, uint64_t origin) {
  const struct instruction *call = &exec->program->code.at[place.site];
  for (uint32_t i = 0; call->op == OP_CALL && i < call->width; i++)
    if (value_origin(argument_of(exec->program, place, i)) == origin)
      return true;
  return false;
}

bool place_loops(const struct exec *exec, uint32_t site) {
  const struct instruction *at = &exec->program->code.at[site];
  return at->op == OP_JUMP && at->c <= site;
}

bool ends_endless_loop(const struct program *program, uint32_t site) {
  const struct instruction *end = &program->code.at[site];
  if (end->op != OP_JUMP || end->c > site)
    return false;
  const struct instruction *at = &program->code.at[end->c];
  while (!flow_is_choice(at) && at->op != OP_LOAD && at->op != OP_CALL && at->op != OP_RETURN &&
         (at->op != OP_JUMP || at->c == (uint32_t)(at + 1 - program->code.at)))
    at++;
  return at == end;
}

static bool needs_watch(const struct exec *exec, const struct function *function, uint32_t site,
                        uint32_t key) {
  const struct instruction *at = &exec->program->code.at[site];
  if (at->op == OP_MOVE)
    return at->extra == MOVE_THREAD_LOCAL;
  if (at->op == OP_JUMP)
    return !function->in_runtime && ends_endless_loop(exec->program, site);
  if (place_loops(exec, site))
    return thread_search_of(exec)->watches_loops && !function->in_runtime;
  return at->op == OP_CALL && !function->in_runtime &&
         (key ? racy_key(exec, site) == key : place_kind(exec, site) == PLACE_YIELDS);
}

static void watch_function(struct exec *exec, const struct function *function, uint32_t key) {
  for (uint32_t site = function->entry; site < function->end; site++)
    if (needs_watch(exec, function, site, key)) {
      exec->program->code.at[site].flags |= FLAG_SLOW;
      coverage_renew_handler(exec, &exec->program->code.at[site]);
    }
}

void places_watch(struct exec *exec, uint32_t key) {
  VECTOR_EACH (function, exec->program->functions)
    watch_function(exec, function, key);
}

void places_add_function(struct exec *exec, const struct function *function) {
  watch_function(exec, function, 0);
  VECTOR_EACH (key, thread_search_of(exec)->racy)
    watch_function(exec, function, *key);
}

bool object_is_libcs(const struct exec *exec, const struct object *object) {
  if (origin_zone(object->origin) != ZONE_HEAP)
    return object_is_systems(exec, object);
  const struct program *program = exec->program;
  for (uint32_t path = object->call_path; exec_call_of(exec, path);
       path = exec_caller_path(exec, path)) {
    uint32_t call = exec_call_of(exec, path);
    if (program_user_location(program, program->code_locations.at[call]))
      return callee_of(program, call) && !is_allocator(callee_of(program, call)->name);
  }
  return true;
}

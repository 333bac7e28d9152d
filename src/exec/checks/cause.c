// Looks for the call at fault, among the running frames or in the call path of an allocation.
#include "exec/checks/cause.h"

#include "exec/executor.h"
#include "ir/analysis/helpers.h"

static uint32_t user_location_of(const struct exec *exec, uint32_t instruction) {
  return program_user_location(exec->program, exec->program->code_locations.at[instruction]);
}

static uint32_t inlined_at(const struct exec *exec, uint32_t location) {
  return program_user_location(exec->program, exec->program->locations.at[location].inlined_at);
}

// Goes out through the functions that only hand the block on. One that is recursive counts once.
static struct cause allocation_cause(const struct exec *exec, struct map *facts, uint32_t site,
                                     uint32_t call_path) {
  struct cause cause = {.object = {.location = site, .is_heap = true}};
  const struct call_path *paths = exec->call_paths.at, *path = &paths[paths[call_path].folded];
  while (path->call && !user_location_of(exec, path->call))
    path = &paths[path->parent];
  uint32_t location = user_location_of(exec, path->call);
  for (bool is_wrapper = location; is_wrapper; path = &paths[path->parent]) {
    unsigned known = helper_facts(exec->program, facts, path->call);
    uint32_t inliner = inlined_at(exec, location);
    uint32_t caller = inliner ? inliner : user_location_of(exec, paths[path->parent].call);
    cause.is_member = !inliner && !cause.maker && known & FACT_FILLS_PARAMETER;
    if (!caller || !(inliner || known & FACT_RETURNS_RESULT))
      break;
    if (!cause.maker && (inliner || !(known & FACT_FROM_PARAMETERS)))
      cause.maker = location;
    location = caller;
    is_wrapper = !inliner;
  }
  cause.object.call = location == site ? 0 : location;
  cause.maker = cause.maker ? cause.maker : location;
  cause.is_helper = !cause.is_member;
  return cause;
}

struct object_site object_site_of(const struct exec *exec, struct map *facts, uint64_t origin) {
  if (!origin_names_object(origin))
    return (struct object_site){0};
  if (origin_zone(origin) == ZONE_HEAP) {
    const struct object *block = memory_find(&exec->state->memory, origin);
    return allocation_cause(exec, facts, origin_site(origin), block ? block->call_path : 0).object;
  }
  const struct site *site = &exec->program->sites.at[origin_site(origin)];
  return *site->name ? (struct object_site){.location = site->location, .name = site->name}
                     : (struct object_site){0};
}

// Whether the function at that location makes the object, and so knows its size.
static bool makes(const struct exec *exec, uint32_t location, const struct object_site *object) {
  const struct location *locations = exec->program->locations.at;
  return object->location && locations[location].function ==
                                 locations[object->call ? object->call : object->location].function;
}

// Whether the frame was given more than whole objects: a number, or a pointer into one.
static bool was_given_position(const struct exec *exec, const struct frame *frame) {
  for (uint32_t i = 0; i < exec->program->shapes.at[frame->function->parameters].count; i++) {
    struct value value = frame->registers[i];
    const struct object *object = origin_names_object(value_origin(value))
                                      ? memory_find(&exec->state->memory, value_origin(value))
                                      : NULL;
    if (!object || value_is_term(value) || value.bits != object->address)
      return true;
  }
  return false;
}

static uint32_t caller_location(const struct exec *exec, const struct frame *frame) {
  return frame->call ? user_location_of(exec, exec_index(exec, frame->call)) : 0;
}

// Whether the frame's caller has only passed on what it was given, as get32 does to get16.
static bool is_passed_on(const struct exec *exec, struct map *facts, const struct frame *frame,
                         const struct cause *cause) {
  unsigned needed = FACT_FROM_PARAMETERS | FACT_STRAIGHT;
  return cause->call && caller_location(exec, frame->caller) &&
         (helper_facts(exec->program, facts, exec_index(exec, frame->call)) & needed) == needed &&
         !makes(exec, cause->call, &cause->object) && was_given_position(exec, frame->caller);
}

static struct cause use_cause(const struct exec *exec, struct map *facts,
                              const struct fault *fault) {
  struct cause cause = {.object = object_site_of(exec, facts, fault->object)};
  const struct frame *frame = exec->thread->frame;
  uint32_t instruction = exec_index(exec, exec->at);
  for (; !user_location_of(exec, instruction) && frame->call; frame = frame->caller)
    instruction = exec_index(exec, frame->call);
  uint32_t inliner = inlined_at(exec, fault->location);
  unsigned known = helper_facts(exec->program, facts, instruction);
  if (makes(exec, fault->location, &cause.object) || !(inliner || known & FACT_FROM_PARAMETERS)) {
    cause.is_helper = !cause.object.is_heap; // a line may name several arrays
    return cause;
  }
  cause.is_helper = inliner || known & FACT_SMALL;
  // A frame that has called itself is not a helper. The limit is for stacks that are very deep.
  enum { MOST_FRAMES = 256 };
  for (unsigned i = 0; !inliner && frame->call && frame->caller->function == frame->function;
       i++, frame = frame->caller) {
    cause.is_helper = false;
    if (i == MOST_FRAMES)
      return cause;
  }
  cause.call = inliner ? inliner : caller_location(exec, frame);
  for (; !inliner && cause.is_helper && is_passed_on(exec, facts, frame, &cause);
       frame = frame->caller)
    cause.call = caller_location(exec, frame->caller);
  return cause;
}

struct cause cause_of(const struct exec *exec, struct map *facts, const struct fault *fault) {
  switch (fault->kind) {
  case FINDING_MEMORY_LEAK: return allocation_cause(exec, facts, fault->location, fault->call_path);
  case FINDING_OUT_OF_BOUNDS:
  case FINDING_NULL_DEREFERENCE:
  case FINDING_USE_AFTER_FREE:
  case FINDING_USE_AFTER_RETURN:
  case FINDING_DOUBLE_FREE:
  case FINDING_INVALID_FREE:
  case FINDING_READ_ONLY_WRITE:
  case FINDING_DIVISION_BY_ZERO:
  case FINDING_UNINITIALISED_READ: return use_cause(exec, facts, fault);
  default: return (struct cause){0};
  }
}

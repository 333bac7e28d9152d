#include "explore/record/profile_writer.h"

#include "base/system/clock.h"
#include "exec/builtins/builtin.h"
#include "explore/record/recorder.h"

#include <math.h>
#include <string.h>

static const double LEAST_PERIOD = 1, PERIOD_PER_COST = 100;

uint32_t profile_place(struct profile_writer *profile, uint32_t location) {
  uint64_t *number = map_slot(&profile->places, location + 1);
  if (!*number)
    *number = run_writer_add_place(
        profile->writer,
        &(struct stack_entry){place_of(profile->program, location),
                              profile->program->locations.at[location].in_runtime});
  return (uint32_t)*number;
}

static uint32_t add_call(struct profile_writer *profile, uint32_t caller, uint32_t location) {
  uint64_t *number = map_slot(&profile->calls, (uint64_t)caller << 32 | (location + 1));
  if (!*number)
    *number = run_writer_add_call(profile->writer,
                                  (struct call_record){caller, profile_place(profile, location)});
  return (uint32_t)*number;
}

// The calls that were inlined on the way to a location count like any others.
static uint32_t add_inlined_calls(struct profile_writer *profile, uint32_t caller,
                                  uint32_t location) {
  u32_vector calls = {0};
  while ((location = profile->program->locations.at[location].inlined_at))
    VECTOR_PUSH(calls, location);
  while (calls.count)
    caller = add_call(profile, caller, VECTOR_POP(calls));
  VECTOR_FREE(calls);
  return caller;
}

static uint32_t call_of_path(struct profile_writer *profile, uint32_t call_path) {
  u32_vector unknown = {0};
  for (; exec_call_of(profile->exec, call_path) && !map_find(&profile->call_of_path, call_path);
       call_path = exec_caller_path(profile->exec, call_path))
    VECTOR_PUSH(unknown, call_path);
  uint32_t call = call_path ? (uint32_t)map_get(&profile->call_of_path, call_path) : 0;
  while (unknown.count) {
    call_path = VECTOR_POP(unknown);
    uint32_t location = profile->program->code_locations.at[exec_call_of(profile->exec, call_path)];
    call = add_call(profile, add_inlined_calls(profile, call, location), location);
    map_put(&profile->call_of_path, call_path, call);
  }
  VECTOR_FREE(unknown);
  return call;
}

static enum activity activity_of(struct exec *exec, const struct instruction *at) {
  switch ((enum opcode)at->op) {
  case OP_BRANCH_EQ:
  case OP_BRANCH_ULT:
  case OP_BRANCH_SLT:
  case OP_SWITCH: return ACTIVITY_BRANCH;
  case OP_INDEX:
  case OP_LOAD:
  case OP_STORE:
  case OP_ALLOCA: return ACTIVITY_MEMORY;
  case OP_BUILTIN: return builtin_of(exec, at)->activity;
  case OP_CALL: return ACTIVITY_CALL;
  case OP_TERM: return term_op_is_float(at->c) ? ACTIVITY_FLOAT : ACTIVITY_OTHER;
  default: return ACTIVITY_OTHER;
  }
}

void profile_write(struct profile_writer *profile) {
  const struct program *program = profile->program;
  const struct profile *source = exec_profile(profile->exec);
  while (profile->written.count < source->sites.count)
    VECTOR_PUSH(profile->written, (struct costs){0});
  for (uint32_t number = 1; number < source->sites.count; number++) {
    const struct profile_site *site = &source->sites.at[number];
    struct cost_record record = {.costs = profile_site_costs(source, program->terms, number)};
    if (memcmp(record.costs.at, profile->written.at[number].at, sizeof record.costs.at) == 0)
      continue;
    profile->written.at[number] = record.costs;
    uint32_t location = program->code_locations.at[site->instruction];
    record.call = add_inlined_calls(profile, call_of_path(profile, site->call_path), location);
    record.place = profile_place(profile, location);
    record.activity =
        site->seen ? site->seen : activity_of(profile->exec, &program->code.at[site->instruction]);
    run_writer_set_costs(profile->writer, number, &record);
  }
}

void profile_write_if_due(struct profile_writer *profile) {
  double started = clock_seconds();
  if (started < profile->due)
    return;
  if (profile->due > 0)
    profile_write(profile);
  double now = clock_seconds();
  profile->due = now + fmax(LEAST_PERIOD, PERIOD_PER_COST * (now - started));
}

void profile_writer_free(struct profile_writer *profile) {
  map_free(&profile->places);
  map_free(&profile->calls);
  map_free(&profile->call_of_path);
  VECTOR_FREE(profile->written);
}

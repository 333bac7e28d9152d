// When code is compiled, entered and dropped.
//
// The interpreter's samples show which functions are hot. Those get entries, at their start and at
// their loops, and an entry is compiled once it has been reached often enough to pay for that.
#include "exec/jit/jit.h"

#include "exec/interpreter/handlers.h"
#include "exec/jit/translate/blocks.h"
#include "exec/jit/x86/space.h"

#include <string.h>

enum {
  FIRST_SAMPLES = 32, // of one function, before anything is compiled; later it takes fewer
  LATER_SAMPLES = 2,
  REVIEW_SAMPLES = 64,
  MOST_STEPS = 8,        // since the last sample; with more, compiled code would be left too often
  LONG_STREAK = 1 << 18, // of concrete instructions, after which compiling is likely to pay well
  // In instructions that the interpreter could run in the same time.
  ENTRY_COST = 48,
  MOST_CREDIT = 1 << 14,
  SAMPLE_COST = 1 << 13,
  REGISTER_COST = 2,       // of entering and leaving at a loop, for each that the unit writes
  COMPILING_COST = 1 << 9, // for each instruction
  SAVINGS_SHARE = 8,       // compiling may take this part of the time that it has saved
  // Compiled code runs this many times as many instructions from one sample to the next.
  SAMPLE_STRETCH = 64,
  HOST_STACK_BYTES = 256 << 10,
};

static bool insists(const struct exec *exec) {
  return exec->options.compilation == COMPILE_EVERYTHING;
}

void jit_start(struct exec *exec) {
  if (exec->options.compilation == COMPILE_NOTHING)
    return;
  exec->jit = xcalloc(1, sizeof *exec->jit);
  exec->machine.serve = serve;
  exec->machine.pointer_states = POINTER_STATES & width_mask(exec->pointer_width);
  exec->machine.set_states = ~UNSET_STATES;
  exec->machine.mixed_states = BYTE_MIXED * EVERY_BYTE;
}

static void drop_unit(struct exec *exec, struct entry_point *entry) {
  struct jit *jit = exec->jit;
  if (!entry->is_loop && function_key(exec->program, entry->function) < jit->key_count)
    jit->callees[function_key(exec->program, entry->function)].shapes = 0;
  if (entry->unit) {
    jit->live_size -= entry->unit->size;
    unit_free(entry->unit);
  }
  entry->unit = NULL;
  entry->code = NULL;
}

void jit_free(struct exec *exec) {
  struct jit *jit = exec->jit;
  if (!jit)
    return;
  MAP_EACH (entry, jit->entries) {
    drop_unit(exec, (struct entry_point *)entry->value);
    free((void *)entry->value);
  }
  map_free(&jit->entries);
  map_free(&jit->heat);
  VECTOR_FREE(jit->sites);
  VECTOR_FREE(jit->frames);
  VECTOR_FREE(jit->registers);
  VECTOR_FREE(jit->compiled);
  if (jit->callees)
    unreserve(jit->callees, jit->key_count * sizeof *jit->callees);
  code_space_free(jit->space);
  free(jit);
}

static void drop_all_units(struct exec *exec) {
  struct jit *jit = exec->jit;
  MAP_EACH (entry, jit->entries)
    drop_unit(exec, (struct entry_point *)entry->value);
  VECTOR_EACH (instruction, jit->compiled) {
    struct waypoint *waypoint = &exec->coverage.waypoints[*instruction];
    waypoint->is_restless |= waypoint->is_stale;
    waypoint->compiled_as = 0;
    waypoint_apply(exec, *instruction);
  }
  jit->compiled.count = jit->sites.count = jit->blocked_samples = 0;
  code_space_empty(jit->space);
}

struct entry_point *entry_of(struct exec *exec, const struct function *function,
                             uint32_t instruction, bool is_loop) {
  uint64_t *known = map_slot(&exec->jit->entries, 2 * (uint64_t)instruction + is_loop);
  if (!*known) {
    struct entry_point *entry = xmalloc(sizeof *entry);
    *entry =
        (struct entry_point){.function = function, .instruction = instruction, .is_loop = is_loop};
    *known = (uintptr_t)entry;
  }
  return (struct entry_point *)*known;
}

static void set_entry(struct exec *exec, uint32_t instruction, bool is_entry) {
  exec->coverage.waypoints[instruction].is_entry = is_entry;
  waypoint_apply(exec, instruction);
}

static void add_entries(struct exec *exec, const struct function *function) {
  struct basic_blocks blocks = basic_blocks_find(exec, function, function->entry);
  if (exec->program->shapes.at[function->parameters].count <= MACHINE_ARGUMENTS)
    set_entry(exec, function->entry, true);
  exec->coverage.waypoints[function->entry].is_jumped_to = blocks.returns_to_start;
  for (uint32_t i = 0; i < blocks.list.count; i++)
    if (blocks.list.at[i].loop == i)
      set_entry(exec, blocks.list.at[i].first, true);
  basic_blocks_free(&blocks);
}

void jit_add_function(struct exec *exec, const struct function *function) {
  if (insists(exec))
    add_entries(exec, function);
}

// Whether some feature must see what compiled code would not tell it of.
static bool is_followed(const struct exec *exec) {
  const struct events *on = &exec->features.listeners->on;
  return on->before_step || on->after_step || on->address_used || on->locates ||
         on->may_skip_accesses || on->object_made || on->object_ends || exec->thread->number;
}

// Code that a watch has made stale can run again when that goes, which may be cheaper to wait for.
static void note_if_blocked(struct exec *exec) {
  struct jit *jit = exec->jit;
  jit->blocked_samples = exec->machine.stale_instructions ? jit->blocked_samples + 1 : 0;
  if (jit->space && (jit->blocked_samples * SAMPLE_COST > jit->live_size * COMPILING_COST ||
                     code_space_is_full(jit->space)))
    drop_all_units(exec);
}

// Loops show as code is covered, and an entry that has not paid may do so later. So a function that
// stays hot is looked at again. Returns its samples.
static uint64_t warm(struct exec *exec, const struct function *function) {
  uint64_t samples = ++*map_slot(&exec->jit->heat, (uintptr_t)function);
  if (samples >= (exec->jit->space ? LATER_SAMPLES : FIRST_SAMPLES) &&
      (!(samples & (samples - 1)) || samples % REVIEW_SAMPLES == 0))
    add_entries(exec, function);
  return samples;
}

void jit_sample(struct exec *exec) {
  if (!exec->jit || exec->jit->is_refused || exec->holds_compiler || is_followed(exec))
    return;
  note_if_blocked(exec);
  uint64_t steps = exec->steps - exec->jit->sampled_steps;
  exec->jit->sampled_steps = exec->steps;
  if (steps > MOST_STEPS)
    return;
  exec->jit->credit +=
      exec->state->streak > LONG_STREAK ? SAVINGS_SHARE * SAMPLE_COST : SAMPLE_COST;
  const struct frame *frame = exec->thread->frame;
  if (warm(exec, frame->function) > REVIEW_SAMPLES && frame->caller)
    warm(exec, frame->caller->function);
}

const void *entry_arrive(struct exec *exec, struct entry_point *entry,
                         const struct value *registers) {
  struct jit *jit = exec->jit;
  uint32_t size = entry->function->end - entry->function->entry;
  if (entry->code || jit->is_refused ||
      ((entry->arrivals++ < 2 + min_u64(size / 16, 128) || jit->credit < 0) && !insists(exec)))
    return entry->code;
  if (!jit->space) {
    jit->is_refused = !(jit->space = code_space_new());
    jit->key_count = program_key_count(exec->program);
    jit->callees = xreserve(jit->key_count * sizeof *jit->callees);
  }
  if (jit->is_refused || code_space_is_full(jit->space))
    return NULL;
  compile_entry(exec, entry, registers);
  jit->credit -= (int64_t)entry->unit->size * COMPILING_COST;
  return entry->code;
}

// A unit is compiled again once leaving it has cost as much, or ever later while that changes
// nothing. A large one costs more for each instruction.
void jit_note_failure(struct exec *exec, struct call_site *site) {
  enum { REPEATED = 3, MOST_FAILURES = 3, MOST_DOUBLINGS = 24, LARGE_UNIT = 2048 };
  struct unit *unit = site->unit;
  struct waypoint *waypoint = &exec->coverage.waypoints[site->instruction];
  if (site->service == SERVICE_LEAVE || site->service == SERVICE_ALLOCA ||
      site->service == SERVICE_LINK ||
      (site->service == SERVICE_PASS && site->handler == waypoint->handler) ||
      exec->pager.tracker.touch)
    return;
  uint8_t level = (uint8_t)min_u64(site->failures + 1U, MOST_FAILURES);
  if (++site->exits == REPEATED && site->service == SERVICE_SURPRISE)
    waypoint->surprises = max_u64(waypoint->surprises, level);
  else if (site->exits == REPEATED &&
           site->notes == notes_of(&exec->program->code.at[site->instruction]))
    waypoint->failures = max_u64(waypoint->failures, level);
  uint64_t due =
      (insists(exec) ? REPEATED
                     : 8 + unit->size / 2 + (uint64_t)unit->size * unit->size / LARGE_UNIT)
      << min_u64(2 * unit->entry->repeats, MOST_DOUBLINGS);
  exec->jit->is_learning = !unit->entry->repeats;
  if (++unit->failures >= due)
    drop_unit(exec, unit->entry);
}

// The code has ended the frame's objects, and has left its results in the machine.
static void finish_call(struct exec *exec) {
  struct instruction *call = exec->thread->frame->call;
  thread_pop(exec->pool, exec->thread);
  for (uint32_t i = flow_result_count(exec->program, call); i--;)
    exec->thread->frame->registers[operand_index(call->result) + i] = exec->machine.arguments[i];
  exec->thread->next = call + 1;
}

// Returns how many instructions it has run.
static int64_t run_code(struct exec *exec, const struct entry_point *entry) {
  struct jit *jit = exec->jit;
  struct machine *machine = &exec->machine;
  const struct frame *frame = exec->thread->frame;
  struct memory *memory = &exec->state->memory;
  if (!entry->is_loop)
    memcpy(machine->arguments, frame->registers,
           exec->program->shapes.at[frame->function->parameters].count * sizeof(struct value));
  machine->registers = frame->registers;
  machine->stack_bytes = frame->stack_bytes;
  machine->objects = frame->objects;
  machine->cursor = memory->zones[ZONE_STACK].cursor;
  machine->end_of_run = exec->pager.tracker.touch ? 0 : memory_free_run(memory, ZONE_STACK);
  machine->floor = (char *)__builtin_frame_address(0) - HOST_STACK_BYTES;
  int64_t before = exec->budget -= BUDGET_MARGIN;
  jit->pending = 0;
  if (jit->space->enter(exec, entry->code))
    finish_call(exec);
  memory->zones[ZONE_STACK].cursor = (uint32_t)machine->cursor;
  int64_t done = before - exec->budget + jit->pending;
  exec->budget = before + BUDGET_MARGIN - done;
  return done;
}

// The next sample is put off while compiled code runs, by borrowing from the rest of the turn.
static int64_t run_stretched(struct exec *exec, const struct entry_point *entry) {
  int64_t own = exec->budget,
          loan = exec->reserve < own * SAMPLE_STRETCH ? exec->reserve : own * SAMPLE_STRETCH;
  exec->budget += loan;
  int64_t done = run_code(exec, entry), left = exec->budget;
  if (left > BUDGET_MARGIN && left > own - done / (SAMPLE_STRETCH + 1))
    exec->budget = own - done / (SAMPLE_STRETCH + 1);
  exec->reserve += left - exec->budget - loan;
  return done;
}

// Until the next review. If wrong guesses are the cause, that wait counts among their costs.
static void close_entry(struct exec *exec, const struct entry_point *entry) {
  set_entry(exec, entry->instruction, false);
  if (entry->unit && entry->unit->failures)
    entry->unit->failures += REVIEW_SAMPLES * SAMPLE_COST / COMPILING_COST;
}

bool jit_run(struct exec *exec) {
  struct jit *jit = exec->jit;
  const struct frame *frame = exec->thread->frame;
  uint32_t instruction = exec_index(exec, exec->thread->next);
  if (exec->holds_compiler)
    return false;
  if (exec->budget <= BUDGET_MARGIN || exec->machine.stale_instructions) {
    if (insists(exec) && exec->machine.stale_instructions &&
        ++jit->blocked_samples > jit->live_size)
      drop_all_units(exec);
    return false;
  }
  struct entry_point *entry = entry_of(exec, frame->function, instruction,
                                       instruction != frame->function->entry ||
                                           exec->coverage.waypoints[instruction].is_jumped_to);
  bool fits = !jit->is_refused && !is_followed(exec) &&
              (!frame->call || frame->call->extra == frame->function->results);
  if (fits && !entry_arrive(exec, entry, frame->registers))
    return false;
  if (fits && frame->call && !entry->is_loop && ++entry->arrivals % (SAMPLE_COST / ENTRY_COST) == 0)
    warm(exec, frame->caller->function);
  int64_t cost = ENTRY_COST +
                 (fits && entry->is_loop ? REGISTER_COST * (int64_t)entry->unit->written.count : 0);
  jit->has_passed = jit->is_learning = false;
  int64_t done = fits ? run_stretched(exec, entry) : 0;
  exec->counters->compiled_runs += fits;
  exec->counters->instructions += (uint64_t)done;
  exec->counters->compiled_instructions += (uint64_t)done;
  int64_t credit = entry->credit + (jit->is_learning ? 0 : done - cost);
  jit->credit += (done - cost) / SAVINGS_SHARE;
  entry->credit =
      credit < -MOST_CREDIT ? 0 : (int32_t)(credit < MOST_CREDIT ? credit : MOST_CREDIT);
  if (credit < -MOST_CREDIT && !insists(exec))
    close_entry(exec, entry);
  return jit->has_passed;
}

// Records a summary, by running the callee as a region from an empty path.
//
// A path that faults, runs new code or does more than compute is left out. Inputs that take it are
// later not covered by the summary, so the call is then run as any other.
#include "exec/ask.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/compare.h"
#include "exec/interpreter/call.h"
#include "exec/memory/footprint.h"
#include "exec/turn.h"
#include "features/merge/merge.h"
#include "features/summaries/summary.h"

enum { MOST_ROUNDS = 3, MOST_BYTES = 4096, MOST_CASES = 8 };

struct recording {
  struct summary *summary;
  struct footprint footprint, read; // all that was touched, and what was not just written
  uint32_t next_placeholder;
  bool has_failed;
};

static term_t new_placeholder(struct exec *exec, unsigned width) {
  struct recording *recording = summarizer_of(exec)->recording;
  term_t term = term_input(exec->terms, recording->next_placeholder++);
  while (term_width(exec->terms, term) < width)
    term = term_concat(exec->terms, term_input(exec->terms, recording->next_placeholder++), term);
  return term_extract(exec->terms, term, 0, width);
}

static uint16_t base_of_object(const struct summary *summary, uint64_t origin) {
  VECTOR_EACH (parameter, summary->parameters)
    if (parameter->base != ABSOLUTE && origins_agree(value_origin(parameter->given), origin))
      return parameter->base;
  return ABSOLUTE;
}

// Gives a pointer's placeholder its real value in the model, and keeps it from being null.
static void bound_pointer(struct exec *exec, term_t term, uint64_t address) {
  struct path **path = &summarizer_of(exec)->recording->summary->before->path;
  uint32_t first = summarizer_of(exec)->recording->next_placeholder - exec->program->pointer_bytes;
  for (uint32_t i = 0; i < exec->program->pointer_bytes; i++)
    path_suggest(exec->solver, path, first + i, (uint8_t)(address >> 8 * i));
  ask_constrain(exec, path,
                term_not(exec->terms, term_with(exec->terms, TERM_ULT, term, NULL_PAGE_END)));
}

static struct parameter abstract_argument(struct exec *exec, uint16_t index) {
  struct summary *summary = summarizer_of(exec)->recording->summary;
  struct value given = exec_argument(exec, index);
  unsigned width = program_widths(exec->program, exec->at->c)[index];
  struct parameter parameter = {given, given, ABSOLUTE};
  if (given.tag == TAG_TERM && !given.shadow && !term_is_constant(exec->terms, given.term))
    parameter.seen.term = new_placeholder(exec, width);
  if (!can_stand_for_others(given) || width != exec->pointer_width)
    return parameter;
  term_t term;
  uint16_t first = base_of_object(summary, given.tag);
  if (first != ABSOLUTE && summary->parameters.at[first].given.tag != given.tag)
    return parameter; // its limits are not the other's, so it must be the same again
  parameter.base = first;
  if (parameter.base == ABSOLUTE) {
    parameter.base = index;
    bound_pointer(exec, term = new_placeholder(exec, width), given.bits);
  } else {
    const struct parameter *base = &summary->parameters.at[parameter.base];
    term = term_with(exec->terms, TERM_ADD, base->seen.term, given.bits - base->given.bits);
  }
  parameter.seen =
      value_from(exec->terms, term, TERM_NONE, alias_origin(given.tag, parameter.base));
  return parameter;
}

// Where a pointer that the function was given really points.
static struct value real_pointer(struct exec *exec, struct value pointer) {
  struct summary *summary = summarizer_of(exec)->recording->summary;
  struct terms *terms = exec->terms;
  uint64_t origin = value_origin(pointer);
  uint16_t base = alias_base(summary, origin);
  if (base == ABSOLUTE) {
    summary->is_tied |= origin <= ORIGIN_MIXED || base_of_object(summary, origin) != ABSOLUTE;
    return pointer;
  }
  const struct parameter *parameter = &summary->parameters.at[base];
  term_t distance = term_binary(terms, TERM_SUB, value_term(terms, pointer, exec->pointer_width),
                                parameter->seen.term);
  return value_from(terms, term_with(terms, TERM_ADD, distance, parameter->given.bits),
                    value_has_unset(pointer) ? pointer.shadow : TERM_NONE, parameter->given.tag);
}

// A byte that is written on some paths keeps its value on the others, so a write is a read too.
static bool track(void *context, const struct object *object, uint64_t offset, uint64_t count,
                  enum touch touch) {
  struct recording *recording = summarizer_of(context)->recording;
  bool is_constant = object->read_only && origin_site(object->origin) &&
                     base_of_object(recording->summary, object->origin) == ABSOLUTE;
  if (is_constant || !memory_find(&recording->summary->before->memory, object->origin))
    return true;
  // A symbolic size has its bounds only on the path that made the object.
  recording->has_failed |= (object_is_systems(context, object) && !object->read_only) ||
                           count > MOST_BYTES || object->is_guarded || object->size_term ||
                           object->pointers;
  if (touch == TOUCH_WINDOW || recording->has_failed)
    return false;
  footprint_add(&recording->footprint, object->origin, offset, count, TOUCH_READ);
  footprint_add(&recording->read, object->origin, offset, touch == TOUCH_READ ? count : 0,
                TOUCH_READ);
  return false;
}

// Replaces the bytes that the last round touched, if they are symbolic or were only written.
// Returns whether there were any.
static bool abstract_memory(struct exec *exec) {
  struct recording *recording = summarizer_of(exec)->recording;
  struct memory *memory = &recording->summary->before->memory;
  bool any = false;
  VECTOR_EACH (print, recording->footprint.pages)
    READ_BYTES_EACH(byte, print) {
      const struct object *object = memory_find(memory, print->origin);
      struct value value = object_read(&exec->pager, object, print->offset + byte, 1);
      const uint64_t *read = footprint_page(&recording->read, print->origin, print->offset)->read;
      bool is_symbolic =
          page_states(page_at(&exec->pager, object, print->offset))[byte] & BYTE_TERM;
      if (!is_clean_integer(value) || (value.tag && is_placeholder(exec, value.term)) ||
          (!is_symbolic && read[byte / 64] >> byte % 64 & 1))
        continue;
      value = (struct value){.term = new_placeholder(exec, 8), .tag = TAG_TERM};
      object_write(&exec->pager, memory_own(exec->pool, memory, print->origin),
                   print->offset + byte, 1, value);
      any = true;
    }
  return any;
}

static void drop_cases(struct exec *exec, struct summary *summary) {
  VECTOR_EACH (each, summary->cases)
    exec_release(exec, each->after);
  summary->cases.count = 0;
}

static void run_round(struct exec *exec, struct summary *summary) {
  struct recording *recording = summarizer_of(exec)->recording;
  state_vector forks = {0}, arrived = {0}, *real_forks = exec->forks;
  struct state *first = exec_snapshot(exec, summary->before, path_share(summary->before->path));
  exec->forks = &forks;
  exec_switch(exec, first);
  if (region_open(exec, REGION_RECORDING, exec_index(exec, exec->at + 1))) {
    call(exec);
    for (size_t i = 0; i < summary->parameters.count; i++)
      exec->thread->frame->registers[i] = summary->parameters.at[i].seen;
    region_run(exec, &arrived);
  }
  pager_untrack(&exec->pager);
  VECTOR_PUSH(forks, first);
  VECTOR_EACH (state, arrived)
    if ((*state)->past.log == summary->before->past.log && !(*state)->past.unpredictable &&
        !merged_of(exec, *state)->is_apart)
      VECTOR_PUSH(summary->cases,
                  (struct summary_case){lineage_since(exec, (*state)->lineage, NULL), *state});
  VECTOR_EACH (state, forks) {
    bool is_case = false;
    VECTOR_EACH (each, summary->cases)
      is_case |= each->after == *state;
    recording->has_failed |= state_is(*state, STATE_PROBE);
    if (!is_case)
      exec_release(exec, *state);
  }
  exec->forks = real_forks;
  VECTOR_FREE(forks);
  VECTOR_FREE(arrived);
}

static void list_extents(struct recording *recording) {
  struct summary *summary = recording->summary;
  uint64_t total = 0;
  VECTOR_EACH (print, recording->footprint.pages) {
    struct extent extent = {base_of_object(summary, print->origin), print->origin, print->offset,
                            0};
    if (extent.base == ABSOLUTE) // the object must be there, even if no byte of it is touched
      VECTOR_PUSH(summary->extents, extent);
    READ_BYTES_EACH(byte, print) {
      struct extent *last = summary->extents.count ? &VECTOR_LAST(summary->extents) : NULL;
      extent.offset = print->offset + byte;
      if (!last || last->origin != extent.origin || last->offset + last->count != extent.offset)
        VECTOR_PUSH(summary->extents, extent);
      VECTOR_LAST(summary->extents).count++;
      total++;
    }
  }
  recording->has_failed |= total > MOST_BYTES;
}

static bool is_ended_local(const struct summary *summary, uint64_t origin) {
  return origin_names_object(origin) && origin_zone(origin) == ZONE_STACK &&
         alias_base(summary, origin) == ABSOLUTE && !memory_find(&summary->before->memory, origin);
}

// Such a pointer's origin may name a living object in the state that uses the summary.
static bool leaves_dangling_pointer(struct exec *exec, const struct summary *summary,
                                    const struct state *after) {
  const struct value *results =
      &state_thread(after)->frame->registers[operand_index(summary->call->result)];
  for (uint32_t i = 0; i < flow_result_count(exec->program, summary->call); i++)
    if (is_ended_local(summary, value_origin(results[i])))
      return true;
  VECTOR_EACH (extent, summary->extents) {
    const struct object *object = memory_find(&after->memory, extent->origin);
    for (uint64_t at = extent->offset; at < extent->offset + extent->count; at++) {
      const struct page *page = page_at(&exec->pager, object, at);
      if ((page_states(page)[at % PAGE_BYTES] & BYTE_MIXED) == BYTE_FIRST &&
          is_ended_local(summary, page->origins[at % PAGE_BYTES / ORIGIN_GRAIN]))
        return true;
    }
  }
  return false;
}

void summary_free(struct exec *exec, struct summary *summary) {
  drop_cases(exec, summary);
  exec_release(exec, summary->before);
  VECTOR_FREE(summary->cases);
  VECTOR_FREE(summary->parameters);
  VECTOR_FREE(summary->extents);
  free(summary);
}

struct summary *summary_record(struct exec *exec) {
  struct state *state = exec->state;
  struct summary *summary = xcalloc(1, sizeof *summary);
  struct recording recording = {.summary = summary, .next_placeholder = FIRST_PLACEHOLDER};
  uint64_t narrowings = exec->narrowings;
  exec_leave(exec);
  summarizer_of(exec)->recording = &recording;
  feature_listen(exec, FEATURE_recording, true);
  summary->call = exec->at;
  summary->discoveries = exec->coverage.discoveries.count;
  summary->before = exec_snapshot(exec, state, path_new(exec->solver));
  summary->before->past.unpredictable = NULL;
  state_set(summary->before, STATE_SUPPOSING, true);
  state_thread(summary->before)->frame->stack_bytes += STACK_LIMIT / 2;
  for (uint16_t i = 0; i < exec->at->width; i++)
    VECTOR_PUSH(summary->parameters, abstract_argument(exec, i));
  for (unsigned round = 1;; round++) {
    run_round(exec, summary);
    if (round == MOST_ROUNDS || recording.has_failed || !abstract_memory(exec))
      break;
    drop_cases(exec, summary);
  }
  list_extents(&recording);
  VECTOR_EACH (each, summary->cases)
    recording.has_failed |= leaves_dangling_pointer(exec, summary, each->after);
  footprint_free(&recording.footprint);
  footprint_free(&recording.read);
  feature_listen(exec, FEATURE_recording, false);
  summarizer_of(exec)->recording = NULL;
  exec->narrowings = narrowings;
  exec->counters->summaries_made++;
  pager_close_all(&exec->pager);
  exec_resume(exec, state);
  if (!recording.has_failed && summary->cases.count && summary->cases.count <= MOST_CASES)
    return summary;
  summary_free(exec, summary);
  return NULL;
}

static void start_tracking(struct exec *exec) {
  exec->pager.tracker = (struct tracker){track, exec};
}

static bool only_computes(struct exec *exec) {
  return exec->at->op != OP_BUILTIN || builtin_of(exec, exec->at)->traits & BUILTIN_PURE ||
         exec_end(exec, ENDING_DROPPED);
}

static void leave_out(struct exec *exec, uint32_t instruction) {
  (void)instruction;
  exec_end(exec, ENDING_DROPPED);
}

static bool locate(struct exec *exec, struct value *pointer) {
  if (pointer->tag & TAG_POISON)
    return exec_end(exec, ENDING_DROPPED);
  *pointer = real_pointer(exec, *pointer);
  return true;
}

// A placeholder has no offset in its object, so it cannot be limited.
static bool note_limit(struct exec *exec, struct value pointer, uint64_t size) {
  if (exec->at->op == OP_NARROW && !value_is_term(pointer))
    return true;
  summarizer_of(exec)->recording->summary->may_widen |= !size;
  return !size || exec_end(exec, ENDING_DROPPED);
}

// That leaves the inputs with a fault out of the summary.
static void end_at_fault(struct exec *exec, struct fault *fault) {
  if (fault->ends_path)
    return;
  fault_locate(exec, fault);
  fault->ends_path = fault->wanted;
}

static bool hide_loss(struct exec *exec) {
  (void)exec;
  return false;
}

// It listens only while a summary is being recorded.
static void give_up(struct exec *exec) { summarizer_of(exec)->recording->has_failed = true; }

const struct feature recording_feature = {
    .name = "recording",
    .on = {.defers_pointers = feature_refuses,
           .hidden_read = give_up,
           .resumes = start_tracking,
           .before_step = only_computes,
           .supposes_new_code = leave_out,
           .locates = locate,
           .limits = note_limit,
           .fault_suspected = end_at_fault,
           .loss = hide_loss},
};

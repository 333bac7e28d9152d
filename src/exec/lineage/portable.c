#include "exec/lineage/portable.h"

#include "exec/builtins/inputs.h"
#include "exec/copy.h"

#include <string.h>

enum { MOST_MODEL_BYTES = 512 };

static uint64_t save_step(struct exec *exec, struct journal *journal, uint64_t parent,
                          enum step_kind kind, uint32_t value) {
  static const enum entry_kind entries[] = {[STEP_HOLDS] = ENTRY_CONDITION,
                                            [STEP_FAILS] = ENTRY_CONDITION,
                                            [STEP_INPUT] = ENTRY_INPUT,
                                            [STEP_CHOICE] = ENTRY_CHOICE,
                                            [STEP_PROBE] = ENTRY_PROBE};
  struct lineages *lineages = &exec->lineages;
  bool is_condition = kind <= STEP_FAILS;
  uint64_t references[] = {
      parent, is_condition ? term_save(exec->terms, &lineages->saved, journal, value) : 0};
  lineages->contents.count = 0;
  if (kind != STEP_HOLDS)
    wire_put(&lineages->contents, is_condition ? 1 : value);
  return journal_add(journal, entries[kind], references, 1 + is_condition, &lineages->contents);
}

static uint64_t save_lineage(struct exec *exec, struct journal *journal, struct lineage *last) {
  struct lineages *lineages = &exec->lineages;
  for (struct lineage *step = last; step && !step->saved; step = step->parent)
    VECTOR_PUSH(lineages->chain, step);
  while (lineages->chain.count) {
    struct lineage *step = VECTOR_POP(lineages->chain);
    step->saved =
        save_step(exec, journal, step->parent ? step->parent->saved : 0, step->kind, step->value);
  }
  return last ? last->saved : 0;
}

// A model saves solving the conditions again. It is pairs of a gap and a byte that is not 0.
static void put_model(const struct state *state, byte_vector *out) {
  uint8_t bytes[MOST_MODEL_BYTES];
  uint32_t count = state->past.input_bytes <= MOST_MODEL_BYTES && !state_is(state, STATE_SEEDED)
                       ? state->past.input_bytes
                       : 0;
  path_read_inputs(state->path, 0, count, bytes);
  for (uint32_t i = 0, next = 0; i < count; i++)
    if (bytes[i]) {
      wire_put(out, i - next);
      wire_put(out, bytes[i]);
      next = i + 1;
    }
}

static uint64_t save_parts(struct exec *exec, const struct state *state, struct journal *journal,
                           uint64_t last) {
  byte_vector *contents = &exec->lineages.contents;
  FEATURES_EACH (feature, exec) {
    if (!feature->part.save)
      continue;
    contents->count = 0;
    wire_put_text(contents, feature->name);
    size_t name_end = contents->count;
    feature->part.save(exec, state, contents);
    if (contents->count > name_end)
      last = journal_add(journal, ENTRY_PART, &last, 1, contents);
  }
  return last;
}

void exec_checkpoint(struct exec *exec, struct journal *journal) {
  TELL(exec, checkpoint, journal);
}

bool exec_may_move(struct exec *exec, const struct state *state) {
  return ALL_AGREE(exec, may_move, state);
}

uint64_t exec_shelve(struct exec *exec, const struct state *state, struct journal *journal) {
  uint64_t items = 0;
  TELL(exec, shelves, state, journal, &items);
  return items;
}

uint64_t exec_save(struct exec *exec, const struct state *state, uint32_t note,
                   struct journal *journal) {
  uint64_t last = save_lineage(exec, journal, state->lineage);
  if (state->pending)
    last = save_step(exec, journal, last, STEP_HOLDS, state->pending);
  for (const struct lineage *step = state->past.script; step; step = step->parent)
    if (step->kind != STEP_HINT)
      last = save_step(exec, journal, last, step->kind, step->value);
  if (state_is(state, STATE_PROBE) || state_is(state, STATE_TRIAL))
    last = save_step(exec, journal, last, STEP_PROBE, 0);
  last = save_parts(exec, state, journal, last);
  byte_vector *contents = &exec->lineages.contents;
  contents->count = 0;
  wire_put(contents, state->depth);
  wire_put(contents, note);
  put_model(state, contents);
  return journal_add(journal, ENTRY_OPEN, &last, 1, contents);
}

struct reading {
  struct term_notes terms;
  VECTOR(struct step {
    enum step_kind kind;
    uint32_t value;
  }) steps;
  struct wire open; // the contents of its ENTRY_OPEN
  struct wire parts[MOST_FEATURES];
};

static bool read_part(const struct exec *exec, struct reading *reading, struct wire contents) {
  const char *name = wire_get_text(&contents);
  for (unsigned row = 0; row < exec->features.count; row++)
    if (strcmp(exec->features.rows[row]->name, name) == 0) {
      reading->parts[row] = contents;
      return true;
    }
  return false;
}

static bool load_parts(struct exec *exec, struct reading *reading, struct state *state) {
  for (unsigned row = 0; row < exec->features.count; row++) {
    if (exec->features.rows[row]->part.load)
      exec->features.rows[row]->part.load(exec, state, &reading->parts[row]);
    if (reading->parts[row].failed)
      return false;
  }
  return true;
}

static bool read_entry(struct exec *exec, struct reading *reading, struct entry entry) {
  if (entry.kind == ENTRY_TERM)
    return term_load(exec->terms, &reading->terms, entry);
  if (entry.kind == ENTRY_PART)
    return read_part(exec, reading, entry.contents);
  if (entry.kind == ENTRY_OPEN) {
    reading->open = entry.contents;
    return true;
  }
  struct step step = {entry.kind == ENTRY_INPUT    ? STEP_INPUT
                      : entry.kind == ENTRY_CHOICE ? STEP_CHOICE
                                                   : STEP_PROBE,
                      wire_left(&entry.contents)
                          ? (uint32_t)wire_get_below(&entry.contents, MAX_INPUT_BYTES + 1)
                          : 0};
  if (entry.kind == ENTRY_CONDITION) {
    entry_next_reference(&entry);
    uint64_t offset = entry_next_reference(&entry);
    step = (struct step){step.value ? STEP_FAILS : STEP_HOLDS,
                         offset ? (term_t)map_get(&reading->terms.known, offset) : 0};
    if (!step.value || term_width(exec->terms, step.value) != 1)
      return false;
  }
  VECTOR_PUSH(reading->steps, step);
  return entry.kind < ENTRY_OPEN && !entry.contents.failed;
}

// The model comes first, while no condition reads its bytes.
static struct lineage *write_script(struct exec *exec, struct reading *reading) {
  struct lineage *script = NULL;
  for (size_t i = reading->steps.count; i--;)
    script = lineage_new(exec, script, reading->steps.at[i].kind, reading->steps.at[i].value);
  for (uint32_t input = 0; wire_left(&reading->open) && input < MOST_MODEL_BYTES; input++) {
    input += (uint32_t)wire_get_below(&reading->open, MOST_MODEL_BYTES);
    script = lineage_new(exec, script, STEP_HINT, input << 8 | (uint8_t)wire_get(&reading->open));
  }
  return script;
}

struct state *exec_rebuild(struct exec *exec, struct wire item, const string_vector *arguments,
                           uint32_t *note) {
  struct reading reading = {.open.failed = true};
  bool is_sound = wire_left(&item) && *item.at == JOURNAL_VERSION;
  for (struct entry entry = {.end = 1}; is_sound && journal_read(item, 0, entry.end, &entry);)
    is_sound = read_entry(exec, &reading, entry);
  uint32_t depth = (uint32_t)wire_get_below(&reading.open, UINT32_MAX);
  *note = (uint32_t)wire_get_below(&reading.open, UINT32_MAX);
  struct state *state = NULL, *early = exec->lineages.at_first_input;
  if (is_sound && !reading.open.failed) {
    state =
        early ? exec_snapshot(exec, early, path_share(early->path)) : exec_start(exec, arguments);
    state->past.script = write_script(exec, &reading);
    state->depth = depth;
    exec->counters->rebuilt++;
  }
  if (state && !load_parts(exec, &reading, state)) {
    exec_release(exec, state);
    state = NULL;
  }
  term_notes_free(&reading.terms);
  VECTOR_FREE(reading.steps);
  return state;
}

void portable_note_first_input(struct exec *exec) {
  struct state *state = exec->state;
  if (exec->lineages.at_first_input || state->lineage ||
      !(state->past.script || exec->options.keeps_first_input) || exec->nesting ||
      state_is(state, STATE_TRIAL | STATE_SEEDED | STATE_ALONE | STATE_SUPPOSING))
    return;
  current_call_path(exec); // which searchers read
  exec->lineages.at_first_input = exec_snapshot(exec, state, path_new(exec->solver));
  exec->lineages.at_first_input->site = exec_index(exec, exec->at);
}

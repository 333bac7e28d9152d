// A test's interrupts, as text that both a reader and a replay can follow.
#include "base/text.h"
#include "exec/witness.h"
#include "features/concolic/seeds.h"
#include "features/firmware/interrupts.h"
#include "store/sources/module_place.h"

#include <string.h>

enum { LOGGED_INTERRUPT = LOGGED_BY_FEATURE + FEATURE_interrupts };

static const char heading[] = "interrupts 1\n";

void schedule_note(struct exec *exec, uint32_t line) {
  const struct interrupts *interrupts = interrupts_of(exec, exec->state);
  const struct program *program = exec->program;
  const struct function *handler = &program->functions.at[interrupts->lines[line].observer];
  const char *name =
      handler->entry ? program->locations.at[program->code_locations.at[handler->entry]].function
                     : NULL;
  const struct location *at = &program->locations.at[interrupts->location];
  byte_vector text = {0};
  text_append_format(&text, "%s runs", name && *name ? name : handler->name);
  if (at->line && !strchr(at->file, '\n'))
    text_append_format(&text, " at " PLACE_FORMAT " in %s", PLACE_WORDS(at->file, at->line),
                       at->function);
  state_log(exec->pool, exec->state,
            (struct log_entry){.kind = LOGGED_INTERRUPT,
                               .text = names_adopt(&exec->program->names, text_take(&text)),
                               .number = interrupts->points,
                               .count = line});
}

void schedule_add_to_test(struct exec *exec, struct witness *witness, const struct state *state,
                          const struct path *path) {
  (void)path;
  const struct interrupts *interrupts = interrupts_of(exec, state);
  if (!firmware_needs_engine(&exec->program->firmware) &&
      !(interrupts && interrupts->needs_schedule))
    return;
  VECTOR(const struct log_entry *) entries = {0};
  for (const struct log_entry *entry = state->past.log; entry; entry = entry->earlier)
    if (entry->kind == LOGGED_INTERRUPT)
      VECTOR_PUSH(entries, entry);
  size_t first = witness->bytes.count;
  text_append_format(&witness->bytes, "%s", heading);
  while (entries.count) {
    const struct log_entry *entry = VECTOR_POP(entries);
    text_append_format(&witness->bytes, "point %u, handler %u: %s\n", entry->number, entry->count,
                       entry->text);
  }
  VECTOR_PUSH(witness->inputs,
              (struct witness_input){SCHEDULE_INPUT, "", first, witness->bytes.count - first});
  VECTOR_FREE(entries);
}

// The next line of the given schedule. Returns its length, or 0 if there is none.
static size_t read_line(const struct exec *exec, unsigned *point, unsigned *line) {
  const struct given_inputs *given = seeding_of(exec, exec->state)->given;
  size_t offset = strlen(heading) + interrupts_of(exec, exec->state)->given_offset;
  // The schedule of any threads comes after it.
  for (size_t back = 1; given && back <= min_u64(given->values.count, 2); back++) {
    const struct given_input *input = &given->values.at[given->values.count - back];
    if (input->count <= offset || memcmp(input->bytes, heading, strlen(heading)) != 0)
      continue;
    char start[48] = "", *rest = start;
    const uint8_t *at = input->bytes + offset, *end = memchr(at, '\n', input->count - offset);
    memcpy(start, at, min_u64(sizeof start - 1, input->count - offset));
    *point = (unsigned)strtoul(rest + strcspn(rest, "0123456789"), &rest, 10);
    *line = (unsigned)strtoul(rest + strcspn(rest, "0123456789"), &rest, 10);
    return end ? (size_t)(end + 1 - at) : 0;
  }
  return 0;
}

bool schedule_goes_on(const struct exec *exec) {
  unsigned point, line;
  return read_line(exec, &point, &line) && point > interrupts_of(exec, exec->state)->points;
}

bool schedule_take(struct exec *exec, uint32_t *line) {
  struct interrupts *interrupts = interrupts_of(exec, exec->state);
  unsigned point;
  size_t length = read_line(exec, &point, line);
  if (!length || point != interrupts->points)
    return false;
  interrupts->given_offset += (uint32_t)length;
  return *line < interrupts->count && lines_enabled(interrupts) >> *line & 1;
}

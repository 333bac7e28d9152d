// A test's schedule, which is text that both a reader and a replay can follow.
#include "base/text.h"
#include "exec/threads/insides.h"

#include <string.h>

static const char heading[] = "schedule 1\n";

static void write_stretch(const struct exec *exec, uint32_t thread, uint32_t moves,
                          uint32_t location, byte_vector *text) {
  const struct location *at = &exec->program->locations.at[location];
  if (!moves)
    return;
  text_append_format(text, "thread %u takes %u step%s", thread, moves, moves == 1 ? "" : "s");
  if (at->line && !strchr(at->file, '\n'))
    text_append_format(text, ", the last at %s:%u in %s", at->file, at->line, at->function);
  text_append_format(text, "\n");
}

void threads_write_schedule(const struct exec *exec, const struct threads *threads,
                            byte_vector *text) {
  text_append_format(text, "%s", heading);
  VECTOR_EACH (key, threads->epoch->keys)
    text_append_format(text, "racy %u\n", *key);
  VECTOR(const struct move *) moves = {0};
  for (const struct move *move = threads->moves; move->earlier; move = move->earlier)
    VECTOR_PUSH(moves, move);
  uint32_t thread = 0, count = 0, location = 0;
  while (moves.count) {
    const struct move *move = VECTOR_POP(moves);
    if (move->picked || move->thread != thread) {
      write_stretch(exec, thread, count, location, text);
      count = location = 0;
    }
    if (move->picked)
      text_append_format(text, "pick %u\n", move->picked - 1);
    thread = move->thread;
    count += !move->picked;
    location = move->location ? move->location : location;
  }
  write_stretch(exec, thread, count, location, text);
  VECTOR_FREE(moves);
}

// Takes the word and the number after it, if they come next.
static bool take(struct given_schedule *given, const char *word, uint32_t *number) {
  size_t length = strlen(word);
  if (!given->at || (size_t)(given->end - given->at) <= length ||
      memcmp(given->at, word, length) != 0)
    return false;
  *number = 0;
  for (given->at += length; given->at < given->end && *given->at >= '0' && *given->at <= '9';
       given->at++)
    *number = *number * 10 + (uint32_t)(*given->at - '0');
  return true;
}

static bool end_line(struct given_schedule *given) {
  const char *end = memchr(given->at, '\n', (size_t)(given->end - given->at));
  given->at = end ? end + 1 : given->end;
  return true;
}

void given_schedule_open(const struct state *state, struct given_schedule *given,
                         u32_vector *keys) {
  const struct given_input *last =
      state->given && state->given->values.count ? &VECTOR_LAST(state->given->values) : NULL;
  if (!last || last->count < strlen(heading) || memcmp(last->bytes, heading, strlen(heading)) != 0)
    return;
  given->at = (const char *)last->bytes + strlen(heading);
  given->end = (const char *)last->bytes + last->count;
  for (uint32_t key; take(given, "racy ", &key) && end_line(given);)
    if (keys && key)
      VECTOR_PUSH(*keys, key);
}

bool given_schedule_thread(struct given_schedule *given, uint32_t *thread) {
  if (!given->moves && take(given, "thread ", &given->thread) &&
      take(given, " takes ", &given->moves))
    end_line(given);
  *thread = given->thread;
  return given->moves && given->moves--;
}

bool given_schedule_pick(struct given_schedule *given, uint32_t *way) {
  return !given->moves && take(given, "pick ", way) && end_line(given);
}

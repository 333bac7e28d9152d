// A test's schedule, which is text that both a reader and a replay can follow.
#include "base/text.h"
#include "features/threads/insides.h"
#include "store/sources/module_place.h"

#include <string.h>

static const char heading[] = "schedule 1\n";

// Moves of one thread in a row, or else a pick.
struct stretch {
  const struct move *last;
  uint32_t moves;
  uint32_t stop; // the location at which the thread then waits, or 0
  bool goes_on;  // it is the present one
};

static void write_stretch(const struct exec *exec, struct stretch stretch, byte_vector *text) {
  const struct location *at =
      &exec->program->locations.at[stretch.last->picked ? stretch.last->location : stretch.stop];
  bool has_line = at->line && !strchr(at->file, '\n');
  if (stretch.last->picked) {
    text_append_format(text, stretch.last->is_spurious ? "spurious %u" : "pick %u",
                       stretch.last->picked - 1);
    if (stretch.last->is_spurious && has_line)
      text_append_format(text, ", at " PLACE_FORMAT " in %s", PLACE_WORDS(at->file, at->line),
                         at->function);
    text_append_format(text, "\n");
    return;
  }
  text_append_format(text, "thread %u takes %u step%s", stretch.last->thread, stretch.moves,
                     stretch.moves == 1 ? "" : "s");
  if (stretch.goes_on)
    text_append_format(text, ", to the end of the test");
  else if (!stretch.stop)
    text_append_format(text, ", to its end");
  else if (has_line)
    text_append_format(text, ", up to " PLACE_FORMAT " in %s", PLACE_WORDS(at->file, at->line),
                       at->function);
  text_append_format(text, "\n");
}

void threads_write_schedule(const struct exec *exec, const struct threads *threads,
                            byte_vector *text) {
  text_append_format(text, "%s", heading);
  VECTOR_EACH (key, threads->epoch->keys)
    text_append_format(text, "racy %u\n", *key);
  uint32_t stops[MOST_THREADS];
  for (uint32_t i = 0; i < threads->count; i++)
    stops[i] =
        threads->members[i].status == STATUS_ENDED ? 0 : threads->members[i].operation.location;
  enum status status = threads->members[threads->current].status;
  bool is_running = status == STATUS_RUNNING || status == STATUS_GRANTED;
  VECTOR(struct stretch) stretches = {0};
  for (const struct move *move = threads->moves; move->earlier; move = move->earlier) {
    if (move->is_news || move->is_fence || move->footprint)
      continue;
    const struct move *later = stretches.count ? VECTOR_LAST(stretches).last : NULL;
    if (!later || later->picked || move->picked || later->thread != move->thread)
      VECTOR_PUSH(stretches, (struct stretch){move, 0, stops[move->thread], !later && is_running});
    VECTOR_LAST(stretches).moves++;
    stops[move->thread] = move->location;
  }
  while (stretches.count)
    write_stretch(exec, VECTOR_POP(stretches), text);
  VECTOR_FREE(stretches);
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

void given_schedule_open(const struct exec *exec, const struct state *state,
                         struct given_schedule *given, u32_vector *keys) {
  const struct given_input *last =
      seeding_of(exec, state)->given && seeding_of(exec, state)->given->values.count
          ? &VECTOR_LAST(seeding_of(exec, state)->given->values)
          : NULL;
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
  if (!given->moves)
    return false;
  given->moves--;
  return true;
}

bool given_schedule_pick(struct given_schedule *given, uint32_t *way) {
  return !given->moves && take(given, "pick ", way) && end_line(given);
}

bool given_schedule_spurious(struct given_schedule *given, uint32_t chance) {
  struct given_schedule rest = *given;
  uint32_t taken;
  if (given->moves || !take(&rest, "spurious ", &taken) || taken != chance)
    return false;
  *given = rest;
  return end_line(given);
}

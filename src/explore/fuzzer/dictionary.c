#include "explore/fuzzer/dictionary.h"

#include "base/wire.h"

#include <ctype.h>
#include <string.h>

enum { MOST_TOKENS = 1 << 14, LONGEST_WORD = 32, SHORTEST_TEXT = 8 };

void dictionary_add(struct dictionary *dictionary, uint32_t group, const uint8_t *bytes,
                    size_t count) {
  uint64_t digest = group;
  for (size_t i = 0; i < count; i++)
    digest = digest_add(digest, bytes[i]);
  if (!count || dictionary->groups.at[group].count == MOST_TOKENS ||
      (*map_slot(&dictionary->known, digest | 1))++)
    return;
  VECTOR_PUSH(dictionary->groups.at[group],
              (struct token){(uint32_t)dictionary->bytes.count, (uint32_t)count});
  wire_put_raw(&dictionary->bytes, bytes, count);
}

static uint32_t new_group(struct dictionary *dictionary) {
  VECTOR_PUSH(dictionary->groups, (__typeof__(*dictionary->groups.at)){0});
  return (uint32_t)dictionary->groups.count - 1;
}

// Messages are longer, and have several spaces or a format.
static bool is_word(const uint8_t *text, size_t length) {
  unsigned spaces = 0;
  for (size_t i = 0; i < length; i++) {
    spaces += text[i] == ' ';
    if (text[i] == '%' && i + 1 < length && islower(text[i + 1]))
      return false;
  }
  return length >= 2 && length <= LONGEST_WORD && spaces <= 1;
}

static bool is_text(uint8_t byte) { return isprint(byte) || isspace(byte); }

// A short array may be a signature, with bytes of any kind.
static void add_words(struct dictionary *dictionary, uint32_t group, const struct global *global) {
  enum { LONGEST_SIGNATURE = 16 };
  const uint8_t *bytes = global->bytes;
  if (!bytes || (global->pointers.count && !global->is_segment))
    return;
  size_t size = global_stored_size(global), before = 0, texts = 0;
  size -= size && !bytes[size - 1];
  for (size_t i = 0; i < size; i++)
    texts += is_text(bytes[i]);
  if (size <= LONGEST_SIGNATURE && texts < size && texts >= 2)
    dictionary_add(dictionary, group, bytes, size);
  for (size_t i = 0; i <= size; i++) {
    if (i < size && is_text(bytes[i]))
      continue;
    bool is_whole = (!before || !bytes[before - 1]) && (i == size || !bytes[i]);
    if (is_whole && is_word(bytes + before, i - before))
      dictionary_add(dictionary, group, bytes + before, i - before);
    else if (is_whole && i - before >= SHORTEST_TEXT)
      dictionary_add(dictionary, TOKENS_TEXTS, bytes + before, i - before);
    before = i + 1;
  }
}

static bool is_users(const struct program *program, const struct global *global) {
  return !global->is_unreachable && program->sites.at[origin_site(global->origin)].is_users;
}

static void add_constants(struct dictionary *dictionary, const struct program *program) {
  struct map by_origin = {0}, listed = {0}, by_file = {0};
  VECTOR_EACH (global, program->globals)
    map_put(&by_origin, global->origin, (uintptr_t)global);
  VECTOR_EACH (table, program->globals) {
    uint32_t group = table->pointers.count && is_users(program, table) ? new_group(dictionary) : 0;
    VECTOR_EACH (pointer, table->pointers) {
      const struct global *text = (const struct global *)map_get(&by_origin, pointer->origin);
      if (group && text && text->size <= LONGEST_WORD + 1) {
        add_words(dictionary, group, text);
        map_put(&listed, text->origin, true);
      }
    }
  }
  VECTOR_EACH (global, program->globals) {
    if (!is_users(program, global) || map_find(&listed, global->origin))
      continue;
    uint32_t location = program->sites.at[origin_site(global->origin)].location;
    uint64_t *group =
        map_slot(&by_file, global->size > LONGEST_WORD + 1
                               ? global->origin
                               : digest_add_text(0, program->locations.at[location].file) | 1);
    *group = *group ? *group : new_group(dictionary);
    add_words(dictionary, (uint32_t)*group, global);
  }
  map_free(&by_origin);
  map_free(&listed);
  map_free(&by_file);
}

void dictionary_start(struct dictionary *dictionary, const struct program *program) {
  while (dictionary->groups.count < TOKENS_CONSTANT)
    new_group(dictionary);
  add_constants(dictionary, program);
  for (uint32_t group = TOKENS_CONSTANT; group < dictionary->groups.count; group++)
    for (size_t root = 0; root * root < min_u64(dictionary->groups.at[group].count, 256); root++)
      VECTOR_PUSH(dictionary->tickets, group);
}

void dictionary_free(struct dictionary *dictionary) {
  VECTOR_EACH (group, dictionary->groups)
    VECTOR_FREE(*group);
  VECTOR_FREE(dictionary->groups);
  VECTOR_FREE(dictionary->tickets);
  VECTOR_FREE(dictionary->bytes);
  map_free(&dictionary->known);
}

// Often the first ones, since a text that the program parses itself starts as an input must.
static struct bytes some_words(struct bytes text, struct random *random) {
  size_t start = random_below(random, 2) ? random_below(random, text.count) : 0;
  while (start && isalnum(text.at[start - 1]))
    start--;
  size_t end = start;
  for (uint64_t words = 1 + random_below(random, 1U << random_below(random, 5)); words--;) {
    while (end < text.count && !isalnum(text.at[end]))
      end++;
    while (end < text.count && isalnum(text.at[end]))
      end++;
  }
  return (struct bytes){text.at + start, end - start};
}

struct bytes dictionary_draw(const struct dictionary *dictionary, enum token_group group,
                             struct random *random) {
  const u32_vector *tickets = &dictionary->tickets;
  if (group == TOKENS_CONSTANT ? !tickets->count : !dictionary->groups.at[group].count)
    return (struct bytes){0};
  uint32_t number =
      group == TOKENS_CONSTANT ? tickets->at[random_below(random, tickets->count)] : group;
  struct token token =
      dictionary->groups.at[number].at[random_below(random, dictionary->groups.at[number].count)];
  struct bytes bytes = {dictionary->bytes.at + token.first, token.count};
  return group == TOKENS_TEXTS ? some_words(bytes, random) : bytes;
}

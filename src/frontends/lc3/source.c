#include "frontends/lc3/source.h"

#include "base/system/file.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

struct lc3_source *lc3_source_new(const char *path) {
  struct lc3_source *source = xcalloc(1, sizeof *source);
  source->path = names_intern(&source->names, path);
  return source;
}

void lc3_source_free(struct lc3_source *source) {
  if (!source)
    return;
  VECTOR_FREE(source->text);
  VECTOR_FREE(source->lines);
  VECTOR_FREE(source->words);
  VECTOR_FREE(source->segments);
  VECTOR_FREE(source->remarks);
  map_free(&source->labels);
  names_free(&source->names);
  free(source);
}

bool lc3_fail_at(const struct lc3_source *source, uint32_t line, struct error *error,
                 const char *format, ...) {
  char cause[400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  return fail(error, "%s:%u: %s", source->path, line, cause);
}

static uint16_t word_at(const uint8_t *bytes, size_t index) {
  return (uint16_t)(bytes[2 * index] << 8 | bytes[2 * index + 1]);
}

struct lc3_source *lc3_read_object(const char *path, const void *bytes, size_t count,
                                   struct error *error) {
  if (count < 4 || count % 2) {
    fail(error, "%s is not an LC-3 object file, which has an origin and then whole words", path);
    return NULL;
  }
  uint16_t origin = word_at(bytes, 0);
  size_t words = count / 2 - 1;
  if (origin + words > LC3_WORDS) {
    fail(error, "%s has %zu words from x%04X on, which go past xFFFF", path, words, origin);
    return NULL;
  }
  struct lc3_source *source = lc3_source_new(path);
  source->is_object = true;
  VECTOR_PUSH(source->segments, (struct lc3_segment){0, (uint32_t)words, origin});
  for (uint32_t i = 0; i < words; i++) {
    struct lc3_word word = {source, i + 1, (uint16_t)(origin + i), word_at(bytes, i + 1), LC3_DATA};
    word.role = word.value ? LC3_EITHER : LC3_DATA; // a zero is far more often space than a NOP
    const char *text =
        names_adopt(&source->names, xformat("x%04X: x%04X", word.address, word.value));
    VECTOR_PUSH(source->words, word);
    VECTOR_PUSH(source->lines, (struct lc3_line){text, NULL, i, 1});
  }
  return source;
}

static void put_word(byte_vector *out, uint16_t word) {
  text_append(out, (uint8_t[]){word >> 8, word & 0xFF}, 2);
}

void lc3_write_object(const struct lc3_source *source, const struct lc3_segment *segment,
                      const uint16_t *values, byte_vector *out) {
  put_word(out, segment->origin);
  for (uint32_t i = segment->first_word; i < segment->first_word + segment->word_count; i++)
    put_word(out, values ? values[i] : source->words.at[i].value);
}

struct lc3_source *lc3_source_load(const char *path, struct error *error) {
  struct stat status;
  if (stat(path, &status) == 0 &&
      (!S_ISREG(status.st_mode) || status.st_size > LC3_MOST_SOURCE_BYTES)) {
    fail(error, "%s is %s", path, S_ISREG(status.st_mode) ? "over 4 MB long" : "not a plain file");
    return NULL;
  }
  const char *suffix = strrchr(path, '.');
  bool is_object = suffix && strcasecmp(suffix, ".obj") == 0;
  byte_vector bytes = {0};
  struct lc3_source *source = NULL;
  if (file_read(path, &bytes, error))
    source = (is_object ? lc3_read_object : lc3_assemble)(path, bytes.at, bytes.count, error);
  VECTOR_FREE(bytes);
  return source;
}

char *lc3_source_stem(const struct lc3_source *source) {
  const char *name = file_base_name(source->path), *dot = strrchr(name, '.');
  return xformat("%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

bool lc3_source_is_private(const struct lc3_source *source) {
  return file_has_suffix(source->path, "_.asm");
}

#include "languages/java/phrases.h"

#include "base/text.h"
#include "frontends/jvm/classes/classes.h"
#include "frontends/objects/script.h"
#include "languages/java/literals.h"

#include <string.h>

// A tag below these is the number of a primitive type, and one just above ARRAY an array's.
enum { TAG_ARRAY = 16, TAG_STRING = 's', TAG_TEXT = 't' };

// What a phrase is for, in the order of the tags that end them.
static const char uses[] = "xgclrkwoe";
enum { STATEMENTS, GIVEN, CALL, LEFT, RIGHT, CHECKS, THROWS, OUTCOME, EXIT, USE_COUNT };

struct reading {
  byte_vector phrase, parts[USE_COUNT];
  bool has[USE_COUNT];
  bool is_phrase_cut, is_cut[USE_COUNT]; // a literal was too long to be told
};

static void append_source(byte_vector *text, struct bytes units) {
  for (size_t i = 0; i + 1 < units.count; i += 2)
    text_append_format(text, units.at[i + 1] || units.at[i] > '~' ? "\\u%04x" : "%c",
                       units.at[i] | units.at[i + 1] << 8);
}

static void end_phrase(struct reading *reading, size_t use) {
  byte_vector *part = &reading->parts[use];
  text_append_format(part, "%s%s%s", use == GIVEN && reading->has[use] ? ", " : "",
                     (const char *)reading->phrase.at,
                     use == STATEMENTS || use == CHECKS ? ";\n" : "");
  reading->has[use] = true;
  reading->is_cut[use] |= reading->is_phrase_cut;
  reading->phrase.count = reading->is_phrase_cut = 0;
}

static void read_record(struct reading *reading, const struct script_record *record) {
  unsigned type = record->tag % TAG_ARRAY;
  bool is_number = record->tag < TAG_ARRAY, has_type = record->tag < 2 * TAG_ARRAY;
  reading->is_phrase_cut |= !is_number && record->bytes.count < record->word;
  if (has_type && type && type < strlen(PRIMITIVES) - 1) {
    if (is_number)
      literal_number(&reading->phrase, PRIMITIVES[type], record->word);
    else
      literal_array(&reading->phrase, PRIMITIVES[type], record->bytes);
  } else if (record->tag == TAG_STRING) {
    literal_string(&reading->phrase, record->bytes);
  } else {
    text_append(&reading->phrase, "", 0);
    append_source(&reading->phrase, record->bytes);
    if (!has_type && strchr(uses, record->tag))
      end_phrase(reading, (size_t)(strchr(uses, record->tag) - uses));
  }
}

static const char *part(const struct reading *reading, size_t use) {
  return reading->has[use] ? (const char *)reading->parts[use].at : "";
}

// A result that may differ on the JVM is not checked.
static char *body_of(const struct reading *reading, const char *set_up, bool is_predictable) {
  bool checks = is_predictable && !reading->is_cut[LEFT];
  if (!reading->has[CALL] || reading->is_cut[STATEMENTS] || reading->is_cut[GIVEN] ||
      reading->is_cut[CALL])
    return NULL;
  if (reading->has[THROWS])
    return xformat("%sassertThrows(%s%s, () -> %s);\n", set_up, part(reading, THROWS),
                   strchr(part(reading, THROWS), '(') ? "" : ".class", part(reading, CALL));
  return xformat("%s%s%s%s;\n%s", set_up, checks ? part(reading, LEFT) : "", part(reading, CALL),
                 checks ? part(reading, RIGHT) : "",
                 is_predictable && !reading->is_cut[CHECKS] ? part(reading, CHECKS) : "");
}

struct test_phrases phrases_of(const struct test_record *test) {
  struct reading reading = {0};
  struct script_record record;
  for (struct bytes rest = test->script; script_next(&rest, &record);)
    read_record(&reading, &record);
  char *set_up = xformat(reading.has[GIVEN] ? "tine.Tine.given(new Object[] {%s});\n%s" : "%s%s",
                         part(&reading, GIVEN), part(&reading, STATEMENTS));
  struct test_phrases phrases = {
      .inputs = xformat("%s%s%s", set_up, part(&reading, CALL), reading.has[CALL] ? ";\n" : ""),
      .outcome = xformat("%s%s", part(&reading, OUTCOME), reading.has[OUTCOME] ? "\n" : ""),
      .body = body_of(&reading, set_up, !test->unpredictable),
      .exits = reading.has[EXIT],
      .throws = reading.has[THROWS]};
  free(set_up);
  VECTOR_FREE(reading.phrase);
  for (size_t i = 0; i < USE_COUNT; i++)
    VECTOR_FREE(reading.parts[i]);
  return phrases;
}

void phrases_free(struct test_phrases *phrases) {
  free(phrases->inputs);
  free(phrases->outcome);
  free(phrases->body);
}

// Parses and applies suppression files.
#include "store/suppressions.h"

#include "base/file.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { SUPPRESSIONS_VERSION = 1 };

// Cuts off a comment and the white space at both ends.
static char *trim(char *line) {
  while (isspace((unsigned char)*line))
    line++;
  char *end = line;
  while (*end && !(*end == '#' && (end == line || isspace((unsigned char)end[-1]))))
    end++;
  while (end > line && isspace((unsigned char)end[-1]))
    end--;
  *end = 0;
  return line;
}

static bool parse_version(const char *text, struct error *error) {
  uint64_t version = 0;
  if (!text_read_number(&text, &version) || *text || !version)
    return fail(error, "expected a version number, as in 'version %d'", SUPPRESSIONS_VERSION);
  return version <= SUPPRESSIONS_VERSION ||
         fail(error, "this Tine reads suppressions up to version %d; use a newer Tine",
              SUPPRESSIONS_VERSION);
}

static bool parse_kinds(char *list, finding_set *kinds, struct error *error) {
  for (const char *glob; (glob = strsep(&list, ","));) {
    finding_set matched = 0;
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
      matched |= (finding_set)(fnmatch(glob, finding_kind_name(kind), 0) == 0) << kind;
    if (!matched)
      return fail(error, "'%s' is not a kind of finding", glob);
    *kinds |= matched;
  }
  return true;
}

// FILE, FILE:LINE, FILE:FUNCTION() or FUNCTION().
static bool parse_place(char *text, struct names *names, struct suppression *rule,
                        struct error *error) {
  char *colon = strrchr(text, ':');
  const char *last = colon ? colon + 1 : text;
  if (file_has_suffix(last, "()")) {
    rule->function = names_intern_span(names, last, strlen(last) - 2);
    if (!colon)
      return *rule->function || fail(error, "expected a function's name before '()'");
  } else if (colon) {
    const char *end = last;
    uint64_t line = 0;
    if (!text_read_number(&end, &line) || *end || !line || line > UINT32_MAX)
      return fail(error, "expected a line number or FUNCTION() after ':', not '%s'", last);
    rule->line = (uint32_t)line;
  }
  if (colon)
    *colon = 0;
  rule->file = names_intern(names, text_starts_with(text, "./") ? text + 2 : text);
  return *text || fail(error, "expected a file before ':'");
}

static bool parse_line(struct suppressions *suppressions, char *line, struct error *error) {
  char *place = trim(line), *kinds = strsep(&place, " \t");
  if (!*kinds)
    return true;
  if (strcmp(kinds, "version") == 0)
    return parse_version(place ? trim(place) : "", error);
  struct suppression rule = {0};
  if (!parse_kinds(kinds, &rule.kinds, error))
    return false;
  if (!place)
    return fail(error, "expected FILE, FILE:LINE, FILE:FUNCTION() or FUNCTION() after the kind");
  if (!parse_place(trim(place), &suppressions->names, &rule, error))
    return false;
  VECTOR_PUSH(suppressions->rules, rule);
  return true;
}

bool suppressions_load(struct suppressions *suppressions, const char *path, struct error *error) {
  byte_vector contents = {0};
  bool loaded = file_read_text(path, &contents, error);
  char *rest = loaded ? (char *)contents.at : NULL;
  for (unsigned number = 1; loaded && rest; number++) {
    struct error cause;
    if (!parse_line(suppressions, strsep(&rest, "\n"), &cause))
      loaded = fail(error, "%s:%u: %s", path, number, cause.message);
  }
  VECTOR_FREE(contents);
  return loaded;
}

// A glob may match the whole path, or the part after any slash.
static bool file_matches(const char *glob, const struct place *place) {
  char *path = file_join(place->directory, place->file);
  const char *tail = path;
  while (tail && fnmatch(glob, tail, 0) != 0) {
    tail = strchr(tail, '/');
    tail = tail ? tail + 1 : NULL;
  }
  bool matches = tail != NULL;
  free(path);
  return matches;
}

bool suppressions_match(const struct suppressions *suppressions, enum finding_kind kind,
                        const struct place *place) {
  for (size_t i = 0; i < suppressions->rules.count; i++) {
    const struct suppression *rule = &suppressions->rules.at[i];
    if ((rule->kinds >> kind & 1) && (!rule->line || rule->line == place->line) &&
        (!rule->function || fnmatch(rule->function, place->function, 0) == 0) &&
        (!rule->file || file_matches(rule->file, place)))
      return true;
  }
  return false;
}

void suppressions_free(struct suppressions *suppressions) {
  VECTOR_FREE(suppressions->rules);
  names_free(&suppressions->names);
}

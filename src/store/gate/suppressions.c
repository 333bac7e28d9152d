// Parses and applies suppression files.
#include "store/gate/suppressions.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/sources/module_place.h"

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

static bool parse_kinds(const char *frontend, char *list, finding_set *kinds, struct error *error) {
  for (const char *glob; (glob = strsep(&list, ","));) {
    finding_set matched =
        finding_set_common(finding_set_matching(glob), finding_set_of_frontend(frontend));
    if (finding_set_is_empty(matched))
      return fail(error, "'%s' is not a kind of finding", glob);
    *kinds = finding_set_union(*kinds, matched);
  }
  return true;
}

// The colon, if the text before `end` ends with one and a number.
static char *colon_before_number(const char *text, char *end) {
  char *start = end;
  while (start > text && isdigit((unsigned char)start[-1]))
    start--;
  return start < end && start > text && start[-1] == ':' ? start - 1 : NULL;
}

// A diagnostic starts with FILE:LINE:COLUMN and a colon. Findings are told apart by their lines.
static void drop_column(char *text) {
  char *end = text + strlen(text);
  if (end > text && end[-1] == ':')
    *--end = 0;
  char *column = colon_before_number(text, end);
  if (column && colon_before_number(text, column))
    *column = 0;
}

// FILE, FILE:LINE, FILE:LINE:COLUMN, FILE:FUNCTION(), FUNCTION() or MODULE+0xADDRESS.
static bool parse_place(char *text, struct names *names, struct suppression *rule,
                        struct error *error) {
  drop_column(text);
  char *module = place_read_address(text, &rule->line);
  if (module) {
    bool is_named = *module;
    rule->file = names_adopt(names, xformat("%s" MODULE_SUFFIX, module));
    free(module);
    return is_named || fail(error, "expected a module before the address, as in 'sed+%s'", text);
  }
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
  rule->file = names_intern(names, text);
  return *text || fail(error, "expected a file before ':'");
}

static bool parse_line(struct suppressions *suppressions, char *line, const char *origin,
                       struct error *error) {
  char *place = trim(line), *kinds = strsep(&place, " \t");
  if (!*kinds)
    return true;
  if (strcmp(kinds, "version") == 0)
    return parse_version(place ? trim(place) : "", error);
  struct suppression rule = {.origin = origin};
  if (!parse_kinds(suppressions->frontend, kinds, &rule.kinds, error))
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
    const char *origin = names_adopt(&suppressions->names, xformat("%s:%u", path, number));
    if (!parse_line(suppressions, strsep(&rest, "\n"), origin, &cause))
      loaded = fail(error, "%s: %s", origin, cause.message);
  }
  VECTOR_FREE(contents);
  return loaded;
}

// In a relative glob, no wildcard stands for the working directory or a folder above it. Otherwise
// `src/*` would match all of a project that lies in ~/src.
static bool tail_matches(const char *glob, const char *path) {
  char *here = file_resolve(".");
  size_t above = strlen(here);
  if (!path || strncmp(path, here, above) != 0 || path[above] != '/' || strstr(path, "/../"))
    above = 0;
  free(here);
  size_t literal = strcspn(glob, "*?[");
  if (above && !literal && fnmatch(glob, path + above, 0) == 0)
    return true;
  for (const char *tail = path; tail; tail = tail ? tail + 1 : NULL) {
    if ((*glob == '/' || (size_t)(tail - path) + literal >= above) &&
        (strcmp(glob, tail) == 0 || fnmatch(glob, tail, 0) == 0))
      return true;
    tail = strchr(tail, '/');
  }
  return false;
}

// It frees the path.
static bool glob_matches_path(const char *glob, char *path) {
  char *shown = text_escape(path, strlen(path));
  bool matches = tail_matches(glob, path) || tail_matches(glob, shown);
  // A report names a file by its folder's real path.
  char *folder = file_beside(path, "."), *real = matches ? NULL : realpath(folder, NULL);
  char *reported = real ? file_join(real, file_base_name(path)) : NULL;
  matches = matches || tail_matches(glob, reported);
  free(reported);
  free(real);
  free(folder);
  free(shown);
  free(path);
  return matches;
}

// A module may be named with its suffix or without.
bool glob_matches_file(const char *glob, const struct place *place) {
  while (text_starts_with(glob, "./"))
    glob += 2;
  return glob_matches_path(glob, file_join(place->directory, place->file)) ||
         (file_is_module(place->file) &&
          glob_matches_path(glob, place_path(place->directory, place->file)));
}

bool suppression_names_place(const struct suppression *rule, const struct place *place) {
  return (!rule->line || rule->line == place->line) &&
         (!rule->function || fnmatch(rule->function, place->function, 0) == 0) &&
         (!rule->file || glob_matches_file(rule->file, place));
}

bool suppressions_match(struct suppressions *suppressions, enum finding_kind kind,
                        const struct place *place) {
  bool matches = false;
  VECTOR_EACH (rule, suppressions->rules)
    if (finding_set_has(rule->kinds, kind) && !(matches && rule->has_matched) &&
        suppression_names_place(rule, place))
      matches = rule->has_matched = true;
  return matches;
}

void suppressions_free(struct suppressions *suppressions) {
  VECTOR_FREE(suppressions->rules);
  names_free(&suppressions->names);
}

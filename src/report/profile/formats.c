// The ranked profile as tables, as JSON and as folded stacks.
#include "base/system/file.h"
#include "base/text.h"
#include "report/diagnostic.h"
#include "report/profile/profile.h"
#include "store/files/summary.h"
#include "store/sources/module_place.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ADVICE_COLUMNS = 92 };

static double seconds_of(uint64_t nanoseconds) { return (double)nanoseconds / 1e9; }

static void print_table(struct terminal *terminal, const struct ranking *ranking, size_t rows,
                        bool of_lines) {
  terminal_line(terminal, STYLE_STRONG, "%5s %8s %8s %10s %10s %10s %10s  %s", "score", "seconds",
                "charged", "terms", "unused", "unions", "merges", of_lines ? "line" : "function");
  for (size_t rank = 0; rank < ranking->order.count && rank < rows; rank++) {
    const struct ranked *entry = ranking_at(ranking, rank);
    const struct costs *costs = &entry->costs;
    const struct place *at = &entry->at.place;
    terminal_print(terminal, STYLE_PLAIN,
                   "%5.2f %8.3f %8.3f %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 "  ",
                   entry->score, seconds_of(costs->nanoseconds),
                   seconds_of(costs->charged_nanoseconds), costs->terms, costs->unused_terms,
                   costs->union_size, costs->merge_cases);
    if (of_lines && at->line) {
      terminal_print(terminal, STYLE_PLAIN, PLACE_FORMAT,
                     PLACE_WORDS(file_base_name(at->file), at->line));
      terminal_line(terminal, STYLE_FAINT, "  %s", at->function);
    } else {
      terminal_print(terminal, STYLE_PLAIN, "%s", at->function);
      terminal_line(terminal, STYLE_FAINT, "%s%s", *at->file ? "  " : "", file_base_name(at->file));
    }
  }
}

static void print_wrapped(struct terminal *terminal, const char *text) {
  while (*text) {
    size_t length = strlen(text);
    const char *space = length > ADVICE_COLUMNS ? memrchr(text, ' ', ADVICE_COLUMNS) : NULL;
    length = space ? (size_t)(space - text) : length;
    terminal_line(terminal, STYLE_PLAIN, "    %.*s", (int)length, text);
    text += length + (space != NULL);
  }
}

void profile_print(struct terminal *terminal, const struct rankings *rankings, size_t rows) {
  const struct ranking *functions = &rankings->functions;
  print_table(terminal, functions, rows, false);
  terminal_end_line(terminal);
  print_table(terminal, &rankings->lines, rows, true);
  for (size_t rank = 0; rank < functions->order.count && rank < rows; rank++) {
    if (!advice_is_due(functions, rank))
      continue;
    const struct ranked *entry = ranking_at(functions, rank);
    char *text = advice_text(entry);
    terminal_end_line(terminal);
    terminal_print(terminal, STYLE_STRONG, "%s: ", entry->at.place.function);
    terminal_line(terminal, STYLE_NOTE, "%s", advice_antipattern(entry));
    print_wrapped(terminal, text);
    free(text);
  }
}

static void set_cost(json_t *object, const char *name, uint64_t value) {
  const char *unit = strstr(name, "nanoseconds");
  char *key = unit ? xformat("%.*sseconds", (int)(unit - name), name) : xstrdup(name);
  json_object_set_new(object, key,
                      unit ? json_real(seconds_of(value)) : json_integer((json_int_t)value));
  free(key);
}

static json_t *with_costs(json_t *object, const struct costs *costs) {
#define X(NAME, name, meaning) set_cost(object, #name, costs->name);
  COSTS(X)
#undef X
  return object;
}

// Outermost first, with semicolons between.
static char *path_name(const struct ranking *paths, const struct ranked *entry) {
  string_vector names = {0};
  for (;; entry = &paths->entries.at[entry->caller - 1]) {
    VECTOR_PUSH(names, entry->at.place.function);
    if (!entry->caller)
      break;
  }
  byte_vector text = {0};
  while (names.count) {
    for (const char *at = VECTOR_POP(names); *at; at++)
      text_append(&text, *at == ';' ? ":" : at, 1);
    text_append(&text, ";", names.count != 0);
  }
  VECTOR_FREE(names);
  return text_take(&text);
}

static json_t *json_entry(const struct rankings *rankings, const struct ranking *ranking,
                          size_t rank) {
  const struct ranked *entry = ranking_at(ranking, rank);
  const struct place *at = &entry->at.place;
  char *name =
      ranking == &rankings->lines && at->line ? diagnostic_place(at) : path_name(ranking, entry);
  json_t *object =
      json_pack("{so sf so so si sb}", "name", summary_string(name), "score",
                round(entry->score * 1e4) / 1e4, "function", summary_string(at->function), "file",
                summary_string(at->file), "line", (int)at->line, "in_libc", entry->at.in_runtime);
  free(name);
  with_costs(object, &entry->costs);
  if (advice_is_due(ranking, rank)) {
    char *text = advice_text(entry);
    json_object_set_new(object, "advice",
                        json_pack("{ss so}", "antipattern", advice_antipattern(entry), "text",
                                  summary_string(text)));
    free(text);
  }
  return object;
}

static json_t *json_ranking(const struct rankings *rankings, const struct ranking *ranking,
                            size_t rows) {
  json_t *list = json_array();
  for (size_t rank = 0; rank < ranking->order.count && rank < rows; rank++)
    json_array_append_new(list, json_entry(rankings, ranking, rank));
  return list;
}

json_t *profile_json(const struct rankings *rankings, size_t rows) {
  return json_pack("{si so so so so}", "format", 1, "functions",
                   json_ranking(rankings, &rankings->functions, rows), "lines",
                   json_ranking(rankings, &rankings->lines, rows), "call_paths",
                   json_ranking(rankings, &rankings->paths, rows), "total",
                   with_costs(json_object(), &rankings->total));
}

void profile_folded(const struct rankings *rankings, byte_vector *text) {
  VECTOR_EACH (entry, rankings->paths.entries) {
    if (!entry->costs.nanoseconds)
      continue;
    char *name = path_name(&rankings->paths, entry), *escaped = text_escape(name, strlen(name));
    text_append_format(text, "%s %" PRIu64 "\n", escaped, (entry->costs.nanoseconds + 999) / 1000);
    free(escaped);
    free(name);
  }
}

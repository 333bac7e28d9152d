#include "report/csv.h"

#include "base/text.h"

#include <string.h>

void csv_append_text(byte_vector *table, const char *text) {
  char *shown = text_escape(text, strlen(text));
  char first = shown[strspn(shown, " ")]; // an import may trim spaces
  bool is_formula = first && strchr("=+-@", first);
  // Some spreadsheets split at semicolons too.
  const char *quote = is_formula || strpbrk(shown, ",;\"") ? "\"" : "";
  text_append_format(table, "%s%s", quote, is_formula ? "'" : "");
  for (const char *at = shown; *at; at++)
    text_append_format(table, "%s%c", *at == '"' ? "\"" : "", *at);
  text_append_format(table, "%s", quote);
  free(shown);
}

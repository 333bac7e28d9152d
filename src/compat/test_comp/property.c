#include "compat/test_comp/property.h"

#include "base/system/file.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

// Each is written without white space, as `head`, the entry function, and `tail`.
static const struct form {
  const char *head, *tail;
  bool seeks_error;
} forms[] = {
    {"COVER(init(", "()),FQL(COVEREDGES(@DECISIONEDGE)))", false},
    {"COVER(init(", "()),FQL(COVEREDGES(@CONDITIONEDGE)))", false},
    {"COVER(init(", "()),FQL(COVEREDGES(@BASICBLOCKENTRY)))", false},
    {"COVER(init(", "()),FQL(COVEREDGES(@CALL(reach_error))))", true},
    {"COVER(init(", "()),FQL(COVEREDGES(@CALL(__VERIFIER_error))))", true},
    {"CHECK(init(", "()),LTL(G!call(reach_error())))", true},
    {"CHECK(init(", "()),LTL(G!call(__VERIFIER_error())))", true},
};

static char *without_spaces(const char *text) {
  char *packed = xstrdup(text), *end = packed;
  for (; *text; text++)
    if (!isspace((unsigned char)*text))
      *end++ = *text;
  *end = '\0';
  return packed;
}

// The entry function's name, for the caller to free, or NULL if the text has another form.
static char *entry_in(const char *packed, const struct form *form) {
  if (!text_starts_with(packed, form->head))
    return NULL;
  const char *name = packed + strlen(form->head), *end = name;
  while (isalnum((unsigned char)*end) || *end == '_')
    end++;
  return end != name && strcmp(end, form->tail) == 0 ? xformat("%.*s", (int)(end - name), name)
                                                     : NULL;
}

// Its lines are joined, and it has no space at either end.
static char *one_line(const byte_vector *contents) {
  byte_vector line = {0};
  text_append(&line, "", 0);
  for (size_t i = 0; i < contents->count; i++) {
    if (isspace(contents->at[i]))
      continue;
    text_append(&line, " ", line.count && isspace(contents->at[i - 1]));
    text_append(&line, contents->at[i] ? &contents->at[i] : (const uint8_t *)"?", 1);
  }
  return text_take(&line);
}

// NULL if the text is no property that Tine knows.
static const struct form *parse(struct property *property) {
  char *packed = without_spaces(property->text);
  const struct form *found = NULL;
  for (size_t i = 0; i < COUNT_OF(forms) && !found; i++)
    found = (property->entry = entry_in(packed, &forms[i])) ? &forms[i] : NULL;
  free(packed);
  return found;
}

bool property_apply(struct property *property, struct settings *settings, struct error *error) {
  if (!settings->property)
    return true;
  byte_vector contents = {0};
  if (file_read_text(settings->property, &contents, error))
    property->text = one_line(&contents);
  VECTOR_FREE(contents);
  if (!property->text)
    return false;
  const struct form *form = parse(property);
  if (!form)
    return fail(error,
                "%s is not a property that Tine knows; it should be '" PROPERTY_BRANCHES
                "', or the same with @CALL(reach_error)",
                settings->property);
  if (strcmp(property->entry, "main") != 0)
    settings->entry = property->entry;
  settings->stop_on_finding |= form->seeks_error;
  finding_set others =
      finding_set_without(finding_set_of_frontend(NULL), finding_set_of(FINDING_ASSERTION));
  settings->explore.unchecked = finding_set_union(settings->explore.unchecked, others);
  return true;
}

void property_free(struct property *property) {
  free(property->text);
  free(property->entry);
}

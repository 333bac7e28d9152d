// The profile, for people and for programs.
#pragma once
#include "report/profile/ranking.h"
#include "report/terminal.h"

#include <jansson.h>

// advice.c

// Whether an entry is near enough to the top to get advice.
bool advice_is_due(const struct ranking *ranking, size_t rank);
// One of SymPro's three.
const char *advice_antipattern(const struct ranked *entry);
// What the evidence is and what to try, in sentences, for the caller to free.
char *advice_text(const struct ranked *entry);

// formats.c

void profile_print(struct terminal *terminal, const struct rankings *rankings, size_t rows);
// What `tine profile --json` prints, with at most that many entries in each list.
json_t *profile_json(const struct rankings *rankings, size_t rows);
// A line for each call path, with its own time in microseconds.
void profile_folded(const struct rankings *rankings, byte_vector *text);

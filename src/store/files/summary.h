// summary.json, the part of a run folder that scripts read.
#pragma once
#include "base/error.h"
#include "store/records.h"

#include <jansson.h>

// One entry of "findings".
json_t *summary_finding(const struct run_setup *setup, const struct finding_record *finding);
void summary_add_note(json_t *finding, const struct note *note);
// `findings` is an array of such entries.
bool summary_write(const char *folder, const struct run_setup *setup,
                   const struct run_result *result, json_t *findings, struct error *error);

// For other JSON files too: any bytes as a valid string, and writing a value that is handed over.
json_t *summary_string(const char *text);
bool summary_save(const char *path, json_t *value, struct error *error);
// What that would write. It takes the value over too.
byte_vector summary_text(json_t *value);

// summary.json, the part of a run folder that scripts read.
#pragma once
#include "base/error.h"
#include "store/records.h"

#include <jansson.h>

// One entry of "findings".
json_t *summary_finding(const struct finding_record *finding);
// `findings` is an array of such entries.
bool summary_write(const char *folder, const struct run_result *result, json_t *findings,
                   struct error *error);

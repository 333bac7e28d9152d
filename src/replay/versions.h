// Confirms the findings of `tine diff`. Each version runs as a process of its own.
#pragma once
#include "replay/replayer.h"

bool setup_compares(const struct run_setup *setup);
// As confirm_finding.
bool versions_confirm(struct replayer *replayer, const struct stored_test *test,
                      const struct finding_record *finding, bool repeat,
                      struct judgement *judgement, struct error *error);

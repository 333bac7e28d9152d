// Native runs that ask whether a test may rightly differ from its prediction. They cost builds, so
// they are made only for a test that would otherwise be contradicted.
#pragma once
#include "replay/replayer.h"

// Why the test may differ, for the caller to free; or NULL. `own` is its finding, or NULL.
char *experiments_excuse(struct replayer *replayer, const struct stored_test *test,
                         const struct finding_record *own);

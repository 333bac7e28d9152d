// A run's findings in SARIF 2.1.0, for code scanning and editors.
#pragma once
#include "report/report.h"

#include <jansson.h>

json_t *sarif_log(struct report *report);

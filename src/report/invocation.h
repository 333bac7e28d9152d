// A whole program's test, as a person would set it up by hand.
#pragma once
#include "report/terminal.h"
#include "store/invocation.h"

// The command line, then each symbolic file and stream. Data is cut short after `max_bytes`.
void invocation_print(struct terminal *terminal, const struct invocation *invocation,
                      size_t max_bytes);

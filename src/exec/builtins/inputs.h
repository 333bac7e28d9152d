// Makes inputs. Each byte is a variable, numbered by its position in all the input of its path.
#pragma once
#include "exec/executor.h"

enum { MAX_INPUT_BYTES = 4 << 20 }; // each is a term, so this bounds what one call can allocate

// Settles the number of the running state's next input byte.
void input_begin(struct exec *exec);
// Logs the block as an input that starts at that byte.
void input_log(struct exec *exec, const struct block *block, const char *name);
// Fills the block with a new input.
bool input_make(struct exec *exec, struct block block, const char *name);

bool builtin_make_symbolic(struct exec *exec);

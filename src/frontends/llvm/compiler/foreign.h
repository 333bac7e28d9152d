// Notices a command that compiles for a processor other than x86.
#pragma once
#include "frontends/llvm/compiler/request.h"

// The compiler's name or the flag that shows this, or NULL. If there is one, the flags that choose
// a processor or its features are taken out of the request's `flags`.
const char *foreign_target_remove(struct compiler_request *request);

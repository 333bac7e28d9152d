// Notices a command that compiles for a processor other than x86, and gives clang the same target.
#pragma once
#include "frontends/llvm/compiler/request.h"

// The compiler's name or the flag that shows this, or NULL.
const char *foreign_word(const struct compiler_request *request);
// Whether clang needs a flag of such a command: for its own processor, or to compile it for x86.
bool foreign_flag_is_kept(const char *flag, bool as_x86);

struct foreign_target {
  char triple[64];      // "" for x86
  bool has_short_enums; // as GCC has for bare-metal ARM
};

// The flags come after those of the request, which may be NULL.
struct foreign_target foreign_target(const struct compiler_request *request,
                                     const string_vector *flags);

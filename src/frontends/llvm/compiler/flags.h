// What Tine knows of compilers' flags. Each list ends with NULL.
#pragma once
#include "store/sources/source_language.h"

#include <stdbool.h>

// Whether the word matches one of the patterns, in which * stands for any text.
bool flag_matches(const char *word, const char *const *patterns);
#define FLAG_IS(word, ...) flag_matches(word, (const char *const[]){__VA_ARGS__, NULL})

// Whether the next word is this flag's value.
bool flag_takes_value(const char *word);
// Whether clang refuses the flag, though it does not change what a program means.
bool flag_is_gcc_only(const char *word);

// Whether it is for that language, as all but -std= are.
bool flag_suits(const char *word, enum source_language language);
// For C, a struct that is returned keeps a variable of its own. For C++, the library checks its
// preconditions.
const char *flag_for_language(enum source_language language);

// Keep as warnings what older compilers only warned about, since much code was written for them.
extern const char *const flags_lenient[];
// For -m32. The engine rounds each result to its type, as SSE does and the x87 does not.
extern const char *const flags_32_bit[];
// Give the engine source lines and the scopes of variables, whatever the -O level.
extern const char *const flags_for_engine[];
// With a list of checks, for frontends/llvm/lower/source_marks.h.
extern const char *const flags_marking[];

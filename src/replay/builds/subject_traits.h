// Questions about a recorded run and its findings, which decide how they are replayed.
#pragma once
#include "store/reader.h"
#include "store/sources/source_language.h"

// Whether the input is C, rather than something that was compiled or a compilation database.
bool input_is_source(const char *path);
bool setup_has_language(const struct run_setup *setup, enum source_language language);
bool setup_mixes_languages(const struct run_setup *setup);
// The input's name on the run's command line, which __FILE__ shows. It is relative to the run's
// directory, unless that is gone.
const char *setup_input_as_typed(const struct run_setup *setup, size_t index);

// Whether some input matches one of the patterns, as in "*.json".
bool setup_has_input(const struct run_setup *setup, const char *const *patterns);
#define SETUP_HAS_INPUT(setup, ...) setup_has_input(setup, (const char *const[]){__VA_ARGS__, NULL})
bool setup_has_bitcode(const struct run_setup *setup);
// Whether the program is C alone, so that the compiler can give it UBSan's checks.
bool setup_compiles_c(const struct run_setup *setup);
bool setup_is_optimised(const struct run_setup *setup);
// Whether faults of the kind may have gone unreported.
bool setup_silences(const struct run_setup *setup, enum finding_kind kind);

bool run_has_kind(const struct stored_run *run, enum finding_kind kind);
// The function of libc that the user's code had called when the fault happened, or NULL.
const char *finding_library_call(const struct finding_record *finding);

// The configurations that `tine tune` chooses among.
#pragma once
#include "command/command.h"

enum aspect { ASPECT_SEARCH, ASPECT_PIPELINE, ASPECT_SOLVER, ASPECT_COUNT };

// An option of `tine run` for each aspect, or NULL for its default. Zero is the default itself.
struct candidate {
  const char *options[ASPECT_COUNT];
};

typedef VECTOR(struct candidate) candidate_vector;

// At most `count`, all different and none the default: first those that change one aspect, the
// likeliest first, and then random mixtures. What the settings already choose is left alone.
candidate_vector candidates_choose(const struct settings *settings, bool with_pipelines,
                                   size_t count);

bool candidate_is_default(const struct candidate *candidate);
bool candidate_may_erase_bugs(const struct candidate *candidate);
// The caller frees the vector, and the text.
string_vector candidate_options(const struct candidate *candidate);
char *candidate_describe(const struct candidate *candidate);

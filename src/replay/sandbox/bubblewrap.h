// The command line that puts the runner in bubblewrap.
#pragma once
#include "base/system/folder_move.h"
#include "replay/sandbox/sandbox.h"

// Sets the sandbox's `command`, without a closing NULL, and its `inside`.
bool bubblewrap_prepare(struct sandbox *sandbox, const struct sandbox_options *options,
                        struct error *error);
// Appends the encoded links of /dev, which a job may remove, and so each job gets anew.
void bubblewrap_add_links(byte_vector *shared_files);

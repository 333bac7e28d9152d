// The files that a command line of `tine run` makes a run depend on.
#pragma once
#include "command/command.h"
#include "store/sources/dependencies.h"

// Adds the files in `included`, and those that the options among `command` name. The paths are
// made absolute, and kept in `names`.
void run_files_list(string_vector included, string_vector command, dependency_vector *list,
                    struct names *names);

// Extends a hash by the contents of all those files but the inputs, without loading the program.
// With no such file, the hash stays as it is.
uint64_t run_files_hash(uint64_t hash, const struct settings *settings);

// Says so, if the run's project is taken from somewhere other than where the user seems to be.
void run_files_tell_place(const struct stored_run *run, struct terminal *messages);
// Prints how the run's files in a role have changed, if they have, and then the consequence.
void run_files_warn(const struct stored_run *run, enum dependency_role role,
                    const char *consequence, struct terminal *messages);

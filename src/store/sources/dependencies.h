// The files that a run's results depend on, each with a hash of what it held when the run started.
#pragma once
#include "base/names.h"
#include "store/records.h"

// Each adds to `list`, with paths that are kept in `names`. A folder stands for all that is in it,
// except for other runs.
void dependencies_add_file(dependency_vector *list, struct names *names, enum dependency_role role,
                           const char *path);
void dependencies_add_folder(dependency_vector *list, struct names *names,
                             enum dependency_role role, const char *path);

// Whether the file holds what it did. One that holds the project's own path, as a compilation
// database does, may hold the new path instead.
bool dependency_holds(const struct dependency *dependency, struct folder_move moved);

// Whether it is one of the run's files, and no longer holds what it did.
bool setup_file_has_changed(const struct run_setup *setup, const char *path);

struct database;
struct stored_run;

// How the run's files in a role differ now, as in "the host file /data/a has changed"; or NULL if
// they do not. The caller frees it.
char *stored_run_change(const struct stored_run *run, enum dependency_role role);

// Both add rows to the table `setup`. The second is for a run that is resumed: it records where the
// project is now, and the files of a run that had no list of them.
void dependencies_write(struct database *database, const dependency_vector *list);
void dependencies_write_resumed(struct database *database, const struct stored_run *run,
                                const struct run_setup *setup);
// Reads the value of one such row, and borrows its text.
bool dependency_parse(const char *text, struct dependency *dependency);

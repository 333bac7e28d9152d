// The files that a program is made from, besides those that its command line names: headers,
// response files, a database's sources and the project's own shared libraries.
#pragma once
#include "frontends/llvm/compiler/database.h"
#include "frontends/llvm/front.h"

// Asks the compiler to list what it reads. Returns a descriptor for included_collect, or -1 if
// `options` wants no list.
int included_request(const struct front_options *options, struct words *line);
// Adds that list to `options->included`, and closes the descriptor. The system's headers and
// Tine's own are left out, since they differ between machines that run the same project.
void included_collect(const struct front_options *options, const struct database_entry *entry,
                      int list);
// Adds the shared libraries that the inputs need, other than the system's.
void included_add_libraries(const struct front_options *options);
// Adds all of them without loading the program. What cannot be read or compiled is passed over.
void included_add_all(const struct front_options *options);

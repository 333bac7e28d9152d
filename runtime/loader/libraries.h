// The libraries that dlopen can give. The front end has linked them all, so a handle is a row of
// its table, and loading one only runs its constructors.
#pragma once
#include "kernel/kernel.h"
#include "loader/tables.h"

struct symbol {
  const char *name; // NULL if it is not exported
  char *address;
  size_t size;
  uintptr_t kind;
};

// The front end writes these two word by word.
struct library {
  uintptr_t kind;
  uintptr_t is_shown; // it is a plug-in from a host folder, and no input
  const char *path;   // on the host
  const char *name;   // its soname, or else the last name of its path
  const struct symbol *symbols, *symbols_end;
  void (*const *constructors)(int argc, char **argv, char **envp);
  const void *constructors_end;
  void (*const *destructors)(void), (*const *destructors_end)(void);
};

extern const struct library __loader_libraries[];
extern char **__environ, *__progname_full;

// What a path has done with a library.
struct loading {
  unsigned openings;
  bool is_loaded, was_unloaded, is_global, stays;
  const char *given_name;
  char *first_values;            // of its variables, one after another
  const struct library *earlier; // among the plug-ins that are loaded
};

// The engine's calls. The first three look at the host.

// Whether the file of a --host-folder is the one at that path.
int __tine_host_file_is(uint32_t file, const char *path);
// For a path, or a name to look for in the system's folders and the current one.
int __tine_host_has_library(const char *name);
// Whether the system's libc or libm exports it.
int __tine_host_has_symbol(const char *name);
enum image_kind __tine_image_of(const void *address);

// loading.c

struct loading *loading_of(const struct library *library) KERNEL(loading_of);
// The symbol whose bytes include the address, preferring one with a name; or NULL.
const struct symbol *library_symbol_at(const struct library *library, const void *address)
    KERNEL(library_symbol_at);
void library_load(const struct library *library) KERNEL(library_load);
void library_unload(const struct library *library) KERNEL(library_unload);

static inline bool is_loaded(const struct library *library) {
  return library->kind != LIBRARY_PLUGIN || loading_of(library)->is_loaded;
}

#define LIBRARIES_EACH(each)                                  \
  for (const struct library *each = __loader_libraries; each; \
       (each) = (each)->kind == LIBRARY_SYSTEM ? NULL : (each) + 1)

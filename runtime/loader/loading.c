// Loading and unloading plug-ins. One that is unloaded has its variables as they first were, and
// any use of those or of its code is a finding.
#include "kernel/process/programs.h"
#include "libc/exit_steps.h"
#include "loader/libraries.h"
#include <stdlib.h>
#include <string.h>

static struct loading *loadings;
static const struct library *latest;
bool __loader_has_unloaded;

struct loading *loading_of(const struct library *library) {
  size_t count = 0;
  if (!loadings) {
    LIBRARIES_EACH (each)
      count++;
    loadings = process_allocate(count * sizeof *loadings);
  }
  return &loadings[library - __loader_libraries];
}

const struct symbol *library_symbol_at(const struct library *library, const void *address) {
  const struct symbol *found = NULL;
  for (const struct symbol *symbol = library->symbols; symbol != library->symbols_end; symbol++)
    if ((uintptr_t)address - (uintptr_t)symbol->address < symbol->size && !(found && found->name))
      found = symbol;
  return found;
}

static void copy_variables(const struct library *library, char *kept, bool restores) {
  for (const struct symbol *symbol = library->symbols; symbol != library->symbols_end; symbol++)
    if (symbol->kind == SYMBOL_VARIABLE) {
      __tine_copy(restores ? symbol->address : kept, restores ? kept : symbol->address,
                  symbol->size);
      kept += symbol->size;
    }
}

static char *keep_variables(const struct library *library) {
  size_t size = 0;
  for (const struct symbol *symbol = library->symbols; symbol != library->symbols_end; symbol++)
    size += symbol->kind == SYMBOL_VARIABLE ? symbol->size : 0;
  char *kept = process_allocate(size);
  copy_variables(library, kept, false);
  return kept;
}

static void set_tables(const struct library *library, const struct page_table *table) {
  for (const struct symbol *symbol = library->symbols; symbol != library->symbols_end; symbol++)
    if (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT)
      __tine_set_page_table(symbol->address, table);
}

static void run_destructors(const struct library *library) {
  const struct library **link = &latest;
  while (*link && *link != library)
    link = &loading_of(*link)->earlier;
  if (!*link)
    return;
  *link = loading_of(library)->earlier;
  for (void (*const *destructor)(void) = library->destructors_end;
       destructor != library->destructors;)
    (*--destructor)();
}

static void end_all(void) {
  while (latest)
    run_destructors(latest);
}

void library_load(const struct library *library) {
  struct loading *loading = loading_of(library);
  if (loading->was_unloaded)
    set_tables(library, NULL);
  else
    loading->first_values = keep_variables(library);
  loading->is_loaded = true;
  loading->was_unloaded = false;
  loading->earlier = latest;
  latest = library;
  __exit_steps.end_plugins = end_all;
  for (__auto_type each = library->constructors; each != library->constructors_end; each++)
    (*each)(1, (char *[]){__progname_full, NULL}, __environ);
}

static const struct symbol *main_of(const struct library *library) {
  for (const struct symbol *symbol = library->symbols; symbol != library->symbols_end; symbol++)
    if (symbol->name && !strcmp(symbol->name, "main"))
      return symbol;
  return NULL;
}

const struct library *supplied_program_in(uint32_t file) {
  LIBRARIES_EACH (library)
    if (library->kind == LIBRARY_PLUGIN && main_of(library) &&
        __tine_host_file_is(file, library->path))
      return library;
  return NULL;
}

void supplied_program_start(const struct library *program, int argc, char **argv, char **envp) {
  __name_process(argv[0], envp);
  library_load(program);
  exit(((int (*)(int, char **, char **))main_of(program)->address)(argc, argv, envp));
}

static bool holds(const void *library, const void *address) {
  return library_symbol_at(library, address);
}

void library_unload(const struct library *library) {
  static struct page_table *nothing;
  if (!nothing) {
    nothing = process_allocate(sizeof *nothing + sizeof *nothing->runs);
    nothing->runs[nothing->count++] =
        (struct mapping_run){.end = UINT64_MAX, .file_end = UINT64_MAX, .state = MAPPING_UNMAPPED};
  }
  struct loading *loading = loading_of(library);
  run_destructors(library);
  if (__run_handlers_of)
    __run_handlers_of(holds, library);
  copy_variables(library, loading->first_values, true);
  set_tables(library, nothing);
  loading->is_loaded = loading->is_global = false;
  loading->was_unloaded = __loader_has_unloaded = true;
}

// Each function of a plug-in that has bitcode starts with this.
void __loader_check_entry(unsigned number) {
  if (loadings[number].was_unloaded)
    __tine_fail("invalid-call", "a function is called after dlclose has unloaded its library");
}

// For machine code, once anything has been unloaded.
void __loader_check_call(const void *target) {
  LIBRARIES_EACH (library)
    if (loading_of(library)->was_unloaded && library_symbol_at(library, target))
      __loader_check_entry((unsigned)(library - __loader_libraries));
}

#include "frontends/llvm/loading/plugins.h"

#include "base/system/file.h"
#include "frontends/llvm/compiler/words.h"
#include "frontends/llvm/input/input_native.h"
#include "frontends/llvm/input/library_mark.h"
#include "frontends/llvm/linker.h"

#include <elf.h>
#include <fts.h>
#include <llvm-c/Core.h>

enum { MOST_PLUGINS = 64, MOST_FILES = 1 << 14 };

struct finder {
  module_vector *modules;
  struct machine_code *code;
  const struct front_options *options;
  bool wants_libraries, wants_programs;
};

static bool declares(LLVMModuleRef module, const char *name) {
  LLVMValueRef global = LLVMGetNamedFunction(module, name);
  global = global ? global : LLVMGetNamedGlobal(module, name);
  return global && LLVMIsDeclaration(global);
}

static bool is_imported(const struct finder *finder, const char *name) {
  VECTOR_EACH (module, *finder->modules)
    if (declares(*module, name))
      return true;
  return machine_code_imports(finder->code, name);
}

// Whether a library that exports the name is a part of the program.
static bool is_used(const void *context, const char *name) {
  const struct finder *finder = context;
  const struct driver *driver = finder->options->driver;
  return is_imported(finder, name) || strcmp(name, front_entry(finder->options)) == 0 ||
         strcmp(name, FUZZ_TARGET) == 0 ||
         (driver && driver->options->function && strcmp(name, driver->options->function) == 0);
}

static bool has_used_export(const struct finder *finder, LLVMModuleRef module) {
  MODULE_EACH (global, module)
    if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMWeakAnyLinkage &&
        is_used(finder, LLVMGetValueName2(global, &(size_t){0})))
      return true;
  return false;
}

static void mark_as_plugin(LLVMModuleRef module) {
  struct library_mark mark = library_mark_of(module);
  mark.kind = LIBRARY_PLUGIN;
  library_mark_set(module, mark);
}

static bool has_library(const struct finder *finder, const char *path) {
  VECTOR_EACH (module, *finder->modules)
    if (library_mark_of(*module).path && file_is_same(library_mark_of(*module).path, path))
      return true;
  return false;
}

// Nothing but its main is reached from outside.
static void hide_all_but_main(LLVMModuleRef module) {
  MODULE_EACH (global, module)
    if (!LLVMIsDeclaration(global) && !global_is_local(global) &&
        LLVMGetLinkage(global) != LLVMAppendingLinkage &&
        LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage &&
        global != LLVMGetNamedFunction(module, "main"))
      LLVMSetLinkage(global, LLVMInternalLinkage);
}

static void add_library(const struct finder *finder, const char *path, struct span file) {
  LLVMModuleRef first = finder->modules->at[0], whole;
  module_vector parts = {0};
  struct error error = {""};
  module_catch_errors(LLVMGetModuleContext(first), &error);
  bool is_read = native_open_modules(LLVMGetModuleContext(first), path, file, &parts, &error);
  bool is_program = elf_kind_of(file) == ELF_PROGRAM;
  if (is_read && !parts.count && !module_is_32_bit(first) && !is_program) {
    machine_code_add_plugin(finder->code, path, finder->options->moved);
  } else if (is_read && parts.count && (whole = native_join_library(&parts, path, file, &error)) &&
             module_is_32_bit(whole) == module_is_32_bit(first)) {
    mark_as_plugin(whole);
    if (is_program)
      hide_all_but_main(whole);
    VECTOR_PUSH(*finder->modules, whole);
    if (finder->options->included)
      words_add(finder->options->included, library_mark_of(whole).path);
  }
  VECTOR_FREE(parts);
}

static bool starts_as_elf(const char *path) {
  uint8_t magic[SELFMAG];
  FILE *file = fopen(path, "rbe");
  size_t count = file ? fread(magic, 1, sizeof magic, file) : 0;
  if (file)
    fclose(file);
  return elf_has_magic((struct span){magic, count});
}

// Returns whether it is of a kind that is wanted.
static bool add_file(const struct finder *finder, const char *path) {
  byte_vector bytes = {0};
  bool is_read = starts_as_elf(path) && !has_library(finder, path) &&
                 file_read(path, &bytes, &(struct error){""});
  struct span file = {bytes.at, bytes.count};
  enum elf_kind kind = is_read ? elf_kind_of(file) : ELF_NONE;
  bool is_wanted = (kind == ELF_LIBRARY && finder->wants_libraries) ||
                   (kind == ELF_PROGRAM && finder->wants_programs);
  if (is_wanted)
    add_library(finder, path, file);
  VECTOR_FREE(bytes);
  return is_wanted;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_folder(const struct finder *finder, const char *folder) {
  FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                       compare_names);
  const FTSENT *entry;
  for (unsigned files = 0, plugins = 0;
       walk && files < MOST_FILES && plugins < MOST_PLUGINS && (entry = fts_read(walk)); files++)
    plugins += entry->fts_info == FTS_F && add_file(finder, entry->fts_path);
  if (walk)
    fts_close(walk);
}

static bool runs_programs(const struct finder *finder) {
  static const char *const names[] = {"execl",  "execle", "execlp",      "execv",
                                      "execve", "execvp", "execvpe",     "fexecve",
                                      "popen",  "system", "posix_spawn", "posix_spawnp"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (is_imported(finder, names[i]))
      return true;
  return false;
}

static void find_among_inputs(const struct finder *finder) {
  machine_code_find_plugins(finder->code, is_used, finder);
  VECTOR_EACH (module, *finder->modules) {
    struct library_mark mark = library_mark_of(*module);
    if (mark.kind == LIBRARY_LINKED && !mark.is_needed && !has_used_export(finder, *module))
      mark_as_plugin(*module);
  }
}

void plugins_find(module_vector *modules, struct machine_code *code,
                  const struct front_options *options, struct error *error) {
  struct finder finder = {.modules = modules, .code = code, .options = options};
  finder.wants_libraries = is_imported(&finder, "dlopen");
  finder.wants_programs = options->host_folders.count && runs_programs(&finder);
  if (!finder.wants_libraries && !finder.wants_programs)
    return;
  if (finder.wants_libraries)
    find_among_inputs(&finder);
  VECTOR_EACH (folder, options->host_folders)
    add_folder(&finder, *folder);
  module_catch_errors(LLVMGetModuleContext(modules->at[0]), error);
}

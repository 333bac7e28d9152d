// A library is recognised by a text that it needs, since a program may be stripped of its symbols.
#include "replay/native.h"

#include "base/system/file.h"
#include "command/machine.h"
#include "frontends/elf/embedded.h"
#include "frontends/elf/libraries.h"
#include "protocol.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Zeros where there is no such file. Both classes of ELF start alike.
static Elf32_Ehdr read_header(const char *path) {
  Elf32_Ehdr header = {0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return header;
  bool whole = read(descriptor, &header, sizeof header) == sizeof header;
  close(descriptor);
  return whole ? header : (Elf32_Ehdr){0};
}

static struct span span_of(const byte_vector *contents) {
  return (struct span){contents->at, contents->count};
}

// ELF_NONE, without reading it all, unless the file is a program or a shared library.
static enum elf_kind read_linked(const char *path, byte_vector *contents) {
  Elf32_Ehdr header = read_header(path);
  struct error ignored;
  bool linked = memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type != ET_REL;
  return linked && file_read(path, contents, &ignored) ? elf_kind_of(span_of(contents)) : ELF_NONE;
}

const char *native_of_run(const struct run_setup *setup) {
  const char *program = NULL;
  size_t libraries = 0;
  byte_vector contents = {0};
  VECTOR_EACH (input, setup->inputs) {
    enum elf_kind kind = read_linked(*input, &contents);
    libraries += kind == ELF_LIBRARY;
    program = kind == ELF_PROGRAM ? *input : program;
  }
  VECTOR_FREE(contents);
  // A program that gets a driver or stubs cannot run as it stands.
  return libraries + 1 == setup->inputs.count && !setup->driver_options.count ? program : NULL;
}

bool native_is_machine_code(const char *path) {
  byte_vector contents = {0};
  span_vector modules = {0};
  bool lacks_bitcode = read_linked(path, &contents) != ELF_NONE &&
                       embedded_find(span_of(&contents), &modules) && !modules.count;
  VECTOR_FREE(modules);
  VECTOR_FREE(contents);
  return lacks_bitcode;
}

static bool has_machine_code(const struct run_setup *setup) {
  VECTOR_EACH (input, setup->inputs)
    if (native_is_machine_code(*input))
      return true;
  VECTOR_EACH (file, setup->dependencies)
    if (file->role == DEPENDENCY_LIBRARY && native_is_machine_code(file->path))
      return true;
  return setup->native_libraries.count;
}

bool native_is_compiled(const char *path) {
  Elf32_Ehdr header = read_header(path);
  return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 ||
         memcmp(header.e_ident, ARMAG, SARMAG) == 0 ||
         memcmp(header.e_ident, "!<thin>\n", SARMAG) == 0;
}

static bool holds(const byte_vector *contents, const char *text) {
  return memmem(contents->at, contents->count, text, strlen(text)) != NULL;
}

bool native_is_stripped_harness(const char *path) {
  byte_vector contents = {0};
  bool is_one = read_linked(path, &contents) == ELF_PROGRAM &&
                holds(&contents, REPLAY_INPUTS_ONLY) && !holds(&contents, "tine_replay_start");
  VECTOR_FREE(contents);
  return is_one;
}

bool native_is_sanitized(const char *path) {
  static const char *const calls[] = {"__asan_init", "__msan_init", "__tsan_init",
                                      "__ubsan_handle_", "__sanitizer_cov_"};
  byte_vector contents = {0};
  bool read = file_read(path, &contents, &(struct error){""}), found = false;
  for (size_t i = 0; read && !found && i < COUNT_OF(calls); i++)
    found = holds(&contents, calls[i]);
  VECTOR_FREE(contents);
  return found;
}

static bool import_library(struct native *native, const struct sandbox *sandbox, const char *path,
                           const char *name, struct error *error);

// Brings along the libraries that the file's own build made, which the sandbox may hide.
static bool import(struct native *native, const struct sandbox *sandbox, const char *path,
                   const char *name, struct error *error) {
  byte_vector contents = {0};
  string_vector needed = {0};
  bool imported = file_read(path, &contents, error) && sandbox_put(sandbox, name, &contents, error);
  if (imported) {
    native->has_replay_library |= holds(&contents, REPLAY_INPUTS_ONLY);
    native->has_sanitizer |= holds(&contents, "SAN_OPTIONS") || holds(&contents, "san.so");
    native->has_libfuzzer |= holds(&contents, "ERROR: libFuzzer");
    native->has_gcov |= holds(&contents, ".gcda");
    elf_find_dynamic_strings(span_of(&contents), DT_NEEDED, &needed);
  }
  VECTOR_EACH (each, needed) {
    char *library = library_find(path, span_of(&contents), *each, native->moved);
    if (!library && library_replays_tests(*each))
      library = machine_resource("runtime/libtine-replay.so");
    imported = imported && (!library || import_library(native, sandbox, library, *each, error));
    free(library);
  }
  VECTOR_FREE(needed);
  VECTOR_FREE(contents);
  return imported;
}

// The first library of a name stays. A name with a slash is never searched for, so a copy is no
// use.
static bool import_library(struct native *native, const struct sandbox *sandbox, const char *path,
                           const char *name, struct error *error) {
  char *copy = file_join(sandbox->folder, name);
  bool wanted = !strchr(name, '/') && !file_exists(copy);
  free(copy);
  native->has_libraries |= wanted;
  return !wanted || import(native, sandbox, path, name, error);
}

char *native_library_name(const char *path) {
  byte_vector contents = {0};
  string_vector names = {0};
  if (read_linked(path, &contents) != ELF_NONE)
    elf_find_dynamic_strings(span_of(&contents), DT_SONAME, &names);
  char *name = xstrdup(file_base_name(names.count ? names.at[0] : path));
  VECTOR_FREE(names);
  VECTOR_FREE(contents);
  return name;
}

static bool import_if_library(struct native *native, const struct sandbox *sandbox,
                              const char *path, struct error *error) {
  byte_vector contents = {0};
  char *name = read_linked(path, &contents) == ELF_LIBRARY ? native_library_name(path) : NULL;
  bool imported = !name || import_library(native, sandbox, path, name, error);
  free(name);
  VECTOR_FREE(contents);
  return imported;
}

// The dynamic linker would take two libraries of one name for the same.
static bool check_name(const string_vector *paths, size_t index, const char *name,
                       struct error *error) {
  bool is_free = true;
  for (size_t i = 0; is_free && i < index; i++) {
    char *other = native_library_name(paths->at[i]);
    is_free =
        strcmp(name, other) != 0 || file_is_same(paths->at[i], paths->at[index]) ||
        fail(error, "%s and %s are both the library %s", paths->at[i], paths->at[index], name);
    free(other);
  }
  return is_free;
}

bool native_import_libraries(struct native *native, const string_vector *paths,
                             const struct sandbox *sandbox, struct error *error) {
  bool imported = true;
  for (size_t i = 0; imported && i < paths->count; i++) {
    char *name = native_library_name(paths->at[i]);
    imported = check_name(paths, i, name, error) &&
               import_library(native, sandbox, paths->at[i], name, error);
    free(name);
  }
  return imported;
}

bool native_import(struct native *native, const struct run_setup *setup,
                   const struct sandbox *sandbox, struct error *error) {
  if (setup) {
    native->moved = setup->moved;
    native->has_machine_code = has_machine_code(setup);
  }
  bool imported =
      (!setup || native_import_libraries(native, &setup->native_libraries, sandbox, error)) &&
      (!native->path || import(native, sandbox, native->path, NATIVE_PROGRAM, error));
  for (size_t i = 0; imported && setup && i < setup->inputs.count; i++)
    imported = import_if_library(native, sandbox, setup->inputs.at[i], error);
  return imported;
}

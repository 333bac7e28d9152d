// Turns native files into pieces of the program, binding symbols as the native linkers would.
#include "frontends/llvm/input/input_native.h"

#include "base/system/file.h"
#include "frontends/elf/ar.h"
#include "frontends/elf/embedded.h"
#include "frontends/elf/libraries.h"
#include "frontends/llvm/compiler/words.h"
#include "frontends/llvm/input/library_mark.h"
#include "frontends/llvm/sections.h"

#include <elf.h>
#include <llvm-c/Core.h>
#include <string.h>

bool native_is_input(struct span file) { return elf_kind_of(file) || ar_is_archive(file); }

// What a library hides is its own, and what it exports yields to any earlier definition.
static void bind_as_library(LLVMModuleRef module) {
  MODULE_EACH (global, module) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (LLVMIsDeclaration(global) || linkage == LLVMAvailableExternallyLinkage)
      continue;
    if (LLVMGetVisibility(global) == LLVMHiddenVisibility)
      LLVMSetLinkage(global, LLVMInternalLinkage);
    else if (linkage == LLVMExternalLinkage)
      LLVMSetLinkage(global, LLVMWeakAnyLinkage);
  }
}

static bool wrap(const module_vector *modules, const char *symbol, const char *name,
                 struct error *error) {
  if (strcmp(symbol, "main") == 0)
    return fail(error, "%s was linked with --wrap=main, which Tine does not follow", name);
  char *wrapper = xformat("__wrap_%s", symbol), *real = xformat("__real_%s", symbol);
  VECTOR_EACH (module, *modules) {
    module_redirect(*module, symbol, wrapper);
    module_redirect(*module, real, symbol);
  }
  free(wrapper);
  free(real);
  return true;
}

bool native_open_modules(LLVMContextRef context, const char *name, struct span file,
                         module_vector *modules, struct error *error) {
  span_vector found = {0};
  bool ok = embedded_find(file, &found) || fail(error, "the bitcode in %s is damaged", name);
  for (size_t i = 0; ok && i < found.count; i++) {
    LLVMModuleRef module = module_open(context, name, found.at[i], error);
    ok = module != NULL;
    if (ok)
      VECTOR_PUSH(*modules, module);
    if (ok && file.count < LEAST_DEFERRED_BYTES)
      ok = module_read_whole(module, name, error);
  }
  string_vector wrapped = {0};
  embedded_find_wrapped(file, &wrapped);
  VECTOR_EACH (symbol, wrapped)
    ok = ok && wrap(modules, *symbol, name, error);
  VECTOR_FREE(wrapped);
  VECTOR_FREE(found);
  return ok;
}

// That of each module, or none if wrapping may have changed them.
static span_vector unchanged_bitcode(struct span file) {
  span_vector found = {0};
  string_vector wrapped = {0};
  embedded_find_wrapped(file, &wrapped);
  if (!wrapped.count)
    embedded_find(file, &found);
  VECTOR_FREE(wrapped);
  return found;
}

LLVMModuleRef native_join_library(module_vector *modules, const char *path, struct span file,
                                  struct error *error) {
  LLVMModuleRef whole = module_link(modules, path, error);
  if (!whole)
    return NULL;
  bind_as_library(whole);
  string_vector names = {0};
  elf_find_dynamic_strings(file, DT_SONAME, &names);
  char *real = realpath(path, NULL);
  library_mark_set(whole,
                   (struct library_mark){.kind = LIBRARY_LINKED,
                                         .path = real ? real : path,
                                         .name = names.count ? names.at[0] : file_base_name(path)});
  free(real);
  VECTOR_FREE(names);
  return whole;
}

// Adds no piece if the file has no bitcode.
static bool read_elf(struct native_reader *reader, const char *name, struct span file,
                     enum piece_kind kind, struct error *error) {
  module_vector modules = {0};
  bool ok = front_may_go_on(reader->stop, error) &&
            native_open_modules(reader->context, name, file, &modules, error);
  bool is_library = elf_kind_of(file) == ELF_LIBRARY;
  if (ok && modules.count && (is_library || kind == PIECE_MEMBER)) {
    LLVMModuleRef whole = is_library          ? native_join_library(&modules, name, file, error)
                          : modules.count > 1 ? module_link(&modules, name, error)
                                              : VECTOR_POP(modules);
    ok = whole != NULL;
    if (ok)
      VECTOR_PUSH(modules, whole);
  }
  span_vector sources = ok && !is_library ? unchanged_bitcode(file) : (span_vector){0};
  for (size_t i = 0; i < modules.count; i++) {
    pieces_add(reader->pieces, modules.at[i], name, kind);
    if (sources.count == modules.count)
      pieces_keep_bitcode(reader->pieces, sources.at[i], true);
  }
  VECTOR_FREE(sources);
  VECTOR_FREE(modules);
  return ok;
}

static bool read_member(struct native_reader *reader, const char *archive,
                        const struct ar_member *member, struct error *error) {
  char *name = xformat("%s(%s)", archive, member->name);
  byte_vector outside = {0};
  struct span contents = member->contents;
  bool ok = true;
  if (!contents.at) {
    char *path = file_beside(archive, member->name);
    ok = file_read(path, &outside, error);
    contents = (struct span){outside.at, outside.count};
    free(path);
  }
  if (ok && module_is_bitcode(contents)) {
    LLVMModuleRef module = module_parse(reader->context, name, contents, error);
    ok = module != NULL;
    if (ok)
      pieces_add(reader->pieces, module, name, PIECE_MEMBER);
  } else if (ok) {
    ok = read_elf(reader, name, contents, PIECE_MEMBER, error);
  }
  VECTOR_FREE(outside);
  free(name);
  return ok;
}

static bool read_archive(struct native_reader *reader, const char *path, struct span file,
                         struct error *error) {
  ar_member_vector members = {0};
  bool ok = ar_list(file, &members) || fail(error, "the archive %s is damaged", path);
  VECTOR_EACH (member, members) {
    ok = ok && read_member(reader, path, member, error);
    free(member->name);
  }
  VECTOR_FREE(members);
  return ok;
}

static void note_libraries(struct native_reader *reader, const char *path, const char *real_path,
                           struct span file, bool is_machine_code) {
  struct loaded_file loaded = {.path = real_path, .first_needed = reader->libraries.count};
  if (elf_kind_of(file) == ELF_LIBRARY && !is_machine_code)
    loaded.module = VECTOR_LAST(reader->pieces->list).module;
  string_vector needed = {0};
  elf_find_dynamic_strings(file, DT_NEEDED, &needed);
  VECTOR_EACH (name, needed) {
    char *library = library_find(path, file, *name, reader->moved);
    if (library)
      VECTOR_PUSH(reader->libraries, names_intern(&reader->pieces->names, library));
    free(library);
  }
  loaded.end_needed = reader->libraries.count;
  VECTOR_PUSH(reader->files, loaded);
  VECTOR_FREE(needed);
}

static bool read_once(struct native_reader *reader, const char *path, struct span file,
                      bool is_named, struct error *error) {
  struct names *names = &reader->pieces->names;
  size_t before = reader->pieces->list.count;
  if (!read_elf(reader, path, file, PIECE_NAMED, error))
    return false;
  char *real = realpath(path, NULL);
  const char *real_path = names_intern(names, real ? real : path);
  map_put(&reader->libraries_read, (uintptr_t)real_path, true);
  free(real);
  bool is_machine_code = reader->pieces->list.count == before;
  if (is_machine_code && is_named && reader->machine_files && elf_kind_of(file) != ELF_OBJECT)
    words_add(reader->machine_files, real_path);
  if (!is_machine_code || is_named)
    note_libraries(reader, path, real_path, file, is_machine_code);
  return true;
}

bool native_read(struct native_reader *reader, const char *path, struct span file,
                 struct error *error) {
  size_t before = reader->pieces->list.count;
  bool is_linked = elf_kind_of(file) > ELF_OBJECT;
  if (ar_is_archive(file) ? !read_archive(reader, path, file, error)
                          : !read_once(reader, path, file, true, error))
    return false;
  return reader->pieces->list.count > before || (is_linked && reader->machine_files) ||
         fail(error, "%s has no bitcode: it was not built by 'tine cc' or 'tine c++'%s", path,
              is_linked ? ""
                        : "; link it into a program or a shared library to run its machine code");
}

// NOLINTNEXTLINE(misc-no-recursion): each file is entered once
static void give_turn(struct native_reader *reader, struct loaded_file *file, unsigned *turn) {
  if (!file->module || file->has_turn)
    return;
  file->has_turn = true;
  for (size_t i = file->first_needed; i < file->end_needed; i++)
    VECTOR_EACH (other, reader->files)
      if (other->path == reader->libraries.at[i])
        give_turn(reader, other, turn);
  sections_set_library_turn(file->module, (*turn)++);
}

// As in glibc, the library that was loaded last starts first, but after those that it needs.
static void order_constructors(struct native_reader *reader) {
  unsigned turn = 0;
  for (size_t i = reader->files.count; i--;)
    give_turn(reader, &reader->files.at[i], &turn);
}

static void mark_needed(const struct native_reader *reader) {
  VECTOR_EACH (file, reader->files)
    VECTOR_EACH (path, reader->libraries)
      if (file->module && file->path == *path) {
        struct library_mark mark = library_mark_of(file->module);
        mark.is_needed = true;
        library_mark_set(file->module, mark);
      }
}

bool native_read_libraries(struct native_reader *reader, struct error *error) {
  byte_vector bytes = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < reader->libraries.count; i++) {
    const char *path = reader->libraries.at[i];
    if (!map_find(&reader->libraries_read, (uintptr_t)path))
      ok = file_read(path, &bytes, error) &&
           read_once(reader, path, (struct span){bytes.at, bytes.count}, false, error);
  }
  VECTOR_FREE(bytes);
  order_constructors(reader);
  mark_needed(reader);
  return ok;
}

void native_reader_free(struct native_reader *reader) {
  VECTOR_FREE(reader->files);
  VECTOR_FREE(reader->libraries);
  map_free(&reader->libraries_read);
}

// Finds the files that a program is made of, as the dynamic linker does.
#include "base/system/file.h"
#include "frontends/elf/embedded.h"
#include "frontends/elf/libraries.h"
#include "frontends/x86/code.h"
#include "frontends/x86/flow/routine.h"

#include <fnmatch.h>
#include <string.h>

// Clear of the addresses of functions, whose keys have 32 bits.
#define FIRST_MOVABLE_ADDRESS (UINT64_C(1) << 40)
enum { MOST_CODE_BYTES = 1 << 29, IMAGE_GAP = 1 << 24 };

// The runtime has what these have.
static bool is_runtimes_library(const char *name) {
  static const char *const patterns[] = {"libc.so*",      "libm.so*",       "libpthread.so*",
                                         "libdl.so*",     "librt.so*",      "libutil.so*",
                                         "ld-linux-*",    "libgcc_s.so*",   "libatomic.so*",
                                         "libstdc++.so*", "libc.musl-*.so*"};
  for (size_t i = 0; i < COUNT_OF(patterns); i++)
    if (fnmatch(patterns[i], name, 0) == 0)
      return true;
  return library_replays_tests(name);
}

const char *code_library_name(const struct image *image) {
  uint64_t name = dynamic_value(image, DT_SONAME);
  return name ? dynamic_text(image, name) : file_base_name(image->path);
}

static bool has_bitcode(const struct image *image) {
  span_vector modules = {0};
  embedded_find((struct span){image->file.at, image->file.count}, &modules);
  bool has_some = modules.count;
  VECTOR_FREE(modules);
  return has_some;
}

static bool check_company(const struct machine_code *code, const struct image *image,
                          struct error *error) {
  uint64_t bytes = 0;
  VECTOR_EACH (other, code->images) {
    if (*other != image && (*other)->is_program && image->is_program)
      return fail(error, "%s and %s are both programs", (*other)->path, image->path);
    VECTOR_EACH (range, (*other)->code)
      bytes += range->end - range->start;
  }
  return bytes < MOST_CODE_BYTES || fail(error, "the program has over 512 MB of machine code");
}

static bool add_image(struct machine_code *code, const char *path, bool is_users, bool is_named,
                      struct error *error) {
  uint64_t lowest = FIRST_MOVABLE_ADDRESS;
  VECTOR_EACH (other, code->images) {
    if (file_is_same((*other)->path, path))
      return true;
    lowest = max_u64(lowest, (*other)->range.end + IMAGE_GAP);
  }
  struct image *image = image_open(names_intern(&code->names, path), error);
  if (!image)
    return false;
  if (!is_named && has_bitcode(image)) {
    image_free(image);
    return true;
  }
  image->is_users = is_users;
  VECTOR_PUSH(code->images, image);
  if (!image_load(image, lowest, error) || !check_company(code, image, error))
    return false;
  if (!image->is_program && is_runtimes_library(code_library_name(image))) {
    code->needs_cxx |= strstr(code_library_name(image), "stdc++") != NULL;
    image_free(VECTOR_POP(code->images));
  }
  return true;
}

static bool add_library(struct machine_code *code, const struct image *user, const char *name,
                        struct folder_move moved, struct error *error) {
  code->needs_cxx |= fnmatch("libstdc++.so*", name, 0) == 0;
  VECTOR_EACH (image, code->images)
    if (strcmp(code_library_name(*image), name) == 0)
      return true;
  if (is_runtimes_library(name))
    return true;
  char *own = library_find(user->path, (struct span){user->file.at, user->file.count}, name, moved);
  char *path = own ? own : library_find_in_system(name);
  bool ok = path ? add_image(code, path, own && user->is_users, false, error)
                 : fail(error,
                        "%s needs the library %s, which is not found; name it with --native-lib, "
                        "or set LD_LIBRARY_PATH",
                        user->path, name);
  free(path);
  return ok;
}

static void add_exports(struct machine_code *code, struct image *image) {
  for (size_t i = 0; i < image->symbols.count; i++) {
    if (!dynamic_exports(image, i))
      continue;
    const char *name = dynamic_text(image, image->symbols.at[i].st_name);
    uint64_t *number = map_slot(&code->exports, digest_add_text(0, name) | 1);
    if (!*number) {
      VECTOR_PUSH(code->export_list, (struct export){image, &image->symbols.at[i]});
      *number = code->export_list.count;
    }
  }
}

const struct export *code_export(const struct machine_code *code, const char *name) {
  uint64_t number = map_get(&code->exports, digest_add_text(0, name) | 1);
  return number ? &code->export_list.at[number - 1] : NULL;
}

void code_list_exports(struct machine_code *code) {
  map_clear(&code->exports);
  code->export_list.count = 0;
  for (int is_program = 1; is_program >= 0; is_program--)
    VECTOR_EACH (image, code->images)
      if ((*image)->is_program == is_program && !(*image)->is_plugin)
        add_exports(code, *image);
}

bool code_add_files(struct machine_code *code, string_vector paths, struct folder_move moved,
                    struct error *error) {
  size_t first = code->images.count;
  bool ok = true;
  VECTOR_EACH (path, paths)
    ok = ok && add_image(code, *path, true, true, error);
  for (size_t i = first; ok && i < code->images.count; i++) {
    string_vector needed = {0};
    dynamic_list_needed(code->images.at[i], &needed);
    VECTOR_EACH (name, needed)
      ok = ok && add_library(code, code->images.at[i], *name, moved, error);
    VECTOR_FREE(needed);
  }
  while (!ok && code->images.count > first)
    image_free(VECTOR_POP(code->images));
  return ok;
}

struct machine_code *machine_code_open(string_vector paths, struct folder_move moved,
                                       struct error *error) {
  struct machine_code *code = xcalloc(1, sizeof *code);
  if (!code_add_files(code, paths, moved, error)) {
    machine_code_free(code);
    return NULL;
  }
  code_list_exports(code);
  return code;
}

void machine_code_free(struct machine_code *code) {
  routines_forget(code);
  VECTOR_EACH (image, code->images)
    image_free(*image);
  VECTOR_FREE(code->images);
  VECTOR_FREE(code->export_list);
  VECTOR_FREE(code->symbols);
  map_free(&code->exports);
  names_free(&code->names);
  free(code);
}

void machine_code_list_files(const struct machine_code *code, string_vector *paths) {
  VECTOR_EACH (image, code->images)
    VECTOR_PUSH(*paths, (*image)->path);
}

bool machine_code_needs_cxx(const struct machine_code *code) { return code->needs_cxx; }

bool machine_code_has_system_library(const struct machine_code *code) {
  VECTOR_EACH (image, code->images)
    if (!(*image)->is_users)
      return true;
  return false;
}

bool machine_code_has_program(const struct machine_code *code) {
  VECTOR_EACH (image, code->images)
    if ((*image)->is_program)
      return true;
  return false;
}

bool machine_code_defines(const struct machine_code *code, const char *name) {
  return code_export(code, name);
}

struct image *code_image_at(const struct machine_code *code, uint64_t address) {
  VECTOR_EACH (image, code->images)
    if (range_holds((*image)->range, address))
      return *image;
  return NULL;
}

struct value code_pointer(const struct machine_code *code, uint64_t address) {
  const struct image *image = code_image_at(code, address);
  const struct segment *segment = image ? image_segment(image, address) : NULL;
  return value_pointer(address, segment ? segment->origin : ORIGIN_NONE);
}

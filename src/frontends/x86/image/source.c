// Names and places for machine code: from DWARF and symbols if it has them, and else offsets.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/x86/code.h"
#include "frontends/x86/image/dwarf.h"
#include "store/sources/module_place.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

// Marks the keys of `link->locations` that are addresses.
#define BY_ADDRESS (UINT64_C(1) << 62)

const char *link_routine_name(struct machine_link *link, struct image *image, uint64_t address) {
  const struct extent *extent = image_extent(image, address);
  return names_adopt(&link->program->names, extent && extent->name
                                                ? link->host.demangle(extent->name)
                                                : xformat("sub_%" PRIx64, address - image->bias));
}

static uint32_t add_location(struct program *program, struct location location) {
  location.file = names_intern(&program->names, location.file);
  location.directory = names_intern(&program->names, location.directory ? location.directory : "");
  location.function = names_intern(&program->names, location.function);
  VECTOR_PUSH(program->locations, location);
  return (uint32_t)program->locations.count - 1;
}

// libdw puts the compiler's folder before a file's name.
static uint32_t add_source_location(struct machine_link *link, const struct image *image,
                                    Dwarf_Die *unit, struct location location) {
  location.directory = entry_text(unit, DW_AT_comp_dir);
  location.file = location.file ? location.file : "";
  location.in_runtime =
      !image->is_users || text_starts_with(location.file, "/usr/include/") ||
      text_starts_with(location.file, "/usr/lib/") || strstr(location.file, "/../include/c++/") ||
      text_starts_with(location.file, "/rustc/") ||
      strstr(location.file, "/runtime/replay/"); // Tine's, which a harness may be linked with
  size_t length = location.directory ? strlen(location.directory) : 0;
  if (length && text_starts_with(location.file, location.directory) && location.file[length] == '/')
    location.file += length + 1;
  return add_location(link->program, location);
}

// Gives the location those of the calls that have been inlined round it.
static void follow_inlining(struct machine_link *link, const struct image *image, Dwarf_Die *unit,
                            Dwarf_Die scope, uint64_t offset, struct location *location) {
  Dwarf_Files *files;
  if (dwarf_getsrcfiles(unit, &files, NULL))
    return;
  while (scope_at(&scope, offset)) {
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
      continue;
    uint64_t *known = map_slot(&link->locations, (uintptr_t)scope.addr | UINT64_C(1) << 63);
    if (!*known)
      *known = add_source_location(
          link, image, unit,
          (struct location){
              .file = dwarf_filesrc(files, entry_number(&scope, DW_AT_call_file), NULL, NULL),
              .function = location->function,
              .line = (uint32_t)entry_number(&scope, DW_AT_call_line),
              .column = (uint32_t)entry_number(&scope, DW_AT_call_column),
              .inlined_at = location->inlined_at});
    location->inlined_at = (uint32_t)*known;
    location->function = entry_text(&scope, DW_AT_name) ? entry_text(&scope, DW_AT_name) : "";
  }
}

// 0 if it has no line.
static uint32_t source_location(struct machine_link *link, struct image *image, uint64_t address,
                                const char *function) {
  Dwarf_Die subprogram, unit;
  if (!image_subprogram(image, address, &subprogram) ||
      !dwarf_diecu(&subprogram, &unit, NULL, NULL))
    return 0;
  Dwarf_Line *row = dwarf_getsrc_die(&unit, address - image->bias);
  int line = 0, column = 0;
  if (!row || dwarf_lineno(row, &line) || dwarf_linecol(row, &column))
    return 0;
  uint64_t key = (uintptr_t)row | UINT64_C(1) << 63;
  if (!map_find(&link->locations, key)) {
    struct location location = {.file = dwarf_linesrc(row, NULL, NULL),
                                .function = function,
                                .line = (uint32_t)line,
                                .column = (uint32_t)column};
    follow_inlining(link, image, &unit, subprogram, address - image->bias, &location);
    map_put(&link->locations, key, add_source_location(link, image, &unit, location));
  }
  return (uint32_t)map_get(&link->locations, key);
}

uint32_t link_known_location(const struct machine_link *link, uint64_t address) {
  return (uint32_t)map_get(&link->locations, address | BY_ADDRESS);
}

bool link_location_is_shared(const struct machine_link *link, uint32_t location,
                             struct range range) {
  MAP_EACH (entry, link->locations)
    if (entry->value == location && entry->key & BY_ADDRESS &&
        !range_holds(range, entry->key ^ BY_ADDRESS))
      return true;
  return false;
}

// A program that was compiled without -g may still hold a library that was compiled with it.
static bool has_own_lines(struct image *image) {
  Dwarf_Die subprogram;
  if (!image->has_sought_main) {
    image->has_sought_main = true;
    image_list_extents(image);
    VECTOR_EACH (extent, image->extents)
      if (extent->name && strcmp(extent->name, "main") == 0)
        image->main_lacks_lines = !image_subprogram(image, extent->range.start, &subprogram);
  }
  return image->subprograms.count && !image->main_lacks_lines;
}

// What the linker adds to a program that has its source's lines does not count.
uint32_t link_location(struct machine_link *link, struct image *image, uint64_t address,
                       const char *function) {
  uint32_t location = link_known_location(link, address);
  if (location)
    return location;
  location = source_location(link, image, address, function);
  if (!location) {
    const struct extent *extent = image_extent(image, address);
    char *module = xformat("%s" MODULE_SUFFIX, file_base_name(image->path));
    char *folder = file_beside(image->path, ".");
    location = add_location(
        link->program,
        (struct location){.file = module,
                          .directory = folder,
                          .function = function,
                          .line = (uint32_t)(address - image->bias),
                          .in_runtime = !image->is_users || (!image->is_static && extent &&
                                                             extent->range.start == image->entry),
                          .is_out_of_focus = has_own_lines(image)});
    free(module);
    free(folder);
  }
  map_put(&link->locations, address | BY_ADDRESS, location);
  return location;
}

// Finds the bytecode for an address that the user names. Many instructions leave none of their own,
// and then another of the same block stands for them.
#include "base/system/file.h"
#include "frontends/x86/flow/routine.h"
#include "store/sources/module_place.h"

#include <inttypes.h>
#include <string.h>

// With no name it is the program, or else the first library. "libz.so" names libz.so.1.2 too.
static struct image *image_named(const struct machine_code *code, const char *module) {
  size_t length = strlen(module);
  VECTOR_EACH (image, code->images)
    if (length ? strcmp(file_base_name((*image)->path), module) == 0 ||
                     file_is_same((*image)->path, module)
               : (*image)->is_program)
      return *image;
  VECTOR_EACH (image, code->images) {
    const char *name = file_base_name((*image)->path);
    if (!length || (strncmp(name, module, length) == 0 && name[length] == '.'))
      return *image;
  }
  return NULL;
}

uint64_t code_address_of_place(const struct machine_code *code, const char *text) {
  uint32_t address;
  char *module = place_read_address(text, &address);
  const struct image *image = module && *module ? image_named(code, module) : NULL;
  free(module);
  return image && image_code(image, address + image->bias) ? address + image->bias : 0;
}

static bool has_code(const struct program *program, uint32_t location) {
  for (size_t i = 0; location && i < program->code.count; i++)
    if (program->code_locations.at[i] == location && program->code.at[i].op != OP_FAULT)
      return true;
  return false;
}

struct search {
  const struct machine_link *link;
  const struct image *image;
  uint64_t address;
  uint64_t holder; // the start of an instruction that the address lies in
  uint32_t location;
};

// The best is a location that only this block has, and then the first from the address on.
static void search_block(struct search *search, struct range block) {
  ZydisDecodedInstruction instruction;
  uint32_t location = 0;
  unsigned best = 0;
  bool is_start = false;
  for (uint64_t at = block.start; at < block.end && decode(search->image, at, &instruction, NULL);
       at += instruction.length) {
    if (range_holds((struct range){at, at + instruction.length}, search->address))
      search->holder = at;
    is_start |= at == search->address;
    uint32_t own = link_known_location(search->link, at);
    if (!has_code(search->link->program, own))
      continue;
    unsigned merit = 1 + is_start + 2 * !link_location_is_shared(search->link, own, block);
    if (merit > best || (merit == best && !is_start)) {
      best = merit;
      location = own;
    }
  }
  if (is_start && !search->location)
    search->location = location;
}

static void search_routine(struct search *search, const struct routine *routine) {
  VECTOR_EACH (block, routine->blocks) {
    struct range range = {block->address, routine->image->range.start + block->place + 1};
    if (block->is_reached && (block->role == ROLE_CODE || block->role == ROLE_CALL) &&
        range.start <= search->address &&
        search->address < range.end + ZYDIS_MAX_INSTRUCTION_LENGTH)
      search_block(search, range);
  }
}

uint32_t machine_locate(struct machine_link *link, const char *module, uint64_t address,
                        struct error *error) {
  const struct image *image = image_named(link->code, module);
  if (!image)
    return fail(error, "the program has no machine code from a file named %s", module);
  struct search search = {link, image, .address = address + image->bias};
  MAP_EACH (entry, link->code->routines) {
    const struct routine *routine = (const struct routine *)entry->value;
    if (routine->image == image && !routine->is_door)
      search_routine(&search, routine);
  }
  const char *name = file_base_name(image->path);
  if (search.location)
    return search.location;
  if (!image_code(image, search.address))
    return fail(error, "%s has no code at 0x%" PRIx64, name, address);
  if (search.holder && search.holder != search.address)
    return fail(error, "0x%" PRIx64 " is inside the instruction of %s that starts at 0x%" PRIx64,
                address, name, search.holder - image->bias);
  return fail(error, "the program can reach no instruction of %s at 0x%" PRIx64, name, address);
}

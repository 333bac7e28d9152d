#include "frontends/x86/fragment/object.h"

#include "base/text.h"

#include <string.h>

struct loader {
  struct fragment_file *file;
  Elf *elf;
  struct map starts; // from the number of a section that is laid out to its address
  struct map values; // from a symbol's number to its address
};

#define SECTIONS_EACH(section, header, elf)                               \
  GElf_Shdr header;                                                       \
  for (Elf_Scn *section = NULL; ((section) = elf_nextscn(elf, section));) \
    if (gelf_getshdr(section, &(header)))

static bool lay_out(struct loader *loader) {
  struct image *image = loader->file->image;
  uint64_t end = FRAGMENT_IMAGE;
  SECTIONS_EACH (section, header, loader->elf) {
    if (header.sh_type != SHT_PROGBITS || (header.sh_flags & (SHF_ALLOC | SHF_WRITE)) != SHF_ALLOC)
      continue;
    end = (end + PAGE_BYTES) & -(uint64_t)PAGE_BYTES;
    map_put(&loader->starts, elf_ndxscn(section), end);
    struct range range = {end, end + header.sh_size};
    VECTOR_PUSH(image->constants, range);
    if (header.sh_flags & SHF_EXECINSTR)
      VECTOR_PUSH(image->code, range);
    end = range.end;
  }
  if (!image->code.count || end > FRAGMENT_SYMBOLS)
    return false;
  image->range = (struct range){FRAGMENT_IMAGE, end};
  image->memory = xreserve(end - FRAGMENT_IMAGE);
  MAP_EACH (start, loader->starts) {
    const Elf_Data *data = elf_rawdata(elf_getscn(loader->elf, start->key), NULL);
    if (data && data->d_size)
      memcpy(image_bytes(image, start->value, data->d_size), data->d_buf, data->d_size);
  }
  return true;
}

static void add_symbol(struct loader *loader, uint64_t index, const GElf_Sym *symbol,
                       const char *name) {
  struct fragment_file *file = loader->file;
  uint64_t start = symbol->st_shndx ? map_get(&loader->starts, symbol->st_shndx) : 0, number;
  if (!symbol->st_shndx && fragment_symbol_address(file->symbols.count + 1) < FRAGMENT_SLOTS) {
    map_put(&loader->values, index, fragment_symbol_address(file->symbols.count));
    VECTOR_PUSH(file->symbols, xstrdup(name));
  }
  if (!start)
    return;
  start += symbol->st_value;
  map_put(&loader->values, index, start);
  if (!text_starts_with(name, FRAGMENT_PREFIX))
    return;
  name += strlen(FRAGMENT_PREFIX);
  if (!text_read_number(&name, &number) || number > file->image->range.end - FRAGMENT_IMAGE)
    return;
  while (file->functions.count <= number)
    VECTOR_PUSH(file->functions, (struct range){0});
  file->functions.at[number] = (struct range){start, start + symbol->st_size};
}

static void read_symbols(struct loader *loader) {
  SECTIONS_EACH (section, header, loader->elf) {
    Elf_Data *data = header.sh_type == SHT_SYMTAB ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
      const char *name = elf_strptr(loader->elf, header.sh_link, symbol.st_name);
      add_symbol(loader, (uint64_t)i, &symbol, name ? name : "");
    }
  }
}

// Only 64-bit code has addends, and addresses data from its own place.
static void relocate(struct loader *loader) {
  SECTIONS_EACH (section, header, loader->elf) {
    bool has_addends = header.sh_type == SHT_RELA;
    uint64_t start =
        has_addends || header.sh_type == SHT_REL ? map_get(&loader->starts, header.sh_info) : 0;
    Elf_Data *data = start ? elf_getdata(section, NULL) : NULL;
    GElf_Rel plain;
    for (int i = 0; data && !has_addends && gelf_getrel(data, i, &plain); i++)
      VECTOR_PUSH(loader->file->unlinked, start + plain.r_offset);
    GElf_Rela entry;
    for (int i = 0; data && has_addends && gelf_getrela(data, i, &entry); i++) {
      uint64_t place = start + entry.r_offset, type = GELF_R_TYPE(entry.r_info);
      uint64_t target = map_get(&loader->values, GELF_R_SYM(entry.r_info));
      uint32_t distance = (uint32_t)(target + (uint64_t)entry.r_addend - place);
      uint8_t *bytes = image_bytes(loader->file->image, place, sizeof distance);
      if (bytes && target && (type == R_X86_64_PC32 || type == R_X86_64_PLT32) &&
          (target < FRAGMENT_SYMBOLS || llabs(entry.r_addend) < SYMBOL_STRIDE / 4))
        memcpy(bytes, &distance, sizeof distance);
      else
        VECTOR_PUSH(loader->file->unlinked, place);
    }
  }
}

// Data that lacks a relocation must not be read as a constant.
static void forget_unlinked_constants(struct fragment_file *file) {
  VECTOR_EACH (range, file->image->constants)
    VECTOR_EACH (place, file->unlinked)
      if (range_holds(*range, *place))
        range->end = *place;
}

struct fragment_file *fragment_file_open(byte_vector *object) {
  elf_version(EV_CURRENT);
  struct fragment_file *file = xcalloc(1, sizeof *file);
  struct loader loader = {.file = file, .elf = elf_memory((char *)object->at, object->count)};
  file->image = xmalloc(sizeof *file->image);
  *file->image = (struct image){.is_movable = true,
                                .is_32_bit = gelf_getclass(loader.elf) == ELFCLASS32,
                                .has_extents = true,
                                .has_variables = true,
                                .has_sought_dwarf = true};
  bool is_good = lay_out(&loader);
  if (is_good) {
    read_symbols(&loader);
    relocate(&loader);
    forget_unlinked_constants(file);
  }
  map_free(&loader.starts);
  map_free(&loader.values);
  elf_end(loader.elf);
  if (is_good)
    return file;
  fragment_file_free(file);
  return NULL;
}

void fragment_file_free(struct fragment_file *file) {
  image_free(file->image);
  VECTOR_EACH (name, file->symbols)
    free(*name);
  VECTOR_FREE(file->symbols);
  VECTOR_FREE(file->functions);
  VECTOR_FREE(file->unlinked);
  free(file);
}

// Reads what the dynamic linker reads: symbols, relocations and constructors.
#include "frontends/x86/image/image.h"

#include <string.h>

static uint64_t next_entry(const struct image *image, int64_t tag, uint64_t from) {
  for (uint64_t at = from; at < image->dynamic.end && image_number(image, at, 8);
       at += sizeof(Elf64_Dyn))
    if (image_number(image, at, 8) == (uint64_t)tag)
      return at;
  return 0;
}

uint64_t dynamic_value(const struct image *image, int64_t tag) {
  uint64_t entry = next_entry(image, tag, image->dynamic.start);
  return entry ? image_number(image, entry + 8, 8) : 0;
}

static uint64_t dynamic_address(const struct image *image, int64_t tag) {
  uint64_t value = dynamic_value(image, tag);
  return value ? value + image->bias : 0;
}

const char *dynamic_text(const struct image *image, uint64_t offset) {
  uint64_t address = dynamic_address(image, DT_STRTAB) + offset;
  const char *text = (const char *)image_bytes(image, address, 1);
  return text && memchr(text, 0, image->range.end - address) ? text : "";
}

void dynamic_list_needed(const struct image *image, string_vector *names) {
  for (uint64_t at = image->dynamic.start; (at = next_entry(image, DT_NEEDED, at));
       at += sizeof(Elf64_Dyn))
    VECTOR_PUSH(*names, dynamic_text(image, image_number(image, at + 8, 8)));
}

// Nothing says how many there are, but the last chain of the hash table ends with the last.
static uint64_t count_hashed_symbols(const struct image *image) {
  uint64_t table = dynamic_address(image, DT_GNU_HASH);
  if (!table)
    return image_number(image, dynamic_address(image, DT_HASH) + 4, 4);
  uint64_t bucket_count = image_number(image, table, 4), first = image_number(image, table + 4, 4);
  uint64_t buckets = table + 16 + 8 * image_number(image, table + 8, 4), last = 0;
  for (uint64_t i = 0; i < bucket_count && image_bytes(image, buckets + 4 * i, 4); i++)
    last = max_u64(last, image_number(image, buckets + 4 * i, 4));
  if (last < first)
    return 0;
  uint64_t link = buckets + 4 * (bucket_count + last - first);
  for (; image_bytes(image, link, 4) && !(image_number(image, link, 4) & 1); link += 4)
    last++;
  return last + 1;
}

static bool read_relocations(struct image *image, int64_t tag, int64_t size_tag) {
  uint64_t size = dynamic_value(image, size_tag);
  const uint8_t *bytes = image_bytes(image, dynamic_address(image, tag), size);
  for (uint64_t at = 0; bytes && at + sizeof(Elf64_Rela) <= size; at += sizeof(Elf64_Rela)) {
    Elf64_Rela relocation;
    memcpy(&relocation, bytes + at, sizeof relocation);
    relocation.r_offset += image->bias;
    VECTOR_PUSH(image->relocations, relocation);
  }
  return bytes || !size;
}

static void add_relative(struct image *image, uint64_t address) {
  VECTOR_PUSH(image->relocations,
              (Elf64_Rela){address, R_X86_64_RELATIVE, (int64_t)image_number(image, address, 8)});
}

// An even word is an address, and an odd one has a bit for each of the next 63.
static bool read_packed_relocations(struct image *image) {
  uint64_t table = dynamic_address(image, DT_RELR), size = dynamic_value(image, DT_RELRSZ);
  if (size && !image_bytes(image, table, size))
    return false;
  for (uint64_t at = 0, next = 0; at < size; at += 8) {
    uint64_t word = image_number(image, table + at, 8);
    if (!(word & 1))
      add_relative(image, word + image->bias);
    for (unsigned bit = 1; word & 1 && bit < 64; bit++)
      if (word >> bit & 1)
        add_relative(image, next + 8 * (uint64_t)(bit - 1));
    next = word & 1 ? next + 8 * UINT64_C(63) : word + image->bias + 8;
  }
  return true;
}

bool dynamic_read(struct image *image, struct error *error) {
  if (image->dynamic.end != image->dynamic.start &&
      !image_bytes(image, image->dynamic.start, image->dynamic.end - image->dynamic.start))
    return image_is_damaged(image, "dynamic section", error);
  if (!read_relocations(image, DT_RELA, DT_RELASZ) ||
      !read_relocations(image, DT_JMPREL, DT_PLTRELSZ) || !read_packed_relocations(image))
    return image_is_damaged(image, "relocations", error);
  uint64_t count = count_hashed_symbols(image);
  VECTOR_EACH (relocation, image->relocations) {
    if (relocation->r_info && !image_bytes(image, relocation->r_offset, 1))
      return image_is_damaged(image, "relocations", error);
    count = max_u64(count, ELF64_R_SYM(relocation->r_info) + 1);
  }
  const uint8_t *symbols =
      image_bytes(image, dynamic_address(image, DT_SYMTAB), count * sizeof(Elf64_Sym));
  if (count && !symbols)
    return image_is_damaged(image, "symbols", error);
  VECTOR_RESERVE(image->symbols, count);
  if (count)
    memcpy(image->symbols.at, symbols, count * sizeof(Elf64_Sym));
  image->symbols.count = count;
  return true;
}

// Of a symbol's versions, the default one is taken.
bool dynamic_exports(const struct image *image, size_t index) {
  enum { IS_HIDDEN = 0x8000 };
  const Elf64_Sym *symbol = &image->symbols.at[index];
  uint64_t versions = dynamic_address(image, DT_VERSYM);
  return symbol->st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL &&
         !(versions && image_number(image, versions + 2 * index, 2) & IS_HIDDEN);
}

static void list_array(const struct image *image, int64_t tag, int64_t size_tag,
                       address_vector *functions) {
  uint64_t start = dynamic_address(image, tag), size = dynamic_value(image, size_tag);
  for (uint64_t at = 0; at < size && image_bytes(image, start + at, 8); at += 8)
    if (image_number(image, start + at, 8) + 1 > 1)
      VECTOR_PUSH(*functions, image_number(image, start + at, 8));
}

void dynamic_list_initializers(const struct image *image, bool are_destructors,
                               address_vector *functions) {
  uint64_t single = dynamic_address(image, are_destructors ? DT_FINI : DT_INIT);
  if (!are_destructors)
    list_array(image, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ, functions);
  if (single)
    VECTOR_PUSH(*functions, single);
  list_array(image, are_destructors ? DT_FINI_ARRAY : DT_INIT_ARRAY,
             are_destructors ? DT_FINI_ARRAYSZ : DT_INIT_ARRAYSZ, functions);
}

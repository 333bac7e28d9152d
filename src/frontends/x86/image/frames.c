// Reads the tables for unwinding, which stripping leaves. They say where functions start and end,
// and where exceptions land.
#include "frontends/x86/image/image.h"

#include <dwarf.h>
#include <string.h>

// Past the end of the image it reads zeros.
struct reader {
  const struct image *image;
  uint64_t at;
};

static uint64_t read_fixed(struct reader *reader, unsigned size) {
  reader->at += size;
  return image_number(reader->image, reader->at - size, size);
}

static uint64_t read_leb(struct reader *reader, bool is_signed) {
  uint64_t number = 0, byte;
  unsigned shift = 0;
  do {
    byte = read_fixed(reader, 1);
    number |= (byte & 0x7f) << shift;
    shift += 7;
  } while (byte & 0x80 && shift < 64);
  return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

static unsigned size_of(unsigned encoding) {
  unsigned format = encoding & 7;
  return format == DW_EH_PE_udata2 ? 2 : format == DW_EH_PE_udata4 ? 4 : 8;
}

static uint64_t read_encoded(struct reader *reader, unsigned encoding) {
  uint64_t place = reader->at, number;
  unsigned unused = 64 - 8 * size_of(encoding);
  if ((encoding & 7) == DW_EH_PE_uleb128)
    number = read_leb(reader, encoding & DW_EH_PE_signed);
  else if (encoding & DW_EH_PE_signed)
    number = (uint64_t)((int64_t)(read_fixed(reader, size_of(encoding)) << unused) >> unused);
  else
    number = read_fixed(reader, size_of(encoding));
  number += number && (encoding & 0x70) == DW_EH_PE_pcrel ? place : 0;
  return number && encoding & DW_EH_PE_indirect ? image_number(reader->image, number, 8) : number;
}

static struct reader reader_at(const struct image *image, const uint8_t *bytes) {
  return (struct reader){image, image->range.start + (uint64_t)(bytes - image->memory)};
}

// The encodings of a function's address and, 8 bits up, of its handlers'.
static uint64_t read_encodings(const struct image *image, const Dwarf_CIE *common) {
  uint64_t code = DW_EH_PE_absptr, handlers = DW_EH_PE_omit;
  if (*common->augmentation == 'z' && common->augmentation_data) {
    struct reader reader = reader_at(image, common->augmentation_data);
    for (const char *letter = common->augmentation; *letter; letter++)
      if (*letter == 'R')
        code = read_fixed(&reader, 1);
      else if (*letter == 'L')
        handlers = read_fixed(&reader, 1);
      else if (*letter == 'P')
        read_encoded(&reader, (unsigned)read_fixed(&reader, 1));
  }
  return handlers << 8 | code;
}

static void add_described(struct image *image, const Dwarf_FDE *description, uint64_t encodings) {
  struct reader reader = reader_at(image, description->start);
  struct extent extent = {.range.start = read_encoded(&reader, encodings & 0xff)};
  extent.range.end = extent.range.start + read_encoded(&reader, encodings & 0xf);
  if (encodings >> 8 != DW_EH_PE_omit && read_leb(&reader, false))
    extent.handlers = read_encoded(&reader, (unsigned)encodings >> 8);
  VECTOR_PUSH(image->extents, extent);
}

static Elf_Scn *next_section(const struct image *image, Elf_Scn *section, GElf_Shdr *header) {
  section = elf_nextscn(image->elf, section);
  return section && gelf_getshdr(section, header) ? section : NULL;
}

static uint64_t find_frames(const struct image *image) {
  if (image->frame_index) {
    struct reader reader = {image, image->frame_index + 4};
    return read_encoded(&reader, (unsigned)image_number(image, image->frame_index + 1, 1));
  }
  size_t names = 0;
  GElf_Shdr header;
  elf_getshdrstrndx(image->elf, &names);
  for (Elf_Scn *section = NULL; (section = next_section(image, section, &header));) {
    const char *name = elf_strptr(image->elf, names, header.sh_name);
    if (name && strcmp(name, ".eh_frame") == 0)
      return header.sh_addr + image->bias;
  }
  return 0;
}

static void list_described(struct image *image) {
  uint64_t start = find_frames(image);
  Elf_Data data = {.d_buf = image_bytes(image, start, 1), .d_size = image->range.end - start};
  struct map encodings = {0};
  Dwarf_CFI_Entry entry;
  for (Dwarf_Off at = 0, next; data.d_buf && image_number(image, start + at, 4) &&
                               !dwarf_next_cfi(image->file.at, &data, true, at, &next, &entry);
       at = next)
    if (dwarf_cfi_cie_p(&entry))
      map_put(&encodings, at + 1, read_encodings(image, &entry.cie));
    else if (entry.fde.CIE_pointer < at && map_find(&encodings, entry.fde.CIE_pointer + 1))
      add_described(image, &entry.fde, map_get(&encodings, entry.fde.CIE_pointer + 1));
  map_free(&encodings);
}

static void add_named(struct image *image, const Elf64_Sym *symbol, const char *name) {
  uint64_t start = symbol->st_value + image->bias;
  if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF && name && *name)
    VECTOR_PUSH(image->extents, (struct extent){{start, start + symbol->st_size}, .name = name});
}

void image_visit_symbols(struct image *image,
                         void (*visit)(struct image *image, const Elf64_Sym *symbol,
                                       const char *name)) {
  VECTOR_EACH (symbol, image->symbols)
    visit(image, symbol, dynamic_text(image, symbol->st_name));
  GElf_Shdr header;
  GElf_Sym symbol;
  for (Elf_Scn *section = NULL; (section = next_section(image, section, &header));) {
    Elf_Data *data = header.sh_type == SHT_SYMTAB ? elf_getdata(section, NULL) : NULL;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++)
      visit(image, &symbol, elf_strptr(image->elf, header.sh_link, symbol.st_name));
  }
}

// Of a function's names, the plainest comes last.
static int compare_extents(const void *left, const void *right) {
  const struct extent *a = left, *b = right;
  if (a->range.start != b->range.start)
    return a->range.start < b->range.start ? -1 : 1;
  if (!a->name || !b->name)
    return !b->name - !a->name;
  int longer = (int)strlen(b->name) - (int)strlen(a->name);
  return longer ? longer : strcmp(a->name, b->name);
}

void image_list_extents(struct image *image) {
  if (image->has_extents)
    return;
  image->has_extents = true;
  list_described(image);
  image_visit_symbols(image, add_named);
  if (image->extents.count)
    qsort(image->extents.at, image->extents.count, sizeof *image->extents.at, compare_extents);
  struct extent *last = NULL;
  VECTOR_EACH (extent, image->extents) {
    const struct range *code = image_code(image, extent->range.start);
    if (!code || extent->range.end < extent->range.start || extent->range.end > code->end)
      continue;
    if (last && last->range.start == extent->range.start) {
      last->range.end = max_u64(last->range.end, extent->range.end);
      last->name = extent->name;
    } else {
      last = last ? last + 1 : image->extents.at;
      *last = *extent;
    }
  }
  image->extents.count = last ? (size_t)(last + 1 - image->extents.at) : 0;
}

// One whose size is not known holds only its start.
const struct extent *image_extent(struct image *image, uint64_t address) {
  image_list_extents(image);
  size_t low = 0;
  for (size_t high = image->extents.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (image->extents.at[middle].range.start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  const struct extent *extent = low ? &image->extents.at[low - 1] : NULL;
  return extent && (address < extent->range.end || address == extent->range.start) ? extent : NULL;
}

// The caller frees it. NULL if nothing is said of the address.
static Dwarf_Frame *frame_at(struct image *image, uint64_t address) {
  if (!image->frames)
    image->frames = dwarf_getcfi_elf(image->elf);
  Dwarf_Frame *frame;
  return !image->frames || dwarf_cfi_addrframe(image->frames, address - image->bias, &frame)
             ? NULL
             : frame;
}

bool image_stack_depth(struct image *image, uint64_t address, int64_t *offset) {
  enum { STACK_POINTER = 7 };
  Dwarf_Frame *frame = frame_at(image, address);
  Dwarf_Op *rule;
  size_t length;
  bool is_known = frame && !dwarf_frame_cfa(frame, &rule, &length) && length == 1 &&
                  rule->atom == DW_OP_bregx && rule->number == STACK_POINTER;
  if (is_known)
    *offset = (int64_t)(8 - rule->number2);
  free(frame);
  return is_known;
}

bool image_saves_result(struct image *image, uint64_t address) {
  Dwarf_Frame *frame = frame_at(image, address);
  Dwarf_Op room[3], *rule;
  size_t length;
  bool saves = frame && !dwarf_frame_register(frame, 0, room, &rule, &length) && length;
  free(frame);
  return saves;
}

// The types are numbered from 1, backwards from `end`. The lists of them follow it.
struct type_table {
  uint64_t end;
  unsigned encoding;
};

static void add_type(const struct image *image, struct landing *landing, struct type_table table,
                     uint64_t number) {
  struct reader reader = {image, table.end - number * size_of(table.encoding)};
  VECTOR_PUSH(landing->types, read_encoded(&reader, table.encoding));
}

static void read_actions(struct reader reader, struct landing *landing, struct type_table table) {
  enum { MOST_CLAUSES = 1024 };
  for (uint64_t next = 1, turns = 0; next && turns < MOST_CLAUSES; turns++) {
    struct clause clause = {(int64_t)read_leb(&reader, true), (uint32_t)landing->types.count, 0};
    struct reader list = {reader.image, table.end + ~(uint64_t)clause.selector};
    if (clause.selector > 0)
      add_type(reader.image, landing, table, (uint64_t)clause.selector);
    for (uint64_t number; clause.selector < 0 && landing->types.count < MOST_CLAUSES &&
                          (number = read_leb(&list, false));)
      add_type(reader.image, landing, table, number);
    clause.type_count = (uint32_t)landing->types.count - clause.first_type;
    landing->cleans_up |= !clause.selector;
    if (clause.selector) {
      landing->clauses = xrealloc(landing->clauses, ++landing->clause_count * sizeof clause);
      landing->clauses[landing->clause_count - 1] = clause;
    }
    next = read_leb(&(struct reader){reader.image, reader.at}, true);
    reader.at += next;
  }
}

struct landing image_landing(struct image *image, uint64_t call) {
  const struct extent *extent = image_extent(image, call);
  if (!extent || !extent->handlers)
    return (struct landing){0};
  struct reader reader = {image, extent->handlers};
  unsigned encoding = (unsigned)read_fixed(&reader, 1);
  uint64_t pads = encoding == DW_EH_PE_omit ? extent->range.start : read_encoded(&reader, encoding);
  struct type_table table = {.encoding = (unsigned)read_fixed(&reader, 1)};
  table.end = table.encoding == DW_EH_PE_omit ? 0 : read_leb(&reader, false);
  table.end += reader.at;
  encoding = (unsigned)read_fixed(&reader, 1);
  uint64_t actions = read_leb(&reader, false);
  actions += reader.at;
  while (reader.at < actions && image_bytes(image, reader.at, 1)) {
    uint64_t start = extent->range.start + read_encoded(&reader, encoding);
    uint64_t size = read_encoded(&reader, encoding), pad = read_encoded(&reader, encoding);
    uint64_t action = read_leb(&reader, false);
    if (call - start >= size)
      continue;
    struct landing landing = {.pad = pad ? pads + pad : 0, .cleans_up = !action};
    if (pad && action)
      read_actions((struct reader){image, actions + action - 1}, &landing, table);
    return landing;
  }
  return (struct landing){.terminates = true};
}

void landing_free(struct landing *landing) {
  free(landing->clauses);
  VECTOR_FREE(landing->types);
}

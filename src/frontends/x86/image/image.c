// Reads the program headers, which are all that running a file takes.
#include "frontends/x86/image/image.h"

#include "base/system/file.h"

#include <string.h>

enum { PAGE = 4096, LARGEST_IMAGE = 1 << 30 };

static uint64_t page_start(uint64_t address) { return address & -(uint64_t)PAGE; }
static uint64_t page_end(uint64_t address) { return page_start(address + PAGE - 1); }

bool image_is_damaged(const struct image *image, const char *part, struct error *error) {
  return fail(error, "%s is a damaged ELF file: its %s cannot be read", image->path, part);
}

static bool check_header(struct image *image, struct error *error) {
  struct span file = {image->file.at, image->file.count};
  if (!elf_has_magic(file))
    return elf_check_format(image->path, file, error) &&
           fail(error, "%s is no ELF file", image->path);
  GElf_Ehdr header;
  if (!image->elf || !gelf_getehdr(image->elf, &header))
    return image_is_damaged(image, "header", error);
  const char *processor = elf_processor(file);
  if (processor)
    return fail(error, "%s is for %s, and Tine runs machine code only for x86-64", image->path,
                processor);
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
    return fail(error, "%s is %s", image->path,
                header.e_type == ET_REL ? "an object; link it into a program or a shared library"
                                        : "neither a program nor a shared library");
  size_t count;
  if (elf_getphdrnum(image->elf, &count) || !count)
    return image_is_damaged(image, "program headers", error);
  image->is_movable = header.e_type == ET_DYN;
  image->entry = header.e_entry;
  image->headers = header.e_phoff;
  image->header_count = count;
  return true;
}

struct image *image_open(const char *path, struct error *error) {
  struct image *image = xcalloc(1, sizeof *image);
  image->path = path;
  elf_version(EV_CURRENT);
  if (file_read(path, &image->file, error)) {
    image->elf = elf_memory((char *)image->file.at, image->file.count);
    if (check_header(image, error))
      return image;
  }
  image_free(image);
  return NULL;
}

void image_free(struct image *image) {
  dwarf_end(image->dwarf);
  dwarf_cfi_end(image->frames);
  elf_end(image->elf);
  VECTOR_FREE(image->file);
  if (image->memory)
    unreserve(image->memory, image->range.end - image->range.start);
  VECTOR_FREE(image->segments);
  VECTOR_FREE(image->code);
  VECTOR_FREE(image->constants);
  VECTOR_FREE(image->symbols);
  VECTOR_FREE(image->relocations);
  VECTOR_FREE(image->extents);
  VECTOR_FREE(image->variables);
  VECTOR_FREE(image->subprograms);
  free(image);
}

uint8_t *image_bytes(const struct image *image, uint64_t address, uint64_t count) {
  return range_holds(image->range, address) && count <= image->range.end - address
             ? image->memory + (address - image->range.start)
             : NULL;
}

uint64_t image_number(const struct image *image, uint64_t address, unsigned count) {
  uint64_t number = 0;
  const uint8_t *bytes = image_bytes(image, address, count);
  if (bytes)
    memcpy(&number, bytes, count);
  return number;
}

struct segment *image_segment(const struct image *image, uint64_t address) {
  VECTOR_EACH (segment, image->segments)
    if (range_holds(segment->range, address))
      return segment;
  return NULL;
}

const struct range *image_code(const struct image *image, uint64_t address) {
  VECTOR_EACH (range, image->code)
    if (range_holds(*range, address))
      return range;
  return NULL;
}

bool image_is_constant(const struct image *image, uint64_t address, uint64_t count) {
  VECTOR_EACH (range, image->constants)
    if (range_holds(*range, address))
      return count <= range->end - address;
  return false;
}

// The segments must rise, and lie within the file.
static bool measure(struct image *image, struct range *whole, uint64_t *alignment) {
  *whole = (struct range){0};
  for (size_t i = 0; i < image->header_count; i++) {
    GElf_Phdr header;
    if (!gelf_getphdr(image->elf, (int)i, &header))
      return false;
    if (header.p_type != PT_LOAD || !(header.p_memsz | header.p_filesz))
      continue;
    if (header.p_vaddr < whole->end || (header.p_vaddr | header.p_memsz) >> 47 ||
        header.p_filesz > header.p_memsz || header.p_filesz > image->file.count ||
        (header.p_filesz && header.p_offset > image->file.count - header.p_filesz))
      return false;
    whole->start = whole->end ? whole->start : page_start(header.p_vaddr);
    whole->end = header.p_vaddr + header.p_memsz;
    if (!(header.p_align & (header.p_align - 1)) && header.p_align < LARGEST_IMAGE)
      *alignment = max_u64(*alignment, header.p_align);
  }
  whole->end = page_end(whole->end);
  return whole->end;
}

// Where two segments share a page, the later one has it.
static void add_pages(struct image *image, struct range range, uint64_t zeros_start,
                      bool is_writable) {
  struct segment *last = image->segments.count ? &VECTOR_LAST(image->segments) : NULL;
  if (range.start >= range.end)
    return;
  if (image->segments.count && last->range.end >= range.start && last->is_writable == is_writable) {
    last->range.end = range.end;
    last->zeros_start = zeros_start;
    return;
  }
  if (image->segments.count && last->range.end > range.start) {
    last->range.end = range.start;
    last->zeros_start = min_u64(last->zeros_start, range.start);
  }
  VECTOR_PUSH(image->segments, (struct segment){range, max_u64(zeros_start, range.start),
                                                .is_writable = is_writable});
}

// A program that relocates itself does so before it protects its constants.
static void add_segment(struct image *image, const GElf_Phdr *header, bool has_late_writes) {
  uint64_t start = header->p_vaddr + image->bias, zeros = page_end(start + header->p_filesz);
  struct range pages = {page_start(start), page_end(start + header->p_memsz)};
  uint64_t border = page_start(image->relocated_constants.end);
  if (!has_late_writes && image->relocated_constants.start == start && border <= pages.end) {
    add_pages(image, (struct range){pages.start, border}, border, false);
    pages.start = max_u64(pages.start, border);
  }
  add_pages(image, pages, zeros, header->p_flags & PF_W);
}

static void read_header(struct image *image, const GElf_Phdr *header) {
  uint64_t start = header->p_vaddr + image->bias;
  struct range range = {start, start + header->p_memsz};
  switch (header->p_type) {
  case PT_INTERP: image->is_static = false; break;
  case PT_DYNAMIC: image->dynamic = range; break;
  case PT_GNU_RELRO: image->relocated_constants = range; break;
  case PT_GNU_EH_FRAME: image->frame_index = start; break;
  case PT_TLS:
    image->thread_data = (struct thread_data){start, header->p_filesz, header->p_memsz,
                                              .alignment = max_u64(header->p_align, 1)};
    break;
  case PT_LOAD:
    if (header->p_filesz)
      memcpy(image_bytes(image, start, 0), image->file.at + header->p_offset, header->p_filesz);
    if (!(header->p_flags & PF_W) && header->p_memsz)
      VECTOR_PUSH(image->constants, range);
    if ((header->p_flags & (PF_W | PF_X)) == PF_X && header->p_memsz)
      VECTOR_PUSH(image->code, range);
    break;
  default: break;
  }
}

static bool has_resolvers(const struct image *image) {
  VECTOR_EACH (relocation, image->relocations)
    if (ELF64_R_TYPE(relocation->r_info) == R_X86_64_IRELATIVE)
      return true;
  VECTOR_EACH (symbol, image->symbols)
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
      return true;
  return false;
}

static bool thread_data_is_sound(const struct image *image) {
  const struct thread_data *data = &image->thread_data;
  return data->stored <= data->size && data->size < LARGEST_IMAGE && data->alignment <= PAGE &&
         !(data->alignment & (data->alignment - 1)) &&
         (!data->stored || image_bytes(image, data->start, data->stored));
}

bool image_load(struct image *image, uint64_t lowest, struct error *error) {
  enum { FIRST_ADDRESS = 0x10000, ADDRESS_BITS = 40 };
  uint64_t alignment = PAGE;
  struct range whole;
  if (!measure(image, &whole, &alignment))
    return image_is_damaged(image, "segments", error);
  if (whole.end - whole.start > LARGEST_IMAGE)
    return fail(error, "%s takes over 1 GB of memory, which is more than Tine allows", image->path);
  if (!image->is_movable && (whole.start < FIRST_ADDRESS || whole.end >> ADDRESS_BITS))
    return fail(error, "%s must be loaded at an address that Tine does not offer", image->path);
  image->bias = image->is_movable ? ((lowest + alignment - 1) & -alignment) - whole.start : 0;
  image->range = (struct range){whole.start + image->bias, whole.end + image->bias};
  image->memory = xreserve(whole.end - whole.start);
  image->entry += image->bias;
  image->headers += image->range.start;
  image->is_static = true;
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(image->elf, i, &header); i++)
    read_header(image, &header);
  if (!thread_data_is_sound(image))
    return image_is_damaged(image, "thread-local data", error);
  if (!dynamic_read(image, error))
    return false;
  image->is_program = !image->is_movable || dynamic_value(image, DT_FLAGS_1) & DF_1_PIE ||
                      (!image->is_static && !dynamic_value(image, DT_SONAME));
  image->is_static &= image->is_program;
  bool has_late_writes = image->is_static || has_resolvers(image);
  for (int i = 0; gelf_getphdr(image->elf, i, &header); i++)
    if (header.p_type == PT_LOAD && header.p_memsz)
      add_segment(image, &header, has_late_writes);
  return !image->is_program || image_segment(image, image->entry) ||
         image_is_damaged(image, "entry point", error);
}

struct image *image_open_alone(const char *path, struct error *error) {
  struct image *image = image_open(path, error);
  if (!image || image_load(image, UINT64_C(1) << 32, error))
    return image;
  image_free(image);
  return NULL;
}

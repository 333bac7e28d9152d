// Reads and renames ELF sections. Every offset in a file is checked, since any file may be given.
#include "frontends/elf/elf.h"

#include "base/system/file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct elf {
  struct span file;
  bool wide;
  unsigned type;
  uint64_t table, count, names; // where the section headers are, how many, and which has the names
};

static bool holds(struct span file, uint64_t offset, uint64_t size) {
  return offset <= file.count && size <= file.count - offset;
}

// 0 past the end.
static uint64_t read_number(struct span file, uint64_t offset, size_t size) {
  uint64_t number = 0;
  if (holds(file, offset, size))
    memcpy(&number, file.at + offset, size);
  return number;
}

#define SIZE_OF(elf, type) ((elf)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define OFFSET_OF(elf, type, field) \
  ((elf)->wide ? offsetof(Elf64_##type, field) : offsetof(Elf32_##type, field))
#define WIDTH_OF(elf, type, field) \
  ((elf)->wide ? sizeof((Elf64_##type){0}.field) : sizeof((Elf32_##type){0}.field))
#define FIELD(elf, start, type, field) \
  read_number((elf)->file, (start) + OFFSET_OF(elf, type, field), WIDTH_OF(elf, type, field))

static uint64_t header_offset(const struct elf *elf, uint64_t section) {
  return elf->table + section * SIZE_OF(elf, Shdr);
}

#define SECTION(elf, section, field) FIELD(elf, header_offset(elf, section), Shdr, field)

bool elf_has_magic(struct span file) {
  return file.count >= SELFMAG && memcmp(file.at, ELFMAG, SELFMAG) == 0;
}

const char *elf_processor(struct span file) {
  unsigned machine = (unsigned)read_number(file, offsetof(Elf64_Ehdr, e_machine), 2);
  bool is_big = read_number(file, EI_DATA, 1) == ELFDATA2MSB;
  switch (is_big ? __builtin_bswap16((uint16_t)machine) : machine) {
  case EM_X86_64: return read_number(file, EI_CLASS, 1) == ELFCLASS64 && !is_big ? NULL : "x32";
  case EM_386: return "32-bit x86";
  case EM_ARM: return "32-bit ARM";
  case EM_AARCH64: return "AArch64";
  case EM_RISCV: return "RISC-V";
  case EM_MIPS: return "MIPS";
  case EM_PPC:
  case EM_PPC64: return "PowerPC";
  default: return "another processor";
  }
}

static const char *foreign_format(struct span file) {
  static const char *const mach_o[] = {"\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"};
  for (size_t i = 0; file.count >= 4 && i < COUNT_OF(mach_o); i++)
    if (memcmp(file.at, mach_o[i], 4) == 0)
      return "a Mach-O file, for macOS";
  return file.count >= 2 && memcmp(file.at, "MZ", 2) == 0 ? "a PE file, for Windows" : NULL;
}

bool elf_check_format(const char *path, struct span file, struct error *error) {
  const char *format = foreign_format(file);
  return !format || fail(error, "%s is %s, and Tine runs only ELF files for Linux", path, format);
}

static bool elf_open(struct elf *elf, struct span file) {
  *elf = (struct elf){.file = file};
  if (file.count < sizeof(Elf64_Ehdr) || !elf_has_magic(file) || file.at[EI_DATA] != ELFDATA2LSB)
    return false;
  elf->wide = file.at[EI_CLASS] == ELFCLASS64;
  elf->type = (unsigned)FIELD(elf, 0, Ehdr, e_type);
  elf->table = FIELD(elf, 0, Ehdr, e_shoff);
  elf->count = FIELD(elf, 0, Ehdr, e_shnum);
  elf->names = FIELD(elf, 0, Ehdr, e_shstrndx);
  // Numbers that are too large for the file's header are in the first section's.
  if (elf->table && !elf->count)
    elf->count = SECTION(elf, 0, sh_size);
  if (elf->names == SHN_XINDEX)
    elf->names = SECTION(elf, 0, sh_link);
  return elf->count < file.count && holds(file, elf->table, elf->count * SIZE_OF(elf, Shdr));
}

static struct span section_contents(const struct elf *elf, uint64_t section) {
  uint64_t offset = SECTION(elf, section, sh_offset), size = SECTION(elf, section, sh_size);
  if (section >= elf->count || SECTION(elf, section, sh_type) == SHT_NOBITS ||
      !holds(elf->file, offset, size))
    return (struct span){0};
  return (struct span){elf->file.at + offset, size};
}

static const char *string_at(const struct elf *elf, uint64_t section, uint64_t offset) {
  struct span strings = section_contents(elf, section);
  bool ends = offset < strings.count && memchr(strings.at + offset, 0, strings.count - offset);
  return ends ? (const char *)strings.at + offset : "";
}

// The first section of that name after `previous`, or 0.
static uint64_t next_section(const struct elf *elf, uint64_t previous, const char *name) {
  for (uint64_t section = previous + 1; section < elf->count; section++)
    if (strcmp(string_at(elf, elf->names, SECTION(elf, section, sh_name)), name) == 0)
      return section;
  return 0;
}

static void find_dynamic_values(const struct elf *elf, uint64_t section, int tag,
                                u32_vector *values) {
  uint64_t start = SECTION(elf, section, sh_offset);
  uint64_t end = start + section_contents(elf, section).count;
  for (uint64_t entry = start; section && entry < end; entry += SIZE_OF(elf, Dyn))
    if (FIELD(elf, entry, Dyn, d_tag) == (uint64_t)tag)
      VECTOR_PUSH(*values, (uint32_t)FIELD(elf, entry, Dyn, d_un));
}

static bool is_marked_as_program(const struct elf *elf) {
  u32_vector flags = {0};
  find_dynamic_values(elf, next_section(elf, 0, ".dynamic"), DT_FLAGS_1, &flags);
  bool marked = flags.count && flags.at[0] & DF_1_PIE;
  VECTOR_FREE(flags);
  return marked || next_section(elf, 0, ".interp");
}

enum elf_kind elf_kind_of(struct span file) {
  struct elf elf;
  if (!elf_open(&elf, file))
    return ELF_NONE;
  if (elf.type == ET_REL)
    return ELF_OBJECT;
  return elf.type == ET_DYN && !is_marked_as_program(&elf) ? ELF_LIBRARY : ELF_PROGRAM;
}

void elf_find_sections(struct span file, const char *name, span_vector *contents) {
  struct elf elf;
  if (!elf_open(&elf, file))
    return;
  for (uint64_t section = 0; (section = next_section(&elf, section, name));)
    VECTOR_PUSH(*contents, section_contents(&elf, section));
}

void elf_find_dynamic_strings(struct span file, int tag, string_vector *strings) {
  struct elf elf;
  if (!elf_open(&elf, file))
    return;
  uint64_t section = next_section(&elf, 0, ".dynamic");
  u32_vector offsets = {0};
  find_dynamic_values(&elf, section, tag, &offsets);
  VECTOR_EACH (offset, offsets)
    VECTOR_PUSH(*strings, string_at(&elf, SECTION(&elf, section, sh_link), *offset));
  VECTOR_FREE(offsets);
}

static bool write_at(int descriptor, uint64_t offset, const void *bytes, size_t count) {
  return pwrite(descriptor, bytes, count, (off_t)offset) == (ssize_t)count;
}

#define WRITE_SECTION(descriptor, elf, section, field, value)                     \
  write_at(descriptor, header_offset(elf, section) + OFFSET_OF(elf, Shdr, field), \
           &(uint64_t){value}, WIDTH_OF(elf, Shdr, field))

// Names share their tails, even with symbols, so the old one cannot be overwritten. A longer copy
// of the table of names goes at the end of the file instead.
static bool write_name(int descriptor, const struct elf *elf, uint64_t section, const char *name) {
  struct span names = section_contents(elf, elf->names);
  size_t end = elf->file.count, size = strlen(name) + 1;
  return write_at(descriptor, end, names.at, names.count) &&
         write_at(descriptor, end + names.count, name, size) &&
         WRITE_SECTION(descriptor, elf, elf->names, sh_offset, end) &&
         WRITE_SECTION(descriptor, elf, elf->names, sh_size, names.count + size) &&
         WRITE_SECTION(descriptor, elf, section, sh_name, names.count);
}

// Linkers heed the flag only in an object that says it has GNU's extensions.
static bool write_retained(int descriptor, const struct elf *elf, uint64_t section) {
  uint64_t flags = SECTION(elf, section, sh_flags) | SHF_GNU_RETAIN;
  return elf->type != ET_REL || (write_at(descriptor, EI_OSABI, &(uint8_t){ELFOSABI_GNU}, 1) &&
                                 WRITE_SECTION(descriptor, elf, section, sh_flags, flags));
}

bool elf_claim_section(const char *path, const char *from, const char *to, struct error *error) {
  if (!file_is_regular(path))
    return true;
  byte_vector bytes = {0};
  struct elf elf;
  bool ok = file_read(path, &bytes, error);
  uint64_t section =
      ok && elf_open(&elf, (struct span){bytes.at, bytes.count}) ? next_section(&elf, 0, from) : 0;
  if (section) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    ok = (descriptor >= 0 &&
          file_close(descriptor, write_name(descriptor, &elf, section, to) &&
                                     write_retained(descriptor, &elf, section))) ||
         fail(error, "cannot write %s: %s", path, strerror(errno));
  }
  VECTOR_FREE(bytes);
  return ok;
}

// Binds each file's imports, to the user's bitcode, to the other files, or else to the runtime.
#include "frontends/x86/code.h"

#include <fnmatch.h>
#include <string.h>

// Blocks pass between all the files and libc, so there is one allocator, and it is the one that
// Tine checks. A harness may have been linked with the functions that replay its tests.
bool name_is_runtimes(const char *name) {
  static const char *const patterns[] = {"malloc",
                                         "calloc",
                                         "realloc",
                                         "free",
                                         "memalign",
                                         "posix_memalign",
                                         "aligned_alloc",
                                         "valloc",
                                         "pvalloc",
                                         "malloc_usable_size",
                                         "_Zn[wa]m",
                                         "_Zn[wa]mSt11align_val_t",
                                         "_Zn[wa]mRKSt9nothrow_t",
                                         "_Zd[la]Pv",
                                         "_Zd[la]Pv[mS]*",
                                         "tine_*",
                                         "klee_*",
                                         "__VERIFIER_nondet_*",
                                         "__VERIFIER_assume",
                                         "_setjmp",
                                         "setjmp",
                                         "__sigsetjmp",
                                         "longjmp",
                                         "_longjmp",
                                         "siglongjmp",
                                         "__longjmp_chk"};
  for (size_t i = 0; i < COUNT_OF(patterns); i++)
    if (*name == *patterns[i] && fnmatch(patterns[i], name, 0) == 0)
      return true;
  return false;
}

struct relocator {
  struct machine_link *link;
  struct image *image;
  struct map imported_thread_data; // from a name's digest to its offset, plus 1
  uint64_t imported_bytes;
};

static struct global *global_at(const struct relocator *relocator, uint64_t address) {
  const struct segment *segment = image_segment(relocator->image, address);
  return segment ? &relocator->link->program->globals.at[segment->global] : NULL;
}

// False unless those bytes are all in one segment, which then holds them.
static bool reserve(const struct relocator *relocator, uint64_t address, uint64_t size) {
  struct segment *segment = image_segment(relocator->image, address);
  if (!segment || size > segment->range.end - address)
    return false;
  segment->zeros_start = max_u64(segment->zeros_start, address + size);
  return true;
}

static void put_word(const struct relocator *relocator, uint64_t address, struct value value) {
  if (!reserve(relocator, address, 8))
    return;
  memcpy(image_bytes(relocator->image, address, 8), &value.bits, 8);
  struct global *global = global_at(relocator, address);
  if (origin_names_object(value.tag))
    VECTOR_PUSH(global->pointers, (struct relocation){address - global->address, value.tag});
}

static void put_pointer(const struct relocator *relocator, uint64_t address, struct value value) {
  put_word(relocator, address, value);
  const struct image *target = code_image_at(relocator->link->code, value.bits);
  if (target && image_code(target, value.bits))
    VECTOR_PUSH(relocator->link->roots, value.bits);
}

static void put_resolver(const struct relocator *relocator, uint64_t address, uint64_t resolver) {
  VECTOR_PUSH(relocator->link->resolvers, address);
  VECTOR_PUSH(relocator->link->resolvers, resolver);
  VECTOR_PUSH(relocator->link->roots, resolver);
}

// NULL if no file's definition is the one that counts.
static const struct export *find_export(const struct relocator *relocator, const char *name) {
  const struct machine_host *host = &relocator->link->host;
  const struct export *export = code_export(relocator->link->code, name);
  enum definer definer = export ? host->look_up(host->context, name, NULL) : DEFINED_NOWHERE;
  bool yields =
      definer == DEFINED_BY_USER ? !export->image->is_program : definer && name_is_runtimes(name);
  return yields ? NULL : export;
}

static bool is_own(const struct relocator *relocator, const Elf64_Sym *symbol) {
  return ELF64_ST_BIND(symbol->st_info) == STB_LOCAL ||
         (relocator->image->is_plugin && symbol->st_shndx != SHN_UNDEF);
}

static void bind(const struct relocator *relocator, const Elf64_Rela *relocation) {
  struct machine_link *link = relocator->link;
  const Elf64_Sym *symbol = &relocator->image->symbols.at[ELF64_R_SYM(relocation->r_info)];
  const char *name = dynamic_text(relocator->image, symbol->st_name);
  const struct export own = {relocator->image, symbol};
  const struct export *export = is_own(relocator, symbol) ? &own : find_export(relocator, name);
  if (!export && symbol->st_shndx != SHN_UNDEF &&
      !link->host.look_up(link->host.context, name, NULL))
    export = &own; // an old version
  unsigned type = ELF64_R_TYPE(relocation->r_info);
  struct value value = {0};
  if (export)
    value = code_pointer(link->code, export->symbol->st_value + export->image->bias);
  else if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK ||
           link->host.look_up(link->host.context, name, NULL))
    value = link->host.address_of(link->host.context, name,
                                  ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT,
                                  relocator->image->is_users);
  if (export && ELF64_ST_TYPE(export->symbol->st_info) == STT_GNU_IFUNC) {
    put_resolver(relocator, relocation->r_offset, value.bits);
    return;
  }
  value.bits += (uint64_t)relocation->r_addend;
  if (type == R_X86_64_JUMP_SLOT)
    put_word(relocator, relocation->r_offset, value);
  else
    put_pointer(relocator, relocation->r_offset, value);
  if (type != R_X86_64_64 && (export || !value.tag))
    map_put(&link->code->bound_slots, relocation->r_offset, value.bits);
}

// The program has room for a library's variable, which everyone then uses there.
static void copy_variable(const struct relocator *relocator, const Elf64_Rela *relocation) {
  struct machine_link *link = relocator->link;
  const Elf64_Sym *symbol = &relocator->image->symbols.at[ELF64_R_SYM(relocation->r_info)];
  const char *name = dynamic_text(relocator->image, symbol->st_name);
  uint64_t address = relocation->r_offset, size = 0;
  if (!reserve(relocator, address, symbol->st_size))
    return;
  VECTOR_EACH (each, link->code->images)
    for (size_t i = 0; *each != relocator->image && i < (*each)->symbols.count; i++) {
      const Elf64_Sym *other = &(*each)->symbols.at[i];
      const uint8_t *bytes = image_bytes(*each, other->st_value + (*each)->bias, symbol->st_size);
      if (bytes && other->st_size == symbol->st_size && dynamic_exports(*each, i) &&
          strcmp(dynamic_text(*each, other->st_name), name) == 0) {
        memcpy(image_bytes(relocator->image, address, 0), bytes, symbol->st_size);
        return;
      }
    }
  const struct segment *segment = image_segment(relocator->image, address);
  if (!link->host.look_up(link->host.context, name, &size))
    link->host.address_of(link->host.context, name, false, true);
  else if (reserve(relocator, address, size))
    link->host.place(link->host.context, name, segment->global, address - segment->range.start);
}

// How far from the thread pointer the variable is.
static uint64_t thread_offset(struct relocator *relocator, const Elf64_Rela *relocation) {
  struct machine_link *link = relocator->link;
  const Elf64_Sym *symbol = &relocator->image->symbols.at[ELF64_R_SYM(relocation->r_info)];
  const char *name = dynamic_text(relocator->image, symbol->st_name);
  const struct export *export =
      *name && !is_own(relocator, symbol) ? code_export(link->code, name) : NULL;
  if (export)
    return export->symbol->st_value - export->image->thread_data.depth;
  if (!*name || symbol->st_shndx != SHN_UNDEF)
    return symbol->st_value - relocator->image->thread_data.depth;
  uint64_t *known = map_slot(&relocator->imported_thread_data, digest_add_text(0, name) | 1), size;
  if (!*known && link->host.look_up(link->host.context, name, &size) &&
      relocator->imported_bytes + size <= PAGE_BYTES) {
    link->host.place(link->host.context, name, link->thread_global, relocator->imported_bytes);
    *known = relocator->imported_bytes + 1;
    relocator->imported_bytes += (size + 15) & -UINT64_C(16);
  }
  if (!*known)
    link->host.address_of(link->host.context, name, false, true);
  return *known - 1 - link->code->thread_pointer;
}

// A module's number is 0, and an offset in it is one from the thread pointer. But code may add an
// offset of its own to the start of its module, so then the number is where that is.
static void relocate(struct relocator *relocator, const Elf64_Rela *relocation) {
  struct machine_link *link = relocator->link;
  uint64_t address = relocation->r_offset, addend = (uint64_t)relocation->r_addend;
  switch (ELF64_R_TYPE(relocation->r_info)) {
  case R_X86_64_RELATIVE:
    put_pointer(relocator, address, code_pointer(link->code, relocator->image->bias + addend));
    break;
  case R_X86_64_64:
  case R_X86_64_GLOB_DAT:
  case R_X86_64_JUMP_SLOT: bind(relocator, relocation); break;
  case R_X86_64_IRELATIVE: put_resolver(relocator, address, relocator->image->bias + addend); break;
  case R_X86_64_DTPMOD64:
    put_word(
        relocator, address,
        value_word(ELF64_R_SYM(relocation->r_info) ? 0 : thread_offset(relocator, relocation)));
    break;
  case R_X86_64_DTPOFF64:
  case R_X86_64_TPOFF64:
    put_word(relocator, address, value_word(thread_offset(relocator, relocation) + addend));
    break;
  case R_X86_64_TLSDESC: // the lifter knows the call that uses it
    put_word(relocator, address + 8, value_word(thread_offset(relocator, relocation) + addend));
    map_put(&link->code->bound_slots, address, THREAD_DESCRIPTOR);
    break;
  default: break;
  }
}

static void replace_functions(const struct relocator *relocator) {
  const struct machine_host *host = &relocator->link->host;
  VECTOR_EACH (extent, relocator->image->extents)
    if (relocator->image->is_users && extent->name && name_is_runtimes(extent->name) &&
        (host->look_up(host->context, extent->name, NULL) || strstr(extent->name, "setjmp")))
      map_put(&relocator->link->code->replaced, extent->range.start,
              host->address_of(host->context, extent->name, true, false).bits);
}

// Nothing marks the pointers in a file that is not movable.
static void guess_pointers(const struct relocator *relocator, const struct segment *segment) {
  for (uint64_t at = segment->range.start; at < segment->zeros_start; at += 8) {
    uint64_t word = image_number(relocator->image, at, 8);
    if (!image_code(relocator->image, at) && image_segment(relocator->image, word))
      put_pointer(relocator, at, code_pointer(relocator->link->code, word));
  }
}

static void fill_globals(const struct relocator *relocator) {
  const struct machine_link *link = relocator->link;
  const struct image *image = relocator->image;
  VECTOR_EACH (segment, image->segments) {
    struct global *global = &link->program->globals.at[segment->global];
    uint64_t stored = segment->zeros_start - segment->range.start;
    global->last_zeros = global->size - stored;
    global->bytes = memcpy(xmalloc(stored + 1), image_bytes(image, global->address, 0), stored);
  }
  const struct thread_data *data = &image->thread_data;
  if (data->stored)
    memcpy(link->program->globals.at[link->thread_global].bytes + link->code->thread_pointer -
               data->depth,
           image_bytes(image, data->start, 0), data->stored);
}

static bool is_copy(const Elf64_Rela *relocation) {
  return ELF64_R_TYPE(relocation->r_info) == R_X86_64_COPY;
}

// The host's variables are given their places before anything asks for their addresses, and a
// file's are copied once they are relocated. A static program relocates itself.
void link_relocate(struct machine_link *link) {
  struct relocator relocator = {.link = link};
  for (unsigned pass = 0; pass < 4; pass++)
    VECTOR_EACH (image, link->code->images) {
      relocator.image = *image;
      VECTOR_EACH (relocation, (*image)->relocations) {
        unsigned type = ELF64_R_TYPE(relocation->r_info);
        if ((*image)->is_static && pass == 1 &&
            (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE))
          VECTOR_PUSH(link->roots, (*image)->bias + (uint64_t)relocation->r_addend);
        else if (!(*image)->is_static && pass == 1)
          relocate(&relocator, relocation);
        else if (pass % 2 == 0 && is_copy(relocation))
          copy_variable(&relocator, relocation);
      }
      VECTOR_EACH (segment, (*image)->segments)
        if (pass == 1 && !(*image)->is_movable)
          guess_pointers(&relocator, segment);
      if (pass == 3) {
        replace_functions(&relocator);
        fill_globals(&relocator);
      }
    }
  map_free(&relocator.imported_thread_data);
}

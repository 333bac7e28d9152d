// Puts the files' memory in a program, and tells the runtime where their code is.
#include "compiler/unwind.h"
#include "frontends/x86/code.h"
#include "frontends/x86/flow/routine.h"
#include "x86/machine/tables.h"

#include <string.h>

// What lifted code may call without naming it.
static const char *const helpers[] = {
    "__x86_door",
    "__x86_move_string",
    "__x86_fill_string",
    "__x86_compare_strings",
    "__x86_crc32",
    "__x86_carryless_product",
    "__x86_note_approximation",
    "__x86_aes",
    "__x86_cpuid",
    "__tine_rdtsc",
    "__x86_mxcsr",
    "__x86_set_mxcsr",
    "__x86_take_flags",
    "__x86_control_word",
    "__x86_set_control_word",
    "__x86_require_usual_rounding",
};
static const char *const fusing_helpers[] = {"__x86_fused_32", "__x86_fused_64"};
static const char *const unwinding_helpers[] = {UNWIND_LAND, "__unwind_choice"};
static const char *const system_helpers[] = {"__x86_system_call", "__x86_thread_base"};
static const char *const masking_helpers[] = {"__kernel_after_sigsetjmp"};

enum { SPARE_BYTES = 1024, THREAD_HEADER_BYTES = 256 };

// Whether the byte `first` is anywhere in the code, before one that is `second` under the mask.
static bool may_have_instruction(const struct image *image, uint8_t first, uint8_t second,
                                 uint8_t mask) {
  VECTOR_EACH (range, image->code) {
    const uint8_t *at = image_bytes(image, range->start, 0),
                  *end = at + (range->end - range->start);
    while ((at = memchr(at, first, (size_t)(end - at))) && at + 1 < end)
      if ((*++at & mask) == second)
        return true;
  }
  return false;
}

static void list_all(string_vector *names, const char *const *more, size_t count, bool are_needed) {
  for (size_t i = 0; are_needed && i < count; i++)
    VECTOR_PUSH(*names, more[i]);
}

// Most of the runtime is linked only for a program that may need it.
static string_vector list_helpers(const struct machine_code *code) {
  bool unwinds = false, calls_system = false, fuses = false, masks = false;
  VECTOR_EACH (image, code->images) {
    calls_system |= may_have_instruction(*image, 0x0f, 0x05, 0xff);
    fuses |= may_have_instruction(*image, 0xc4, 0x02, 0x1f); // VEX, with the map 0F38
    masks |= (*image)->is_static;
    VECTOR_EACH (symbol, (*image)->symbols) {
      const char *name = dynamic_text(*image, symbol->st_name);
      unwinds |= strstr(name, "_personality") || strstr(name, "_Unwind_");
      masks |= strstr(name, "sigsetjmp") != NULL;
    }
  }
  string_vector names = {0};
  list_all(&names, helpers, COUNT_OF(helpers), true);
  list_all(&names, fusing_helpers, COUNT_OF(fusing_helpers), fuses);
  list_all(&names, unwinding_helpers, COUNT_OF(unwinding_helpers), unwinds);
  list_all(&names, system_helpers, COUNT_OF(system_helpers), calls_system);
  list_all(&names, masking_helpers, COUNT_OF(masking_helpers), masks);
  return names;
}

void machine_code_prepare(struct machine_code *code, const struct machine_host *host) {
  routines_forget(code);
  string_vector names = list_helpers(code);
  VECTOR_EACH (image, code->images) {
    VECTOR_EACH (relocation, (*image)->relocations) {
      const Elf64_Sym *symbol = &(*image)->symbols.at[ELF64_R_SYM(relocation->r_info)];
      const char *name = symbol->st_name ? dynamic_text(*image, symbol->st_name) : "";
      if (*name && (ELF64_R_TYPE(relocation->r_info) == R_X86_64_COPY || !code_export(code, name) ||
                    name_is_runtimes(name)))
        VECTOR_PUSH(names, name);
    }
    if ((*image)->is_users)
      image_list_extents(*image);
    VECTOR_EACH (extent, (*image)->extents)
      if ((*image)->is_users && extent->name && name_is_runtimes(extent->name))
        VECTOR_PUSH(names, extent->name);
  }
  VECTOR_EACH (name, names)
    host->look_up(host->context, *name, NULL);
  VECTOR_FREE(names);
}

uint32_t link_helper(const struct machine_link *link, const char *name) {
  const struct machine_host *host = &link->host;
  return host->look_up(host->context, name, NULL)
             ? bitcode_key(host->address_of(host->context, name, true, false).bits)
             : KEY_NONE;
}

const struct prototype *link_prototype(const struct machine_link *link, uint32_t key) {
  uint64_t *known = map_slot(&link->code->prototypes, (uint64_t)key + 1);
  if (!*known) {
    struct prototype *prototype = xcalloc(1, sizeof *prototype);
    *known = (uintptr_t)prototype;
    link->host.describe(link->host.context, key, prototype);
  }
  return (struct prototype *)*known;
}

static uint32_t add_site(struct program *program, const char *name, bool is_users) {
  return program_add_site(program, (struct site){.name = names_intern(&program->names, name),
                                                 .layout = "",
                                                 .is_users = is_users});
}

static void add_segments(struct program *program, struct image *image) {
  VECTOR_EACH (segment, image->segments) {
    uint32_t site =
        add_site(program, strrchr(image->path, '/') ? strrchr(image->path, '/') + 1 : image->path,
                 image->is_users);
    program_add_region(program, segment->range.start, segment->range.end - segment->range.start,
                       site);
    struct global *global = &VECTOR_LAST(program->globals);
    global->is_flat = false;
    global->is_segment = true;
    global->read_only = !segment->is_writable;
    segment->global = (uint32_t)program->globals.count - 1;
    segment->origin = global->origin;
  }
}

static uint32_t add_variable(struct program *program, uint64_t size, uint64_t alignment) {
  program_add_global(program, size, alignment, add_site(program, "", false));
  VECTOR_LAST(program->globals).bytes = xcalloc(size, 1);
  return (uint32_t)program->globals.count - 1;
}

// The program's own data ends at the thread pointer. Below the libraries' is room for the bitcode's
// variables that the files use.
static void add_thread_data(struct machine_link *link) {
  enum { IMPORTED_BYTES = 256 };
  uint64_t depth = 0, alignment = PAGE_BYTES;
  for (int is_program = 1; is_program >= 0; is_program--)
    VECTOR_EACH (image, link->code->images) {
      struct thread_data *data = &(*image)->thread_data;
      if ((*image)->is_program != is_program || !data->size)
        continue;
      depth += data->size;
      data->depth = depth += (-data->start - depth) & (data->alignment - 1);
      alignment = max_u64(alignment, data->alignment);
    }
  link->code->thread_pointer = (depth + IMPORTED_BYTES + alignment - 1) & -alignment;
  link->thread_global =
      add_variable(link->program, link->code->thread_pointer + THREAD_HEADER_BYTES, alignment);
  link->host.place(link->host.context, THREAD_POINTER, link->thread_global,
                   link->code->thread_pointer);
}

static size_t count_ranges(const struct machine_code *code) {
  size_t count = 1;
  VECTOR_EACH (image, code->images)
    count += (*image)->code.count;
  return count;
}

struct machine_link *machine_link_new(struct machine_code *code, struct program *program,
                                      struct machine_host host, const char *entry) {
  struct machine_link *link = xmalloc(sizeof *link);
  *link = (struct machine_link){.code = code, .program = program, .host = host};
  VECTOR_EACH (image, code->images)
    add_segments(program, *image);
  add_thread_data(link);
  link->spare_global = add_variable(program, SPARE_BYTES, 1);
  link_relocate(link);
  link->table_global = add_variable(program,
                                    sizeof(struct loaded_code) + link->resolvers.count * 8 +
                                        count_ranges(code) * sizeof(struct code_range),
                                    8);
  program->globals.at[link->table_global].read_only = true;
  host.place(host.context, LOADED_CODE, link->table_global, 0);
  link->entry_function = entry ? machine_link_export(link, entry).bits : 0;
  string_vector names = list_helpers(code);
  VECTOR_EACH (name, names)
    link_helper(link, *name);
  VECTOR_FREE(names);
  return link;
}

uint64_t machine_link_thread_origin(const struct machine_link *link) {
  return link->program->globals.at[link->thread_global].origin;
}

struct value machine_link_export(struct machine_link *link, const char *name) {
  const struct export *export = code_export(link->code, name);
  unsigned type = export ? ELF64_ST_TYPE(export->symbol->st_info) : STT_TLS;
  uint64_t address = type == STT_TLS || type == STT_GNU_IFUNC
                         ? code_address_of_place(link->code, name)
                         : export->symbol->st_value + export->image->bias;
  if (!address)
    return value_word(0);
  if (!link->program->key_limit)
    VECTOR_PUSH(link->roots, address);
  return code_pointer(link->code, address);
}

// A library is needed by those before it, so the last starts first.
void machine_link_list_initializers(struct machine_link *link, bool are_destructors,
                                    void (*add)(void *context, uint64_t turn, uint64_t function),
                                    void *context) {
  for (size_t i = link->code->images.count; i--;) {
    const struct image *image = link->code->images.at[i];
    address_vector functions = {0};
    if (!image->is_static && !image->is_plugin)
      dynamic_list_initializers(image, are_destructors, &functions);
    VECTOR_EACH (function, functions) {
      VECTOR_PUSH(link->roots, *function);
      add(context, image->is_program ? UINT32_MAX : 0, *function);
    }
    VECTOR_FREE(functions);
  }
}

static bool may_write_code(const struct image *image) {
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(image->elf, i, &header); i++)
    if ((header.p_flags & (PF_W | PF_X)) == (PF_W | PF_X))
      return true;
  return false;
}

static struct code_range range_of(const struct machine_code *code, struct range range,
                                  uint64_t spacing) {
  return (struct code_range){range.start, range.end - range.start,
                             function_address(code_key(code, range.start) + VARIANT_DOOR), spacing};
}

void machine_link_finish(struct machine_link *link) {
  struct machine_code *code = link->code;
  struct program *program = link->program;
  struct loaded_code *table = (struct loaded_code *)program->globals.at[link->table_global].bytes;
  code->bitcode_keys = program->key_limit;
  program->key_limit += code->bitcode_keys * VARIANT_COUNT;
  table->function = link->entry_function;
  VECTOR_EACH (each, code->images) {
    const struct image *image = *each;
    VECTOR_EACH (range, image->code) {
      table->ranges[table->range_count++] =
          range_of(code, *range, (uint64_t)VARIANT_COUNT * FUNCTION_STRIDE);
      program->key_limit += (uint32_t)(range->end - range->start) * VARIANT_COUNT;
    }
    table->may_write_code |= may_write_code(image);
    if (!image->is_program)
      continue;
    VECTOR_PUSH(link->roots, image->entry);
    table->entry = image->entry;
    table->headers = image->headers;
    table->header_count = image->header_count;
    table->is_static = image->is_static;
  }
  table->ranges[table->range_count++] = range_of(
      code, (struct range){FUNCTION_BASE, function_address(code->bitcode_keys)}, VARIANT_COUNT);
  table->resolver_count = link->resolvers.count / 2;
  if (link->resolvers.count)
    memcpy(&table->ranges[table->range_count], link->resolvers.at, link->resolvers.count * 8);
}

void machine_link_free(struct machine_link *link) {
  VECTOR_FREE(link->roots);
  VECTOR_FREE(link->resolvers);
  map_free(&link->locations);
  free(link);
}

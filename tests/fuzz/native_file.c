// An ELF file or an archive: its bitcode up to where LLVM takes over, and its machine code up to
// where the lifter does.
// instruments: src/frontends/elf/elf.c src/frontends/elf/ar.c src/frontends/elf/embedded.c
// instruments: src/frontends/x86/image/*.c src/frontends/x86/files.c src/frontends/x86/link.c
// instruments: src/frontends/x86/relocate.c
#include "frontends/elf/ar.h"
#include "frontends/elf/embedded.h"
#include "frontends/x86/code.h"
#include "support/fuzz.h"

#include <elf.h>

static void read_elf(struct span file) {
  span_vector modules = {0};
  string_vector names = {0};
  elf_kind_of(file);
  elf_processor(file);
  embedded_find(file, &modules);
  embedded_find_wrapped(file, &names);
  elf_find_dynamic_strings(file, DT_NEEDED, &names);
  VECTOR_EACH (module, modules)
    assert(module->at >= file.at && module->at + module->count <= file.at + file.count);
  VECTOR_EACH (name, names)
    assert(strlen(*name) < file.count);
  VECTOR_FREE(modules);
  VECTOR_FREE(names);
}

// In place of the bitcode: a name's length says who defines it, and how large it is.
static enum definer look_up(void *program, const char *name, uint64_t *size) {
  (void)program;
  if (size)
    *size = 8 * strlen(name);
  return (enum definer)(strlen(name) % 3);
}

static struct value address_of(void *program, const char *name, bool is_function, bool is_listed) {
  (void)program, (void)name, (void)is_function, (void)is_listed;
  return value_word(function_address(0));
}

static void place(void *context, const char *name, uint32_t global, uint64_t offset) {
  const struct program *program = context;
  (void)name;
  assert(global < program->globals.count && offset <= program->globals.at[global].size);
}

static void note_initializer(void *context, uint64_t turn, uint64_t function) {
  (void)context, (void)turn, (void)function;
}

// Asks what the lifter would about the start, the middle and the end of some functions.
static void read_tables(struct machine_link *link, struct image *image) {
  enum { MOST_FUNCTIONS = 32 };
  image_list_extents(image);
  for (size_t i = 0; i < image->extents.count && i < MOST_FUNCTIONS; i++) {
    struct range range = image->extents.at[i].range;
    assert(image_code(image, range.start));
    const char *name = link_routine_name(link, image, range.start);
    for (uint64_t half = 0; half <= 2; half++) {
      uint64_t address = range.start + (range.end - range.start) * half / 2;
      struct landing landing = image_landing(image, address);
      landing_free(&landing);
      image_stack_depth(image, address, &(int64_t){0});
      image_saves_result(image, address);
      image_static_room(image, address);
      image_local_room(image, address, -16, (struct frame_registers){-32, -8});
      link_location(link, image, address, name);
    }
  }
}

static void link_code(struct machine_code *code) {
  struct program *program = program_new(terms_new());
  program->pointer_bytes = 8;
  struct machine_host host = {program, look_up, address_of, place, .demangle = xstrdup};
  machine_code_prepare(code, &host);
  struct machine_link *link = machine_link_new(code, program, host, "main");
  machine_link_list_initializers(link, false, note_initializer, NULL);
  machine_link_list_initializers(link, true, note_initializer, NULL);
  program->key_limit = 1;
  machine_link_finish(link);
  VECTOR_EACH (image, code->images)
    read_tables(link, *image);
  machine_link_free(link);
  struct terms *terms = program->terms;
  program_free(program);
  terms_free(terms);
}

static void read_machine_code(struct span file) {
  fuzz_begin();
  fuzz_write("file", file.at, file.count);
  const char *path = "file";
  struct error error = {""};
  struct machine_code *code =
      machine_code_open((string_vector){.at = &path, .count = 1}, (struct folder_move){0}, &error);
  FUZZ_CHECK(code, error);
  if (code) {
    link_code(code);
    machine_code_free(code);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct span file = {data, size};
  ar_member_vector members = {0};
  read_elf(file);
  read_machine_code(file);
  if (ar_is_archive(file))
    ar_list(file, &members);
  VECTOR_EACH (member, members) {
    read_elf(member->contents);
    free(member->name);
  }
  VECTOR_FREE(members);
  return 0;
}

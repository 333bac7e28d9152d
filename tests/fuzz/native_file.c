// An ELF file or an archive, up to where LLVM takes over.
// instruments: src/frontends/elf/elf.c src/frontends/elf/ar.c src/frontends/elf/embedded.c
#include "frontends/elf/ar.h"
#include "frontends/elf/embedded.h"
#include "support/fuzz.h"

#include <elf.h>

static void read_elf(struct span file) {
  span_vector modules = {0};
  string_vector names = {0};
  elf_kind_of(file);
  embedded_find(file, &modules);
  embedded_find_wrapped(file, &names);
  elf_find_dynamic_strings(file, DT_NEEDED, &names);
  elf_find_exported_functions(file, &names);
  VECTOR_EACH (module, modules)
    assert(module->at >= file.at && module->at + module->count <= file.at + file.count);
  VECTOR_EACH (name, names)
    assert(strlen(*name) < file.count);
  VECTOR_FREE(modules);
  VECTOR_FREE(names);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct span file = {data, size};
  ar_member_vector members = {0};
  read_elf(file);
  if (ar_is_archive(file))
    ar_list(file, &members);
  VECTOR_EACH (member, members) {
    read_elf(member->contents);
    free(member->name);
  }
  VECTOR_FREE(members);
  return 0;
}

// A library is recognised by a text that it needs, since a program may be stripped of its symbols.
#include "cli/replay/native.h"

#include "base/file.h"
#include "protocol.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Zeros where there is no such file. Both classes of ELF start alike.
static Elf32_Ehdr read_header(const char *path) {
  Elf32_Ehdr header = {0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return header;
  bool whole = read(descriptor, &header, sizeof header) == sizeof header;
  close(descriptor);
  return whole ? header : (Elf32_Ehdr){0};
}

const char *native_of_run(const struct run_setup *setup) {
  if (setup->inputs.count != 1)
    return NULL;
  Elf32_Ehdr header = read_header(setup->inputs.at[0]);
  bool linked = memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type != ET_REL;
  return linked ? setup->inputs.at[0] : NULL;
}

bool native_is_compiled(const char *path) {
  Elf32_Ehdr header = read_header(path);
  return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 ||
         memcmp(header.e_ident, ARMAG, SARMAG) == 0 ||
         memcmp(header.e_ident, "!<thin>\n", SARMAG) == 0;
}

static bool holds(const byte_vector *contents, const char *text) {
  return memmem(contents->at, contents->count, text, strlen(text)) != NULL;
}

bool native_import(struct native *native, const struct sandbox *sandbox, struct error *error) {
  byte_vector contents = {0};
  bool imported = file_read(native->path, &contents, error) &&
                  sandbox_put(sandbox, NATIVE_PROGRAM, &contents, error);
  if (imported) {
    native->has_replay_library = holds(&contents, REPLAY_INPUTS_ONLY);
    native->has_sanitizer = holds(&contents, "SAN_OPTIONS") || holds(&contents, "san.so");
    native->has_gcov = holds(&contents, ".gcda");
  }
  VECTOR_FREE(contents);
  return imported;
}

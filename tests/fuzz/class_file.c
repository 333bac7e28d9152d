// A class file, up to the bytecode of each of its methods.
// instruments: src/frontends/jvm/*.c src/frontends/jvm/classes/*.c src/frontends/jvm/lower/*.c
#include "frontends/jvm/jvm.h"
#include "languages/java/java.h"
#include "support/fuzz.h"

static void lower_all(struct classes *classes, struct class *class) {
  struct jvm_task task = {
      .classes = classes, .kind = ENTRY_FUNCTION, .entry = class->methods.at, .receiver = class};
  struct terms *terms = terms_new();
  struct program *program = jvm_load(&task, terms, &(struct error){""});
  assert(program);
  for (uint32_t key = class->entry->first; key < class->entry->first + class->entry->count; key++) {
    const struct function *function = program_find_function(program, key);
    if (function)
      program_lower(program, function);
  }
  program_free(program);
  terms_free(terms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_begin();
  fuzz_write("Sample.class", data, size);
  struct error error = {""};
  struct classes *classes = java_open_classes(&error);
  assert(classes && class_path_add(&classes->path, ".", FROM_USER, &error));
  struct class *class = class_named(classes, "Sample");
  FUZZ_CHECK(class, classes->failure);
  if (class && class->methods.count)
    lower_all(classes, class);
  classes_free(classes);
  return 0;
}

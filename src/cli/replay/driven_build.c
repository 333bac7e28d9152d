#include "cli/replay/driven_build.h"

#include "cli/machine.h"
#include "cli/options.h"
#include "front/front.h"

#include "base/file.h"

#include <string.h>

static const char *attribute_for(const char *sanitizers) {
  return !sanitizers                     ? NULL
         : strstr(sanitizers, "address") ? "sanitize_address"
         : strstr(sanitizers, "memory")  ? "sanitize_memory"
                                         : NULL;
}

bool driven_write_bitcode(const struct builder *builder, const char *sanitizers,
                          const char *const *flags, const char *path, struct error *error) {
  const struct run_setup *setup = builder->setup;
  string_vector words = {0};
  VECTOR_EACH (option, setup->driver_options)
    VECTOR_PUSH(words, *option);
  VECTOR_PUSH(words, NULL);
  struct settings settings;
  struct driver driver = {.options = &settings.driver};
  char *include = machine_resource("include");
  struct front_options options = {.inputs = setup->inputs,
                                  .compiler = machine_compiler(),
                                  .directory =
                                      file_is_folder(setup->directory) ? setup->directory : NULL,
                                  .include_folder = include,
                                  .driver = &driver,
                                  .stop = builder->sandbox->stop};
  VECTOR_EACH (flag, setup->compiler_flags)
    VECTOR_PUSH(options.compiler_flags, *flag);
  for (; *flags; flags++)
    VECTOR_PUSH(options.compiler_flags, *flags);
  bool written = options_parse(COMMAND_RUN, (char **)words.at, &settings, error) &&
                 front_write_driven(&options, attribute_for(sanitizers), path, error);
  VECTOR_FREE(options.compiler_flags);
  free(include);
  driver_free(&driver);
  settings_free(&settings);
  VECTOR_FREE(words);
  return written;
}

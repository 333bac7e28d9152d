#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/input/marked_section.h"
#include "frontends/llvm/rust/crates.h"
#include "frontends/llvm/rust/toolchain.h"

#include <ctype.h>

void crates_free(crate_vector *crates) {
  VECTOR_EACH (crate, *crates) {
    free(crate->name);
    VECTOR_FREE(crate->bitcode);
  }
  VECTOR_FREE(*crates);
}

// Clang's own flags, which a driver or a replay adds, mean nothing here.
void rustc_add_root_flags(const char *toolchain, const struct front_options *options,
                          struct words *line) {
  char *std = xformat("--extern=std=%s/libkani_std.rlib", toolchain);
  WORDS_ADD(line, std);
  free(std);
  VECTOR_EACH (flag, options->compiler_flags)
    if (FLAG_IS(*flag, "-D[!_]*"))
      WORDS_ADD(line, "--cfg", *flag + strlen("-D"));
    else if (FLAG_IS(*flag, "-C?*", "--cfg=*", "--extern=*", "-L?*"))
      words_add(line, *flag);
  if (options->driver) // it may be a function that nothing calls
    words_add(line, "-Clink-dead-code");
}

static const char *edition_of(const struct front_options *options) {
  const char *edition = "2021";
  VECTOR_EACH (flag, options->compiler_flags)
    edition = FLAG_IS(*flag, "-std=20[0-9][0-9]") ? *flag + strlen("-std=") : edition;
  return edition;
}

// The two versions that `tine diff` compares must name their functions alike.
static char *crate_name(const char *path, const struct front_options *options) {
  const char *file =
      options->driver && options->driver->options->compares ? "main.rs" : file_base_name(path);
  char *name = xformat("%s%.*s", isalpha((unsigned char)*file) ? "" : "_",
                       (int)(strlen(file) - strlen(".rs")), file);
  for (char *at = name; *at; at++)
    *at = isalnum((unsigned char)*at) ? *at : '_';
  return name;
}

static bool defines_main(const char *text) {
  for (const char *at = text; (at = strstr(at, "fn main")); at++)
    if (at[strlen("fn main")] == '(' && (at == text || at[-1] == '\n' ||
                                         (at - text >= 4 && text_starts_with(at - 4, "pub ") &&
                                          (at - text == 4 || at[-5] == '\n'))))
      return true;
  return false;
}

static void write_command(struct words *line, const char *path, const char *text,
                          const char *toolchain, const struct front_options *options) {
  char *name = crate_name(path, options),
       *operand = xformat("%s%s", *path == '-' || *path == '@' ? "./" : "", path);
  char *fuzzer = xformat("--extern=libfuzzer_sys=%s/liblibfuzzer_sys.rlib", toolchain);
  WORDS_ADD(line, "rustc", "--emit=llvm-bc=-", "--edition", edition_of(options), fuzzer);
  if (!strstr(text, "crate_name"))
    WORDS_ADD(line, "--crate-name", name);
  words_add(line, defines_main(text) || strstr(text, "fuzz_target!") ? "--crate-type=bin"
                                                                     : "--crate-type=lib");
  toolchain_add_flags(toolchain, line);
  rustc_add_root_flags(toolchain, options, line);
  words_add(line, operand);
  free(fuzzer);
  free(operand);
  free(name);
}

bool rustc_compile(const char *path, const char *toolchain, const struct front_options *options,
                   crate_vector *crates, struct error *error) {
  byte_vector text = {0};
  struct compiled compiled = {.has_templates = true};
  struct words line = {0};
  char *scratch = file_read_text(path, &text, error) ? file_make_scratch_folder(error) : NULL;
  if (scratch) {
    write_command(&line, path, (const char *)text.at, toolchain, options);
    WORDS_ADD(&line, "--out-dir", scratch);
  }
  bool ok = scratch &&
            (toolchain_run(&line, options->directory, NULL, options, &compiled.bitcode, error) ||
             fail(error, "%s does not compile", path)) &&
            compiled_finish(&compiled, path, options, error);
  VECTOR_PUSH(*crates, (struct crate){xstrdup(path), compiled.bitcode, false});
  if (scratch)
    file_remove_tree(scratch);
  free(scratch);
  VECTOR_FREE(text);
  return ok;
}

#include "frontends/llvm/rust/toolchain.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "frontends/elf/ar.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/rust/library.h"

#include <inttypes.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// rustc marks the lifetimes of locals and the ranges of values only when it optimises. So it is
// told to, with all the passes that would erase bugs left out.
static const char *const crate_flags[] = {"-Copt-level=1",
                                          "-Cno-prepopulate-passes",
                                          "-Zmir-opt-level=0",
                                          "-Zinline-mir=no",
                                          "-Zcross-crate-inline-threshold=never",
                                          "-Cdebuginfo=2",
                                          "-Ccodegen-units=1",
                                          "-Coverflow-checks=yes",
                                          "-Cdebug-assertions=yes",
                                          "-Csymbol-mangling-version=v0",
                                          "-Cpanic=unwind",
                                          "-Cembed-bitcode=yes",
                                          NULL};

bool toolchain_run(struct words *line, const char *directory, const char *const *environment,
                   const struct front_options *options, byte_vector *output, struct error *error) {
  VECTOR_PUSH(line->list, NULL);
  string_vector variables = {0};
  VECTOR_PUSH(variables, "RUSTC_BOOTSTRAP=1"); // with which a stable rustc takes -Z
  for (; environment && *environment; environment++)
    VECTOR_PUSH(variables, *environment);
  VECTOR_PUSH(variables, NULL);
  struct process_options process = {.arguments = line->list.at,
                                    .environment = variables.at,
                                    .directory = directory,
                                    .capture_output = true,
                                    .stop = options->stop};
  struct process_result result;
  bool ok = process_run(&process, &result, error);
  if (ok && output) {
    *output = result.output;
    result.output = (byte_vector){0};
  }
  if (ok) {
    ok = !result.exit_status || fail(error, "%s has failed", line->list.at[0]);
    process_result_free(&result);
  }
  VECTOR_FREE(variables);
  words_free(line);
  *line = (struct words){0};
  return ok;
}

bool rust_find_bitcode(struct span archive, bool (*wants)(const char *member), span_vector *found) {
  ar_member_vector members = {0};
  bool ok = ar_is_archive(archive) && ar_list(archive, &members);
  VECTOR_EACH (member, members) {
    if (elf_kind_of(member->contents) && (!wants || wants(member->name)))
      elf_find_sections(member->contents, ".llvmbc", found);
    free(member->name);
  }
  VECTOR_FREE(members);
  return ok;
}

static void add_format(struct words *line, char *word) {
  words_add(line, word);
  free(word);
}

void toolchain_add_flags(const char *folder, struct words *line) {
  words_add_all(line, crate_flags);
  WORDS_ADD(line, "--cfg=kani", "--cfg=fuzzing", "--cap-lints=allow");
  add_format(line, xformat("--extern=kani=%s/libkani.rlib", folder));
  add_format(line, xformat("-Ldependency=%s", folder));
}

struct builder {
  const struct front_options *options;
  const char *directory, *folder;
};

static bool build_crate(const struct builder *builder, const char *name, const char *const *flags,
                        struct error *error) {
  struct words line = {0};
  const char *sources = builder->options->runtime_folder;
  WORDS_ADD(&line, "rustc", "--edition=2021", "--cap-lints=allow", "--cfg=tine", "--crate-name",
            name, "--out-dir", builder->folder, "-L", builder->folder);
  words_add_all(&line, crate_flags);
  words_add_all(&line, flags);
  add_format(&line, xformat("--remap-path-prefix=%s/=" RUST_LIBRARY_FOLDER, sources));
  add_format(&line, xformat("%s/rust/%s/lib.rs", sources, name));
  return toolchain_run(&line, builder->directory, NULL, builder->options, NULL, error);
}

#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

// A static library of any crate holds all of the standard library.
static bool build_all(const struct builder *builder, struct error *error) {
  char *native = xformat("--emit=link=%s/" RUST_NATIVE_LIBRARY, builder->folder);
  bool ok = build_crate(builder, "kani_macros", FLAGS("--crate-type=proc-macro", "-Cdebuginfo=0"),
                        error) &&
            build_crate(builder, "kani",
                        FLAGS("--crate-type=rlib", "--emit=link,llvm-bc", "--extern=kani_macros"),
                        error) &&
            build_crate(builder, "kani_std", FLAGS("--crate-type=rlib"), error) &&
            build_crate(builder, "libfuzzer_sys", FLAGS("--crate-type=rlib"), error) &&
            build_crate(builder, "libfuzzer_sys", FLAGS("--crate-type=staticlib", native), error) &&
            rust_library_make(builder->folder, builder->options, error);
  free(native);
  return ok;
}

// Another Tine may be doing the same, and the first to finish wins.
static bool build_folder(const char *folder, const char *directory,
                         const struct front_options *options, struct error *error) {
  char *partial = xformat("%s.%d", folder, getpid());
  struct builder builder = {options, directory, partial};
  bool ok = file_make_folder(partial, error) && build_all(&builder, error) &&
            (rename(partial, folder) == 0 || file_is_folder(folder) ||
             fail(error, "cannot make the folder %s", folder));
  file_remove_tree(partial);
  free(partial);
  return ok;
}

static bool check_version(const char *description, struct error *error) {
  enum { OLDEST_MINOR = 85 };
  const char *llvm = strstr(description, "LLVM version: ");
  const char *release = strstr(description, "release: 1.");
  int name_length = (int)strcspn(description, "(\n");
  if (!llvm || !release || !strstr(description, "host: " RUST_TARGET))
    return fail(error, "Tine needs a rustc for " RUST_TARGET);
  unsigned long version = strtoul(llvm + strlen("LLVM version: "), NULL, 10);
  if (version > LLVM_VERSION_MAJOR)
    return fail(
        error,
        "%.*sis newer than this Tine: it uses LLVM %lu, and Tine reads bitcode up to LLVM %d; "
        "choose an older toolchain, as with RUSTUP_TOOLCHAIN",
        name_length, description, version, LLVM_VERSION_MAJOR);
  return strtoul(release + strlen("release: 1."), NULL, 10) >= OLDEST_MINOR ||
         fail(error, "%.*sis too old; Tine needs 1.%d or later", name_length, description,
              OLDEST_MINOR);
}

static uint64_t digest_sources(uint64_t digest, const struct front_options *options) {
  static const char *const sources[] = {
      "kani/lib.rs",        "kani/arbitrary.rs",     "kani/engine.rs",  "kani/internal.rs",
      "kani_macros/lib.rs", "kani_macros/derive.rs", "kani_std/lib.rs", "libfuzzer_sys/lib.rs"};
  byte_vector text = {0};
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    char *path = xformat("%s/rust/%s", options->runtime_folder, sources[i]);
    if (file_read(path, &text, &(struct error){""}))
      digest = digest_add_text(digest, (const char *)text.at);
    free(path);
  }
  VECTOR_FREE(text);
  return digest;
}

static char *folder_for(const char *description, const struct front_options *options,
                        struct error *error) {
  const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  bool has_cache = cache && *cache == '/';
  if (!has_cache && !(home && *home == '/')) {
    fail(error, "Rust needs a folder to keep its library in; set HOME or XDG_CACHE_HOME");
    return NULL;
  }
  uint64_t digest =
      digest_add_text(digest_add_text(RUST_LIBRARY_REVISION, LLVM_VERSION_STRING), description);
  return xformat("%s%s/tine/rust-%016" PRIx64, has_cache ? cache : home, has_cache ? "" : "/.cache",
                 digest_sources(digest, options));
}

static char *directory_for(const struct front_options *options) {
  const char *directory = options->directory ? options->directory : ".";
  VECTOR_EACH (input, options->inputs)
    if (file_has_suffix(*input, "Cargo.toml"))
      return file_beside(*input, ".");
  return xstrdup(directory);
}

char *toolchain_prepare(const struct front_options *options, struct error *error) {
  if (!file_is_on_path("rustc")) {
    fail(error, "Rust needs rustc on PATH; on Debian, install rustc-web and cargo-web");
    return NULL;
  }
  struct words line = {0};
  byte_vector description = {0};
  char *directory = directory_for(options), *folder = NULL;
  WORDS_ADD(&line, "rustc", "-vV");
  if (toolchain_run(&line, directory, NULL, options, &description, error) &&
      check_version((const char *)description.at, error))
    folder = folder_for((const char *)description.at, options, error);
  if (folder && !file_is_folder(folder) && !build_folder(folder, directory, options, error)) {
    free(folder);
    folder = NULL;
  }
  VECTOR_FREE(description);
  free(directory);
  return folder;
}

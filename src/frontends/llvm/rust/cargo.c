// Has Cargo build one target of a package, offline, in a folder of Tine's under its target folder.
#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/input/marked_section.h"
#include "frontends/llvm/rust/crates.h"
#include "frontends/llvm/rust/library.h"
#include "frontends/llvm/rust/toolchain.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define FUZZER "libfuzzer-sys"

struct build {
  const struct front_options *options;
  const char *manifest, *toolchain; // the first as it was typed
  struct names names;
  const char *directory, *folder; // the package's, and the one that is built in
  json_t *metadata;
  const json_t *package, *target;
};

static const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static bool is_kind(const json_t *target, const char *pattern) {
  const char *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0));
  return kind && FLAG_IS(kind, pattern);
}

static bool read_metadata(struct build *build, struct error *error) {
  struct words line = {0};
  byte_vector output = {0};
  WORDS_ADD(&line, "cargo", "metadata", "--offline", "--no-deps", "--format-version=1");
  if (toolchain_run(&line, build->directory, NULL, build->options, &output, error))
    build->metadata = json_loadb((const char *)output.at, output.count, 0, NULL);
  VECTOR_FREE(output);
  if (!build->metadata)
    return fail(error, "Cargo cannot read %s", build->manifest);
  const json_t *packages = json_object_get(build->metadata, "packages");
  for (size_t i = 0; i < json_array_size(packages); i++)
    if (file_is_same(text_at(json_array_get(packages, i), "manifest_path"), build->manifest))
      build->package = json_array_get(packages, i);
  build->folder =
      names_adopt(&build->names, file_join(text_at(build->metadata, "target_directory"), "tine"));
  return build->package ||
         fail(error, "%s is a workspace; name the Cargo.toml of one of its packages",
              build->manifest);
}

// The one whose source is named, or else the only program, or else the library.
static bool choose_target(struct build *build, struct error *error) {
  const json_t *targets = json_object_get(build->package, "targets"), *library = NULL,
               *program = NULL;
  const char *named = NULL;
  size_t programs = 0;
  VECTOR_EACH (input, build->options->inputs)
    named = file_has_suffix(*input, ".rs") ? *input : named;
  for (size_t i = 0; i < json_array_size(targets); i++) {
    const json_t *target = json_array_get(targets, i);
    if (named && file_is_same(named, text_at(target, "src_path")))
      build->target = target;
    library = is_kind(target, "*lib") ? target : library;
    program = is_kind(target, "bin") ? target : program;
    programs += is_kind(target, "bin");
  }
  if (named)
    return build->target ||
           fail(error, "%s is not the first file of a target of %s", named, build->manifest);
  build->target = programs == 1 ? program : library;
  return build->target ||
         fail(error,
              "%s has %zu programs; choose one by naming its source as another input, as in '%s'",
              build->manifest, programs, text_at(program, "src_path"));
}

static bool is_for_fuzzing(const struct build *build) {
  const json_t *dependencies = json_object_get(build->package, "dependencies");
  for (size_t i = 0; i < json_array_size(dependencies); i++)
    if (strcmp(text_at(json_array_get(dependencies, i), "name"), FUZZER) == 0)
      return true;
  return false;
}

// TOML quotes as JSON does.
static const char *quoted(struct build *build, const char *path) {
  json_t *text = json_string(path);
  char *written = json_dumps(text, JSON_ENCODE_ANY);
  json_decref(text);
  return written ? names_adopt(&build->names, written) : NULL;
}

static bool resolves_offline(const struct build *build, const char *manifest) {
  struct process_options process = {.arguments =
                                        (const char *[]){"cargo", "generate-lockfile", "--offline",
                                                         "--manifest-path", manifest, NULL},
                                    .directory = build->directory,
                                    .capture_errors = true,
                                    .stop = build->options->stop};
  struct process_result result = {0};
  bool resolves = process_run(&process, &result, &(struct error){""}) && !result.exit_status;
  process_result_free(&result);
  return resolves;
}

// Tine's own crate takes the place of libfuzzer-sys, under the version that is locked. It brings
// the crate `arbitrary` as that does, if Cargo has fetched it.
static bool add_fuzzer(struct build *build, const byte_vector *lock, struct words *line,
                       struct error *error) {
  static const char entry[] = "name = \"" FUZZER "\"\nversion = \"";
  static const char *const endings[] = {
      "default = [\"arbitrary\"]\narbitrary-derive = [\"arbitrary/derive\"]\n"
      "[dependencies]\narbitrary = { version = \"1\", optional = true }\n",
      "arbitrary-derive = []\n"};
  const char *locked = lock->count ? strstr((const char *)lock->at, entry) : NULL;
  const char *version = locked ? locked + strlen(entry) : "0.4.99";
  const char *folder = names_adopt(&build->names, file_join(build->folder, FUZZER));
  const char *path = names_adopt(&build->names, file_join(folder, "Cargo.toml"));
  const char *source =
      quoted(build, names_adopt(&build->names, file_join(build->options->runtime_folder,
                                                         "rust/libfuzzer_sys/lib.rs")));
  if (!source || !quoted(build, folder))
    return fail(error, "Cargo needs paths in UTF-8");
  WORDS_ADD(line, "--config",
            names_adopt(&build->names,
                        xformat("patch.crates-io." FUZZER ".path=%s", quoted(build, folder))));
  for (size_t i = 0;; i++) {
    const char *manifest = names_adopt(
        &build->names, xformat("[workspace]\n[package]\nname = \"" FUZZER
                               "\"\nversion = \"%.*s\"\nedition = \"2021\"\n"
                               "[lib]\npath = %s\n[features]\nlink_libfuzzer = []\n%s",
                               (int)strcspn(version, "\""), version, source, endings[i]));
    if (!file_make_folder(folder, error) || !file_write(path, manifest, strlen(manifest), error))
      return false;
    if (i + 1 == COUNT_OF(endings) || resolves_offline(build, path))
      return true;
  }
}

static const char *encoded_flags(struct build *build) {
  struct words flags = {0};
  byte_vector text = {0};
  toolchain_add_flags(build->toolchain, &flags);
  words_split(&flags, getenv("RUSTFLAGS") ? getenv("RUSTFLAGS") : "");
  VECTOR_EACH (flag, flags.list)
    text_append_format(&text, "%s%s", text.count ? "\x1f" : "CARGO_ENCODED_RUSTFLAGS=", *flag);
  words_free(&flags);
  return names_adopt(&build->names, text_take(&text));
}

static void add_target(struct build *build, const char *bitcode, struct words *line) {
  VECTOR_EACH (flag, build->options->compiler_flags)
    if (FLAG_IS(*flag, "--features=*", "--all-features", "--no-default-features"))
      words_add(line, *flag);
  if (is_kind(build->target, "*lib"))
    WORDS_ADD(line, "--lib", "--crate-type=rlib");
  else
    WORDS_ADD(line,
              is_kind(build->target, "test")      ? "--test"
              : is_kind(build->target, "example") ? "--example"
                                                  : "--bin",
              text_at(build->target, "name"));
  WORDS_ADD(line, "--", names_adopt(&build->names, xformat("--emit=llvm-bc=%s", bitcode)),
            "-Clinker=true");
  rustc_add_root_flags(build->toolchain, build->options, line);
}

// Cargo would note the replaced crate in the lock file, so that is put back.
static bool run_cargo(struct build *build, const char *bitcode, byte_vector *messages,
                      struct error *error) {
  const char *lock_path = names_adopt(
      &build->names, file_join(text_at(build->metadata, "workspace_root"), "Cargo.lock"));
  const char *environment[] = {encoded_flags(build), "CARGO_INCREMENTAL=0", NULL};
  bool fuzzes = is_for_fuzzing(build), has_lock = file_exists(lock_path);
  byte_vector lock = {0};
  struct words line = {0};
  WORDS_ADD(&line, "cargo", "rustc", "--offline", "--quiet",
            "--message-format=json-render-diagnostics", "--target", RUST_TARGET, "--target-dir",
            build->folder);
  bool is_ready = !fuzzes || ((!has_lock || file_read(lock_path, &lock, error)) &&
                              add_fuzzer(build, &lock, &line, error));
  add_target(build, bitcode, &line);
  bool ok =
      is_ready &&
      (toolchain_run(&line, build->directory, environment, build->options, messages, error) ||
       fail(error, "%s does not compile offline; if a crate is missing, 'cargo fetch' gets it",
            build->manifest));
  if (is_ready && fuzzes && has_lock)
    ok = file_write_named(lock_path, lock.at, lock.count, error) && ok;
  else if (is_ready && fuzzes)
    remove(lock_path);
  words_free(&line);
  VECTOR_FREE(lock);
  return ok;
}

// What has been simplified is kept, under a digest of what it was made from.
static bool add_crate(struct build *build, const json_t *artifact, struct span bitcode,
                      crate_vector *crates, struct error *error) {
  const char *name = text_at(json_object_get(artifact, "target"), "name");
  char *kept =
      xformat("%s/%s.%016" PRIx64, build->folder, name,
              (uint64_t)XXH3_64bits_withSeed(bitcode.at, bitcode.count, RUST_LIBRARY_REVISION));
  struct compiled compiled = {.has_templates = true};
  bool ok = file_exists(kept) && file_read(kept, &compiled.bitcode, error);
  if (!ok) {
    text_append(&compiled.bitcode, bitcode.at, bitcode.count);
    ok = compiled_finish(&compiled, name, build->options, error) &&
         file_write(kept, compiled.bitcode.at, compiled.bitcode.count, error);
  }
  VECTOR_PUSH(*crates, (struct crate){xstrdup(name), compiled.bitcode,
                                      !text_starts_with(text_at(artifact, "package_id"), "path+")});
  free(kept);
  return ok;
}

// Build scripts and macros are built for the host, in another folder.
static bool add_artifact(struct build *build, const json_t *artifact, const char *own_bitcode,
                         crate_vector *crates, struct error *error) {
  const char *path = json_string_value(json_array_get(json_object_get(artifact, "filenames"), 0));
  bool is_chosen = strcmp(text_at(json_object_get(artifact, "target"), "src_path"),
                          text_at(build->target, "src_path")) == 0;
  if (strcmp(text_at(artifact, "reason"), "compiler-artifact") != 0 ||
      (!is_chosen && !(path && FLAG_IS(path, "*/tine/" RUST_TARGET "/*.rlib"))))
    return true;
  byte_vector file = {0};
  span_vector found = {0};
  bool ok = file_read(is_chosen ? own_bitcode : path, &file, error);
  if (is_chosen)
    VECTOR_PUSH(found, (struct span){file.at, file.count});
  else
    ok = ok && (rust_find_bitcode((struct span){file.at, file.count}, NULL, &found) ||
                fail(error, "%s is damaged", path));
  VECTOR_EACH (bitcode, found)
    ok = ok && add_crate(build, artifact, *bitcode, crates, error);
  VECTOR_FREE(found);
  VECTOR_FREE(file);
  return ok;
}

static bool add_crates(struct build *build, crate_vector *crates, struct error *error) {
  const char *bitcode =
      names_adopt(&build->names, xformat("%s/%016" PRIx64 ".bc", build->folder,
                                         digest_add_text(0, text_at(build->target, "src_path"))));
  byte_vector messages = {0};
  bool ok = run_cargo(build, bitcode, &messages, error);
  for (char *rest = (char *)messages.at, *line; ok && (line = strsep(&rest, "\n"));) {
    json_t *artifact = json_loads(line, 0, NULL);
    ok = add_artifact(build, artifact, bitcode, crates, error);
    json_decref(artifact);
  }
  VECTOR_FREE(messages);
  return ok;
}

bool cargo_compile(const char *manifest, const char *toolchain, const struct front_options *options,
                   crate_vector *crates, struct error *error) {
  struct build build = {options, manifest, toolchain, .folder = NULL};
  build.directory = names_adopt(&build.names, file_beside(manifest, "."));
  bool ok = (file_is_on_path("cargo") || fail(error, "%s needs cargo on PATH", manifest)) &&
            read_metadata(&build, error) && choose_target(&build, error) &&
            add_crates(&build, crates, error);
  json_decref(build.metadata);
  names_free(&build.names);
  return ok;
}

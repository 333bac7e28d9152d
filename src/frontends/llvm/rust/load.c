#include "frontends/llvm/rust/load.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/compiler/included.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/rust/crates.h"
#include "frontends/llvm/rust/toolchain.h"
#include "store/sources/source_language.h"

#include <llvm-c/Core.h>

// As runtime/rust has them.
#define PROOF_PREFIX "tine_proof "
#define PROOF_SECTION "tine_proofs"
#define PROOFS_MAIN "__tine_rust_main"

// The proof's path, if the variable leads to one that is still to be run.
static const char *proof_of(LLVMValueRef variable) {
  const char *name = LLVMGetValueName2(variable, &(size_t){0}), *section = LLVMGetSection(variable);
  return section && strcmp(section, PROOF_SECTION) == 0 && text_starts_with(name, PROOF_PREFIX)
             ? name + strlen(PROOF_PREFIX)
             : NULL;
}

void rust_list_proofs(const module_vector *modules, struct words *proofs) {
  VECTOR_EACH (module, *modules)
    for (LLVMValueRef at = LLVMGetFirstGlobal(*module); at; at = LLVMGetNextGlobal(at))
      if (proof_of(at))
        words_add(proofs, proof_of(at));
}

// Returns how many are left.
static size_t keep_proofs(LLVMModuleRef module, bool keeps_any, const char *wanted) {
  size_t count = 0;
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    if (proof_of(at) && keeps_any && (!wanted || path_ends_with(proof_of(at), wanted)))
      count++;
    else if (proof_of(at))
      LLVMSetSection(at, "");
  return count;
}

static void rename_function(LLVMModuleRef module, const char *from, const char *to) {
  LLVMValueRef function = LLVMGetNamedFunction(module, from);
  if (function)
    LLVMSetValueName2(function, to, strlen(to));
}

static bool compile_all(const char *toolchain, const struct front_options *options,
                        crate_vector *crates, struct error *error) {
  const char *manifest = NULL, *source = NULL;
  VECTOR_EACH (input, options->inputs) {
    const char **slot = file_has_suffix(*input, ".rs") ? &source : &manifest;
    if (source_language_of(*input) == SOURCE_RUST && *slot)
      return fail(error,
                  "%s and %s are both the root of a crate; name one, or a Cargo.toml that has both",
                  *slot, *input);
    *slot = source_language_of(*input) == SOURCE_RUST ? *input : *slot;
  }
  char *harness = file_join(toolchain, RUST_HARNESS);
  bool ok = manifest ? cargo_compile(manifest, toolchain, options, crates, error)
                     : rustc_compile(source, toolchain, options, crates, error);
  VECTOR_PUSH(*crates, (struct crate){.name = harness, .is_foreign = true});
  return ok && file_read(harness, &VECTOR_LAST(*crates).bitcode, error);
}

static bool add_crates(LLVMContextRef context, const crate_vector *crates,
                       const struct front_options *options, struct pieces *pieces,
                       struct error *error) {
  const struct driver_options *driver = options->driver ? options->driver->options : NULL;
  size_t proofs = 0;
  module_vector modules = {0};
  VECTOR_EACH (crate, *crates) {
    LLVMModuleRef module = module_open(
        context, crate->name, (struct span){crate->bitcode.at, crate->bitcode.count}, error);
    if (!module)
      break;
    proofs += keep_proofs(module, !crate->is_foreign && !(driver && driver->compares),
                          driver ? driver->function : NULL);
    VECTOR_PUSH(modules, module);
  }
  for (size_t i = 0; i < modules.count; i++) {
    if (proofs) {
      rename_function(modules.at[i], "main", "main.idle");
      rename_function(modules.at[i], PROOFS_MAIN, front_entry(options));
    }
    pieces_add(pieces, modules.at[i], crates->at[i].name, PIECE_NAMED);
    const byte_vector *bitcode = &crates->at[i].bitcode;
    if (!driver && !proofs)
      pieces_keep_bitcode(pieces, (struct span){bitcode->at, bitcode->count}, true);
  }
  if (driver)
    options->driver->runs_proof = proofs && driver->function;
  bool ok = modules.count == crates->count;
  VECTOR_FREE(modules);
  return ok;
}

bool rust_add_inputs(LLVMContextRef context, const struct front_options *options,
                     struct pieces *pieces, struct error *error) {
  bool has_rust = false;
  VECTOR_EACH (input, options->inputs)
    has_rust |= source_language_of(*input) == SOURCE_RUST;
  if (!has_rust)
    return true;
  crate_vector crates = {0};
  char *toolchain = toolchain_prepare(options, error);
  bool ok = toolchain && compile_all(toolchain, options, &crates, error) &&
            add_crates(context, &crates, options, pieces, error);
  crates_free(&crates);
  free(toolchain);
  return ok;
}

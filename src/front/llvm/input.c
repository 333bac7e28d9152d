#include "front/llvm/input.h"

#include "base/file.h"
#include "base/process.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

static const char x86_64_layout[] =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
static const char i386_layout[] =
    "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128";

static bool has_suffix(const char *path, const char *suffix) {
  const char *dot = strrchr(path, '.');
  return dot && strcmp(dot, suffix) == 0;
}

static bool is_bitcode(const byte_vector *bytes) {
  return bytes->count >= 4 &&
         (memcmp(bytes->at, "BC\xC0\xDE", 4) == 0 || memcmp(bytes->at, "\xDE\xC0\x17\x0B", 4) == 0);
}

// Replaces `bytes` with the source's bitcode.
static bool compile(const struct front_options *options, const char *path, byte_vector *bytes,
                    struct error *error) {
  // What older compilers only warned about stays a warning, since harnesses were written for them.
  static const char *const fixed[] = {"-g",
                                      "-c",
                                      "-emit-llvm",
                                      "-o",
                                      "-",
                                      "-Xclang", // marks the scopes of variables even at -O0
                                      "-fsanitize-address-use-after-scope",
                                      "-Wno-error=implicit-function-declaration",
                                      "-Wno-error=implicit-int",
                                      "-Wno-error=int-conversion",
                                      "-Wno-error=incompatible-function-pointer-types",
                                      "-Wno-error=return-mismatch",
                                      "-Wno-unused-command-line-argument"};
  string_vector arguments = {0};
  VECTOR_PUSH(arguments, options->compiler);
  for (size_t i = 0; i < COUNT_OF(fixed); i++)
    VECTOR_PUSH(arguments, fixed[i]);
  // Ours comes first, so that an installed copy of KLEE's header cannot stand in for it.
  VECTOR_PUSH(arguments, "-I");
  VECTOR_PUSH(arguments, options->include_folder);
  VECTOR_EACH (flag, options->compiler_flags) {
    VECTOR_PUSH(arguments, *flag);
    if (strcmp(*flag, "-m32") == 0) { // the x87's excess precision is up to the code generator
      VECTOR_PUSH(arguments, "-msse2");
      VECTOR_PUSH(arguments, "-mfpmath=sse");
    }
  }
  VECTOR_PUSH(arguments, "--");
  VECTOR_PUSH(arguments, path);
  VECTOR_PUSH(arguments, NULL);

  struct process_result result = {0};
  bool ok = process_run(
      &(struct process_options){.arguments = arguments.at, .capture_output = true}, &result, error);
  if (ok && (result.exit_status || result.signal))
    ok = fail(error, "%s does not compile", path);
  VECTOR_FREE(*bytes);
  *bytes = result.output;
  result.output = (byte_vector){0};
  process_result_free(&result);
  VECTOR_FREE(arguments);
  return ok;
}

static int first_line(const char *text) { return (int)strcspn(text, "\n"); }

static LLVMModuleRef parse(LLVMContextRef context, const char *path, const byte_vector *bytes,
                           struct error *error) {
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
      bytes->count ? (const char *)bytes->at : "", bytes->count, path);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext(context, buffer, &module, &message)) {
    if (is_bitcode(bytes))
      fail(error, "%s is truncated or corrupt bitcode, or is newer than LLVM %d (%.*s)", path,
           LLVM_VERSION_MAJOR, first_line(message), message);
    else
      fail(error, "%s is not valid LLVM assembly (%.*s)", path, first_line(message), message);
    module = NULL;
  } else if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
    fail(error, "%s is not a valid LLVM module (%.*s)", path, first_line(message), message);
    LLVMDisposeModule(module);
    module = NULL;
  }
  LLVMDisposeMessage(message);
  return module;
}

static bool is_32_bit(LLVMModuleRef module) {
  const char *triple = LLVMGetTarget(module);
  return triple[0] == 'i' && triple[1] && strncmp(triple + 2, "86", 2) == 0;
}

static bool settle_target(LLVMModuleRef module, const char *path, struct error *error) {
  if (!*LLVMGetTarget(module))
    LLVMSetTarget(module, "x86_64-pc-linux-gnu");
  const char *triple = LLVMGetTarget(module);
  if ((strncmp(triple, "x86_64", 6) != 0 && !is_32_bit(module)) || strstr(triple, "x32") ||
      strstr(triple, "windows") || strstr(triple, "apple"))
    return fail(error, "%s is built for %s; Tine runs programs for x86-64 and 32-bit x86 Linux",
                path, triple);
  if (!*LLVMGetDataLayoutStr(module))
    LLVMSetDataLayout(module, is_32_bit(module) ? i386_layout : x86_64_layout);
  return true;
}

static LLVMModuleRef load_one(LLVMContextRef context, const struct front_options *options,
                              const char *path, struct error *error) {
  byte_vector bytes = {0};
  bool ok = file_read(path, &bytes, error);
  if (ok && !is_bitcode(&bytes)) {
    if (has_suffix(path, ".c") || has_suffix(path, ".i"))
      ok = compile(options, path, &bytes, error);
    else if (has_suffix(path, ".bc"))
      ok = fail(error, "%s is not LLVM bitcode, or is truncated", path);
    else if (!has_suffix(path, ".ll"))
      ok = fail(error, "%s is not C (.c, .i), LLVM assembly (.ll) or bitcode", path);
  }
  LLVMModuleRef module = ok ? parse(context, path, &bytes, error) : NULL;
  VECTOR_FREE(bytes);
  if (module && !settle_target(module, path, error)) {
    LLVMDisposeModule(module);
    return NULL;
  }
  return module;
}

// Without a handler, LLVM prints an error and ends the process.
static void keep_error(LLVMDiagnosticInfoRef diagnostic, void *error) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  char *description = LLVMGetDiagInfoDescription(diagnostic);
  fail(error, "%.*s", first_line(description), description);
  LLVMDisposeMessage(description);
}

// Consumes `module`.
static bool link_into(LLVMModuleRef whole, LLVMModuleRef module, const char *path,
                      struct error *error) {
  if (is_32_bit(whole) != is_32_bit(module)) {
    LLVMDisposeModule(module);
    return fail(error, "cannot link %s: the inputs mix 32-bit and 64-bit code", path);
  }
  if (!LLVMLinkModules2(whole, module))
    return true;
  struct error cause = *error;
  return fail(error, "cannot link %s: %s", path, cause.message);
}

LLVMModuleRef input_load(LLVMContextRef context, const struct front_options *options,
                         struct error *error) {
  LLVMContextSetDiagnosticHandler(context, keep_error, error);
  fail(error, "no input file was given");
  LLVMModuleRef whole = NULL;
  VECTOR_EACH (path, options->inputs) {
    LLVMModuleRef module = load_one(context, options, *path, error);
    if (!module || (whole && !link_into(whole, module, *path, error))) {
      if (whole)
        LLVMDisposeModule(whole);
      return NULL;
    }
    whole = whole ? whole : module;
  }
  return whole;
}

// Reads, checks and joins modules.
#include "frontends/llvm/input/module.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/firmware/target.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

#define UNVERIFIED_METADATA "tine.unverified"

static const char x86_64_layout[] =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
static const char i386_layout[] =
    "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128";

static int first_line(const char *text) { return (int)strcspn(text, "\n"); }

static void keep_error(LLVMDiagnosticInfoRef diagnostic, void *error) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  char *description = LLVMGetDiagInfoDescription(diagnostic);
  fail(error, "%.*s", first_line(description), description);
  LLVMDisposeMessage(description);
}

// Lowering needs variables as calls of llvm.dbg.declare. If LLVM means to turn those into records,
// it looks at all of a module's calls again whenever it reads a body, which takes quadratic time.
static void keep_debug_calls(void) {
#if LLVM_VERSION_MAJOR < 21
  const char *words[] = {"tine", "--load-bitcode-into-experimental-debuginfo-iterators=false"};
  LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
#endif
}

void module_catch_errors(LLVMContextRef context, struct error *error) {
  static once_flag once = ONCE_FLAG_INIT;
  call_once(&once, keep_debug_calls);
  LLVMContextSetDiagnosticHandler(context, keep_error, error);
}

void module_give_up(const char *reason) {
  fprintf(stderr, "tine: error: LLVM cannot read the input: %s\n", reason);
  _exit(2);
}

bool module_is_bitcode(struct span bytes) {
  return bytes.count >= 4 &&
         (memcmp(bytes.at, "BC\xC0\xDE", 4) == 0 || memcmp(bytes.at, "\xDE\xC0\x17\x0B", 4) == 0);
}

bool module_is_32_bit(LLVMModuleRef module) { return target_is_32_bit(LLVMGetTarget(module)); }

// Disposes of the module if its target will not do.
static LLVMModuleRef settle_target(LLVMModuleRef module, const char *name, struct error *error) {
  if (!*LLVMGetTarget(module))
    LLVMSetTarget(module, "x86_64-pc-linux-gnu");
  const char *triple = LLVMGetTarget(module);
  enum processor processor = target_processor(triple);
  if (processor == PROCESSOR_OTHER ||
      (processor != PROCESSOR_X86 && *LLVMGetDataLayoutStr(module) != 'e')) {
    fail(error,
         "%s is built for %s; Tine runs programs for x86 Linux, and for little-endian ARM, AArch64 "
         "and RISC-V, so compile its source for one of those",
         name, triple);
    LLVMDisposeModule(module);
    return NULL;
  }
  if (!*LLVMGetDataLayoutStr(module))
    LLVMSetDataLayout(module, module_is_32_bit(module) ? i386_layout : x86_64_layout);
  return module;
}

static LLVMMemoryBufferRef copy_to_buffer(const char *name, struct span bytes) {
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.count ? (const char *)bytes.at : "",
                                                   bytes.count, name);
}

static void reject_bitcode(const char *name, const char *cause, struct error *error) {
  fail(error, "%s is truncated or corrupt bitcode, or is newer than LLVM %d (%.*s)", name,
       LLVM_VERSION_MAJOR, first_line(cause), cause);
}

// Bitcode opens with its producer's name, such as "LLVM19.1.7". Each release has written that with
// the same abbreviation: a count and then the characters, in six bits each. 0 if it is not there.
static unsigned producer_version(struct span bytes) {
  enum {
    START = 12,
    BITS = 6,
    MASK = 63,
    DIGIT_ZERO = 52,
    LLVM = 37 | 37 << 6 | 47 << 12 | 38 << 18
  };
  static const char abbreviation[] = "\x62\x0c\x30\x24";
  uint64_t name = 0;
  if (!module_is_bitcode(bytes) || bytes.count < START + 4 + sizeof name ||
      memcmp(bytes.at + START, abbreviation, 4) != 0)
    return 0;
  memcpy(&name, bytes.at + START + 4, sizeof name);
  if ((name >> BITS) % (1 << 4 * BITS) != LLVM)
    return 0;
  unsigned version = 0;
  for (name >>= 5 * BITS; (name & MASK) - DIGIT_ZERO < 10; name >>= BITS)
    version = 10 * version + (unsigned)(name & MASK) - DIGIT_ZERO;
  return version;
}

// LLVM may misread a later release's bitcode without noticing.
static bool check_producer(const char *name, struct span bytes, struct error *error) {
  unsigned version = producer_version(bytes);
  return version <= LLVM_VERSION_MAJOR ||
         fail(error,
              "%s was made by LLVM %u, and this Tine reads bitcode up to LLVM %d; compile it with "
              "clang-%d or 'tine cc'",
              name, version, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
}

static bool verify(LLVMModuleRef module, const char *name, struct error *error) {
  char *message = NULL;
  bool is_valid =
      !LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
      fail(error, "%s is not a valid LLVM module (%.*s)", name, first_line(message), message);
  LLVMDisposeMessage(message);
  return is_valid;
}

LLVMModuleRef module_parse(LLVMContextRef context, const char *name, struct span bytes,
                           struct error *error) {
  if (!check_producer(name, bytes, error))
    return NULL;
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext(context, copy_to_buffer(name, bytes), &module, &message)) {
    if (module_is_bitcode(bytes))
      reject_bitcode(name, message, error);
    else
      fail(error, "%s is not valid LLVM assembly (%.*s)", name, first_line(message), message);
    module = NULL;
  } else if (!verify(module, name, error)) {
    LLVMDisposeModule(module);
    module = NULL;
  }
  LLVMDisposeMessage(message);
  return module ? settle_target(module, name, error) : NULL;
}

unsigned attribute_named(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// At -O0 clang forbids inlining, which is one way that lowering knows code to be unoptimised.
static void mark_unoptimised(LLVMModuleRef module) {
  unsigned always_inline = attribute_named("alwaysinline");
  LLVMAttributeRef never_inline =
      LLVMCreateEnumAttribute(LLVMGetModuleContext(module), attribute_named("noinline"), 0);
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at)) {
      LLVMRemoveEnumAttributeAtIndex(at, LLVMAttributeFunctionIndex, always_inline);
      LLVMAddAttributeAtIndex(at, LLVMAttributeFunctionIndex, never_inline);
    }
}

static LLVMModuleRef open_bitcode(LLVMContextRef context, const char *name, struct span bitcode,
                                  struct error *error) {
  if (!check_producer(name, bitcode, error))
    return NULL;
  LLVMMemoryBufferRef buffer = copy_to_buffer(name, bitcode);
  LLVMModuleRef module = NULL;
  if (LLVMGetBitcodeModuleInContext2(context, buffer, &module)) {
    struct error cause = *error;
    reject_bitcode(name, cause.message, error);
    LLVMDisposeMemoryBuffer(buffer);
    return NULL;
  }
  return settle_target(module, name, error);
}

LLVMModuleRef module_open(LLVMContextRef context, const char *name, struct span bitcode,
                          struct error *error) {
  LLVMModuleRef module = open_bitcode(context, name, bitcode, error);
  if (module)
    mark_unoptimised(module);
  return module;
}

// An older release's bitcode is brought up to date only when it is read whole.
LLVMModuleRef module_parse_late(LLVMContextRef context, const char *name, struct span bytes,
                                struct error *error) {
  if (bytes.count < LEAST_DEFERRED_BYTES || producer_version(bytes) != LLVM_VERSION_MAJOR)
    return module_parse(context, name, bytes, error);
  LLVMModuleRef module = open_bitcode(context, name, bytes, error);
  LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
  if (module)
    LLVMAddNamedMetadataOperand(
        module, UNVERIFIED_METADATA,
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &text, 1)));
  return module;
}

void module_read_bodies(LLVMModuleRef module) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at))
      module_read_body(at);
}

bool module_read_whole(LLVMModuleRef module, const char *name, struct error *error) {
  module_read_bodies(module);
  return verify(module, name, error);
}

// Verifying one function walks all the debug information, so that cannot be done as each is read.
void module_verify_late(LLVMModuleRef module) {
  if (LLVMGetNamedMetadataNumOperands(module, UNVERIFIED_METADATA) != 1)
    return;
  LLVMValueRef node;
  LLVMGetNamedMetadataOperands(module, UNVERIFIED_METADATA, &node);
  unsigned length;
  const char *text = LLVMGetMDString(LLVMGetOperand(node, 0), &length);
  char *name = xformat("%.*s", (int)length, text);
  struct error error;
  if (!module_read_whole(module, name, &error))
    module_give_up(error.message);
  free(name);
}

// The C API has no call for this, but a pass manager must do it, even one with no pass.
void module_read_body(LLVMValueRef function) {
  if (LLVMGetFirstBasicBlock(function))
    return;
  LLVMPassManagerRef manager =
      LLVMCreateFunctionPassManagerForModule(LLVMGetGlobalParent(function));
  LLVMRunFunctionPassManager(manager, function);
  LLVMDisposePassManager(manager);
}

LLVMValueRef module_next_instruction(LLVMModuleRef module, LLVMValueRef instruction) {
  if (instruction && LLVMGetNextInstruction(instruction))
    return LLVMGetNextInstruction(instruction);
  LLVMBasicBlockRef block = instruction ? LLVMGetInstructionParent(instruction) : NULL;
  LLVMValueRef function =
      block ? LLVMGetNextFunction(LLVMGetBasicBlockParent(block)) : LLVMGetFirstFunction(module);
  block = block ? LLVMGetNextBasicBlock(block) : NULL;
  for (; !block && function; function = LLVMGetNextFunction(function))
    block = LLVMGetFirstBasicBlock(function);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

bool instruction_calls(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMCall || opcode == LLVMInvoke || opcode == LLVMCallBr;
}

void module_append_bitcode(LLVMModuleRef module, byte_vector *out) {
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
  text_append(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
}

bool module_write(LLVMModuleRef module, const char *path, struct error *error) {
  byte_vector bytes = {0};
  if (file_has_suffix(path, ".bc")) {
    module_append_bitcode(module, &bytes);
  } else {
    char *text = LLVMPrintModuleToString(module);
    text_append(&bytes, text, strlen(text));
    LLVMDisposeMessage(text);
  }
  bool ok = file_write_named(path, bytes.at, bytes.count, error);
  VECTOR_FREE(bytes);
  return ok;
}

LLVMValueRef module_declare(LLVMModuleRef module, const char *name, LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  return function ? function : LLVMAddFunction(module, name, type);
}

void module_redirect(LLVMModuleRef module, const char *from, const char *to) {
  LLVMValueRef old = LLVMGetNamedFunction(module, from), new = LLVMGetNamedFunction(module, to);
  if (!old || !LLVMIsDeclaration(old))
    return;
  if (new) {
    LLVMReplaceAllUsesWith(old, new);
    LLVMDeleteFunction(old);
  } else {
    LLVMSetValueName2(old, to, strlen(to));
  }
}

LLVMValueRef module_next_global(LLVMModuleRef module, LLVMValueRef global) {
  LLVMValueRef next = NULL;
  switch (global ? LLVMGetValueKind(global) : LLVMFunctionValueKind) {
  case LLVMFunctionValueKind:
    next = global ? LLVMGetNextFunction(global) : LLVMGetFirstFunction(module);
    next = next ? next : LLVMGetFirstGlobal(module);
    break;
  case LLVMGlobalVariableValueKind: next = LLVMGetNextGlobal(global); break;
  default: return LLVMGetNextGlobalAlias(global);
  }
  return next ? next : LLVMGetFirstGlobalAlias(module);
}

// Consumes both. Either may be NULL, after a failure.
static LLVMModuleRef link_pair(LLVMModuleRef first, LLVMModuleRef second) {
  if (first && second && !LLVMLinkModules2(first, second))
    return first;
  if (first)
    LLVMDisposeModule(first);
  else if (second)
    LLVMDisposeModule(second);
  return NULL;
}

// Each call of LLVM's linker walks all of its destination, so adding modules one by one would take
// quadratic time. A module that was only opened cannot be a destination.
static LLVMModuleRef link_halves(const LLVMModuleRef *modules, size_t count) {
  if (count == 1)
    return link_pair(LLVMModuleCreateWithNameInContext("", LLVMGetModuleContext(*modules)),
                     *modules);
  LLVMModuleRef first = link_halves(modules, count / 2);
  return link_pair(first, link_halves(modules + count / 2, count - count / 2));
}

LLVMModuleRef module_link(module_vector *modules, const char *name, struct error *error) {
  LLVMModuleRef whole = link_halves(modules->at, modules->count);
  VECTOR_FREE(*modules);
  if (!whole) {
    struct error cause = *error;
    fail(error, "cannot link %s: %s", name, cause.message);
  }
  return whole;
}

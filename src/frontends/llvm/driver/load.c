#include "frontends/llvm/driver/load.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/diff/load.h"
#include "frontends/llvm/driver/code.h"
#include "frontends/llvm/input/input.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static bool is_from_file(LLVMModuleRef module, const char *file, size_t length) {
  size_t size;
  const char *path = LLVMGetSourceFileName(module, &size);
  const char *base = file_base_name(path), *slash = memrchr(file, '/', length);
  // The module's path may be relative to some other folder, so then its end has to do.
  if (size < length)
    return slash && memcmp(file + length - size, path, size) == 0 && file[length - size - 1] == '/';
  const char *tail = path + size - length;
  return memcmp(tail, file, length) == 0 && tail <= base && (tail == path || tail[-1] == '/');
}

// The module's definition of NAME or FILE:NAME, or NULL.
static LLVMValueRef definition_in(LLVMModuleRef module, const char *wanted) {
  const char *colon = strrchr(wanted, ':');
  LLVMValueRef function = LLVMGetNamedFunction(module, colon ? colon + 1 : wanted);
  return function && !LLVMIsDeclaration(function) &&
                 (!colon || is_from_file(module, wanted, (size_t)(colon - wanted)))
             ? function
             : NULL;
}

bool driver_choose_pieces(struct pieces *pieces, struct driver *driver, struct error *error) {
  const char *wanted = driver->options->function;
  bool is_named = false, is_found = false;
  VECTOR_EACH (piece, pieces->list)
    is_named |= piece->kind == PIECE_NAMED && definition_in(piece->module, wanted);
  VECTOR_EACH (piece, pieces->list)
    if (!is_named && definition_in(piece->module, wanted)) {
      piece->kind = PIECE_NAMED;
      is_found = true;
    }
  pieces->needs_no_main = true;
  driver->is_missing = !is_named && !is_found;
  return !driver->is_missing ||
         fail(error,
              "no input defines a function named %s; a build leaves out a static or inline one "
              "that it does not need, so for that give Tine the C file",
              wanted);
}

// Whether they are copies of one function from a header.
static bool have_same_source(LLVMValueRef first, LLVMValueRef second) {
  module_read_body(first);
  module_read_body(second);
  LLVMMetadataRef a = LLVMGetSubprogram(first), b = LLVMGetSubprogram(second);
  return a && b && LLVMDIScopeGetFile(a) == LLVMDIScopeGetFile(b) &&
         LLVMDISubprogramGetLine(a) == LLVMDISubprogramGetLine(b);
}

static const char *file_of(LLVMValueRef function) {
  return LLVMGetSourceFileName(LLVMGetGlobalParent(function), &(size_t){0});
}

bool driver_find_function(const char *wanted, const module_vector *modules, LLVMValueRef *function,
                          struct error *error) {
  LLVMValueRef rival = NULL;
  VECTOR_EACH (module, *modules) {
    LLVMValueRef found = definition_in(*module, wanted);
    if (found && LLVMGetLinkage(found) == LLVMExternalLinkage) {
      *function = found;
      return true;
    }
    if (found && *function && !have_same_source(*function, found))
      rival = found;
    *function = *function ? *function : found;
  }
  return !rival ||
         fail(error, "%s and %s both have a function %s; choose one, as in '%s:%s'",
              file_of(*function), file_of(rival), wanted, file_base_name(file_of(rival)), wanted);
}

// On x86-64 it has become a pointer to its one element.
static bool is_va_list(const struct c_type *type) {
  if (c_plain(type)->kind != C_POINTER)
    return false;
  for (; type; type = type->target)
    if (type->name && (strcmp(type->name, "__builtin_va_list") == 0 ||
                       strcmp(type->name, "struct __va_list_tag") == 0))
      return true;
  return false;
}

bool driver_study_function(struct driver_code *code, struct error *error) {
  struct signature *signature = &code->driver->signature;
  const char *name = code->driver->options->function;
  if (!debug_read_signature(&code->reader, code->function, signature))
    return fail(error, "%s has no debug information about its types; compile it with -g", name);
  bool is_variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(code->function));
  VECTOR_EACH (parameter, signature->type->members)
    is_variadic |= is_va_list(parameter->type);
  if (is_variadic)
    return fail(error, "%s takes a variable number of arguments, so it needs a harness", name);
  if (!driver_study_parameters(code))
    return fail(error,
                "%s does not take its arguments as its types say; if an optimiser changed it, give "
                "Tine the C file or a build by 'tine cc'",
                name);
  driver_find_buffers(code);
  code->driver->is_only_inline = LLVMGetLinkage(code->function) == LLVMAvailableExternallyLinkage;
  if (code->driver->is_only_inline)
    LLVMSetLinkage(code->function, LLVMInternalLinkage);
  return true;
}

static bool attach(struct driver_code *code, struct error *error) {
  // The C API shows variables only in the form of calls to llvm.dbg.declare.
  VECTOR_EACH (module, *code->modules)
    LLVMSetIsNewDbgInfoFormat(*module, false);
  const char *wanted = code->driver->options->function;
  if (wanted && !driver_find_function(wanted, code->modules, &code->function, error))
    return false;
  code->home = code->function ? LLVMGetGlobalParent(code->function) : code->modules->at[0];
  code->reader = (struct type_reader){&code->driver->types, code->modules, .home = code->home};
  if ((code->function && !driver_study_function(code, error)) || !driver_find_stubs(code, error))
    return false;
  debug_complete_types(&code->reader);
  if (!driver_plan(code->driver, error))
    return false;
  driver_add_code(code);
  return true;
}

static bool asks_to_optimise(const string_vector *flags) {
  for (size_t i = flags->count; i--;)
    if (text_starts_with(flags->at[i], "-O"))
      return strcmp(flags->at[i], "-O0") != 0;
  return false;
}

// No optimiser runs, since it would inline, change or drop the functions that are named.
static bool load_unoptimised(LLVMContextRef context, struct front_options options, bool with_unused,
                             module_vector *modules, struct error *error) {
  // Only a compiler that expects to optimise describes what is merely declared, or is only inline.
  static const char *const describing[] = {"-O1", "-U__OPTIMIZE__", "-D__NO_INLINE__"};
  string_vector flags = {0};
  VECTOR_EACH (flag, options.compiler_flags)
    VECTOR_PUSH(flags, *flag);
  if ((with_unused || options.driver->options->stubs.count) && !asks_to_optimise(&flags))
    for (size_t i = 0; i < COUNT_OF(describing); i++)
      VECTOR_PUSH(flags, describing[i]);
  VECTOR_PUSH(flags, "-Xclang");
  VECTOR_PUSH(flags, "-disable-llvm-passes");
  if (with_unused) {
    VECTOR_PUSH(flags, "-femit-all-decls");
    VECTOR_PUSH(flags, "-w"); // they have been shown
  }
  options.compiler_flags = flags;
  bool loaded = input_load(context, &options, modules, error);
  VECTOR_FREE(flags);
  return loaded;
}

bool driver_load_modules(LLVMContextRef context, const struct front_options *options,
                         module_vector *modules, struct error *error) {
  // Having clang emit what nothing uses is slow for large headers, so it is the second resort.
  return load_unoptimised(context, *options, false, modules, error) ||
         (options->driver->is_missing && load_unoptimised(context, *options, true, modules, error));
}

bool driver_load(LLVMContextRef context, const struct front_options *options,
                 module_vector *modules, struct error *error) {
  if (options->driver->options->compares)
    return diff_load(context, options, modules, error);
  if (!driver_load_modules(context, options, modules, error))
    return false;
  struct driver_code code = {.driver = options->driver, .modules = modules, .context = context};
  bool attached = attach(&code, error);
  type_reader_free(&code.reader);
  VECTOR_FREE(code.stubbed);
  return attached;
}

bool driver_is_from_system_header(LLVMValueRef function) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  LLVMMetadataRef file = subprogram ? LLVMDIScopeGetFile(subprogram) : NULL;
  return !file || text_starts_with(LLVMDIFileGetFilename(file, &(unsigned){0}), "/usr/include/");
}

#include "frontends/llvm/driver/load.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/diff/load.h"
#include "frontends/llvm/driver/code.h"
#include "frontends/llvm/input/input.h"
#include "frontends/llvm/libraries/standard.h"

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

// The colon that ends FILE in FILE:NAME, or NULL. Those of a name in C++ or Rust come in pairs.
static const char *colon_of(const char *wanted) {
  const char *found = NULL;
  for (const char *at = wanted; (at = strchr(at, ':')); at += strspn(at, ":"))
    found = at[1] != ':' ? at : found;
  return found;
}

// A name may lack its namespaces, and may have its parameters' types to tell it from others.
static bool is_named(LLVMValueRef function, const char *name) {
  const char *symbol = LLVMGetValueName2(function, &(size_t){0});
  if (!name_is_mangled(symbol))
    return strcmp(symbol, name) == 0;
  char *shown = strchr(name, '(') ? demangle(symbol) : demangle_briefly(symbol);
  bool matches = path_ends_with(shown, name) || strcmp(symbol, name) == 0;
  free(shown);
  if (matches)
    module_read_body(function);
  return matches && !function_is_standard(function);
}

// The module's next definition of NAME or FILE:NAME after `earlier`, which may be NULL; or NULL.
static LLVMValueRef definition_in(LLVMModuleRef module, const char *wanted, LLVMValueRef earlier) {
  const char *colon = colon_of(wanted);
  if (colon && !is_from_file(module, wanted, (size_t)(colon - wanted)))
    return NULL;
  LLVMValueRef at = earlier ? LLVMGetNextFunction(earlier) : LLVMGetFirstFunction(module);
  while (at && (LLVMIsDeclaration(at) || !is_named(at, colon ? colon + 1 : wanted)))
    at = LLVMGetNextFunction(at);
  return at;
}

bool driver_choose_pieces(struct pieces *pieces, struct driver *driver, struct error *error) {
  const char *wanted = driver->options->function;
  bool is_named = false, is_found = false;
  VECTOR_EACH (piece, pieces->list)
    is_named |= piece->kind == PIECE_NAMED && definition_in(piece->module, wanted, NULL);
  VECTOR_EACH (piece, pieces->list)
    if (!is_named && definition_in(piece->module, wanted, NULL)) {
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

static bool refuse_overloads(const char *wanted, LLVMValueRef first, LLVMValueRef second,
                             struct error *error) {
  char *one = demangle(LLVMGetValueName2(first, &(size_t){0})),
       *other = demangle(LLVMGetValueName2(second, &(size_t){0}));
  fail(error, "several functions are named %s; choose one, as in '%s' or '%s'", wanted, one, other);
  free(one);
  free(other);
  return false;
}

bool driver_find_function(const char *wanted, const module_vector *modules, LLVMValueRef *function,
                          struct error *error) {
  LLVMValueRef rival = NULL;
  VECTOR_EACH (module, *modules) {
    LLVMValueRef found = definition_in(*module, wanted, NULL);
    if (found && definition_in(*module, wanted, found))
      return refuse_overloads(wanted, found, definition_in(*module, wanted, found), error);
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

// A method's object is taken as a reference, named `self`. A function that is `extern "C"` has the
// types of C.
static void spell_parameters(struct driver *driver, LLVMValueRef function) {
  struct c_type *type = (struct c_type *)driver->signature.type;
  const char *symbol = LLVMGetValueName2(function, &(size_t){0}), *name = driver->signature.name;
  driver->is_method = type->members.count && strcmp(type->members.at->name, "this") == 0;
  if (driver->is_method) {
    struct c_type reference = {C_POINTER, .size = sizeof(uint64_t), .is_reference = true,
                               .target = c_plain(type->members.at->type)->target};
    *type->members.at =
        (struct c_member){"self", c_types_add(&driver->types, reference), .offset = 0};
    VECTOR_PUSH(driver->spelled_parameters,
                names_intern_span(&driver->types.names, name,
                                  strlen(name) - strlen(strrchr(name, ':')) - 1));
  }
  demangle_parameters(symbol, &driver->types.names, &driver->spelled_parameters);
  for (size_t i = driver->spelled_parameters.count; i < type->members.count; i++) {
    char *spelled = c_declare(type->members.at[i].type, "");
    VECTOR_PUSH(driver->spelled_parameters,
                spelled ? names_adopt(&driver->types.names, spelled) : "int");
  }
}

bool driver_study_function(struct driver_code *code, struct error *error) {
  struct signature *signature = &code->driver->signature;
  const char *name = code->driver->options->function;
  if (!debug_read_signature(&code->reader, code->function, signature))
    return fail(error, "%s has no debug information about its types; compile it with -g", name);
  code->driver->language =
      module_is_rust(code->home) ? SOURCE_RUST
      : name_is_mangled(LLVMGetValueName2(code->function, &(size_t){0})) ||
              (signature->file && source_language_of(signature->file) == SOURCE_CXX)
          ? SOURCE_CXX
          : SOURCE_C;
  code->driver->spelled_parameters.count = 0;
  if (code->driver->language == SOURCE_CXX)
    spell_parameters(code->driver, code->function);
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
  VECTOR_PUSH(flags, "-fstandalone-debug"); // or C++'s classes may be only declared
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
  if (options->driver->runs_proof)
    return true;
  struct driver_code code = {.driver = options->driver, .modules = modules, .context = context};
  bool attached = attach(&code, error);
  type_reader_free(&code.reader);
  VECTOR_FREE(code.stubbed);
  return attached;
}

bool driver_is_from_system_header(LLVMValueRef function) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  LLVMMetadataRef file = subprogram ? LLVMDIScopeGetFile(subprogram) : NULL;
  return !file || file_is_systems(file);
}

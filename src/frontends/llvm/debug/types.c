#include "frontends/llvm/debug/types.h"

#include "base/system/file.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/containers.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/debug/dwarf.h"
#include "frontends/llvm/debug/variables.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/versions.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

// The positions of operands that the C API has no getter for.
enum {
  ENUMERATOR_NAME = 0,
  SCOPE_PARENT = 1,
  SCOPE_NAME = 2,
  SUBRANGE_COUNT = 0,
  SUBPROGRAM_TYPE = 4,
  SUBPROGRAM_UNIT = 5,
};

static const char *text_of(struct type_reader *reader, LLVMMetadataRef node, unsigned index) {
  LLVMMetadataRef string = operand_of(reader->home, node, index);
  unsigned length = 0;
  const char *text = string ? LLVMGetMDString(as_value(reader->home, string), &length) : NULL;
  return names_intern_span(&reader->types->names, text, length);
}

// Some fields can only be had from the node's printed form. The caller frees the text, which is the
// rest of that after `label`, or "".
static char *printed_after(LLVMModuleRef module, LLVMMetadataRef node, const char *label) {
  char *printed = LLVMPrintValueToString(as_value(module, node));
  const char *found = strstr(printed, label);
  char *rest = xstrdup(found ? found + strlen(label) : "");
  LLVMDisposeMessage(printed);
  return rest;
}

static uint64_t printed_number(LLVMModuleRef module, LLVMMetadataRef node, const char *label) {
  char *text = printed_after(module, node, label);
  uint64_t number = strtoull(text, NULL, 10); // which negates after a minus sign
  free(text);
  return number;
}

// NULL if it has none.
static const char *name_of(struct type_reader *reader, LLVMMetadataRef type, const char *keyword) {
  size_t length;
  const char *name = LLVMDITypeGetName(type, &length);
  return length ? names_adopt(&reader->types->names, xformat("%s%.*s", keyword, (int)length, name))
                : NULL;
}

static const struct c_type *read_type(struct type_reader *reader, LLVMMetadataRef node);

static const struct c_type *read_operand(struct type_reader *reader, LLVMMetadataRef node,
                                         unsigned index) {
  return read_type(reader, operand_of(reader->home, node, index));
}

static void read_basic(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  char *encoding = printed_after(reader->home, node, "DW_ATE_");
  const char *name = name_of(reader, node, "");
  bool is_real = name && (FLAG_IS(name, "float", "f32", "f64") || strstr(name, "double"));
  type->is_signed = strncmp(encoding, "signed", strlen("signed")) == 0;
  type->is_character = name && strcmp(name, "char") == 0 && type->size == 1;
  if (strstr(encoding, "boolean"))
    type->kind = C_BOOLEAN;
  else if (strstr(encoding, "UTF") && module_is_rust(reader->home))
    type->is_opaque = true; // not every number is a char
  else if ((strstr(encoding, "signed") || strstr(encoding, "UTF")) && name &&
           !strstr(name, "_BitInt"))
    type->kind = C_INTEGER;
  else if (is_real && !strstr(encoding, "complex"))
    type->kind = C_REAL;
  type->name = !name || strstr(name, "_BitInt") || strstr(name, "complex") ? NULL : name;
  if (strstr(encoding, "complex_float"))
    type->name = type->size == 2 * sizeof(float)    ? "_Complex float"
                 : type->size == 2 * sizeof(double) ? "_Complex double"
                                                    : "_Complex long double";
  free(encoding);
}

// What must come before the name of something in the scope, as in "text::Mode::".
// NOLINTNEXTLINE(misc-no-recursion): as deep as scopes nest
static const char *scope_prefix(struct type_reader *reader, LLVMMetadataRef scope) {
  LLVMMetadataKind kind = scope ? LLVMGetMetadataKind(scope) : LLVMDIFileMetadataKind;
  if (kind != LLVMDINamespaceMetadataKind && kind != LLVMDICompositeTypeMetadataKind)
    return "";
  const char *name = text_of(reader, scope, SCOPE_NAME);
  return names_adopt(&reader->types->names,
                     xformat("%s%s%s",
                             scope_prefix(reader, operand_of(reader->home, scope, SCOPE_PARENT)),
                             name, *name ? "::" : ""));
}

static void read_enum(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  LLVMMetadataRef list = operand_of(reader->home, node, TYPE_ELEMENTS);
  type->kind = C_ENUM;
  type->name = name_of(reader, node, "enum ");
  type->target = read_operand(reader, node, TYPE_BASE);
  if (type->target->kind == C_VOID)
    type->target = c_types_add(
        reader->types, (struct c_type){C_INTEGER, "int", sizeof(int32_t), .is_signed = true});
  type->is_signed = c_plain(type->target)->is_signed;
  const char *qualifier =
      module_language(reader->home) == SOURCE_C ? "" : scope_prefix(reader, node);
  for (unsigned i = 0; i < operand_count(reader->home, list); i++) {
    LLVMMetadataRef item = operand_of(reader->home, list, i);
    char *name = xformat("%s%s", qualifier, text_of(reader, item, ENUMERATOR_NAME));
    VECTOR_PUSH(type->enumerators,
                (struct c_enumerator){names_adopt(&reader->types->names, name),
                                      printed_number(reader->home, item, ", value: ")});
  }
}

static void read_array(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  LLVMMetadataRef ranges = operand_of(reader->home, node, TYPE_ELEMENTS);
  const struct c_type *element = read_operand(reader, node, TYPE_BASE);
  size_t first = reader->types->all.count;
  uint64_t size = type->size; // the element's is not known yet if a pointer in it has led here
  for (unsigned i = operand_count(reader->home, ranges); i--;) {
    LLVMValueRef range = as_value(reader->home, operand_of(reader->home, ranges, i));
    LLVMValueRef bound = LLVMIsAConstantInt(LLVMGetOperand(range, SUBRANGE_COUNT));
    int64_t count = bound ? LLVMConstIntGetSExtValue(bound) : 0;
    struct c_type *array = i ? c_types_add(reader->types, (struct c_type){0}) : type;
    array->kind = C_ARRAY;
    array->count = count > 0 ? (uint64_t)count : 0;
    array->target = element;
    element = array;
  }
  for (size_t i = reader->types->all.count; i-- > first; element = element->target) {
    struct c_type *row = reader->types->all.at[i];
    size = element->count ? size / element->count : 0;
    row->size = size ? size : row->count * c_plain(row->target)->size;
  }
}

// The members are named so that C++ can reach them.
static void read_container(struct type_reader *reader, struct library_type library,
                           struct c_type *type) {
  struct c_type *size = c_types_add(
      reader->types, (struct c_type){C_INTEGER, "size_t", sizeof(uint64_t), .is_signed = false});
  struct c_type *data =
      c_types_add(reader->types, (struct c_type){C_POINTER, .size = sizeof(uint64_t),
                                                 .target = read_type(reader, library.element)});
  type->container = library.container;
  VECTOR_PUSH(type->members, (struct c_member){"size()", size, .offset = library.size});
  VECTOR_PUSH(type->members, (struct c_member){"data()", data, .offset = library.data});
}

// False if it is a class of a library, or has virtual functions or bases.
static bool is_plain_class(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  enum { TABLE_HOLDER = TYPE_ELEMENTS + 1 };
  struct library_type library = library_type_of(reader->home, node);
  type->is_indirect = LLVMDITypeGetFlags(node) & LLVMDIFlagTypePassByReference ||
                      (module_is_rust(reader->home) && type->size > 2 * sizeof(uint64_t));
  type->is_opaque = library.is_opaque || operand_of(reader->home, node, TABLE_HOLDER);
  if (library.container)
    read_container(reader, library, type);
  return !type->is_opaque && !type->container;
}

static void read_members(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  LLVMMetadataRef list = operand_of(reader->home, node, TYPE_ELEMENTS);
  type->size = LLVMDITypeGetSizeInBits(node) / 8;
  type->is_incomplete = LLVMDITypeGetFlags(node) & LLVMDIFlagFwdDecl;
  type->is_foreign = reader->is_abroad;
  if (!is_plain_class(reader, node, type))
    return;
  for (unsigned i = 0; i < operand_count(reader->home, list); i++) {
    LLVMMetadataRef item = operand_of(reader->home, list, i);
    if (!is_data_member(item))
      continue;
    const char *name = name_of(reader, item, "");
    uint64_t offset = LLVMDITypeGetOffsetInBits(item);
    bool is_bits = LLVMDITypeGetFlags(item) & LLVMDIFlagBitField;
    if (name || !is_bits)
      VECTOR_PUSH(type->members,
                  (struct c_member){name ? name : "", read_operand(reader, item, TYPE_BASE),
                                    offset / 8, offset % 8,
                                    is_bits ? (uint32_t)LLVMDITypeGetSizeInBits(item) : 0});
  }
}

static void read_function(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  LLVMMetadataRef list = operand_of(reader->home, node, TYPE_BASE);
  type->kind = C_FUNCTION;
  type->target = read_operand(reader, list, 0);
  for (unsigned i = 1; i < operand_count(reader->home, list); i++)
    if (operand_of(reader->home, list, i))
      VECTOR_PUSH(type->members,
                  (struct c_member){.name = "", .type = read_operand(reader, list, i)});
    else
      type->is_variadic = true;
}

static unsigned qualifier_of(unsigned tag) {
  return tag == DWARF_CONST      ? C_CONST
         : tag == DWARF_VOLATILE ? C_VOLATILE
         : tag == DWARF_RESTRICT ? C_RESTRICT
         : tag == DWARF_ATOMIC   ? C_ATOMIC
                                 : 0;
}

static bool is_alias(unsigned tag) { return tag == DWARF_TYPEDEF || qualifier_of(tag); }

// NULL unless the node is a structure or a union with a name.
static const char *structure_name(struct type_reader *reader, LLVMMetadataRef node) {
  unsigned tag = type_tag(node);
  return tag == DWARF_STRUCT  ? name_of(reader, node, "struct ")
         : tag == DWARF_UNION ? name_of(reader, node, "union ")
                              : NULL;
}

// Each module has its own node for a structure, and they must be one type.
static struct c_type *same_structure(struct type_reader *reader, LLVMMetadataRef node) {
  const char *name = structure_name(reader, node);
  struct c_type *known =
      name ? (struct c_type *)map_get(&reader->structures, (uintptr_t)name) : NULL;
  bool is_same = known && (known->is_incomplete || LLVMDITypeGetFlags(node) & LLVMDIFlagFwdDecl ||
                           known->size == LLVMDITypeGetSizeInBits(node) / 8);
  return is_same && reader->is_abroad ? known : NULL;
}

static void fill_type(struct type_reader *reader, LLVMMetadataRef node, struct c_type *type) {
  unsigned tag = type_tag(node);
  if (tag == DWARF_BASIC) {
    read_basic(reader, node, type);
  } else if (tag == DWARF_ENUM) {
    read_enum(reader, node, type);
    type->is_foreign = reader->is_abroad;
  } else if (tag == DWARF_ARRAY && !(LLVMDITypeGetFlags(node) & LLVMDIFlagVector)) {
    read_array(reader, node, type);
  } else if (tag == DWARF_STRUCT || tag == DWARF_UNION) {
    type->kind = tag == DWARF_STRUCT ? C_STRUCT : C_UNION;
    type->name = structure_name(reader, node);
    if (type->name && !map_find(&reader->structures, (uintptr_t)type->name))
      map_put(&reader->structures, (uintptr_t)type->name, (uintptr_t)type);
    read_members(reader, node, type);
  } else if (tag == DWARF_FUNCTION) {
    read_function(reader, node, type);
  } else if (tag == DWARF_POINTER) {
    type->kind = C_POINTER;
    type->is_reference = LLVMGetDINodeTag(node) != DWARF_POINTER ||
                         (module_is_rust(reader->home) && name_of(reader, node, "") &&
                          *name_of(reader, node, "") == '&');
    type->size = module_is_32_bit(reader->home) ? 4 : 8;
    type->target = read_operand(reader, node, TYPE_BASE);
  } else if (is_alias(tag)) {
    type->name = name_of(reader, node, "");
    type->qualifiers = qualifier_of(tag);
    type->is_foreign = reader->is_abroad;
    type->target = read_operand(reader, node, TYPE_BASE);
    type->kind = C_ALIAS; // last, so that a type which is still being read has no missing target
  }
}

static const struct c_type *read_type(struct type_reader *reader, LLVMMetadataRef node) {
  uint64_t key = node ? (uintptr_t)node : 1;
  struct c_type *type = (struct c_type *)map_get(&reader->known, key);
  if (type || (node && (type = same_structure(reader, node))))
    return type;
  type = c_types_add(reader->types,
                     node ? (struct c_type){C_BYTES, .size = LLVMDITypeGetSizeInBits(node) / 8}
                          : (struct c_type){C_VOID, .name = "void"});
  map_put(&reader->known, key, (uintptr_t)type);
  if (node)
    fill_type(reader, node, type);
  return type;
}

const struct c_type *debug_variable_type(struct type_reader *reader, LLVMMetadataRef variable) {
  return read_operand(reader, variable, VARIABLE_TYPE);
}

unsigned debug_parameter_number(LLVMValueRef function, LLVMMetadataRef variable) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  return operand_of(module, variable, VARIABLE_SCOPE) == LLVMGetSubprogram(function)
             ? (unsigned)printed_number(module, variable, "arg: ")
             : 0;
}

static void name_parameters(struct type_reader *reader, LLVMValueRef function,
                            struct c_type *type) {
  size_t unnamed = type->members.count;
  debug_variable_vector mentions = debug_variables(function);
  for (size_t i = 0; i < mentions.count && unnamed; i++) {
    size_t index = (size_t)debug_parameter_number(function, mentions.at[i].variable) - 1;
    if (index < type->members.count && !*type->members.at[index].name) {
      type->members.at[index].name = text_of(reader, mentions.at[i].variable, VARIABLE_NAME);
      unnamed -= *type->members.at[index].name != 0;
    }
  }
  VECTOR_FREE(mentions);
  for (size_t i = 0; i < type->members.count; i++)
    if (!*type->members.at[i].name)
      type->members.at[i].name = names_adopt(&reader->types->names, xformat("argument%zu", i + 1));
}

static const char *path_of(struct type_reader *reader, LLVMMetadataRef scope) {
  LLVMMetadataRef file = scope ? LLVMDIScopeGetFile(scope) : NULL;
  if (!file)
    return NULL;
  struct names *names = &reader->types->names;
  unsigned length;
  const char *text = LLVMDIFileGetDirectory(file, &length);
  const char *directory = names_intern_span(names, text, length);
  text = LLVMDIFileGetFilename(file, &length);
  return names_adopt(names, file_join(directory, names_intern_span(names, text, length)));
}

static LLVMMetadataRef subprogram_of(LLVMValueRef function) {
  if (!LLVMIsDeclaration(function))
    module_read_body(function);
  return LLVMGetSubprogram(function);
}

bool debug_read_signature(struct type_reader *reader, LLVMValueRef function,
                          struct signature *signature) {
  LLVMMetadataRef subprogram = subprogram_of(function);
  LLVMMetadataRef node = operand_of(reader->home, subprogram, SUBPROGRAM_TYPE);
  // The C API shows the list of `void (void)` as empty, as it is where there are only line tables.
  bool is_trivial =
      LLVMGlobalGetValueType(function) ==
      LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(reader->home)), NULL, 0, false);
  if (!node ||
      (!operand_count(reader->home, operand_of(reader->home, node, TYPE_BASE)) && !is_trivial))
    return false;
  struct c_type *type = c_types_add(reader->types, (struct c_type){0});
  reader->is_abroad = LLVMGetGlobalParent(function) != reader->home;
  read_function(reader, node, type);
  reader->is_abroad = false;
  name_parameters(reader, function, type);
  *signature =
      (struct signature){names_adopt(&reader->types->names,
                                     demangle_briefly(LLVMGetValueName2(function, &(size_t){0}))),
                         path_of(reader, operand_of(reader->home, subprogram, SUBPROGRAM_UNIT)),
                         LLVMDISubprogramGetLine(subprogram), type};
  return true;
}

// Notes each whole structure that the function takes or returns, or a pointer to one.
static void find_structures(struct type_reader *reader, LLVMValueRef function, struct map *found) {
  LLVMMetadataRef type = operand_of(reader->home, subprogram_of(function), SUBPROGRAM_TYPE);
  LLVMMetadataRef list = operand_of(reader->home, type, TYPE_BASE);
  for (unsigned i = 0; i < operand_count(reader->home, list); i++) {
    LLVMMetadataRef node = operand_of(reader->home, list, i);
    while (node && (type_tag(node) == DWARF_POINTER || is_alias(type_tag(node))))
      node = operand_of(reader->home, node, TYPE_BASE);
    const char *name = node ? structure_name(reader, node) : NULL;
    if (name && !(LLVMDITypeGetFlags(node) & LLVMDIFlagFwdDecl))
      map_put(found, (uintptr_t)name, (uintptr_t)node);
  }
}

static void find_all_structures(struct type_reader *reader, struct map *found) {
  VECTOR_EACH (module, *reader->modules)
    for (LLVMValueRef at = LLVMGetFirstFunction(*module); at && *module != reader->home;
         at = LLVMGetNextFunction(at))
      if (LLVMGetLinkage(at) == LLVMExternalLinkage)
        find_structures(reader, at, found);
}

void debug_complete_types(struct type_reader *reader) {
  struct map found = {0};
  bool searched = false;
  reader->is_abroad = true;
  for (size_t i = 0; i < reader->types->all.count; i++) {
    struct c_type *type = reader->types->all.at[i];
    // glibc's FILE has parts that it never defines.
    if (!type->is_incomplete || !type->name || strstr(type->name, " _IO_"))
      continue;
    if (!searched)
      find_all_structures(reader, &found);
    searched = true;
    LLVMMetadataRef node = (LLVMMetadataRef)map_get(&found, (uintptr_t)type->name);
    if (node)
      read_members(reader, node, type);
  }
  reader->is_abroad = false;
  map_free(&found);
}

void type_reader_free(struct type_reader *reader) {
  map_free(&reader->known);
  map_free(&reader->structures);
}

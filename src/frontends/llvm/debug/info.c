// Source locations, and the names and types of variables, from LLVM's debug information.
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/debug/dwarf.h"
#include "frontends/llvm/debug/variables.h"
#include "frontends/llvm/diff/load.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/unit.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

// The positions of operands that the C API has no getter for.
enum {
  SCOPE_PARENT = 1,
  SUBPROGRAM_NAME = 2,
  SUBPROGRAM_SYMBOL = 3,
};

enum { MAX_FIELDS = 64 };

static LLVMMetadataRef node_operand(const struct unit *unit, LLVMMetadataRef node, unsigned index) {
  return operand_of(unit->linker->users.at[0], node, index);
}

static const char *node_text(struct unit *unit, LLVMMetadataRef node, unsigned index) {
  LLVMMetadataRef string = node_operand(unit, node, index);
  unsigned length = 0;
  const char *text =
      string ? LLVMGetMDString(as_value(unit->linker->users.at[0], string), &length) : NULL;
  return names_intern_span(&unit->program->names, text, length);
}

static uint32_t add_location(struct unit *unit, struct location location, LLVMMetadataRef file) {
  location.file = location.directory = "";
  if (file) {
    unsigned length;
    const char *text = LLVMDIFileGetFilename(file, &length);
    location.file = names_intern_span(&unit->program->names, text, length);
    text = LLVMDIFileGetDirectory(file, &length);
    location.directory = names_intern_span(&unit->program->names, text, length);
    uint64_t *known = map_slot(&unit->systems_files, (uintptr_t)file);
    *known = *known ? *known : 1U + file_is_systems(file);
    location.in_runtime |= *known > 1;
  }

  VECTOR_PUSH(unit->program->locations, location);
  return (uint32_t)unit->program->locations.count - 1;
}

// `symbol` is interned.
static const char *shown_name(struct unit *unit, const char *symbol) {
  if (!name_is_mangled(symbol))
    return symbol;
  uint64_t *name = map_slot(&unit->shown_names, (uintptr_t)symbol);
  if (!*name)
    *name = (uintptr_t)names_adopt(&unit->program->names, demangle_briefly(symbol));
  return (const char *)*name;
}

static const char *subprogram_name(struct unit *unit, LLVMMetadataRef subprogram) {
  const char *symbol = node_text(unit, subprogram, SUBPROGRAM_SYMBOL);
  return name_is_mangled(symbol) ? shown_name(unit, symbol)
                                 : node_text(unit, subprogram, SUBPROGRAM_NAME);
}

uint32_t debug_function_location(struct unit *unit, LLVMValueRef function, bool in_runtime) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  const char *name = linker_name(unit->linker, function);
  // clang's own headers leave their functions, such as _mm_load_si128, out of the debug
  // information.
  in_runtime |= !subprogram && LLVMGetLinkage(function) == LLVMInternalLinkage &&
                LLVMGetNamedMetadataNumOperands(LLVMGetGlobalParent(function), "llvm.dbg.cu");
  in_runtime |= function_is_standard(function);
  return add_location(
      unit,
      (struct location){.function = shown_name(unit, names_intern_span(&unit->program->names, name,
                                                                       diff_own_length(name))),
                        .line = subprogram ? LLVMDISubprogramGetLine(subprogram) : 0,
                        .in_runtime = in_runtime},
      subprogram ? LLVMDIScopeGetFile(subprogram) : NULL);
}

static uint32_t location_of(struct unit *unit, LLVMMetadataRef node) {
  if (!node)
    return 0;
  uint32_t known = (uint32_t)map_get(&unit->locations, (uintptr_t)node);
  if (known)
    return known;
  LLVMMetadataRef scope = LLVMDILocationGetScope(node), function = scope;
  while (function && LLVMGetMetadataKind(function) != LLVMDISubprogramMetadataKind)
    function = node_operand(unit, function, SCOPE_PARENT);
  struct location location = {.function = subprogram_name(unit, function),
                              .line = LLVMDILocationGetLine(node),
                              .column = LLVMDILocationGetColumn(node),
                              .inlined_at = location_of(unit, LLVMDILocationGetInlinedAt(node))};
  known = add_location(unit, location, LLVMDIScopeGetFile(scope));
  map_put(&unit->locations, (uintptr_t)node, known);
  return known;
}

uint32_t debug_instruction_location(struct unit *unit, LLVMValueRef instruction) {
  LLVMMetadataRef node = LLVMInstructionGetDebugLoc(instruction);
  return node && LLVMDILocationGetLine(node) ? location_of(unit, node) : 0;
}

struct layout_writer {
  struct unit *unit;
  FILE *out;
  unsigned fields; // more than MAX_FIELDS if the type cannot be described
};

// Looks through typedefs, qualifiers and enumerations.
static LLVMMetadataRef plain_type(const struct unit *unit, LLVMMetadataRef type) {
  while (type && LLVMGetMetadataKind(type) != LLVMDIBasicTypeMetadataKind) {
    unsigned tag = type_tag(type);
    if (tag == DWARF_ARRAY || tag == DWARF_POINTER || tag == DWARF_STRUCT || tag == DWARF_UNION ||
        tag == DWARF_MEMBER_POINTER)
      break;
    type = node_operand(unit, type, TYPE_BASE);
  }
  return type;
}

static const char *type_name(struct unit *unit, LLVMMetadataRef type) {
  size_t length;
  const char *name = LLVMDITypeGetName(type, &length);
  return names_intern_span(&unit->program->names, name, length);
}

// 0 if the type is no scalar.
static char scalar_kind(struct unit *unit, LLVMMetadataRef type) {
  if (LLVMGetMetadataKind(type) != LLVMDIBasicTypeMetadataKind)
    return type_tag(type) == DWARF_POINTER ? 'p' : 0;
  const char *name = type_name(unit, type);
  if (strstr(name, "complex") || !LLVMDITypeGetSizeInBits(type))
    return 0;
  if (strstr(name, "float") || strstr(name, "double") || FLAG_IS(name, "f32", "f64"))
    return 'f';
  if (strcmp(name, "char") == 0 && LLVMDITypeGetSizeInBits(type) == CHAR_BIT)
    return 'c';
  return strstr(name, "unsigned") || strstr(name, "ool") || *name == 'u' ? 'u' : 'i';
}

static void describe(struct layout_writer *writer, LLVMMetadataRef type, const char *path,
                     uint64_t offset);

static void write_field(struct layout_writer *writer, const char *path, uint64_t offset, char kind,
                        uint64_t size) {
  fprintf(writer->out, "%s%s@%lu:%c%lu", writer->fields++ ? " " : "", path, offset, kind, size);
}

static void describe_array(struct layout_writer *writer, LLVMMetadataRef type, const char *path,
                           uint64_t offset) {
  LLVMMetadataRef element = type;
  while (element && type_tag(element) == DWARF_ARRAY)
    element = plain_type(writer->unit, node_operand(writer->unit, element, TYPE_BASE));
  uint64_t size = element ? LLVMDITypeGetSizeInBits(element) / 8 : 0;
  uint64_t count = size ? LLVMDITypeGetSizeInBits(type) / 8 / size : 0;
  if ((count || !*path) && scalar_kind(writer->unit, element)) {
    write_field(writer, path, offset, scalar_kind(writer->unit, element), size);
    fprintf(writer->out, "x%lu", count);
    return;
  }
  for (uint64_t i = 0; i < count && writer->fields <= MAX_FIELDS; i++) {
    char *inner = xformat("%s[%lu]", path, i);
    describe(writer, element, inner, offset + i * size);
    free(inner);
  }
}

static void describe_struct(struct layout_writer *writer, LLVMMetadataRef type, const char *path,
                            uint64_t offset) {
  LLVMMetadataRef members = node_operand(writer->unit, type, TYPE_ELEMENTS), member;
  for (unsigned i = 0; (member = node_operand(writer->unit, members, i)); i++) {
    // Methods, static members and Rust's variants are listed too.
    if (type_tag(member) == DWARF_VARIANT_PART)
      writer->fields = MAX_FIELDS + 1;
    if (!is_data_member(member))
      continue;
    const char *name = type_name(writer->unit, member);
    char *inner = xformat("%s%s%s", path, *name ? "." : "", name);
    if (LLVMDITypeGetFlags(member) & LLVMDIFlagBitField)
      writer->fields = MAX_FIELDS + 1;
    describe(writer, member, inner, offset + LLVMDITypeGetOffsetInBits(member) / 8);
    free(inner);
  }
}

static void describe(struct layout_writer *writer, LLVMMetadataRef type, const char *path,
                     uint64_t offset) {
  type = plain_type(writer->unit, type);
  if (!type || writer->fields > MAX_FIELDS) {
    writer->fields = MAX_FIELDS + 1;
    return;
  }
  uint64_t size = LLVMDITypeGetSizeInBits(type) / 8;
  if (scalar_kind(writer->unit, type)) {
    write_field(writer, path, offset, scalar_kind(writer->unit, type), size);
  } else if (type_tag(type) == DWARF_ARRAY) {
    describe_array(writer, type, path, offset);
  } else if (type_tag(type) == DWARF_STRUCT) {
    describe_struct(writer, type, path, offset);
  } else {
    write_field(writer, path, offset, 'u', 1);
    fprintf(writer->out, "x%lu", size);
  }
}

static const char *layout_of(struct unit *unit, LLVMMetadataRef type) {
  char *text = NULL;
  size_t length = 0;
  struct layout_writer writer = {.unit = unit, .out = open_memstream(&text, &length)};
  if (!writer.out)
    return "";
  describe(&writer, type, "", 0);
  fclose(writer.out);
  const char *layout =
      writer.fields > MAX_FIELDS ? "" : names_intern_span(&unit->program->names, text, length);
  free(text);
  return layout;
}

struct site debug_variable_site(struct unit *unit, LLVMMetadataRef variable, const char *function) {
  struct location location = {.function = function, .line = LLVMDIVariableGetLine(variable)};
  return (struct site){.name = node_text(unit, variable, VARIABLE_NAME),
                       .layout = layout_of(unit, node_operand(unit, variable, VARIABLE_TYPE)),
                       .location = add_location(unit, location, LLVMDIVariableGetFile(variable))};
}

static LLVMMetadataRef block_of(const struct unit *unit, LLVMMetadataRef scope) {
  while (scope && LLVMGetMetadataKind(scope) == LLVMDILexicalBlockFileMetadataKind)
    scope = node_operand(unit, scope, SCOPE_PARENT);
  return scope && LLVMGetMetadataKind(scope) == LLVMDILexicalBlockMetadataKind ? scope : NULL;
}

LLVMMetadataRef debug_variable_block(const struct unit *unit, LLVMMetadataRef variable) {
  return block_of(unit, node_operand(unit, variable, VARIABLE_SCOPE));
}

// Scopes ask this for every instruction and every local.
static LLVMMetadataRef outer_block(struct unit *unit, LLVMMetadataRef block) {
  if (!map_find(&unit->outer_blocks, (uintptr_t)block))
    map_put(&unit->outer_blocks, (uintptr_t)block,
            (uintptr_t)block_of(unit, node_operand(unit, block, SCOPE_PARENT)));
  return (LLVMMetadataRef)map_get(&unit->outer_blocks, (uintptr_t)block);
}

// Inlined code counts as being where it was called.
static LLVMMetadataRef own_location(LLVMValueRef instruction) {
  LLVMMetadataRef node =
      LLVMIsADbgInfoIntrinsic(instruction) ? NULL : LLVMInstructionGetDebugLoc(instruction);
  while (node && LLVMDILocationGetInlinedAt(node))
    node = LLVMDILocationGetInlinedAt(node);
  return node && LLVMDILocationGetLine(node) ? node : NULL;
}

LLVMMetadataRef debug_instruction_block(const struct unit *unit, LLVMValueRef instruction) {
  LLVMMetadataRef node = own_location(instruction);
  return node ? block_of(unit, LLVMDILocationGetScope(node)) : NULL;
}

LLVMMetadataRef debug_outermost_block(const struct unit *unit, LLVMMetadataRef block) {
  for (LLVMMetadataRef outer; (outer = block_of(unit, node_operand(unit, block, SCOPE_PARENT)));)
    block = outer;
  return block;
}

static bool block_is_in(struct unit *unit, LLVMMetadataRef inner, LLVMMetadataRef block) {
  while (inner && inner != block)
    inner = outer_block(unit, inner);
  return inner;
}

enum placing debug_placing(struct unit *unit, LLVMValueRef instruction, LLVMMetadataRef block) {
  LLVMMetadataRef node = own_location(instruction);
  if (!node)
    return PLACED_NOWHERE;
  return block_is_in(unit, block_of(unit, LLVMDILocationGetScope(node)), block) ? PLACED_INSIDE
                                                                                : PLACED_OUTSIDE;
}

void debug_find_scopes(const struct unit *unit, LLVMValueRef function, struct map *firsts,
                       struct map *lasts) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      LLVMMetadataRef node = LLVMInstructionGetDebugLoc(at);
      if (!node || !LLVMDILocationGetLine(node) || LLVMDILocationGetInlinedAt(node))
        continue;
      uint64_t position =
          source_position(LLVMDILocationGetLine(node), LLVMDILocationGetColumn(node));
      for (LLVMMetadataRef scope = LLVMDILocationGetScope(node); scope;
           scope = node_operand(unit, scope, SCOPE_PARENT)) {
        uint64_t first = map_get(firsts, (uintptr_t)scope);
        map_put(firsts, (uintptr_t)scope, first ? min_u64(first, position) : position);
        map_put(lasts, (uintptr_t)scope, max_u64(map_get(lasts, (uintptr_t)scope), position));
        if (LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind)
          break;
      }
    }
}

static LLVMMetadataRef target_type(struct unit *unit, LLVMMetadataRef variable) {
  LLVMMetadataRef type = plain_type(unit, node_operand(unit, variable, VARIABLE_TYPE));
  return type && scalar_kind(unit, type) == 'p'
             ? plain_type(unit, node_operand(unit, type, TYPE_BASE))
             : NULL;
}

uint64_t debug_target_struct_size(struct unit *unit, LLVMMetadataRef variable) {
  LLVMMetadataRef target = target_type(unit, variable);
  return target && type_tag(target) == DWARF_STRUCT ? LLVMDITypeGetSizeInBits(target) / 8 : 0;
}

struct variable debug_variable(struct unit *unit, LLVMMetadataRef variable,
                               const struct map *firsts, const struct map *lasts) {
  LLVMMetadataRef type = plain_type(unit, node_operand(unit, variable, VARIABLE_TYPE));
  uintptr_t scope = (uintptr_t)node_operand(unit, variable, VARIABLE_SCOPE);
  return (struct variable){
      .name = node_text(unit, variable, VARIABLE_NAME),
      .layout = layout_of(unit, type),
      .target_layout = layout_of(unit, target_type(unit, variable)),
      .first = max_u64(map_get(firsts, scope), source_position(LLVMDIVariableGetLine(variable), 0)),
      .last = map_get(lasts, scope)};
}

struct site debug_global_site(struct unit *unit, LLVMValueRef global) {
  bool named = LLVMGetLinkage(global) != LLVMPrivateLinkage;
  struct site site = {.name = named ? linker_name(unit->linker, global) : "", .layout = ""};
  if (LLVMIsDeclaration(global))
    site.name = shown_name(unit, site.name);
  if (linker_is_librarys(unit->linker, global)) // which has thousands, and no debug information
    return site;
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      site = debug_variable_site(unit, LLVMDIGlobalVariableExpressionGetVariable(node), "");
  }
  LLVMDisposeValueMetadataEntries(entries);
  site.is_users = linker_is_users(unit->linker, global);
  return site;
}

void debug_find_variables(LLVMValueRef function, struct map *variables) {
  debug_variable_vector mentions = debug_variables(function);
  VECTOR_EACH (mention, mentions)
    if (mention->alloca)
      map_put(variables, (uintptr_t)mention->alloca, (uintptr_t)mention->variable);
  VECTOR_FREE(mentions);
}

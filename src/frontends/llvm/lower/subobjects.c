// Programs go past the end of some arrays on purpose, so these are not limited: a struct's last
// member, unless another is known to come after the struct; a member of a union, within the union;
// and an array whose address stands for a run of members or for all the rows.
#include "frontends/llvm/lower/subobjects.h"

#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/spelling.h"

#include <string.h>

enum { LONGEST_STUB = 4 }; // of an array that is declared to be allocated with more elements

static bool is_kind(LLVMTypeRef type, LLVMTypeKind kind) {
  return type && LLVMGetTypeKind(type) == kind;
}

static bool is_record(LLVMTypeRef type, const char *prefix) {
  const char *name = is_kind(type, LLVMStructTypeKind) ? LLVMGetStructName(type) : NULL;
  return name && text_starts_with(name, prefix);
}

static bool is_address(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

// Whether it picks one field or element, as `p->name` and `(*p)[i]` do.
static bool is_selection(LLVMValueRef value) {
  return is_address(value) && LLVMGetNumOperands(value) == 3 &&
         LLVMIsConstant(LLVMGetOperand(value, 1)) && LLVMIsNull(LLVMGetOperand(value, 1)) &&
         type_lanes(LLVMTypeOf(value)) == 1;
}

static bool is_zero(LLVMValueRef index) { return LLVMIsConstant(index) && LLVMIsNull(index); }

static LLVMValueRef last_index(LLVMValueRef address) {
  return LLVMGetOperand(address, (unsigned)LLVMGetNumOperands(address) - 1);
}

// The type of what is at an address, as far as its own form tells; else NULL.
static LLVMTypeRef type_at(LLVMValueRef address) {
  if (LLVMIsAGlobalVariable(address))
    return LLVMGlobalGetValueType(address);
  if (!is_address(address))
    return NULL;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  if (!is_selection(address))
    return LLVMGetNumOperands(address) == 2 ? type : NULL;
  return type_element(
      type, is_kind(type, LLVMStructTypeKind) ? LLVMConstIntGetZExtValue(last_index(address)) : 0);
}

static bool is_bytes(LLVMTypeRef type) {
  type = is_kind(type, LLVMArrayTypeKind) ? type_element(type, 0) : type;
  return is_kind(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) == 8;
}

// clang spells out the padding at the end of a struct that is more aligned than its fields show.
static bool may_be_padding(const struct unit *unit, LLVMTypeRef record, uint64_t field) {
  uint64_t start = type_element_offset(unit, record, field), size = type_size(unit, record);
  return field + 1 == type_element_count(record) && is_bytes(type_element(record, field)) &&
         start + type_size(unit, type_element(record, field)) == size &&
         size - start < (size & -size);
}

static LLVMTypeRef last_field(LLVMTypeRef type) {
  while (is_record(type, "struct.") && type_element_count(type))
    type = type_element(type, type_element_count(type) - 1);
  return type;
}

// Room that is declared for a struct's trailing array to grow into is not a field of its own.
static bool has_later_field(const struct unit *unit, LLVMTypeRef record, uint64_t field) {
  if (field + 1 >= type_element_count(record))
    return false;
  LLVMTypeRef own = type_element(record, field), next = type_element(record, field + 1);
  LLVMTypeRef tail = last_field(own);
  if (!is_kind(tail, LLVMArrayTypeKind) || type_element_count(tail) > LONGEST_STUB)
    return true;
  if (tail != own && is_kind(next, LLVMArrayTypeKind) &&
      type_element(next, 0) == type_element(tail, 0))
    return false;
  return (!field && tail == own) || !may_be_padding(unit, record, field + 1);
}

enum nesting { NESTED_NOT, NESTED_AS_FIELD, NESTED_AS_ELEMENT };

// How the `type` at an address is part of something that goes on after it. A constant leaves out
// the steps to a first field or element.
static enum nesting nesting_of(const struct unit *unit, LLVMValueRef address, LLVMTypeRef type) {
  LLVMTypeRef outer = type_at(address);
  enum nesting nesting = NESTED_NOT;
  while (LLVMIsConstant(address) && outer != type &&
         (is_record(outer, "struct.") || is_kind(outer, LLVMArrayTypeKind)) &&
         type_element_count(outer)) {
    if (is_kind(outer, LLVMArrayTypeKind) ? type_element_count(outer) > 1
                                          : has_later_field(unit, outer, 0))
      nesting = is_kind(outer, LLVMArrayTypeKind) ? NESTED_AS_ELEMENT : NESTED_AS_FIELD;
    outer = type_element(outer, 0);
  }
  if (outer != type || nesting || !is_address(address))
    return outer == type ? nesting : NESTED_NOT;
  LLVMTypeRef parent = LLVMGetGEPSourceElementType(address);
  if (!is_selection(address))
    return is_kind(type, LLVMArrayTypeKind) || !is_zero(last_index(address)) ? NESTED_AS_ELEMENT
                                                                             : NESTED_NOT;
  if (!is_kind(parent, LLVMStructTypeKind))
    return type_element_count(parent) != 1 ? NESTED_AS_ELEMENT : NESTED_NOT;
  bool is_stub = is_kind(type, LLVMArrayTypeKind) && type_element_count(type) <= 1;
  return has_later_field(unit, parent, LLVMConstIntGetZExtValue(last_index(address))) ||
                 (!is_stub && nesting_of(unit, LLVMGetOperand(address, 0), parent))
             ? NESTED_AS_FIELD
             : NESTED_NOT;
}

static struct subobject array_at(const struct builder *builder, LLVMValueRef address,
                                 LLVMTypeRef type) {
  if (!checks_language(builder) || !is_kind(type, LLVMArrayTypeKind) ||
      !type_size(builder->unit, type))
    return (struct subobject){0};
  bool in_union = is_record(type_at(address), "union.");
  enum nesting nesting = nesting_of(builder->unit, address, in_union ? type_at(address) : type);
  uint64_t size = type_size(builder->unit, in_union ? type_at(address) : type);
  return (struct subobject){nesting && size >= type_size(builder->unit, type) ? size : 0,
                            .is_row = nesting == NESTED_AS_ELEMENT && !in_union};
}

static bool is_access_of(LLVMValueRef user, LLVMValueRef address) {
  return LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address);
}

bool is_only_accessed(LLVMValueRef address) {
  for (LLVMUseRef at = LLVMGetFirstUse(address); at; at = LLVMGetNextUse(at)) {
    LLVMValueRef user = LLVMGetUser(at);
    if (!is_access_of(user, address) && !(is_selection(user) && is_only_accessed(user)))
      return false;
  }
  return LLVMGetFirstUse(address);
}

static const char *callee_name(LLVMValueRef call) {
  return LLVMIsACallInst(call) ? LLVMGetValueName2(LLVMGetCalledValue(call), &(size_t){0}) : "";
}

// A constant that the value is a multiple of, as far as its form tells; else 1.
static uint64_t known_factor(LLVMValueRef value) {
  if (LLVMIsAConstantInt(value))
    return LLVMConstIntGetZExtValue(value);
  if (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value))
    return known_factor(LLVMGetOperand(value, 0));
  return LLVMGetInstructionOpcode(value) == LLVMMul
             ? known_factor(LLVMGetOperand(value, 0)) * known_factor(LLVMGetOperand(value, 1))
             : 1;
}

// The same for the number of bytes that a call moves.
static uint64_t length_factor(LLVMValueRef call) {
  const char *name = callee_name(call);
  if (!FLAG_IS(name, "llvm.mem*", "mem*", "read", "write", "fread", "fwrite") ||
      LLVMGetNumArgOperands(call) < 3)
    return 1;
  return known_factor(LLVMGetOperand(call, 2)) *
         (*name == 'f' ? known_factor(LLVMGetOperand(call, 1)) : 1);
}

// Without its decay to a pointer.
static LLVMValueRef array_address(LLVMValueRef pointer) {
  return is_selection(pointer) && is_zero(last_index(pointer)) &&
                 is_kind(LLVMGetGEPSourceElementType(pointer), LLVMArrayTypeKind)
             ? LLVMGetOperand(pointer, 0)
             : pointer;
}

static bool are_same_field(LLVMValueRef a, LLVMValueRef b) {
  return is_selection(a) && is_selection(b) && last_index(a) == last_index(b) &&
         LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b);
}

// Whether `user` takes the array at `address` for the start of a longer run: of whole rows, of the
// same fields in two structs, or of the fields to be filled from there on.
static bool starts_run(const struct builder *builder, LLVMValueRef user, LLVMValueRef address,
                       struct subobject array) {
  uint64_t length = length_factor(user);
  if (array.is_row)
    return length > 1 && length % array.size == 0;
  if (length <= array.size || !is_selection(address) ||
      !is_kind(LLVMGetGEPSourceElementType(address), LLVMStructTypeKind))
    return false;
  LLVMTypeRef record = LLVMGetGEPSourceElementType(address);
  uint64_t field = LLVMConstIntGetZExtValue(last_index(address));
  uint64_t start = type_element_offset(builder->unit, record, field);
  bool ends_with_field = start && start + length == type_size(builder->unit, record);
  while (++field < type_element_count(record))
    ends_with_field |= start + length == type_element_offset(builder->unit, record, field);
  return ends_with_field && (FLAG_IS(callee_name(user), "*memset*", "*write") ||
                             are_same_field(array_address(LLVMGetOperand(user, 0)),
                                            array_address(LLVMGetOperand(user, 1))));
}

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef first = LLVMGetFirstUse(value);
  return first && !LLVMGetNextUse(first) ? LLVMGetUser(first) : NULL;
}

// `&grid[0][0]` is the usual way to all the elements, unlike `grid[0]`. Only its name tells.
static bool is_flat_view(LLVMValueRef address) {
  LLVMValueRef row = LLVMGetOperand(address, 0);
  return is_zero(last_index(address)) && (!is_address(row) || is_zero(last_index(row))) &&
         !name_starts_with(address, "arraydecay") && !is_only_accessed(address);
}

// clang fills an array that is given too few values by walking a pointer over it.
static bool is_initializer(LLVMValueRef address) { return name_starts_with(address, "arrayinit."); }

static uint64_t record_bit(LLVMTypeRef record) {
  const char *name = LLVMGetStructName(record) + strlen("struct.");
  uint64_t hash = 0;
  while (*name && *name != '.') // the linker numbers each file's copy
    hash = hash_u64(hash + (uint64_t)*name++);
  return hash % 64;
}

uint64_t subobject_enclosed_tails(const struct unit *unit, LLVMTypeRef type, bool is_followed) {
  if (is_kind(type, LLVMArrayTypeKind))
    return subobject_enclosed_tails(unit, type_element(type, 0),
                                    is_followed || type_element_count(type) > 1);
  uint64_t tails = 0, count = is_record(type, "struct.") ? type_element_count(type) : 0;
  for (uint64_t i = 0; i < count; i++)
    tails |= subobject_enclosed_tails(unit, type_element(type, i),
                                      i + 1 < count ? has_later_field(unit, type, i) : is_followed);
  if (count && is_followed && is_kind(type_element(type, count - 1), LLVMArrayTypeKind))
    tails |= UINT64_C(1) << record_bit(type);
  return tails;
}

// An array that ends its struct, and so is limited only in a variable that has more after that.
static struct subobject tail_at(const struct builder *builder, LLVMValueRef address,
                                LLVMTypeRef type) {
  LLVMTypeRef record = is_selection(address) ? LLVMGetGEPSourceElementType(address) : NULL;
  if (!checks_language(builder) || !is_record(record, "struct.") || type_at(address) != type ||
      !is_kind(type, LLVMArrayTypeKind) || type_element_count(type) < 2 ||
      LLVMConstIntGetZExtValue(last_index(address)) + 1 != type_element_count(record))
    return (struct subobject){0};
  return (struct subobject){type_size(builder->unit, type), .tail = 1 + record_bit(record)};
}

struct subobject subobject_indexed(const struct builder *builder, LLVMValueRef address) {
  if (!is_selection(address) || is_initializer(address))
    return (struct subobject){0};
  LLVMValueRef start = LLVMGetOperand(address, 0), user = only_user(address);
  struct subobject array = array_at(builder, start, LLVMGetGEPSourceElementType(address));
  if (!array.size)
    array = tail_at(builder, start, LLVMGetGEPSourceElementType(address));
  bool is_free = !array.size || (array.is_row && is_flat_view(address)) ||
                 (user && is_zero(last_index(address)) && starts_run(builder, user, start, array));
  return is_free ? (struct subobject){0} : array;
}

// Whether the user takes a member's address as it is, to read or write any number of bytes: not a
// fixed run of members, nor all up to another one.
static bool takes_bytes(LLVMValueRef user, LLVMValueRef address) {
  if (!LLVMIsACallInst(user))
    return LLVMIsAStoreInst(user) && !is_access_of(user, address);
  LLVMValueRef length =
      calls_named(user, "mem") && LLVMGetNumArgOperands(user) > 2 ? LLVMGetOperand(user, 2) : NULL;
  return !length || !(LLVMIsAConstantInt(length) || name_starts_with(length, "sub.ptr.sub"));
}

struct subobject subobject_addressed(const struct builder *builder, LLVMValueRef address) {
  LLVMValueRef user = only_user(address);
  if (!user || !takes_bytes(user, address) || !is_selection(address) ||
      !is_kind(LLVMGetGEPSourceElementType(address), LLVMStructTypeKind))
    return (struct subobject){0};
  struct subobject array = array_at(builder, address, type_at(address));
  return array.size && !starts_run(builder, user, address, array) ? array : (struct subobject){0};
}

uint64_t subobject_stray_length(const struct builder *builder, LLVMValueRef address) {
  LLVMValueRef start = LLVMGetOperand(address, 0);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  if (!checks_language(builder) || is_only_accessed(address) || is_initializer(address))
    return 0;
  if (!is_selection(address)) {
    LLVMTypeRef element = type;
    if (name_starts_with(start, "arraydecay") && is_selection(start)) {
      type = LLVMGetGEPSourceElementType(start);
      start = LLVMGetOperand(start, 0);
    } else {
      type = LLVMIsAGlobalVariable(start) ? type_at(start) : NULL;
    }
    if (!is_kind(type, LLVMArrayTypeKind) || type_element(type, 0) != element ||
        !name_starts_with(address, "add.ptr") || LLVMGetNumOperands(address) != 2)
      return 0;
  }
  bool is_whole = LLVMIsAAllocaInst(start) ? LLVMGetAllocatedType(start) == type
                                           : LLVMIsAGlobalVariable(start) && type_at(start) == type;
  bool is_inner = type_at(start) == type && array_at(builder, start, type).size;
  return is_kind(type, LLVMArrayTypeKind) && (is_whole || is_inner) ? type_element_count(type) : 0;
}

// The type that is `steps` members or elements into a variable, at an offset; with no number, the
// innermost array there. NULL if nothing starts at the offset.
static LLVMTypeRef type_inside(const struct unit *unit, LLVMTypeRef type, uint64_t offset,
                               int steps) {
  LLVMTypeRef array = NULL;
  for (; steps && offset < type_size(unit, type); steps--) {
    uint64_t index;
    if (is_record(type, "struct."))
      index = LLVMElementAtOffset(unit->layout, type, offset);
    else if (is_kind(type, LLVMArrayTypeKind))
      index = offset / type_size(unit, type_element(type, 0));
    else
      break;
    offset -= type_element_offset(unit, type, index);
    type = type_element(type, index);
    array = is_kind(type, LLVMArrayTypeKind) && !offset ? type : array;
  }
  return steps < 0 ? array : steps || offset ? NULL : type;
}

// A constant has one form for a struct and its first member, for an array and its first row, and
// for a row and its address. Where the source does not tell, a function of strings does.
static struct subobject spelled_array(struct builder *builder, LLVMValueRef constant,
                                      uint64_t offset) {
  LLVMValueRef variable = constant;
  while (LLVMIsAConstantExpr(variable))
    variable = LLVMGetOperand(variable, 0);
  LLVMTypeRef whole = type_at(variable);
  if (!whole || !type_inside(builder->unit, whole, offset, SPELLING_UNKNOWN))
    return (struct subobject){0};
  int steps = spelling_steps(builder, constant, variable);
  if (!steps ||
      (steps < 0 && !FLAG_IS(callee_name(builder->current), "st[rp]cpy", "strncpy", "strcat",
                             "strncat", "sprintf", "snprintf", "gets", "fgets", "*scanf")))
    return (struct subobject){0};
  return array_at(builder, constant, type_inside(builder->unit, whole, offset, steps));
}

static uint64_t constant_offset(const struct unit *unit, LLVMValueRef constant) {
  if (!is_address(constant))
    return 0;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
  uint64_t offset = constant_offset(unit, LLVMGetOperand(constant, 0));
  for (int i = 1; i < LLVMGetNumOperands(constant); i++) {
    LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(constant, (unsigned)i));
    if (!index)
      return UINT64_MAX;
    uint64_t number = (uint64_t)LLVMConstIntGetSExtValue(index);
    offset += i == 1 ? number * type_size(unit, type) : type_element_offset(unit, type, number);
    type = i == 1 ? type : type_element(type, number);
  }
  return offset;
}

struct constant_subobject subobject_of_constant(struct builder *builder, LLVMValueRef constant) {
  LLVMValueRef user = builder->current;
  struct constant_subobject found = {.is_accessed = is_access_of(user, constant)};
  bool goes_on = LLVMIsAGetElementPtrInst(user)
                     ? !is_selection(user)
                     : LLVMIsACallInst(user) || LLVMIsAStoreInst(user) || LLVMIsAReturnInst(user);
  if (!checks_language(builder) || !(found.is_accessed || goes_on))
    return found;
  if (!found.is_accessed) {
    found.array = spelled_array(builder, constant, constant_offset(builder->unit, constant));
    if (!found.array.size && is_selection(constant) &&
        is_kind(LLVMGetGEPSourceElementType(constant), LLVMStructTypeKind))
      found.array = array_at(builder, constant, type_at(constant));
    if (found.array.size && starts_run(builder, user, constant, found.array))
      return (struct constant_subobject){0};
  }
  if (found.array.size || !is_selection(constant) || !LLVMIsAConstantInt(last_index(constant)))
    return found;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
  found.array = array_at(builder, LLVMGetOperand(constant, 0), type);
  if (found.array.size) {
    found.index = (uint64_t)LLVMConstIntGetSExtValue(last_index(constant));
    found.offset = type_element_offset(builder->unit, type, found.index);
    found.count = found.array.size / type_size(builder->unit, type_element(type, 0));
  }
  return found;
}

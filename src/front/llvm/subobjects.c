// Programs go past the end of some arrays on purpose, so these are not limited: a struct's last
// member, unless another is known to come after the struct; a member of a union, within the union;
// and an array whose address stands for a run of members or for all the rows.
#include "front/llvm/subobjects.h"

#include "base/text.h"
#include "front/llvm/spelling.h"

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

// Bytes after an array of one element may be clang's padding.
static bool has_later_field(LLVMTypeRef record, uint64_t field) {
  LLVMTypeRef own = type_element(record, field);
  bool is_stub = is_kind(own, LLVMArrayTypeKind) && type_element_count(own) <= 1;
  for (uint64_t i = field + 1; i < type_element_count(record); i++) {
    LLVMTypeRef later = type_element(record, i);
    later = is_kind(later, LLVMArrayTypeKind) ? type_element(later, 0) : later;
    if (!is_stub || !is_kind(later, LLVMIntegerTypeKind) || LLVMGetIntTypeWidth(later) > 8)
      return true;
  }
  return false;
}

enum nesting { NESTED_NOT, NESTED_AS_FIELD, NESTED_AS_ELEMENT };

// How the `type` at an address is part of something that goes on after it. A constant leaves out
// the steps to a first field or element.
static enum nesting nesting_of(LLVMValueRef address, LLVMTypeRef type) {
  LLVMTypeRef outer = type_at(address);
  enum nesting nesting = NESTED_NOT;
  while (LLVMIsConstant(address) && outer != type &&
         (is_record(outer, "struct.") || is_kind(outer, LLVMArrayTypeKind)) &&
         type_element_count(outer)) {
    if (is_kind(outer, LLVMArrayTypeKind) ? type_element_count(outer) > 1
                                          : has_later_field(outer, 0))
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
  return has_later_field(parent, LLVMConstIntGetZExtValue(last_index(address))) ||
                 (!is_stub && nesting_of(LLVMGetOperand(address, 0), parent))
             ? NESTED_AS_FIELD
             : NESTED_NOT;
}

static struct subobject array_at(const struct builder *builder, LLVMValueRef address,
                                 LLVMTypeRef type) {
  if (!checks_language(builder) || !is_kind(type, LLVMArrayTypeKind) ||
      !type_size(builder->unit, type))
    return (struct subobject){0};
  bool in_union = is_record(type_at(address), "union.");
  enum nesting nesting = nesting_of(address, in_union ? type_at(address) : type);
  uint64_t size = type_size(builder->unit, in_union ? type_at(address) : type);
  return (struct subobject){nesting && size >= type_size(builder->unit, type) ? size : 0,
                            nesting == NESTED_AS_ELEMENT && !in_union};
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

// The length of a call that copies, fills or compares bytes, if that is a constant; else 0.
static uint64_t constant_length(LLVMValueRef call) {
  if (!calls_named(call, "mem") || LLVMGetNumArgOperands(call) < 3)
    return 0;
  LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
  return length ? LLVMConstIntGetZExtValue(length) : 0;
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
  uint64_t length = constant_length(user);
  if (length <= array.size)
    return false;
  if (array.is_row)
    return length % array.size == 0;
  if (!is_selection(address) || !is_kind(LLVMGetGEPSourceElementType(address), LLVMStructTypeKind))
    return false;
  LLVMTypeRef record = LLVMGetGEPSourceElementType(address);
  uint64_t field = LLVMConstIntGetZExtValue(last_index(address));
  uint64_t start = type_element_offset(builder->unit, record, field);
  bool ends_with_field = start && start + length == type_size(builder->unit, record);
  while (++field < type_element_count(record))
    ends_with_field |= start + length == type_element_offset(builder->unit, record, field);
  return ends_with_field &&
         (calls_named(user, "memset") || are_same_field(array_address(LLVMGetOperand(user, 0)),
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

struct subobject subobject_indexed(const struct builder *builder, LLVMValueRef address) {
  if (!is_selection(address) || is_initializer(address))
    return (struct subobject){0};
  LLVMValueRef start = LLVMGetOperand(address, 0), user = only_user(address);
  struct subobject array = array_at(builder, start, LLVMGetGEPSourceElementType(address));
  bool is_free = !array.size || (array.is_row && is_flat_view(address)) ||
                 (user && is_zero(last_index(address)) && starts_run(builder, user, start, array));
  return is_free ? (struct subobject){0} : array;
}

// Whether the user takes a member's address as it is, to read or write any number of bytes.
static bool takes_bytes(LLVMValueRef user, LLVMValueRef address) {
  return LLVMIsACallInst(user) ? !constant_length(user)
                               : LLVMIsAStoreInst(user) && !is_access_of(user, address);
}

struct subobject subobject_addressed(const struct builder *builder, LLVMValueRef address) {
  LLVMValueRef user = only_user(address);
  if (!user || !takes_bytes(user, address) || !is_selection(address) ||
      !is_kind(LLVMGetGEPSourceElementType(address), LLVMStructTypeKind))
    return (struct subobject){0};
  return array_at(builder, address, type_at(address));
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

// A constant has one form for a struct and its first member, and for an array and its first row.
static struct subobject first_array(struct builder *builder, LLVMValueRef constant) {
  LLVMTypeRef type = type_at(constant), parent = NULL;
  while ((is_record(type, "struct.") ||
          (is_kind(type, LLVMArrayTypeKind) && !is_kind(parent, LLVMStructTypeKind) &&
           type_element_count(type_element(type, 0)))) &&
         type_element_count(type)) {
    parent = type;
    type = type_element(type, 0);
  }
  struct subobject array = parent ? array_at(builder, constant, type) : (struct subobject){0};
  return array.size && spelling_names_first(builder, constant, array.is_row)
             ? array
             : (struct subobject){0};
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
    found.array = first_array(builder, constant);
    if (!found.array.size && is_selection(constant))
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

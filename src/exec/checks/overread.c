#include "exec/checks/overread.h"

#include "exec/branch.h"
#include "exec/memory/access.h"
#include "exec/memory/transfer.h"

enum { WIDEST_VECTOR = 32, FURTHEST_AHEAD = 256 };

static term_t offset_in(struct exec *exec, struct value pointer, const struct object *object) {
  return term_with(exec->terms, TERM_SUB, value_term(exec->terms, pointer, exec->pointer_width),
                   object->address);
}

// Objects start at a multiple of any vector's size.
bool reads_ahead(struct exec *exec, struct value pointer) {
  struct terms *terms = exec->terms;
  uint64_t origin = access_origin(exec, pointer);
  const struct object *object = origin ? find_object(exec, origin) : NULL;
  if (!object || object->dead || object->page_table)
    return false;
  term_t offset = offset_in(exec, pointer, object), size = exec_object_size(exec, object);
  term_t is_near =
      exec->at->flags & FLAG_READS_AHEAD
          ? term_binary(terms, TERM_ULT, term_with(terms, TERM_ADD, offset, FURTHEST_AHEAD),
                        term_with(terms, TERM_ADD, size, 2 * FURTHEST_AHEAD))
          : term_binary(terms, TERM_ULT, term_with(terms, TERM_AND, offset, -WIDEST_VECTOR), size);
  term_t leaves = access_leaves(exec, offset, exec_size(exec, exec->at->width / 8), size);
  return decide(exec, term_and(terms, leaves, is_near));
}

bool load_ahead(struct exec *exec, struct value pointer, struct value *result) {
  struct terms *terms = exec->terms;
  const struct object *object = find_object(exec, access_origin(exec, pointer));
  uint64_t offset = split(exec, offset_in(exec, pointer, object)), origin = object->origin;
  uint64_t address = object->address + offset;
  term_t size = exec_object_size(exec, object), whole = TERM_NONE;
  for (unsigned i = 0; i < exec->at->width / 8U; i++) {
    struct value byte = value_word(0);
    if (decide(exec, term_binary(terms, TERM_ULT, exec_size(exec, offset + i), size)) &&
        !load(exec, value_pointer(address + i, origin), 1, &byte))
      return false;
    whole = i ? term_concat(terms, value_term(terms, byte, 8), whole) : value_term(terms, byte, 8);
  }
  *result = value_from(terms, whole, TERM_NONE, ORIGIN_NONE);
  return true;
}

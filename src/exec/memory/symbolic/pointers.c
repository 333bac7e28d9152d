#include "exec/memory/symbolic/pointers.h"

#include "exec/branch.h"
#include "exec/memory/transfer.h"

// The runtime's own objects are also read by the executor, which cannot always fork.
bool pointers_may_keep(struct exec *exec, const struct object *object, const struct position *at) {
  return ALL_AGREE(exec, defers_pointers) && at->size == exec->program->pointer_bytes &&
         !exec->thread->frame->function->in_runtime && !object->is_guarded && !object->page_table &&
         !object->fixed && is_unwatched(exec, object);
}

void pointers_add(struct exec *exec, struct object *owned, const struct position *at,
                  struct value pointer) {
  TELL(exec, hidden_read);
  object_close_windows(&exec->pager, owned);
  if (pointer.tag & TAG_POISON) // as in a page
    pointer = value_from(exec->terms, pointer.term, TERM_NONE, value_origin(pointer));
  owned->pointers = chain_link(owned->pointers, at, pointer);
}

// The order of the others does not matter.
static void remove_link(struct object *owned, const struct write *link) {
  struct write *rest = chain_share(link->older);
  for (const struct write *newer = owned->pointers; newer != link; newer = newer->older)
    rest = chain_link(rest, &newer->at, newer->value);
  chain_release(owned->pointers);
  owned->pointers = rest;
}

static const struct object *pin(struct exec *exec, const struct object *object,
                                const struct write *link) {
  uint64_t offset = split(exec, link->at.offset);
  struct object *owned = own_object(exec, object);
  object_write(&exec->pager, owned, offset, link->at.size, link->value);
  remove_link(owned, link);
  return owned;
}

const struct object *pointers_pin(struct exec *exec, const struct object *object) {
  TELL(exec, hidden_read);
  while (object->pointers)
    object = pin(exec, object, object->pointers);
  return object;
}

// Whether the two offsets are multiples of the size apart.
static bool line_up(struct terms *terms, term_t a, term_t b, uint32_t size) {
  struct bounds first = term_bounds(terms, a), second = term_bounds(terms, b);
  return !(~((first.zeros & second.zeros) | (first.ones & second.ones)) & (size - 1));
}

static term_t overlaps(struct terms *terms, term_t offset, uint32_t size,
                       const struct position *at) {
  if (size == at->size && line_up(terms, offset, at->offset, size))
    return term_binary(terms, TERM_EQ, offset, at->offset);
  term_t last = term_with(terms, TERM_ADD, offset, size - 1);
  return term_with(terms, TERM_ULT, term_binary(terms, TERM_SUB, last, at->offset),
                   size + at->size - 1);
}

bool pointers_meet(struct exec *exec, struct access *access, uint32_t size, enum access_kind kind,
                   struct value *pointer) {
  struct terms *terms = exec->terms;
  term_t offset = value_term(terms, access->offset, exec->pointer_width);
  TELL(exec, hidden_read);
  for (const struct write *link = access->object->pointers; link;) {
    if (!decide(exec, overlaps(terms, offset, size, &link->at))) {
      link = link->older;
    } else if (value_is_term(access->offset) && size == link->at.size &&
               !access->object->is_guarded && is_unwatched(exec, access->object) &&
               decide(exec, term_binary(terms, TERM_EQ, offset, link->at.offset))) {
      *pointer = link->value;
      if (kind == ACCESS_WRITE) {
        struct object *owned = own_object(exec, access->object);
        remove_link(owned, link);
        access->object = owned;
      }
      return true;
    } else {
      access->object = pin(exec, access->object, link);
      link = access->object->pointers;
    }
  }
  return false;
}

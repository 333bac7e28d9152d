// Limits pointers to array members and rows, and checks accesses against those.
#include "exec/memory/subobject.h"

#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/memory/access.h"
#include "exec/tracing/waypoints.h"

#include <inttypes.h>

static bool are_same(const struct subobject *a, const struct subobject *b) {
  return a->start == b->start && a->size == b->size && a->site == b->site &&
         a->start_term == b->start_term && a->outer == b->outer && a->is_row == b->is_row;
}

// 0 if the table is full.
static uint32_t intern(struct subobjects *subobjects, const struct subobject *part) {
  if (!subobjects->list.count)
    VECTOR_PUSH(subobjects->list, (struct subobject){0});
  uint64_t key = hash_u64(hash_u64(part->start + ((uint64_t)part->site << 40)) + part->size +
                          ((uint64_t)(part->start_term + part->outer) << 32));
  for (key |= 1;; key += 2) {
    uint32_t number = (uint32_t)map_get(&subobjects->numbers, key);
    if (!number && subobjects->list.count < 1U << SITE_BITS) {
      map_put(&subobjects->numbers, key, subobjects->list.count);
      VECTOR_PUSH(subobjects->list, *part);
      return (uint32_t)subobjects->list.count - 1;
    }
    if (!number || are_same(&subobjects->list.at[number], part))
      return number;
  }
}

static struct value with_origin(struct value pointer, uint64_t origin) {
  pointer.tag = (pointer.tag & (TAG_TERM | TAG_POISON)) | origin;
  return pointer;
}

struct value subobject_widen(const struct exec *exec, struct value pointer) {
  return with_origin(pointer, subobjects_widen(&exec->subobjects, value_origin(pointer)));
}

// Fills in where the pointer lies in its object, unless that is gone.
static bool find_start(struct exec *exec, struct value pointer, struct subobject *part) {
  const struct window *window = pager_window(&exec->pager, pointer.bits);
  uint64_t whole = subobjects_widen(&exec->subobjects, value_origin(pointer));
  part->site = origin_site(whole);
  if (!value_is_term(pointer) && window->origin == whole &&
      pointer.bits - window->address < window->read_limit) {
    part->start = window_offset(window, pointer.bits);
    return true;
  }
  const struct object *object = memory_find(&exec->state->memory, value_origin(pointer));
  if (object && value_is_term(pointer))
    part->start_term = term_with(exec->terms, TERM_SUB, pointer.term, object->address);
  else if (object)
    part->start = pointer.bits - object->address;
  return object;
}

struct value subobject_narrow(struct exec *exec, struct value pointer, uint64_t size,
                              const struct instruction *at) {
  uint64_t origin = value_origin(pointer);
  if (at->extra && !subobject_tail_is_enclosed(exec->program, origin, at))
    return pointer;
  struct subobject part = {.size = size, .is_row = at->c};
  if (!origin_names_object(origin) || value_has_unset(pointer) || !find_start(exec, pointer, &part))
    return pointer;
  if (part.start_term || subobjects_room(&exec->subobjects, origin, part.start) < size) {
    part.outer = origin & ORIGIN_IS_LIMITED ? origin_subobject(origin) : 0;
    // It is already outside the member that it came from, which any access will show.
    if (!part.start_term && !subobject_of(&exec->subobjects, origin)->start_term)
      return pointer;
    if (!part.start_term)
      part.start_term = exec_size(exec, part.start);
  }
  uint32_t *last = &exec->coverage.waypoints[exec_index(exec, at)].operand;
  uint32_t number = *last && are_same(&exec->subobjects.list.at[*last], &part)
                        ? *last
                        : intern(&exec->subobjects, &part);
  *last = number;
  if (number)
    return with_origin(pointer, origin_with_site(origin, number) | ORIGIN_IS_LIMITED);
  note_loss(exec, LOSS_UNSUPPORTED, "checking over 2 million different array members");
  return pointer;
}

static term_t offset_in(struct exec *exec, const struct subobject *part, term_t offset) {
  return term_binary(exec->terms, TERM_SUB, offset,
                     part->start_term ? part->start_term : exec_size(exec, part->start));
}

struct value subobject_after_field(const struct exec *exec, struct value pointer, uint64_t offset) {
  return pointer.tag & ORIGIN_IS_LIMITED &&
                 offset >= subobject_of(&exec->subobjects, value_origin(pointer))->size
             ? subobject_widen(exec, pointer)
             : pointer;
}

struct value subobject_after_retreat(struct exec *exec, struct value pointer) {
  uint64_t origin = value_origin(pointer);
  const struct object *object =
      origin & ORIGIN_IS_LIMITED ? memory_find(&exec->state->memory, origin) : NULL;
  if (!object)
    return pointer;
  term_t offset = term_with(exec->terms, TERM_SUB,
                            value_term(exec->terms, pointer, exec->pointer_width), object->address);
  term_t inside = offset_in(exec, subobject_of(&exec->subobjects, origin), offset);
  return may_hold(exec, term_with(exec->terms, TERM_SLT, inside, 0), EFFORT_QUICK)
             ? subobject_widen(exec, pointer)
             : pointer;
}

static const char *kind_of(const struct exec *exec, const struct subobject *part, uint64_t whole) {
  const struct object *object = memory_find(&exec->state->memory, whole);
  bool holds_variables = origin_zone(whole) == ZONE_STACK
                             ? exec->program->sites.at[part->site].is_frame
                             : object && object->is_segment;
  return part->is_row ? "row" : holds_variables ? "variable" : "array member";
}

static bool check_one(struct exec *exec, const struct subobject *part, uint64_t whole,
                      term_t offset, term_t size, bool writes) {
  struct terms *terms = exec->terms;
  term_t inside = offset_in(exec, part, offset);
  struct fault fault = {.kind = FINDING_OUT_OF_BOUNDS,
                        .object = whole,
                        .unconfirmable = "no sanitizer checks a pointer against an array inside an "
                                         "object"};
  if (!fault_find(exec, &fault, access_leaves(exec, inside, size, exec_size(exec, part->size))))
    return true;
  fault_prefer(
      exec, &fault,
      term_with(terms, TERM_EQ, term_binary(terms, TERM_ADD, inside, size), part->size + 1));
  int64_t at = word_signed(fault_value(exec, &fault, inside), exec->pointer_width);
  uint64_t count = fault_value(exec, &fault, size);
  return fault_report(exec, &fault,
                      "%s of %" PRIu64 " byte%s at offset %" PRId64 " of the %" PRIu64
                      "-byte %s in %s",
                      writes ? "write" : "read", count, count == 1 ? "" : "s", at, part->size,
                      kind_of(exec, part, whole), access_describe(exec, &fault, whole).text);
}

bool subobject_check(struct exec *exec, uint64_t origin, term_t offset, term_t size, bool writes) {
  uint64_t whole = subobjects_widen(&exec->subobjects, origin);
  for (uint32_t number = origin == whole ? 0 : origin_subobject(origin); number;
       number = exec->subobjects.list.at[number].outer)
    if (!check_one(exec, &exec->subobjects.list.at[number], whole, offset, size, writes))
      return false;
  return true;
}

void subobjects_mark(struct terms *terms, const struct subobjects *subobjects) {
  VECTOR_EACH (part, subobjects->list)
    term_mark(terms, part->start_term);
}

void subobjects_free(struct subobjects *subobjects) {
  VECTOR_FREE(subobjects->list);
  map_free(&subobjects->numbers);
}

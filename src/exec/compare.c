#include "exec/compare.h"

struct live live_in_frame(struct exec *exec, const struct frame *frame,
                          const struct instruction *next, bool is_waiting) {
  is_waiting &= next->op == OP_CALL || next->op == OP_BUILTIN; // else it was interrupted
  uint32_t index = exec_index(exec, next) + is_waiting;
  return (struct live){live_registers(&exec->analysis, frame->function, index),
                       is_waiting ? next : NULL, index};
}

// The leak check takes a value that has lost its origin for an address.
static uint64_t value_root(const struct exec *exec, struct value value) {
  uint64_t origin = value_origin(subobject_widen(exec, value));
  if (origin_names_object(origin))
    return origin_zone(origin) == ZONE_HEAP ? origin : 0;
  if (origin != ORIGIN_MIXED)
    return 0;
  enum zone zone;
  uint32_t slot;
  bool may_point = value_is_term(value)
                       ? term_width(exec->terms, value.term) == exec->pointer_width
                       : address_locate(exec->program->pointer_bytes, value.bits, &zone, &slot) &&
                             zone == ZONE_HEAP;
  return may_point ? hash_u64(value.bits + value.tag) | 1 : 0;
}

uint64_t register_root(const struct exec *exec, const struct frame *frame, const struct live *live,
                       uint32_t index) {
  uint64_t root = value_root(exec, frame->registers[index]);
  if (!root || exec->program->types ||
      finding_set_has(exec->options.unchecked, FINDING_MEMORY_LEAK))
    return 0;
  if (index >= 64 || !(frame->function->temporaries >> index & 1))
    return root;
  if (!live->call)
    return 0;
  const uint32_t *in_use = exec->program->operands.at + live->call->b + live->call->width;
  return in_use[index / 32] >> index % 32 & 1 ? root : 0;
}

static bool registers_agree(struct exec *exec, struct frame *a, const struct frame *b,
                            const struct live *live, register_visitor *visit, void *context) {
  for (uint32_t i = 0; i < a->function->registers; i++) {
    if (values_are_same(a->registers[i], b->registers[i]))
      continue;
    if (live_has(exec, live, i)
            ? !visit || !visit(context, a, live, i, b->registers[i])
            : register_root(exec, a, live, i) != register_root(exec, b, live, i))
      return false;
  }
  return true;
}

bool frames_agree(struct exec *exec, const struct thread *a, const struct thread *b,
                  register_visitor *visit, void *context) {
  const struct instruction *next = a->next;
  if (next != b->next || a->coroutine != b->coroutine)
    return false;
  for (struct frame *own = a->frame, *other = b->frame; own != other;
       own = own->caller, other = other->caller) {
    if (own->call != other->call || own->objects != other->objects ||
        own->stack_bytes != other->stack_bytes || own->serial != other->serial)
      return false;
    struct live live = live_in_frame(exec, own, next, own != a->frame);
    if (!registers_agree(exec, own, other, &live, visit, context))
      return false;
    next = own->call;
  }
  return true;
}

static bool is_alive(const struct object *object) { return object && !object->dead; }

bool objects_are_alike(const struct object *a, const struct object *b) {
  if (!is_alive(a) || !is_alive(b))
    return is_alive(a) == is_alive(b);
  return a->origin == b->origin && a->address == b->address && a->size == b->size &&
         a->least_size == b->least_size && a->size_term == b->size_term && a->zeroed == b->zeroed &&
         a->read_only == b->read_only && a->marks == b->marks && a->maker == b->maker &&
         a->is_guarded == b->is_guarded && a->page_table == b->page_table &&
         chains_are_same(a->pointers, b->pointers) &&
         (origin_zone(a->origin) == ZONE_HEAP || a->previous == b->previous);
}

struct walk {
  page_visitor *visit;
  void *context;
  const struct object *a, *b;
  uint64_t first, end; // the pages that are visited later
};

static bool pages_agree(void *context, void *a, void *b, uint64_t index) {
  (void)a, (void)b;
  const struct walk *walk = context;
  return (index >= walk->first && index < walk->end) ||
         walk->visit(walk->context, walk->a, walk->b, index << PAGE_BITS);
}

// Where two chains differ, so may every page that one of them reaches.
static bool contents_agree(struct walk *walk) {
  enum { MOST_BYTES = 1 << 16 };
  const struct write *a = walk->a->writes, *b = walk->b->writes;
  if (chains_are_same(a, b))
    return tree_compare(&walk->a->pages, &walk->b->pages, pages_agree, walk);
  uint64_t start = min_u64((a ? a : b)->reach.start, (b ? b : a)->reach.start);
  uint64_t end = min_u64(max_u64((a ? a : b)->reach.end, (b ? b : a)->reach.end), walk->a->size);
  if (end > start + MOST_BYTES)
    return false;
  walk->first = start >> PAGE_BITS;
  walk->end = (end + PAGE_BYTES - 1) >> PAGE_BITS;
  bool agree = tree_compare(&walk->a->pages, &walk->b->pages, pages_agree, walk);
  for (uint64_t index = walk->first; agree && index < walk->end; index++)
    agree = walk->visit(walk->context, walk->a, walk->b, index << PAGE_BITS);
  walk->first = walk->end = 0;
  return agree;
}

static bool objects_agree(void *context, void *a, void *b, uint64_t slot) {
  (void)slot;
  struct walk *walk = context;
  walk->a = tree_is_block(a) ? a : NULL;
  walk->b = tree_is_block(b) ? b : NULL;
  return objects_are_alike(walk->a, walk->b) &&
         (!walk->visit || !is_alive(walk->a) || contents_agree(walk));
}

bool memories_agree(const struct memory *a, const struct memory *b, page_visitor *visit,
                    void *context) {
  struct walk walk = {.visit = visit, .context = context};
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    if (a->zones[zone].used != b->zones[zone].used ||
        !tree_compare(&a->zones[zone].objects, &b->zones[zone].objects, objects_agree, &walk))
      return false;
  return true;
}

bool memories_have_same_blocks(const struct memory *a, const struct memory *b) {
  return a->zones[ZONE_HEAP].used == b->zones[ZONE_HEAP].used &&
         tree_compare(&a->zones[ZONE_HEAP].objects, &b->zones[ZONE_HEAP].objects, objects_agree,
                      &(struct walk){0});
}

// Frees the objects that nothing leads to. It marks and sweeps, and is precise, since a reference
// always keeps its origin.
#include "exec/checks/fault.h"
#include "exec/checks/leaks.h"
#include "frontends/objects/objects.h"

struct collector {
  struct exec *exec;
  const struct memory *memory;
  bool *is_marked; // by slot
  VECTOR(const struct object *) work;
};

static void mark(struct collector *collector, uint64_t origin) {
  if (!origin_names_object(origin) || origin_zone(origin) != ZONE_HEAP ||
      collector->is_marked[origin_slot(origin)])
    return;
  const struct object *object = memory_find(collector->memory, origin);
  if (!object) // a dead register may hold what an earlier collection freed
    return;
  collector->is_marked[origin_slot(origin)] = true;
  __builtin_prefetch(object->pages.root);
  VECTOR_PUSH(collector->work, object);
}

static void mark_value(void *collector, struct value value) {
  mark(collector, value_origin(value));
}

static void mark_frames(void *collector, const struct thread *thread) {
  for (const struct frame *frame = thread->frame; frame; frame = frame->caller)
    for (uint32_t i = 0; i < frame->function->registers; i++)
      mark_value(collector, frame->registers[i]);
}

static void scan_page(void *collector, void *leaf, uint64_t index) {
  (void)index;
  const struct page *page = leaf;
  for (uint32_t offset = 0; page->origins && offset < page->size; offset += sizeof(uint64_t))
    if ((page_states(page)[offset] & BYTE_MIXED) == BYTE_FIRST)
      mark(collector, page->origins[offset / ORIGIN_GRAIN]);
}

static void scan_object(void *collector, void *leaf, uint64_t slot) {
  const struct object *object = leaf;
  if (object->pages.height)
    tree_visit(&object->pages, &(struct tree_visitor){scan_page, collector, NULL});
  else if (object->pages.root)
    scan_page(collector, object->pages.root, slot);
  for (const struct write *link = object->pointers; link; link = link->older)
    mark_value(collector, link->value);
}

static void list_if_unmarked(void *context, void *object, uint64_t slot) {
  struct collector *collector = context;
  if (!collector->is_marked[slot])
    VECTOR_PUSH(collector->work, object);
}

// The pool keeps what is freed, since the program is about to ask for as much again.
void collect_garbage(struct exec *exec) {
  enum { AHEAD = 8, BYTES_PER_SLOT = 256 };
  struct memory *memory = &exec->state->memory;
  const struct zone_table *heap = &memory->zones[ZONE_HEAP];
  struct collector collector = {exec, memory, xcalloc(heap->window, sizeof(bool)), {0}};
  stand_apart(exec);
  tree_visit(&memory->zones[ZONE_STATIC].objects,
             &(struct tree_visitor){scan_object, &collector, NULL});
  mark_frames(&collector, exec->thread);
  TELL(exec, lists_roots, &(struct leak_roots){&collector, mark_frames, mark_value, NULL});
  while (collector.work.count)
    scan_object(&collector, (void *)VECTOR_POP(collector.work), 0);
  tree_visit(&heap->objects, &(struct tree_visitor){list_if_unmarked, &collector, NULL});
  exec->pool->more_spare_bytes = collector.work.count * BYTES_PER_SLOT;
  for (size_t i = collector.work.count; i--;) {
    if (i >= 2 * (size_t)AHEAD) {
      __builtin_prefetch(collector.work.at[i - 2 * (size_t)AHEAD]);
      __builtin_prefetch(collector.work.at[i - AHEAD]->pages.root);
    }
    memory_forget(&exec->pager, memory, collector.work.at[i]);
  }
  VECTOR_FREE(collector.work);
  free(collector.is_marked);
}

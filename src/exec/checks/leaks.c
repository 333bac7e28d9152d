#include "exec/checks/leaks.h"

#include "base/text.h"
#include "exec/branch.h"
#include "exec/checks/fault.h"

#include <inttypes.h>

enum { IN_USE = 1, MOST_HELD_NOTES = 4 };

struct scan {
  struct exec *exec;
  bool thorough;
  struct map reached; // by origin: IN_USE, or the origin of the lost block that it was reached from
  // A lost block from which the scan goes on, or NULL while it goes from the program's roots.
  const struct object *root;
  VECTOR(const struct object *) lost, roots;
  VECTOR(const struct object *) work;
  const struct object *object; // the one being scanned
  VECTOR(struct held_stack {
    const struct thread *thread;
    uint64_t next; // of the same block, plus 1; or 0
  }) stacks;
  struct map held; // by origin: a block's first stack, plus 1; and 1 for the locals of those
  uint32_t reached_slots;
  struct tracker tracker; // it hears only of the pointers that prove a block reached
};

static void follow(void *context, struct value value) {
  struct scan *scan = context;
  struct exec *exec = scan->exec;
  const struct object *object;
  if (origin_names_object(value_origin(value))) {
    object = memory_find(&exec->state->memory, value_origin(value));
  } else if (value_is_term(value) && term_width(exec->terms, value.term) != exec->pointer_width) {
    return;
  } else {
    uint64_t address = value_is_term(value)
                           ? path_evaluate(exec->solver, exec->state->path, value.term)
                           : value.bits;
    object = memory_locate(&exec->state->memory, exec->program->pointer_bytes, address);
  }
  if (!object || object->dead || origin_zone(object->origin) != ZONE_HEAP)
    return;
  uint64_t *from = map_slot(&scan->reached, object->origin);
  if (*from)
    return;
  *from = scan->root ? scan->root->origin : IN_USE;
  scan->reached_slots += object->slots;
  VECTOR_PUSH(scan->work, object);
  // On other inputs the value may point elsewhere, and leave the block unreached.
  if (value_is_term(value) && !origin_names_object(value_origin(value)))
    decide(exec,
           term_within(exec->terms, value.term, object->address, object->address + object->size));
}

static void scan_page(void *context, void *leaf, uint64_t index) {
  struct scan *scan = context;
  const struct page *page = leaf;
  uint32_t size = scan->exec->program->pointer_bytes;
  uint64_t start = index << PAGE_BITS;
  if (!page->origins && !scan->thorough)
    return;
  for (uint32_t i = 0; i < page->size && start + i + size <= scan->object->size; i++)
    if (page_states(page)[i] & BYTE_FIRST || (scan->thorough && i % size == 0)) {
      uint32_t before = scan->reached_slots;
      follow(scan, object_read(&scan->exec->pager, scan->object, start + i, size));
      if (scan->reached_slots > before && scan->tracker.touch)
        scan->tracker.touch(scan->tracker.context, scan->object, start + i, size, TOUCH_READ);
    }
}

static void scan_chains(struct scan *scan) {
  struct exec *exec = scan->exec;
  uint32_t size = exec->program->pointer_bytes;
  TELL(exec, hidden_read);
  for (const struct write *link = scan->object->pointers; link; link = link->older)
    follow(scan, link->value);
  for (const struct write *link = scan->object->writes; link && scan->thorough;
       link = link->older) {
    uint64_t word = path_evaluate(exec->solver, exec->state->path, link->at.offset) / size * size;
    if (word < scan->object->size && size <= scan->object->size - word)
      follow(scan, object_read(&exec->pager, scan->object, word, size));
  }
}

static void scan_object(void *context, void *object, uint64_t slot) {
  (void)slot;
  struct scan *scan = context;
  scan->object = object;
  if (scan->object->is_no_root)
    return;
  // A mapping, which has no site, may have been filled before it was protected.
  if (!scan->object->read_only || !origin_site(scan->object->origin))
    tree_visit(&scan->object->pages, &(struct tree_visitor){scan_page, scan, NULL});
  if (scan->object->pointers || (scan->thorough && scan->object->writes))
    scan_chains(scan);
}

static void scan_frames(void *context, const struct thread *thread) {
  struct scan *scan = context;
  const struct instruction *call = thread->next;
  for (const struct frame *frame = thread->frame; frame;
       call = frame->call, frame = frame->caller) {
    uint64_t stale =
        call->op == OP_CALL || call->op == OP_BUILTIN // a thread may be parked anywhere
            ? flow_idle_temporaries(scan->exec->program, frame->function, call)
            : 0;
    for (uint32_t i = 0; i < frame->function->registers; i++)
      if (i >= 64 || !(stale >> i & 1))
        follow(scan, frame->registers[i]);
  }
}

#define LOCALS_EACH(local, scan, thread)                                              \
  for (const struct frame *frame_ = (thread)->frame; frame_; frame_ = frame_->caller) \
    for (const struct object *local = local_at(scan, frame_->objects); local;         \
         (local) = local_at(scan, (local)->previous))

static const struct object *local_at(const struct scan *scan, uint64_t origin) {
  return origin ? memory_find(&scan->exec->state->memory, origin) : NULL;
}

static void hold_stack(void *context, const struct thread *thread, uint64_t block) {
  struct scan *scan = context;
  VECTOR_PUSH(scan->stacks, (struct held_stack){thread, map_get(&scan->held, block)});
  map_put(&scan->held, block, scan->stacks.count);
  LOCALS_EACH (local, scan, thread)
    map_put(&scan->held, local->origin, 1);
}

static void scan_unless_held(void *context, void *local, uint64_t slot) {
  if (!map_get(&((struct scan *)context)->held, ((const struct object *)local)->origin))
    scan_object(context, local, slot);
}

static void scan_work(struct scan *scan) {
  while (scan->work.count) {
    const struct object *block = VECTOR_POP(scan->work);
    scan_object(scan, (void *)block, 0);
    for (uint64_t at = map_get(&scan->held, block->origin); at; at = scan->stacks.at[at - 1].next) {
      scan_frames(scan, scan->stacks.at[at - 1].thread);
      LOCALS_EACH (local, scan, scan->stacks.at[at - 1].thread)
        scan_object(scan, (void *)local, 0);
    }
  }
}

static bool reaches_all(struct scan *scan) {
  const struct state *state = scan->exec->state;
  struct tree_visitor visitor = {scan_object, scan, NULL};
  map_clear(&scan->reached);
  scan->reached_slots = 0;
  scan->root = NULL;
  scan->lost.count = scan->roots.count = scan->stacks.count = 0;
  map_clear(&scan->held);
  tree_visit(&state->memory.zones[ZONE_STATIC].objects, &visitor);
  TELL(scan->exec, lists_roots, &(struct leak_roots){scan, scan_frames, follow, hold_stack});
  visitor.visit = scan_unless_held;
  tree_visit(&state->memory.zones[ZONE_STACK].objects, &visitor);
  scan_frames(scan, &state->thread);
  scan_work(scan);
  return scan->reached_slots == state->memory.zones[ZONE_HEAP].used;
}

static struct fault leak_of(const struct object *block) {
  return (struct fault){.kind = FINDING_MEMORY_LEAK,
                        .location = origin_site(block->origin),
                        .call_path = block->call_path};
}

// Returns false if something has reached the block already.
static bool scan_from(struct scan *scan, const struct object *root) {
  if (map_get(&scan->reached, root->origin))
    return false;
  scan->root = root;
  map_put(&scan->reached, root->origin, root->origin);
  VECTOR_PUSH(scan->work, root);
  scan_work(scan);
  return true;
}

static void note_if_lost(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  struct scan *scan = context;
  const struct object *block = leaf;
  if (block->dead || block->never_leaks || !origin_site(block->origin) ||
      map_get(&scan->reached, block->origin) == IN_USE)
    return;
  VECTOR_PUSH(scan->lost, block);
  if (scan_from(scan, block))
    VECTOR_PUSH(scan->roots, block);
}

// A candidate for a root can be reached only from a later one. So when they are tried again, from
// the last to the first, those that are still unreached are the true roots.
static void find_lost(struct scan *scan) {
  if (reaches_all(scan))
    return;
  tree_visit(&scan->exec->state->memory.zones[ZONE_HEAP].objects,
             &(struct tree_visitor){note_if_lost, scan, NULL});
  if (scan->roots.count < 2)
    return;
  MAP_EACH (entry, scan->reached)
    entry->value = entry->value == IN_USE ? IN_USE : 0;
  while (scan->roots.count)
    scan_from(scan, VECTOR_POP(scan->roots));
}

// Whether the lost block is a root, and someone wants to hear of it.
static bool is_news(const struct scan *scan, const struct object *block) {
  struct fault fault = leak_of(block);
  return map_get(&scan->reached, block->origin) == block->origin &&
         fault_is_wanted(&scan->exec->hooks, &fault);
}

static void note_held(struct fault *fault, uint32_t site) {
  bool is_noted = site == fault->location;
  VECTOR_EACH (note, fault->more_notes)
    is_noted |= note->location == site;
  if (!is_noted && fault->more_notes.count < MOST_HELD_NOTES)
    VECTOR_PUSH(fault->more_notes,
                (struct fault_note){"it holds a block that was allocated here", site});
}

static void report_leak(struct scan *scan, const struct object *root) {
  struct exec *exec = scan->exec;
  struct fault fault = leak_of(root);
  if (!fault_find(exec, &fault, TERM_TRUE))
    return;
  uint64_t size = fault_value(exec, &fault, exec_object_size(exec, root)), count = 0, bytes = 0;
  VECTOR_EACH (block, scan->lost)
    if (*block != root && map_get(&scan->reached, (*block)->origin) == root->origin) {
      count++;
      bytes += fault_value(exec, &fault, exec_object_size(exec, *block));
      note_held(&fault, origin_site((*block)->origin));
    }
  char held[96] = "";
  if (count)
    snprintf(held, sizeof held, "; it holds %" PRIu64 " more block%s of %" PRIu64 " byte%s%s",
             count, count == 1 ? "" : "s", bytes, bytes == 1 ? "" : "s",
             count == 1 ? "" : " in all");
  fault_report(exec, &fault,
               "%s %" PRIu64 "-byte block is never freed, and nothing points to it at exit%s",
               text_article(size), size, held);
}

// A caller in machine code may hold a block in a register that it will never read again, and those
// are not kept.
static bool is_called_by_machine_code(const struct exec *exec) {
  for (const struct frame *frame = exec->state->thread.frame; frame; frame = frame->caller)
    if (frame->function->is_lifted && !frame->function->in_runtime)
      return true;
  return false;
}

void check_leaks(struct exec *exec) {
  const struct zone_table *heap = &exec->state->memory.zones[ZONE_HEAP];
  if (finding_set_has(exec->options.unchecked, FINDING_MEMORY_LEAK))
    return;
  TELL(exec, checks_leaks);
  if (!heap->used || is_called_by_machine_code(exec))
    return;
  struct scan scan = {.exec = exec, .tracker = pager_untrack(&exec->pager)};
  find_lost(&scan);
  for (size_t i = 0; i < scan.lost.count && !scan.thorough; i++)
    scan.thorough = is_news(&scan, scan.lost.at[i]);
  if (scan.thorough)
    find_lost(&scan);
  for (size_t i = 0; i < scan.lost.count && scan.thorough; i++)
    if (is_news(&scan, scan.lost.at[i]))
      report_leak(&scan, scan.lost.at[i]);
  VECTOR_FREE(scan.lost);
  VECTOR_FREE(scan.roots);
  map_free(&scan.reached);
  VECTOR_FREE(scan.stacks);
  map_free(&scan.held);
  VECTOR_FREE(scan.work);
}

// Makes and ends stack objects and heap blocks, whose sizes may be symbolic.
#include "exec/memory/allocate.h"

#include "exec/ask.h"
#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/interpreter/call.h"
#include "exec/memory/concrete.h"
#include "exec/memory/transfer.h"

#include <inttypes.h>
#include <string.h>

// Whether the size has so few values, where the condition holds, that each can have a path. A place
// that has had too many is not asked again, since the run is incomplete anyway.
static bool has_few_values(struct exec *exec, term_t size, term_t condition) {
  enum { FEW = 64 };
  uint64_t key = (uint64_t)user_location(exec) + 1;
  if (map_find(&exec->capped_sizes, key))
    return false;
  for (unsigned count = 0; count <= FEW; count++) {
    struct path *path;
    enum answer answer = ask_extend(exec, exec->state->path, condition, EFFORT_MODEST, &path);
    if (answer == ANSWER_INFEASIBLE)
      return true;
    if (answer != ANSWER_FEASIBLE)
      break;
    condition = term_and(exec->terms, condition,
                         term_is_not(exec->terms, size, path_evaluate(exec->solver, path, size)));
    path_release(exec->solver, path);
  }
  map_put(&exec->capped_sizes, key, true);
  return false;
}

bool cap_size(struct exec *exec, term_t size, struct bounds *bounds) {
  uint64_t cap = exec->options.max_symbolic_size;
  struct terms *terms = exec->terms;
  *bounds = solver_bounds(exec->solver, exec->state->path, size);
  if (bounds->high - bounds->low <= cap)
    return true;
  term_t within = term_within(terms, size, 0, min_u64(cap, width_mask(exec->pointer_width)));
  term_t simpler = size;
  TELL(exec, concretizes, &simpler, term_not(terms, within));
  *bounds = solver_bounds(exec->solver, exec->state->path, simpler);
  if (bounds->high - bounds->low <= cap)
    return true;
  if (has_few_values(exec, size, term_not(terms, within))) {
    if (decide(exec, within))
      bounds->high = cap;
    else
      bounds->low = bounds->high = split(exec, size);
    return true;
  }
  if (!may_hold(exec, within, EFFORT_FULL)) {
    // Every size is over the cap, and one of them is better than none.
    uint64_t one = path_evaluate(exec->solver, exec->state->path, size);
    within = term_with(terms, TERM_EQ, size, one);
    bounds->low = cap = one;
  }
  if (may_hold(exec, term_not(terms, within), EFFORT_FULL))
    note_loss(exec, LOSS_SIZE_CAP, "raise --max-symbolic-size to follow larger sizes");
  bounds->high = cap;
  return assume(exec, within);
}

// NULL if the state has ended.
static struct object *new_object(struct exec *exec, enum zone zone, uint32_t site,
                                 struct value size, uint64_t alignment) {
  struct bounds bounds = {.low = size.bits, .high = size.bits};
  if (value_is_term(size) && !cap_size(exec, size.term, &bounds))
    return NULL;
  struct object *object =
      memory_allocate(&exec->pager, &exec->state->memory, zone, site, bounds.high, alignment);
  if (!object) {
    lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
    return NULL;
  }
  object->least_size = bounds.low;
  object->size_term = bounds.low < bounds.high ? size.term : TERM_NONE;
  return object;
}

static bool check_stack_room(struct exec *exec, struct value size) {
  uint64_t room = stack_room(exec, exec->thread->frame->function);
  if (!value_is_term(size) && size.bits <= room)
    return true;
  struct terms *terms = exec->terms;
  term_t bytes = value_term(terms, size, exec->pointer_width);
  struct fault fault = {.kind = FINDING_STACK_OVERFLOW};
  if (!fault_find(exec, &fault, term_not(terms, term_within(terms, bytes, 0, room))))
    return true;
  fault.unconfirmable = why_overflow_is_unseen(exec);
  if (!fault_prefer(
          exec, &fault,
          term_within(terms, bytes, 2 * (uint64_t)STACK_LIMIT, 8 * (uint64_t)STACK_LIMIT)) &&
      fault_value(exec, &fault, bytes) > 8 * (uint64_t)STACK_LIMIT)
    fault.unconfirmable =
        "so large an array moves the native stack pointer to no predictable place";
  return fault_report(exec, &fault, "a local object of %" PRIu64 " bytes does not fit on %s",
                      fault_value(exec, &fault, bytes), stack_describe(exec).text);
}

static uint32_t stack_share(const struct object *object) {
  return local_stack_bytes(object->is_scoped, object->least_size);
}

static struct value add_local(struct exec *exec, struct object *object) {
  struct frame *frame = exec->thread->frame;
  object->previous = frame->objects;
  frame->objects = object->origin;
  object->is_scoped = exec->at->flags & FLAG_SCOPED;
  object->zeroed = exec->at->flags & FLAG_ZEROED;
  TELL(exec, object_made, object);
  frame->stack_bytes += stack_share(object);
  return value_pointer(object->address, object->origin);
}

bool allocate_on_stack(struct exec *exec, struct value size, struct value *pointer) {
  size = use_value(exec, size, "is used as the size of an array");
  struct object *object = exec->at->flags & FLAG_SCOPED || check_stack_room(exec, size)
                              ? new_object(exec, ZONE_STACK, exec->at->b, size, exec->at->c)
                              : NULL;
  if (object)
    *pointer = add_local(exec, object);
  return object;
}

// A small object is nearly always written at once.
static void open_if_small(struct exec *exec, struct object *object) {
  if (object->size - 1 < PAGE_BYTES && !object->pages.root && !exec->pager.tracker.touch &&
      is_unwatched(exec, object))
    object_open_new(&exec->pager, object);
}

bool allocate_plain_local(struct exec *exec, struct value size, struct value *pointer) {
  const struct instruction *at = exec->at;
  if (size.tag ||
      (!(at->flags & FLAG_SCOPED) && size.bits > stack_room(exec, exec->thread->frame->function)))
    return false;
  struct object *object =
      memory_allocate(&exec->pager, &exec->state->memory, ZONE_STACK, at->b, size.bits, at->c);
  if (!object)
    return false;
  *pointer = add_local(exec, object);
  open_if_small(exec, object);
  return true;
}

struct object *remove_object(struct exec *exec, const struct object *object) {
  uint64_t origin = object->origin;
  if (UNLIKELY(object->marks))
    TELL(exec, marked_object_ends, object);
  return memory_remove(&exec->pager, &exec->state->memory, origin);
}

static void end_local(struct exec *exec, const struct object *object) {
  TELL(exec, object_ends, object);
  exec->thread->frame->stack_bytes -= stack_share(object);
  remove_object(exec, object);
}

void release_stack(struct exec *exec, uint32_t mark) {
  struct frame *frame = exec->thread->frame;
  while (frame->objects && (uint32_t)frame->objects != mark) {
    const struct object *object = memory_find(&exec->state->memory, frame->objects);
    frame->objects = object->previous;
    end_local(exec, object);
  }
}

static uint64_t newest_unscoped(const struct exec *exec, const struct frame *frame) {
  uint64_t origin = frame->objects;
  for (const struct object *object;
       origin && (object = memory_find(&exec->state->memory, origin)) && object->is_scoped;)
    origin = object->previous;
  return origin;
}

// The frame of machine code lasts as long as its call.
uint32_t stack_mark(const struct exec *exec, const struct frame *frame) {
  return (uint32_t)(frame->function->is_lifted ? frame->objects : newest_unscoped(exec, frame));
}

void restore_stack(struct exec *exec, uint32_t bytes) {
  const struct frame *frame = exec->thread->frame;
  for (uint64_t origin;
       (int32_t)(frame->stack_bytes - bytes) > 0 && (origin = newest_unscoped(exec, frame));)
    end_scope(exec, origin);
}

// It is usually the frame's newest object, but one from alloca() outlives its block.
void end_scope(struct exec *exec, uint64_t origin) {
  struct memory *memory = &exec->state->memory;
  uint64_t newer = 0, own = exec->thread->frame->objects;
  while (own && own != origin) {
    newer = own;
    own = memory_find(memory, own)->previous;
  }
  if (!own)
    return;
  uint64_t older = memory_find(memory, own)->previous;
  if (newer)
    memory_own(exec->pool, memory, newer)->previous = older;
  else
    exec->thread->frame->objects = older;
  end_local(exec, memory_find(memory, own));
}

bool is_allocator(const char *name) {
  static const char *const allocators[] = {"malloc",       "calloc",        "realloc",
                                           "reallocarray", "aligned_alloc", "memalign",
                                           "strdup",       "strndup",       "posix_memalign"};
  for (size_t i = 0; i < COUNT_OF(allocators); i++)
    if (strcmp(name, allocators[i]) == 0)
      return true;
  return false;
}

// Linux refuses a request for more than the machine's memory and swap.
static void note_if_huge(struct exec *exec, struct value size) {
  if (exec->pointer_width == 64 && (value_is_term(size) || size.bits >> 32)) {
    term_t high = term_extract(exec->terms, value_term(exec->terms, size, 64), 32, 32);
    note_unpredictable(exec, term_is_not(exec->terms, high, 0), "it allocates 4 GB or more");
  }
}

// As the block's origin names it.
static uint32_t block_site(struct exec *exec, unsigned flags) {
  uint32_t location = flags & ALLOCATE_NO_SITE ? 0 : user_location(exec);
  return location >> SITE_BITS ? 0 : location;
}

static struct value add_block(struct exec *exec, struct object *object, unsigned flags) {
  object->zeroed = flags & ALLOCATE_ZEROED || exec->program->starts_zeroed;
  object->maker = flags & ALLOCATE_NO_SITE ? MAKER_ANY : flags & MAKER_ANY;
  object->never_leaks = flags & ALLOCATE_NEVER_LEAKS;
  object->call_path = current_call_path(exec);
  TELL(exec, object_made, object);
  return value_pointer(object->address, object->origin);
}

bool allocate_block(struct exec *exec, struct value size, uint64_t alignment, unsigned flags,
                    struct value *pointer) {
  size = use_value(exec, size, "is used as the size of a block");
  if (!ALL_AGREE(exec, allocates, size))
    return false;
  uint64_t too_large = UINT64_C(1) << (exec->pointer_width == 64 ? 40 : 31);
  bool fits = value_is_term(size)
                  ? decide(exec, term_with(exec->terms, TERM_ULT, size.term, too_large))
                  : size.bits < too_large;
  fits &= alignment < too_large;
  *pointer = value_word(0);
  if ((!(flags & ALLOCATE_NEVER_FAILS) && !ALL_AGREE(exec, allocation_succeeds, size, fits)) ||
      !fits)
    return !exec->state->ending;
  struct object *object =
      new_object(exec, ZONE_HEAP, block_site(exec, flags), size, max_u64(alignment, 1));
  if (!object)
    return false;
  note_if_huge(exec, size);
  *pointer = add_block(exec, object, flags);
  return true;
}

bool allocate_plain_block(struct exec *exec, uint64_t size, uint64_t alignment, unsigned flags,
                          struct value *pointer) {
  if ((size | alignment) >> 30 || !memory_is_unobserved(exec) ||
      exec->features.listeners->on.allocation_succeeds)
    return false;
  struct object *object = memory_allocate(&exec->pager, &exec->state->memory, ZONE_HEAP,
                                          block_site(exec, flags), size, max_u64(alignment, 1));
  if (!object)
    return false;
  *pointer = add_block(exec, object, flags);
  open_if_small(exec, object);
  return true;
}

void release_block(struct exec *exec, const struct object *block) {
  TELL(exec, object_ends, block);
  remove_object(exec, block)->freed_at = user_location(exec);
}

static bool report_free(struct exec *exec, enum finding_kind kind, term_t condition,
                        uint64_t origin, const char *before, const char *after) {
  struct fault fault = {.kind = kind, .object = origin};
  return !fault_find(exec, &fault, condition) ||
         fault_report(exec, &fault, "%s %s%s", before, access_describe(exec, &fault, origin).text,
                      after);
}

bool check_release(struct exec *exec, const struct object *block, enum block_maker maker,
                   term_t size) {
  static const char *const makers[] = {", which is from malloc or its kin", ", which is from new",
                                       ", which is from new[]"};
  static const char *const releases[] = {"free is used on", "delete is used on",
                                         "delete[] is used on"};
  if (!block_is_made_by(block, maker))
    return report_free(exec, FINDING_INVALID_FREE, TERM_TRUE, block->origin,
                       releases[maker / MAKER_NEW], makers[block->maker / MAKER_NEW]);
  struct terms *terms = exec->terms;
  if (size == term_ones(terms, exec->pointer_width) || block->maker == MAKER_ANY)
    return true;
  struct fault fault = {.kind = FINDING_INVALID_FREE,
                        .object = block->origin,
                        .unconfirmable = maker == MAKER_MALLOC
                                             ? "no sanitizer checks the size that Rust frees"
                                             : NULL};
  if (!fault_find(
          exec, &fault,
          term_not(terms, term_binary(terms, TERM_EQ, size, exec_object_size(exec, block)))))
    return true;
  uint64_t said = fault_value(exec, &fault, size);
  return fault_report(exec, &fault, "%s is freed as if it had %" PRIu64 " bytes%s",
                      access_describe(exec, &fault, block->origin).text, said,
                      maker == MAKER_NEW ? "; a base class may lack a virtual destructor" : "");
}

bool find_block(struct exec *exec, struct value given, const struct object **block) {
  struct value pointer = use_value(exec, given, "is freed");
  term_t address = value_term(exec->terms, pointer, exec->pointer_width);
  *block = NULL;
  if (!origin_names_object(value_origin(pointer)) &&
      decide(exec, term_with(exec->terms, TERM_EQ, address, 0)))
    return true;
  if (!ALL_AGREE(exec, resolves, pointer, POINTER_FREED))
    return false;
  uint64_t origin = access_origin(exec, pointer);
  if (!origin) {
    TELL(exec, hidden_read);
    return fault_if(exec, FINDING_INVALID_FREE, TERM_TRUE,
                    "freeing an address that is in no object");
  }
  if (origin_zone(origin) != ZONE_HEAP)
    return report_free(exec, FINDING_INVALID_FREE, TERM_TRUE, origin, "freeing",
                       ", which is not on the heap");
  const struct object *object = find_object(exec, origin);
  if (object &&
      !report_free(exec, FINDING_INVALID_FREE, term_is_not(exec->terms, address, object->address),
                   origin, "freeing a pointer that is not the start of", ""))
    return false;
  if (!object || object->dead)
    TELL(exec, late_use, origin);
  if (!object || object->dead)
    return report_free(exec, FINDING_DOUBLE_FREE, TERM_TRUE, origin, "freeing",
                       " for the second time");
  *block = object;
  return true;
}

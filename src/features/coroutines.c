// A coroutine's frames and locals are like a thread's, and do not lie in the memory that the
// program gave for its stack. But they are as large as that allows, and they end when it is freed
// or given to another coroutine. The feature listens from the first coroutine's start on.
#include "features/coroutines.h"

#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/checks/leaks.h"
#include "exec/compare.h"
#include "exec/memory/allocate.h"
#include "exec/memory/block.h"
#include "exec/memory/mappings.h"
#include "exec/memory/transfer.h"
#include "threads/steps.h"

#include <string.h>

enum { WATCHED_TURNS = 16 };

// A thread's own stack has the thread's number while it waits. Coroutines are numbered after those.
struct stack {
  uint32_t references;
  struct thread parked;          // no frame while it runs
  uint64_t origin, offset, size; // of its memory; 0 for a thread's own
  bool has_finished;
};

static struct tree *running_stacks(const struct exec *exec) {
  return &coroutines_of(exec, exec->state)->stacks;
}

static uint32_t running_number(const struct exec *exec) {
  return exec->thread->coroutine ? exec->thread->coroutine : exec->thread->number;
}

#define STACKS_EACH(number, stacks)                                    \
  for (uint64_t number = tree_next(stacks, 0); (number) != UINT64_MAX; \
       (number) = tree_next(stacks, (number) + 1))

static struct stack stack_at(const struct tree *stacks, uint64_t number) {
  const struct stack *stack = tree_get(stacks, number);
  return stack ? *stack : (struct stack){0};
}

static void stack_destroy(struct pool *pool, void *leaf) {
  frames_release(pool, ((struct stack *)leaf)->parked.frame);
  pool_give(pool, leaf, sizeof(struct stack));
}

// Takes the stack out of the running state. Its newest frame is then the caller's own.
static struct stack take_stack(struct exec *exec, uint32_t number) {
  struct tree_node *twig = tree_own_twig(exec->pool, running_stacks(exec), number);
  struct stack *leaf = *tree_node_child(twig, number), stack = leaf ? *leaf : (struct stack){0};
  tree_retain(stack.parked.frame);
  if (leaf && !--leaf->references)
    stack_destroy(exec->pool, leaf);
  tree_node_clear(twig, number);
  tree_prune(exec->pool, running_stacks(exec), number);
  if (stack.parked.frame)
    frame_own(exec->pool, &stack.parked.frame);
  return stack;
}

static void put_stack(struct exec *exec, uint32_t number, struct stack stack) {
  stack.references = 1;
  *tree_own(exec->pool, running_stacks(exec), number) =
      memcpy(pool_take(exec->pool, sizeof stack), &stack, sizeof stack);
}

static void end_frames(struct exec *exec, struct frame *newest) {
  for (const struct frame *frame = newest; frame; frame = frame->caller)
    for (uint64_t origin = frame->objects; origin;) {
      const struct object *local = memory_find(&exec->state->memory, origin);
      origin = local->previous;
      remove_object(exec, local);
    }
  frames_release(exec->pool, newest);
}

// Pruning knows of no other frames than the running ones.
static void switch_to(struct exec *exec, struct thread next) {
  TELL(exec, side_effect);
  TELL(exec, hidden_read);
  TELL(exec, switches_stack);
  uint32_t number = running_number(exec);
  struct stack left = take_stack(exec, number);
  left.parked = *exec->thread;
  next.number = exec->thread->number;
  *exec->thread = next;
  if (left.has_finished)
    end_frames(exec, left.parked.frame);
  else
    put_stack(exec, number, left);
}

static void resume_stack(struct exec *exec, uint32_t coroutine, uint32_t serial) {
  const struct tree *stacks = running_stacks(exec);
  uint32_t number = coroutine ? coroutine : exec->thread->number;
  if (!frame_with_serial(stack_at(stacks, number).parked.frame, serial)) {
    for (uint32_t other = 0; other < MOST_THREADS && !exec->state->ending; other++)
      if (frame_with_serial(stack_at(stacks, other).parked.frame, serial))
        lose(exec, LOSS_UNSUPPORTED, "a thread that resumes a context on another's own stack");
    return;
  }
  struct stack stack = take_stack(exec, number);
  struct thread next = stack.parked;
  stack.parked.frame = NULL;
  if (coroutine)
    put_stack(exec, number, stack);
  switch_to(exec, next);
}

// Ends the coroutines that wait and have their stacks among those bytes. Returns the number of one
// that is running there, or 0.
static uint32_t clear_memory(struct exec *exec, uint64_t origin, uint64_t offset, uint64_t size) {
  uint32_t running = 0;
  STACKS_EACH (number, running_stacks(exec)) {
    struct stack stack = stack_at(running_stacks(exec), number);
    if (stack.origin != origin || ranges_are_apart(offset, size, stack.offset, stack.size))
      continue;
    if (stack.parked.frame)
      end_frames(exec, take_stack(exec, (uint32_t)number).parked.frame);
    else
      running = (uint32_t)number;
  }
  return running;
}

static void note_end(struct exec *exec, const struct object *object) {
  if (!object_has_mark(object, FEATURE_coroutines) ||
      !clear_memory(exec, object->origin, 0, object->size))
    return;
  struct fault fault = {.kind = FINDING_USE_AFTER_FREE,
                        .unconfirmable =
                            "no sanitizer checks what calls and returns do to a stack"};
  if (fault_find(exec, &fault, TERM_TRUE))
    fault_report(exec, &fault, "the stack is freed on which a coroutine is still running");
}

// Watching what is computed from addresses rules compiled code out. A library that measures its
// stacks does so from the start, so that is looked for only in a path's first turns.
static void watch_addresses(struct exec *exec) {
  feature_listen(exec, FEATURE_stack_addresses,
                 has_coroutines(exec, exec->state) &&
                     coroutines_of(exec, exec->state)->turns < WATCHED_TURNS);
}

static bool builtin_end_coroutine(struct exec *exec) {
  struct stack stack = take_stack(exec, exec->thread->coroutine);
  stack.has_finished = true;
  put_stack(exec, exec->thread->coroutine, stack);
  return true;
}

static bool builtin_start_coroutine(struct exec *exec) {
  uint64_t size = concrete_argument(exec, 3);
  struct block block;
  if (!size)
    return fault_if(exec, FINDING_STACK_OVERFLOW, TERM_TRUE, "a coroutine's stack has no bytes");
  // Its lowest pages may be a guard.
  struct value top = exec_argument(exec, 2);
  if (!block_check(exec, top, value_word(1), ACCESS_WRITE, &block))
    return false;
  size = min_u64(size, block.offset + 1);
  struct stack stack = {
      .origin = block.object->origin, .offset = block.offset + 1 - size, .size = size};
  size = mapping_room_below(exec, block.object, block.offset + 1, size);
  feature_listen(exec, FEATURE_coroutines, true);
  bool is_reused = object_has_mark(block.object, FEATURE_coroutines);
  object_set_mark(own_object(exec, block.object), FEATURE_coroutines, true);
  uint32_t running = is_reused ? clear_memory(exec, stack.origin, stack.offset, stack.size) : 0;
  if (running && running != exec->thread->coroutine)
    return lose(exec, LOSS_UNSUPPORTED, "a coroutine that starts on a stack of another thread");
  if (running)
    builtin_end_coroutine(exec);
  const struct function *start = program_function_at(exec->program, exec_argument(exec, 0).bits);
  program_lower(exec->program, start);
  struct thread next = {.next = exec->program->code.at + start->entry,
                        .stack_size = (uint32_t)min_u64(size, INT32_MAX),
                        .coroutine = MOST_THREADS + coroutines_of(exec, exec->state)->started++};
  struct frame *frame = frame_enter(exec->pool, &next, NULL, start);
  frame->stack_bytes += STACK_LIMIT - next.stack_size;
  frame->call_path = child_path(exec, current_call_path(exec), exec_index(exec, exec->at));
  frame->registers[0] = exec_argument(exec, 1);
  put_stack(exec, next.coroutine, stack);
  watch_addresses(exec);
  switch_to(exec, next);
  return false;
}

// Libraries that copy stacks, or measure how full they are, find a local's place in one.
static bool pairs_pointers(struct exec *exec, uint64_t a, uint64_t b) {
  uint64_t origin = stack_at(running_stacks(exec), exec->thread->coroutine).origin;
  bool is_within = (a == origin && origin_zone(b) == ZONE_STACK) ||
                   (b == origin && origin_zone(a) == ZONE_STACK);
  return !is_within ||
         lose(exec, LOSS_UNSUPPORTED, "asking where a local lies in its coroutine's stack");
}

static void note_addresses(struct exec *exec, uint64_t a, uint64_t b) {
  if (origin_names_object(a) && origin_names_object(b) && !origins_agree(a, b) &&
      exec->thread->coroutine)
    pairs_pointers(exec, subobjects_widen(&exec->subobjects, a),
                   subobjects_widen(&exec->subobjects, b));
}

static void count_turns(struct exec *exec, uint64_t turns) {
  struct coroutines *own = coroutines_of(exec, exec->state);
  if (own->started)
    own->turns = (uint32_t)min_u64(own->turns + turns, WATCHED_TURNS);
}

static void list_roots(struct exec *exec, const struct leak_roots *roots) {
  STACKS_EACH (number, running_stacks(exec)) {
    const struct stack *stack = tree_get(running_stacks(exec), number);
    bool is_in_block = stack && stack->origin && origin_zone(stack->origin) == ZONE_HEAP;
    if (is_in_block && stack->parked.frame)
      roots->add_held_stack(roots->scan, &stack->parked, stack->origin);
    else if (is_in_block)
      roots->add_pointer(roots->scan, value_pointer(0, stack->origin));
    else if (stack && stack->parked.frame)
      roots->add_thread(roots->scan, &stack->parked);
  }
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)original, (void)kind;
  tree_retain(coroutines_of(exec, copy)->stacks.root);
}

void stacks_release(struct pool *pool, struct tree stacks) {
  tree_release(pool, stacks, stack_destroy);
}

void stacks_mark(struct terms *terms, struct map *seen, const struct tree *stacks) {
  STACKS_EACH (number, stacks)
    frames_mark(terms, seen, stack_at(stacks, number).parked.frame);
}

static void release_part(struct exec *exec, struct state *state) {
  stacks_release(exec->pool, coroutines_of(exec, state)->stacks);
}

static void mark_part(struct exec *exec, struct map *seen, const struct state *state) {
  stacks_mark(exec->terms, seen, &coroutines_of(exec, state)->stacks);
}

static bool stacks_agree(void *exec, void *first, void *second, uint64_t number) {
  (void)number;
  const struct stack *a = first, *b = second;
  return a && b && a->origin == b->origin && a->offset == b->offset && a->size == b->size &&
         a->has_finished == b->has_finished && !a->parked.frame == !b->parked.frame &&
         (!a->parked.frame || frames_agree(exec, &a->parked, &b->parked, NULL, NULL));
}

static bool coroutines_agree(struct exec *exec, const struct state *a, const struct state *b) {
  const struct coroutines *own = coroutines_of(exec, a), *other = coroutines_of(exec, b);
  return own->started == other->started &&
         tree_compare(&own->stacks, &other->stacks, stacks_agree, exec);
}

static const struct builtin builtins[] = {BUILTIN(start_coroutine), BUILTIN(end_coroutine), {0}};

const struct feature coroutines_feature = {
    .name = "coroutines",
    .part = {sizeof(struct coroutines), copy_part, release_part, mark_part,
             .agree = coroutines_agree},
    .on = {.resumes = watch_addresses,
           .turn_ends = count_turns,
           .leaves_stack = resume_stack,
           .marked_object_ends = note_end,
           .pairs_pointers = pairs_pointers,
           .lists_roots = list_roots},
    .builtins = builtins,
};

const struct feature stack_addresses_feature = {.name = "stack-addresses",
                                                .on.address_used = note_addresses};

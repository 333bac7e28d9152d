// Processes. Each is a group of threads with a memory of its own, which a fork shares until it is
// written. The state holds the running one's. The objects that all see go along at each switch.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/checks/leaks.h"
#include "exec/interpreter/call.h"
#include "exec/memory/allocate.h"
#include "features/coroutines.h"
#include "features/threads/system/system.h"

struct space {
  uint32_t references;
  struct memory memory;
  struct tree stacks; // of its coroutines
};

static void space_destroy(struct pool *pool, void *space) {
  memory_release(pool, &((struct space *)space)->memory);
  stacks_release(pool, ((struct space *)space)->stacks);
  pool_give(pool, space, sizeof(struct space));
}

void spaces_release(struct pool *pool, struct tree spaces) {
  tree_release(pool, spaces, space_destroy);
}

struct marking {
  struct terms *terms;
  struct map *seen;
};

static void mark_space(void *context, void *space, uint64_t process) {
  (void)process;
  const struct marking *marking = context;
  memory_mark(marking->terms, marking->seen, &((struct space *)space)->memory);
  stacks_mark(marking->terms, marking->seen, &((struct space *)space)->stacks);
}

void spaces_mark(struct terms *terms, struct map *seen, const struct tree *spaces) {
  tree_visit(spaces, &(struct tree_visitor){mark_space, &(struct marking){terms, seen}, seen});
}

static void park(struct exec *exec, uint32_t process, struct memory memory, struct tree stacks) {
  struct space *space = pool_take(exec->pool, sizeof *space);
  *space = (struct space){1, memory, stacks};
  *tree_own(exec->pool, &running_threads(exec)->spaces, process) = space;
}

static struct memory unpark(struct exec *exec, uint32_t process, struct tree *stacks) {
  void **leaf = tree_own(exec->pool, &running_threads(exec)->spaces, process);
  struct space *space = *leaf;
  struct memory memory = memory_share(&space->memory);
  *stacks = tree_share(&space->stacks);
  if (!--space->references)
    space_destroy(exec->pool, space);
  *leaf = NULL;
  return memory;
}

// Returns the memory that the state had.
static struct memory enter_memory(struct exec *exec, struct memory memory, enum sharing carried) {
  struct memory old = exec->state->memory;
  pager_close_all(&exec->pager);
  memory_add_globals(&exec->pager, &memory, exec->program);
  if (!memory_take_shared(exec->pool, &memory, &old, carried))
    lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  exec->state->memory = memory;
  return old;
}

static thread_set living_threads(const struct threads *threads, uint32_t process) {
  return threads_in(threads, process) & ~threads_with(threads, STATUS_ENDED);
}

void process_switch(struct exec *exec, uint32_t process) {
  uint32_t own = running_member(exec)->process;
  struct tree *stacks = &coroutines_of(exec, exec->state)->stacks, old_stacks = *stacks;
  struct memory old = enter_memory(exec, unpark(exec, process, stacks), SHARING_MAPPED);
  if (living_threads(running_threads(exec), own)) {
    park(exec, own, old, old_stacks);
    return;
  }
  memory_release(exec->pool, &old);
  stacks_release(exec->pool, old_stacks);
}

const struct object *process_find(const struct exec *exec, uint32_t process, uint64_t origin) {
  const struct object *object = memory_find(&exec->state->memory, origin);
  const struct space *space =
      running_threads(exec) ? tree_get(&running_threads(exec)->spaces, process) : NULL;
  return !space || (object && object->sharing >= SHARING_MAPPED)
             ? object
             : memory_find(&space->memory, origin);
}

bool is_private(const struct exec *exec, const struct object *object) {
  const struct threads *threads = running_threads(exec);
  return threads->spaces.root && object->sharing < SHARING_MAPPED &&
         threads_in(threads, running_member(exec)->process) == thread_bit(threads->current);
}

// Natively each process reads a test's inputs for itself, from where its parent had got to.
bool note_input_maker(struct exec *exec, const struct block *block, const char *name) {
  (void)block, (void)name;
  struct threads *threads = running_threads(exec);
  if (!threads)
    return true;
  uint8_t maker = running_member(exec)->process + 1;
  if (threads->input_maker && threads->input_maker != maker)
    threads_show_schedule(exec);
  threads->input_maker = maker;
  return true;
}

static bool begin(struct exec *exec) {
  if (!threads_begin(exec))
    return false;
  calls_become_points(exec);
  return true;
}

bool builtin_fork(struct exec *exec) {
  thread_search_of(exec)->pause = program_function_at(exec->program, exec_argument(exec, 0).bits);
  if (!begin(exec))
    return false;
  footprint_close(exec, false);
  if (!running_threads(exec)->is_done && !orders_all_steps(exec) &&
      threads_in(running_threads(exec), running_member(exec)->process) !=
          thread_bit(running_threads(exec)->current))
    epoch_widen(exec, 0, 0);
  struct member *child = member_add(exec, true);
  if (!child)
    return false;
  struct threads *threads = running_threads(exec);
  uint8_t number = (uint8_t)(child - threads->members);
  child->parent = child->process;
  child->process = number;
  threads->claimed |= thread_bit(number);
  if (threads->input_maker == number + 1)
    threads->input_maker = UINT8_MAX;
  thread_inherit_locals(exec, child, running_member(exec));
  give(exec, value_word(number));
  child->parked = *exec->thread;
  child->parked.frame = frame_copy(exec->pool, exec->thread->frame);
  child->parked.next = exec->at + 1;
  pager_close_all(&exec->pager);
  park(exec, number, memory_share(&exec->state->memory),
       tree_share(&coroutines_of(exec, exec->state)->stacks));
  exec->counters->processes++;
  return give(exec, value_word(0));
}

// A process may be killed between two such stores.
static bool stores_to_mapping(const struct exec *exec) {
  uint64_t origin = value_origin(*exec_operand(exec, exec->at->a));
  const struct object *object =
      origin_names_object(origin) ? memory_find(&exec->state->memory, origin) : NULL;
  return object && object->page_table &&
         map_find(&running_threads(exec)->epoch->racy, KEY_OF_SIGNALS);
}

bool pause_in_loop(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  const struct instruction *at = exec->at;
  struct member *member = running_member(exec);
  if (!threads->spaces.root || threads->is_done || exec->thread->frame->function->in_runtime)
    return false;
  bool is_due = at->op == OP_LOAD    ? member->loads >= LOADS_PER_SLICE
                : at->op == OP_STORE ? stores_to_mapping(exec)
                                     : ends_endless_loop(exec->program, exec_index(exec, at));
  if (!is_due || member->has_paused) {
    member->has_paused = false;
    return false;
  }
  call_guest(exec, thread_search_of(exec)->pause);
  return true;
}

bool builtin_end_pause(struct exec *exec) {
  exec->thread->next = exec->thread->frame->call;
  running_member(exec)->has_paused = exec->thread->next->op != OP_LOAD;
  release_stack(exec, 0);
  thread_pop(exec->pool, exec->thread);
  return false;
}

struct handing {
  const struct exec *exec;
  VECTOR(const struct object *) objects;
};

static bool list_change(void *context, void *own_leaf, void *parents_leaf, uint64_t slot) {
  (void)slot;
  struct handing *handing = context;
  const struct object *own = own_leaf, *parents = parents_leaf;
  if (tree_is_block(own) && tree_is_block(parents) && own->origin == parents->origin &&
      !own->dead && !own->sharing && !object_is_libcs(handing->exec, own))
    VECTOR_PUSH(handing->objects, own);
  return true;
}

// The parent's other threads would have run meanwhile, so with any it gets nothing.
bool builtin_hand_back(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  uint32_t parent = running_member(exec)->parent;
  if (__builtin_popcountll(living_threads(threads, parent)) != 1)
    return true;
  struct handing handing = {.exec = exec};
  struct tree stacks;
  struct memory memory = unpark(exec, parent, &stacks);
  pager_close_all(&exec->pager);
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    tree_compare(&exec->state->memory.zones[zone].objects, &memory.zones[zone].objects, list_change,
                 &handing);
  VECTOR_EACH (object, handing.objects)
    memory_replace(exec->pool, &memory, *object);
  park(exec, parent, memory, stacks);
  VECTOR_FREE(handing.objects);
  return true;
}

bool builtin_end_threads(struct exec *exec) {
  bool checks_leaks = concrete_argument(exec, 0);
  struct threads *threads = running_threads(exec);
  if (checks_leaks) {
    report_leaked_threads(exec);
    check_leaks(exec);
  }
  thread_set own = threads_in(threads, running_member(exec)->process);
  threads->claimed |= own;
  if (living_threads(threads, running_member(exec)->process) != thread_bit(threads->current))
    flip_waiting(exec);
  for (own &= ~thread_bit(threads->current); own; own &= own - 1)
    threads->members[first_thread(own)].status = STATUS_ENDED;
  return !exec->state->ending;
}

bool builtin_exec(struct exec *exec) {
  const struct function *start = program_function_at(exec->program, exec_argument(exec, 0).bits);
  struct value argument = exec_argument(exec, 1);
  if (!begin(exec))
    return false;
  program_lower(exec->program, start);
  uint32_t call_path = child_path(exec, current_call_path(exec), exec_index(exec, exec->at));
  struct memory old = enter_memory(exec, memory_new(&exec->pager, exec->program), SHARING_KEPT);
  memory_release(exec->pool, &old);
  stacks_release(exec->pool, coroutines_of(exec, exec->state)->stacks);
  coroutines_of(exec, exec->state)->stacks = (struct tree){0};
  running_member(exec)->is_cancelled = false;
  running_member(exec)->cancel_end = 0;
  thread_inherit_locals(exec, running_member(exec), NULL);
  running_threads(exec)->input_maker = UINT8_MAX;
  frames_release(exec->pool, exec->thread->frame);
  *exec->thread = (struct thread){.next = exec->program->code.at + start->entry};
  struct frame *frame = frame_enter(exec->pool, exec->thread, NULL, start);
  frame->call_path = call_path;
  frame->registers[0] = argument;
  return false;
}

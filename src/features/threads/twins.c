// Twins are threads that main starts at one place, with the same function and argument. This file
// watches for whatever tells them apart; symmetry.c makes use of the rest.
//
// Some differences are in the state, such as a local whose address is known elsewhere. The others
// are in what the program may yet do with their handles. So an epoch with no racy place assumes:
//
// - No twin asks who it is, and no thread but main touches a twin's handle.
// - Main does nothing with a handle but join it, with no result.
// - From its first join of a twin to its last, main only loads handles and joins.
// - No path ends, and nothing is misused, before that last join.
//
// Main might then as well wait for all of them at once, and which handle is whose makes no
// difference. The first step that breaks an assumption breaks it with the twins swapped too, so the
// search meets it. It then starts again, as it does for a race, in an epoch that assumes nothing.
#include "exec/compare.h"
#include "features/threads/insides.h"

#include <string.h>

enum { NOBODY = MOST_THREADS };

bool twins_are_alike(const struct exec *exec) {
  return feature_options(exec)->reduce.symmetry && !running_threads(exec)->epoch->keys.count;
}

static thread_set unjoined_twins(const struct threads *threads) {
  return threads->twins & ~threads->claimed;
}

static void tell_apart(struct exec *exec) { epoch_widen_by(exec, KEY_OF_IDENTITIES); }

void twins_note_upset(struct exec *exec) {
  if (running_threads(exec) && twins_are_alike(exec) && unjoined_twins(running_threads(exec)))
    tell_apart(exec);
}

static bool is_between_joins(const struct threads *threads) {
  for (thread_set rest = threads->current ? 0 : unjoined_twins(threads); rest; rest &= rest - 1)
    if (threads->members[first_thread(rest)].twins & threads->claimed)
      return true;
  return false;
}

void twins_note_action(struct exec *exec) {
  if (twins_are_alike(exec) && is_between_joins(running_threads(exec)))
    tell_apart(exec);
}

void twins_note_start(struct exec *exec, struct value function, struct value argument,
                      struct value signal_mask) {
  struct threads *threads = running_threads(exec);
  uint32_t number = threads->count - 1;
  struct member *member = &threads->members[number];
  if (threads->current || value_is_term(function) || value_is_term(argument) ||
      value_is_term(signal_mask))
    return;
  member->task = digest_add(digest_add(function.bits, argument.bits), argument.tag);
  member->task = digest_add(member->task, signal_mask.bits) | 1;
  for (uint32_t i = 1; i < number; i++) {
    struct member *other = &threads->members[i];
    if (other->task == member->task && other->creation_path == member->creation_path &&
        !(threads->claimed & thread_bit(i))) {
      other->twins |= thread_bit(number);
      member->twins |= thread_bit(i);
      threads->twins |= thread_bit(i) | thread_bit(number);
    }
  }
}

static uint32_t thread_of_record(const struct threads *threads, uint64_t origin) {
  for (uint32_t i = 1; origin_names_object(origin) && i < threads->count; i++)
    if (origins_agree(threads->members[i].record, origin))
      return i;
  return NOBODY;
}

static bool is_twins_record(const struct threads *threads, uint64_t origin) {
  uint32_t owner = thread_of_record(threads, origin);
  return owner != NOBODY && threads->twins & thread_bit(owner);
}

static bool is_not_slot(void *context, void *slot, void *none, uint64_t index) {
  (void)none;
  uint32_t *wanted = context;
  if ((uintptr_t)slot >> 1 != *wanted)
    return true;
  *wanted = index % MOST_THREADS;
  return false;
}

// The thread whose record or thread-local variable it is. The first thread's record is the oldest.
static uint32_t owner_of(const struct exec *exec, uint64_t origin) {
  const struct threads *threads = running_threads(exec);
  uint32_t found = origin_slot(origin);
  if (!origin_names_object(origin) || origin_zone(origin) != ZONE_STATIC || threads->count < 2 ||
      found < origin_slot(threads->members[1].record))
    return NOBODY;
  uint32_t owner = thread_of_record(threads, origin);
  return owner != NOBODY || tree_compare(&threads->locals, &(struct tree){0}, is_not_slot, &found)
             ? owner
             : found;
}

static bool is_on_own_stack(const struct exec *exec, uint64_t origin) {
  if (!origin_names_object(origin) || origin_zone(origin) != ZONE_STACK)
    return false;
  for (const struct frame *frame = exec->thread->frame; frame; frame = frame->caller)
    for (uint64_t own = frame->objects; own; own = memory_find(&exec->state->memory, own)->previous)
      if (origins_agree(own, origin))
        return true;
  return false;
}

void twins_note_store(struct exec *exec, const struct access *access, uint32_t count,
                      struct value value, bool is_libcs_local) {
  struct threads *threads = running_threads(exec);
  if (!twins_are_alike(exec) || !user_place(exec).site)
    return;
  const struct object *object = access->object;
  uint64_t origin = value_origin(value);
  if (threads->current && origin && !is_libcs_local &&
      thread_of_record(threads, object->origin) != threads->current)
    running_member(exec)->is_distinct |= origin == ORIGIN_MIXED || is_on_own_stack(exec, origin) ||
                                         owner_of(exec, origin) == threads->current;
  uint32_t owner = owner_of(exec, object->origin);
  if (owner == NOBODY || threads->members[owner].status == STATUS_NEW ||
      value_is_term(access->offset))
    return;
  struct value old = object_read(&exec->pager, object, access->offset.bits, count);
  uint64_t place = digest_add(origin_site(object->origin), access->offset.bits) + count;
  threads->members[owner].own_data += weight_of(place, value) - weight_of(place, old);
  // The sum cannot follow an object to which a fingerprint gives another name.
  threads->members[owner].is_distinct |=
      value_is_term(value) || value_is_term(old) || origin == ORIGIN_MIXED ||
      (origin_names_object(origin) && threads->epoch->root &&
       (origin_zone(origin) != ZONE_STATIC || origin_slot(origin) >= exec->program->static_slots) &&
       !memory_find(&threads->epoch->root->state->memory, origin));
}

static uint64_t origin_at(struct exec *exec, const struct object *object, uint64_t offset) {
  uint32_t bytes = exec->program->pointer_bytes;
  return offset + bytes <= object->size &&
                 object_states(&exec->pager, object, offset, 1) & BYTE_FIRST
             ? value_origin(object_read(&exec->pager, object, offset, bytes))
             : 0;
}

bool is_twins_handle(struct exec *exec, const struct object *object, uint64_t offset) {
  return !object_is_systems(exec, object) &&
         is_twins_record(running_threads(exec), origin_at(exec, object, offset));
}

void twins_note_bytes(struct exec *exec, const struct object *object, uint64_t first,
                      uint64_t end) {
  const struct threads *threads = running_threads(exec);
  if (!threads->current || !threads->twins || !twins_are_alike(exec) ||
      !(object_states(&exec->pager, object, first, end - first) & BYTE_MIXED))
    return;
  for (uint64_t at = first - min_u64(first, exec->program->pointer_bytes - 1); at < end; at++)
    if (is_twins_handle(exec, object, at))
      tell_apart(exec);
}

static bool loads_handle(struct exec *exec, const struct access *access) {
  return exec->at->op == OP_LOAD && exec->at->width == exec->pointer_width &&
         !value_is_term(access->offset) &&
         thread_of_record(running_threads(exec),
                          origin_at(exec, access->object, access->offset.bits)) != NOBODY;
}

static bool asks_own_identity(const struct exec *exec, const struct access *access) {
  const struct member *member = running_member(exec);
  const struct function *function = exec->thread->frame->function;
  return access->object->origin == member->record
             ? value_is_term(access->offset) || access->offset.bits == member->identity_offset
             : function->in_runtime && owner_of(exec, access->object->origin) != NOBODY &&
                   (strstr(function->name, "pthread_self") ||
                    strstr(function->name, "thrd_current"));
}

// A thread may do any of this before its twin is started, so that is remembered.
static bool shows_identity(struct exec *exec, const struct access *access, struct user_place place,
                           bool is_exempt) {
  struct threads *threads = running_threads(exec);
  bool is_users = place.frame == exec->thread->frame;
  uint32_t owner = owner_of(exec, access->object->origin);
  if (threads->current && place.site && asks_own_identity(exec, access))
    threads->identified |= thread_bit(threads->current);
  else if (owner != NOBODY && owner != threads->current && place.site &&
           (is_users || place_names(exec, place, access->object->origin)) &&
           (threads->current || !place_only_joins(exec, place)))
    threads->identified |= thread_bit(owner);
  if (threads->identified & threads->twins)
    return true;
  return !is_exempt && is_between_joins(threads) && !(is_users && loads_handle(exec, access));
}

void twins_note_access(struct exec *exec, const struct access *access, struct user_place place,
                       bool writes, bool is_exempt) {
  if (!twins_are_alike(exec))
    return;
  uint32_t owner = writes ? owner_of(exec, access->object->origin) : NOBODY;
  if (owner != NOBODY && place.site && (exec->at->op != OP_STORE || value_is_term(access->offset)))
    running_threads(exec)->members[owner].is_distinct = true;
  if (shows_identity(exec, access, place, is_exempt))
    tell_apart(exec);
}

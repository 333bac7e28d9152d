// Checks each access against the earlier ones, by vector clocks.
#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/compare.h"
#include "exec/witness.h"
#include "features/firmware/interrupts.h"
#include "features/threads/marks.h"
#include "kernel/tables.h"

#include "features/threads/system/system.h"
#include <string.h>

#include <inttypes.h>

static size_t line_size(uint32_t room) { return sizeof(struct line) + room * sizeof(struct mark); }

static void line_destroy(struct pool *pool, void *line) {
  pool_give(pool, line, line_size(((struct line *)line)->room));
}

void lines_release(struct pool *pool, struct tree lines) {
  tree_release(pool, lines, line_destroy);
}

// The running state's own, with room for another mark.
static struct line *own_line(struct exec *exec, uint64_t number, uint64_t origin, uint64_t offset) {
  void **slot = tree_own(exec->pool, &running_threads(exec)->lines, number);
  struct line *old = *slot;
  uint32_t count = old && old->origin == origin ? old->count : 0;
  if (!old || old->references > 1 || count == old->room) {
    uint32_t room = count + 1 + count / 2;
    struct line *line = *slot = pool_take(exec->pool, line_size(room));
    *line = (struct line){.references = 1, .room = room};
    if (count)
      memcpy(line->marks, old->marks, count * sizeof *line->marks);
    if (old && !--old->references)
      line_destroy(exec->pool, old);
  }
  struct line *line = *slot;
  line->origin = origin;
  line->offset = offset;
  line->count = count;
  return line;
}

// libc guards its own objects with locks that the model leaves out, so there the order matters but
// is no bug. Nor is the end of a life: the other order shows the use after it.
static bool is_data_race(const struct exec *exec, const struct object *object, unsigned flags,
                         unsigned other) {
  unsigned both = flags | other;
  return !(both & (MARK_VAGUE | MARK_ENDS)) && !(flags & other & MARK_ATOMIC) &&
         (both & MARK_USERS || (both & MARK_NAMED && !object_is_libcs(exec, object)));
}

// Whether only the weakness of some atomic operation leaves the mark unordered.
static bool is_weakly_ordered(const struct exec *exec, const struct mark *mark) {
  return mark->time - !!(mark->flags & MARK_RELAXED) <=
         move_time(running_member(exec)->move, CLOCK_STRONGLY_KNOWN, mark->thread);
}

// Such a use cannot come after the free in any schedule, and so would not show as a use after free.
// A fence before the last update of a reference count is taken to release that update too.
static bool races_with_free(const struct exec *exec, const struct object *object,
                            const struct mark *now, const struct mark *use) {
  return now->flags & MARK_ENDS && origin_zone(object->origin) == ZONE_HEAP &&
         use->flags & (MARK_USERS | MARK_NAMED) && !(use->flags & MARK_FENCED) &&
         is_weakly_ordered(exec, use);
}

static const char *verb(const struct mark *mark) {
  static const char *const verbs[] = {"read", "write", "atomic read", "atomic write"};
  return mark->flags & MARK_ENDS ? "free" : verbs[mark->flags & (MARK_WRITES | MARK_ATOMIC)];
}

static uint32_t user_location_of(const struct exec *exec, const struct mark *mark) {
  return program_user_location(exec->program, exec->program->code_locations.at[mark->site]);
}

// The two orders of a pair are one finding, at the later of its places in the code. If atomics fix
// the order, it is at the access that comes second.
static uint32_t blamed_site(struct exec *exec, const struct mark *now, const struct mark *before) {
  uint64_t later = max_u64(now->site, before->site);
  uint64_t *site = map_slot(&thread_search_of(exec)->blamed,
                            later << 32 | min_u64(now->site, before->site) | !later);
  if (!*site)
    *site = is_weakly_ordered(exec, before) ? now->site : later;
  return (uint32_t)*site;
}

static void report_race(struct exec *exec, const struct object *object, uint64_t offset,
                        const struct mark *now, const struct mark *before) {
  bool is_swapped = blamed_site(exec, now, before) != now->site;
  const struct mark *own = is_swapped ? before : now, *other = is_swapped ? now : before;
  struct fault fault = {.kind = FINDING_DATA_RACE,
                        .location = user_location_of(exec, own),
                        .call_path = child_path(exec, own->call_path, own->instruction)};
  if (!fault_find(exec, &fault, TERM_TRUE))
    return;
  char heading[80];
  snprintf(heading, sizeof heading, "thread %u's %s is here", other->thread, verb(other));
  add_stack_notes(exec, &fault, heading, other->instruction, other->call_path);
  fault_report(exec, &fault,
               "thread %u's %s races with thread %u's %s, at offset %" PRIu64 " of %s", own->thread,
               verb(own), other->thread, verb(other), offset,
               access_describe(exec, &fault, object->origin).text);
}

// What one call of libc leaves for another, such as the bytes in a pipe, orders their threads.
static bool is_handed_over(const struct exec *exec, const struct object *object, unsigned flags,
                           unsigned earlier) {
  return earlier & MARK_WRITES && !(flags & MARK_WRITES) &&
         !((flags | earlier) & (MARK_USERS | MARK_ATOMIC)) && object_is_libcs(exec, object);
}

static void note_conflict(struct exec *exec, const struct object *object, uint64_t offset,
                          const struct mark *now, const struct mark *before) {
  const struct threads *threads = running_threads(exec);
  threads_show_schedule(exec);
  // C says nothing of other processes, so there only the order matters.
  if (threads->members[now->thread].process == threads->members[before->thread].process &&
      (is_data_race(exec, object, now->flags, before->flags) ||
       races_with_free(exec, object, now, before)))
    report_race(exec, object, offset, now, before);
  // Until the call is a point, what came before it cannot be told from what followed.
  if (is_handed_over(exec, object, now->flags, before->flags))
    move_hear(exec, before->thread, before->time, !is_racy(exec, before->site));
  if (!now->site)
    note_loss(exec, LOSS_UNSUPPORTED, "a thread's variable that another uses as it ends");
  else if (!is_racy(exec, now->site) || !is_racy(exec, before->site))
    epoch_widen(exec, now->site, before->site);
}

static bool is_unordered(const struct exec *exec, const struct mark *mark) {
  return mark->thread != running_threads(exec)->current &&
         mark->time > move_time(running_member(exec)->known, CLOCK_KNOWN, mark->thread);
}

static void check_line(struct exec *exec, const struct object *object, uint64_t start,
                       const struct line *line, const struct mark *now) {
  for (uint32_t i = 0; line && line->origin == object->origin && i < line->count; i++) {
    const struct mark *mark = &line->marks[i];
    uint64_t shared = mark->bytes & now->bytes;
    bool is_same_atom = mark->flags & now->flags & MARK_ATOMIC &&
                        (mark->bytes & -mark->bytes) == (now->bytes & -now->bytes);
    if (shared && (mark->flags | now->flags) & MARK_WRITES && !is_same_atom &&
        is_unordered(exec, mark))
      note_conflict(exec, object, start + (uint64_t)__builtin_ctzll(shared), now, mark);
  }
}

// Whether whatever races with the older mark would race with the newer too.
static bool supersedes(const struct mark *now, const struct mark *mark) {
  if (now->flags & (MARK_ATOMIC | MARK_VAGUE))
    return mark->thread == now->thread && mark->flags == now->flags &&
           (now->flags & MARK_VAGUE || mark->bytes == now->bytes);
  return now->flags & MARK_WRITES || (mark->thread == now->thread && !(mark->flags & MARK_WRITES));
}

static void add_mark(struct line *line, struct mark now) {
  uint32_t kept = 0;
  uint64_t bytes = now.bytes;
  for (uint32_t i = 0; i < line->count; i++) {
    struct mark mark = line->marks[i];
    if (!(now.flags & MARK_ATOMIC) && mark.instruction == now.instruction &&
        mark.time == now.time && mark.thread == now.thread && mark.call_path == now.call_path &&
        mark.flags == now.flags) {
      bytes |= mark.bytes;
      continue;
    }
    mark.bytes &= supersedes(&now, &mark) ? ~now.bytes : UINT64_MAX;
    if (mark.bytes)
      line->marks[kept++] = mark;
  }
  now.bytes = bytes;
  line->marks[kept] = now;
  line->count = kept + 1;
}

static uint64_t line_number(struct exec *exec, uint64_t key) {
  struct map *numbers = &thread_search_of(exec)->lines;
  uint64_t *slot = map_slot(numbers, key);
  return *slot = *slot ? *slot : numbers->count;
}

static void touch_range(struct exec *exec, const struct object *object, uint64_t offset,
                        uint64_t count, struct user_place place, unsigned flags) {
  struct threads *threads = running_threads(exec);
  if (is_private(exec, object))
    return;
  twins_note_bytes(exec, object, offset, offset + count);
  // An operation's own access comes before its release.
  struct mark now = {
      .time = running_member(exec)->ordinal -
              (flags & MARK_ATOMIC && running_member(exec)->operation.flags & STEP_RELEASES),
      .instruction = exec_index(exec, exec->at),
      .call_path = current_call_path(exec),
      .site = place.site,
      .thread = (uint8_t)threads->current,
      .flags = (uint8_t)flags};
  for (uint64_t start = offset - offset % LINE_BYTES; start < offset + count; start += LINE_BYTES) {
    uint64_t first = max_u64(offset, start) - start,
             end = min_u64(offset + count - start, LINE_BYTES);
    now.bytes = width_mask((unsigned)(end - first)) << first;
    uint64_t address = space_of(exec, object) + object->address + start + 1;
    if (flags & MARK_ENDS && !map_find(&thread_search_of(exec)->lines, address))
      continue;
    uint64_t number = line_number(exec, address);
    check_line(exec, object, start, tree_get(&threads->lines, number), &now);
    if (!(flags & MARK_ENDS))
      add_mark(own_line(exec, number, object->origin, start), now);
  }
}

static unsigned flags_of_place(const struct exec *exec, struct user_place place,
                               const struct object *object) {
  bool is_access = exec->at->op == OP_LOAD || exec->at->op == OP_STORE;
  if (is_access && exec->at->flags & FLAG_UNGUARDED)
    return MARK_USERS;
  return place.frame == exec->thread->frame         ? MARK_USERS
         : place_names(exec, place, object->origin) ? MARK_NAMED
                                                    : 0;
}

static bool is_libcs_local(const struct exec *exec, const struct object *object) {
  const struct program *program = exec->program;
  return origin_zone(object->origin) == ZONE_STACK && exec->thread->frame->function->in_runtime &&
         program->locations.at[program->sites.at[origin_site(object->origin)].location].in_runtime;
}

// What printing, sleeping and the threads' own functions do to libc's memory is left unordered.
static bool is_exempt(struct exec *exec, struct user_place place, const struct object *object) {
  if (!place.site || is_libcs_local(exec, object))
    return true;
  if (place.frame == exec->thread->frame ||
      !(object_is_systems(exec, object) ||
        object->origin == value_origin(watched_pointer(exec, exec->state, 0))))
    return false;
  if (interrupt_is_being_delivered(exec))
    return true;
  const uint64_t *streams = thread_search_of(exec)->streams;
  enum place_kind kind = place_kind(exec, place.site);
  running_member(exec)->effect += kind == PLACE_CLOCK;
  return kind ? kind != PLACE_LOCKS_STREAM
              : place_names(exec, place, streams[0]) || place_names(exec, place, streams[1]);
}

// Whether it is an access of the present operation's own object, which has been noted as a whole.
static bool is_operations(struct exec *exec, const struct access *access, struct user_place place) {
  const struct operation *operation = &running_member(exec)->operation;
  if (place.frame == exec->thread->frame)
    return (exec->at->op == OP_LOAD || exec->at->op == OP_STORE) &&
           exec->at->extra & ATOMICITY_MASK;
  uint64_t offset = value_is_term(access->offset)
                        ? path_evaluate(exec->solver, exec->state->path, access->offset.term)
                        : access->offset.bits;
  return operation->origin == access->object->origin && operation->site == place.site &&
         offset - operation->offset < operation->size;
}

static struct bounds bounds_of(struct exec *exec, struct value value, bool splits) {
  uint64_t bits = !value_is_term(value) ? value.bits : splits ? split(exec, value.term) : 0;
  return value_is_term(value) && !splits
             ? solver_bounds(exec->solver, exec->state->path, value.term)
             : (struct bounds){.low = bits, .high = bits};
}

static bool is_tracked(const struct exec *exec, const struct object *object) {
  return object && !object->read_only && !object->is_unraced && !running_threads(exec)->is_done &&
         !thread_search_of(exec)->is_untracked && !running_member(exec)->hidden;
}

// Such an access is no race, though its order matters.
static bool is_handlers_volatile(const struct exec *exec) {
  if ((exec->at->op != OP_LOAD && exec->at->op != OP_STORE) || !(exec->at->flags & FLAG_VOLATILE))
    return false;
  for (const struct frame *frame = exec->thread->frame; frame; frame = frame->caller)
    if (frame->function->in_runtime && strcmp(frame->function->name, HANDLER_CALLER) == 0)
      return true;
  return false;
}

void threads_note_access(struct exec *exec, struct access *access, struct value size, bool writes) {
  const struct object *object = access->object;
  if (!is_tracked(exec, object))
    return;
  struct member *member = running_member(exec);
  if (footprint_takes_access(exec, access, size, writes)) {
    member->effect += writes && exec->at->op != OP_STORE;
    return;
  }
  if (object->sharing == SHARING_MAPPED)
    note_reaping_seen(exec);
  if (is_private(exec, object) && ++member->accesses == WATCHED_ACCESSES / 2)
    member->halfway_effect = member->effect;
  struct user_place place = user_place(exec);
  bool is_own = is_operations(exec, access, place);
  bool is_skipped = !is_own && is_exempt(exec, place, object);
  twins_note_access(exec, access, place, writes, is_own || is_skipped);
  if (is_skipped)
    return;
  if (writes && exec->at->op != OP_STORE && !fresh_takes_write(exec, object))
    member->effect++;
  if (is_own || is_private(exec, object) || exec->thread->frame->function->races_by_design)
    return;
  bool races = is_racy(exec, place.site);
  if (races && (member->operation.site != place.site || !member->operation.keys[TOUCH_MEMORY]))
    note_loss(exec, LOSS_UNSUPPORTED, "a race in a function of libc that has called back");
  struct bounds offset = bounds_of(exec, access->offset, races),
                count = bounds_of(exec, size, races);
  uint64_t first = min_u64(offset.low, object->size);
  uint64_t end =
      min_u64(min_u64(offset.high, object->size) + min_u64(count.high, object->size), object->size);
  bool is_vague = offset.low < offset.high || count.low < count.high || is_handlers_volatile(exec);
  if (first < end)
    touch_range(exec, object, first, end - first, place,
                (writes ? MARK_WRITES : 0) | (is_vague ? MARK_VAGUE : 0) |
                    flags_of_place(exec, place, object));
}

void threads_note_store(struct exec *exec, const struct access *access, uint32_t count,
                        struct value value) {
  if (!is_tracked(exec, access->object))
    return;
  struct member *member = running_member(exec);
  struct user_place place = user_place(exec);
  bool is_own = is_operations(exec, access, place);
  twins_note_store(exec, access, count, value, is_libcs_local(exec, access->object));
  if (!is_own &&
      (is_exempt(exec, place, access->object) || fresh_takes_write(exec, access->object)))
    return;
  if (value_is_term(access->offset)) {
    member->is_distinct |= is_own;
    member->effect++;
    return;
  }
  uint64_t address = access->object->address + access->offset.bits;
  struct value old = object_read(&exec->pager, access->object, access->offset.bits, count);
  member->is_distinct |= is_own && member->operation.flags & STEP_LOCKING && value_is_term(old);
  if (is_own && member->operation.flags & STEP_LOCKING && !value_is_term(old) &&
      !value_is_term(value)) {
    int32_t sign = (value.bits > old.bits) - (value.bits < old.bits);
    member->held += sign;
    member->owned += wait_of(&member->operation) == WAIT_CONDITION ? 0 : sign;
    member->locks += hash_u64(address) * (uint64_t)sign;
  } else {
    member->effect += weight_of(address, value) - weight_of(address, old);
  }
}

void races_note_operation(struct exec *exec) {
  const struct operation *operation = &running_member(exec)->operation;
  const struct object *object =
      operation->origin ? memory_find(&exec->state->memory, operation->origin) : NULL;
  struct user_place place = user_place(exec);
  bool writes = operation->flags & (STEP_WRITES | STEP_LOCKING);
  bool is_relaxed = writes && operation->flags & STEP_ATOMIC && !(operation->flags & STEP_RELEASES);
  unsigned flags = (operation->flags & STEP_PEEKS ? MARK_VAGUE : MARK_ATOMIC) |
                   (writes ? MARK_WRITES : 0) | (is_relaxed ? MARK_RELAXED : 0) |
                   (is_relaxed && running_member(exec)->fence ? MARK_FENCED : 0);
  if (is_tracked(exec, object) && !object->dead && !is_exempt(exec, place, object))
    touch_range(exec, object, operation->offset, operation->size, place,
                flags | flags_of_place(exec, place, object));
}

// Each slot has a line for the end of its last object, under a key that no address has.
static uint64_t line_of_end(struct exec *exec, uint64_t origin) {
  uint64_t slot = (uint64_t)origin_slot(origin) * ZONE_COUNT + origin_zone(origin);
  return line_number(exec, (slot * MOST_THREADS + running_member(exec)->process) * LINE_BYTES + 2);
}

void threads_note_end(struct exec *exec, const struct object *object) {
  if (!is_tracked(exec, object) || is_libcs_local(exec, object))
    return;
  struct member *member = running_member(exec);
  struct user_place place = user_place(exec);
  member->effect += origin_zone(object->origin) == ZONE_HEAP;
  fresh_forget(member, object->origin);
  twins_note_action(exec);
  if (is_private(exec, object) ||
      (running_threads(exec)->calls.are_points && object->sharing >= SHARING_KERNEL))
    return;
  touch_range(exec, object, 0, object->size, place, MARK_WRITES | MARK_ENDS);
  struct line *line = own_line(exec, line_of_end(exec, object->origin), object->origin, 0);
  line->is_end = true;
  line->marks[0] = (struct mark){.time = member->ordinal,
                                 .site = place.site,
                                 .thread = (uint8_t)running_threads(exec)->current};
  line->count = 1;
}

void threads_note_late_use(struct exec *exec, uint64_t origin) {
  const struct line *line = tree_get(&running_threads(exec)->lines, line_of_end(exec, origin));
  uint32_t site = user_place(exec).site;
  uint32_t end =
      line && line->origin == origin && is_unordered(exec, line->marks) ? line->marks->site : 0;
  if (site && end && (!is_racy(exec, site) || !is_racy(exec, end)))
    epoch_widen(exec, site, end);
}

#include "features/induction/havoc.h"

#include "exec/branch.h"
#include "exec/compare.h"
#include "features/driver/promise.h"
#include "features/induction/probe.h"

enum { MOST_CELLS = 1 << 16, MOST_KEPT_BITS = 6 };

static const char *const MOVES_POINTER = "moves a pointer from one object to another";

struct change {
  struct written cell;
  struct value before, after;
};

struct comparison {
  struct exec *exec;
  const struct state *entry;
  VECTOR(struct change) changes;
  const char *obstacle;
};

static bool refuse(struct comparison *comparison, const char *obstacle) {
  comparison->obstacle = obstacle;
  return false;
}

// An arbitrary value has one origin.
static bool are_alike(struct value before, struct value after) {
  return value_origin(before) == value_origin(after) && !((before.tag | after.tag) & TAG_POISON);
}

static unsigned named_width(const struct exec *exec, uint32_t index) {
  uint32_t head = exec_index(exec, exec->thread->next);
  probe_vector probes = {0};
  unsigned width = 0;
  probes_add_locals(&probes, exec->program, head);
  VECTOR_EACH (probe, probes)
    if (probe->place == PROBE_REGISTER && probe->base == index && !probe->pointer)
      width = 8 * probe->size;
  VECTOR_FREE(probes);
  return width;
}

// A register that is never read again may still be what keeps a block from leaking.
static uint64_t root_in(const struct exec *exec, const struct state *state, const struct live *live,
                        uint32_t index) {
  const struct frame *frame = state_thread(state)->frame;
  uint64_t origin = value_origin(frame->registers[index]);
  const struct object *object =
      origin_names_object(origin) ? memory_find(&state->memory, origin) : NULL;
  return origin_names_object(origin) && (!object || object->dead)
             ? 0
             : register_root(exec, frame, live, index);
}

static bool compare_register(struct comparison *comparison, const struct frame *entry,
                             const struct live *live, uint32_t index) {
  struct exec *exec = comparison->exec;
  const struct frame *frame = exec->thread->frame;
  struct change change = {{.offset = index}, entry->registers[index], frame->registers[index]};
  bool is_alike = are_alike(change.before, change.after);
  if (!live_has(exec, live, index)) {
    if (root_in(exec, comparison->entry, live, index) != root_in(exec, exec->state, live, index))
      return refuse(comparison, MOVES_POINTER);
    change.cell.width = (uint16_t)named_width(exec, index);
    change.cell.is_forgotten = !is_alike;
  } else if (!is_alike) {
    return refuse(comparison, MOVES_POINTER);
  } else if (value_has_unset(change.before) && !value_has_unset(change.after)) {
    return refuse(comparison, "sets a variable that was unset"); // so one turn is taken apart
  } else if (!(change.cell.width = (uint16_t)register_width(&exec->analysis, live->next, index))) {
    return refuse(comparison, "changes the stack");
  }
  if (change.cell.width)
    VECTOR_PUSH(comparison->changes, change);
  return true;
}

static bool compare_frames(struct comparison *comparison, const struct frame *entry) {
  struct exec *exec = comparison->exec;
  const struct frame *frame = exec->thread->frame;
  if (entry->objects != frame->objects || entry->serial != frame->serial)
    return refuse(comparison, "changes the stack");
  struct live live = live_in_frame(exec, frame, exec->thread->next, false);
  for (uint32_t i = 0; i < frame->function->registers; i++)
    if (!values_are_same(entry->registers[i], frame->registers[i]) &&
        !compare_register(comparison, entry, &live, i))
      return false;
  return true;
}

static bool has_origin(const struct page *page, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    if (page_states(page)[i] & BYTE_MIXED)
      return true;
  return false;
}

static bool compare_page(void *context, const struct object *before, const struct object *after,
                         uint64_t offset) {
  struct comparison *comparison = context;
  struct exec *exec = comparison->exec;
  const struct page *a = page_at(&exec->pager, before, offset),
                    *b = page_at(&exec->pager, after, offset);
  uint32_t size = (uint32_t)min_u64(before->size - offset, PAGE_BYTES);
  uint32_t word = exec->program->pointer_bytes;
  for (uint32_t byte = 0; byte < size; byte++) {
    if (page_bytes_are_same(a, byte, b, byte))
      continue;
    if (object_is_systems(exec, before))
      return refuse(comparison, "changes the state of libc or of the system");
    uint32_t first = byte - byte % word, end = (uint32_t)min_u64(first + word, size);
    if (!has_origin(a, first, end) && !has_origin(b, first, end)) {
      first = byte;
      end = byte + 1;
    }
    struct change change = {
        {before->origin, offset + first, .width = (uint16_t)(8 * (end - first))},
        object_read(&exec->pager, before, offset + first, end - first),
        object_read(&exec->pager, after, offset + first, end - first)};
    if (!are_alike(change.before, change.after))
      return refuse(comparison, MOVES_POINTER);
    VECTOR_PUSH(comparison->changes, change);
    byte = end - 1;
  }
  return true;
}

static uint8_t count_kept_bits(struct exec *exec, const struct change *change, uint8_t most) {
  struct terms *terms = exec->terms;
  term_t moved = term_binary(terms, TERM_XOR, value_term(terms, change->before, change->cell.width),
                             value_term(terms, change->after, change->cell.width));
  while (most &&
         may_hold(exec, term_is_not(terms, term_extract(terms, moved, 0, most), 0), EFFORT_KEEN))
    most--;
  return most;
}

static void add_change(struct exec *exec, struct havoc *havoc, const struct change *change) {
  uint64_t *number =
      map_slot(&havoc->numbers, digest_add(change->cell.origin, change->cell.offset) | 1);
  if (!*number) {
    VECTOR_PUSH(havoc->cells, change->cell);
    if (origin_names_object(value_origin(change->before)))
      VECTOR_LAST(havoc->cells).kept_bits = MOST_KEPT_BITS;
    *number = havoc->cells.count;
    havoc->has_grown = true;
  }
  struct written *cell = &havoc->cells.at[*number - 1], old = *cell;
  cell->is_forgotten |= change->cell.is_forgotten;
  if (!cell->is_forgotten) {
    cell->may_be_unset |= value_has_unset(change->before) || value_has_unset(change->after);
    if (cell->kept_bits)
      cell->kept_bits = count_kept_bits(exec, change, cell->kept_bits);
  }
  havoc->has_grown |= cell->is_forgotten != old.is_forgotten ||
                      cell->may_be_unset != old.may_be_unset || cell->kept_bits != old.kept_bits;
}

const char *havoc_learn(struct exec *exec, struct havoc *havoc) {
  const struct state *entry = havoc->entry, *state = exec->state;
  struct comparison comparison = {.exec = exec, .entry = entry};
  if (state_is(entry, STATE_NO_FORKS) != state_is(state, STATE_NO_FORKS))
    refuse(&comparison, "switches forking on or off");
  else if (compare_frames(&comparison, state_thread(entry)->frame) &&
           !memories_agree(&entry->memory, &state->memory, compare_page, &comparison) &&
           !comparison.obstacle)
    refuse(&comparison, "makes or frees memory that outlives a turn");
  if (comparison.changes.count > MOST_CELLS)
    refuse(&comparison, "writes more than 64 kB");
  for (size_t i = 0; i < comparison.changes.count && !comparison.obstacle; i++)
    add_change(exec, havoc, &comparison.changes.at[i]);
  VECTOR_FREE(comparison.changes);
  return comparison.obstacle;
}

// Its bytes are inputs that no test holds.
static term_t arbitrary_term(struct exec *exec, unsigned width) {
  term_t term = term_input(exec->terms, exec->state->past.input_bytes++);
  for (unsigned made = 8; made < width; made += 8)
    term = term_concat(exec->terms, term_input(exec->terms, exec->state->past.input_bytes++), term);
  return term_extract(exec->terms, term, 0, width);
}

static struct value arbitrary_value(struct exec *exec, const struct written *cell,
                                    struct value before) {
  struct terms *terms = exec->terms;
  if (cell->is_forgotten) {
    struct value unset = value_unset(terms, cell->width);
    unset.tag |= promise_record(&exec->state->memory, before) ? 0 : value_origin(before);
    return unset;
  }
  term_t term = arbitrary_term(exec, cell->width - cell->kept_bits), unset = TERM_NONE;
  if (cell->kept_bits)
    term = term_concat(
        terms, term,
        term_extract(terms, value_term(terms, before, cell->width), 0, cell->kept_bits));
  if (cell->may_be_unset) {
    unset = arbitrary_term(exec, cell->width);
    term = term_and(terms, term, term_not(terms, unset));
  }
  return value_from(terms, term, unset, value_origin(before));
}

void havoc_apply(struct exec *exec, const struct havoc *havoc) {
  VECTOR_EACH (cell, havoc->cells) {
    if (!cell->origin) {
      struct value *value = &exec->thread->frame->registers[cell->offset];
      *value = arbitrary_value(exec, cell, *value);
      continue;
    }
    struct object *object = memory_own(exec->pool, &exec->state->memory, cell->origin);
    struct value before = object_read(&exec->pager, object, cell->offset, cell->width / 8);
    object_write(&exec->pager, object, cell->offset, cell->width / 8,
                 arbitrary_value(exec, cell, before));
  }
}

void havoc_free(struct havoc *havoc) {
  VECTOR_FREE(havoc->cells);
  map_free(&havoc->numbers);
}

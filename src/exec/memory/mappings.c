// The `least_size` of an object with a table covers only the leading pages that any access may use
// directly, so that all other accesses come here, at least until their page has a window.
#include "exec/memory/mappings.h"

#include "base/text.h"
#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/memory/transfer.h"
#include "kernel/tables.h"

#include <inttypes.h>

struct request {
  const struct object *object, *table;
  term_t offset, size;
  enum access_kind kind;
};

struct run {
  uint64_t start, end, file_end;
  struct value file_bytes;
  enum mapping_page state;
};

const struct object *mapping_table(struct exec *exec, const struct object *object) {
  const struct zone_table *zone = &exec->state->memory.zones[ZONE_STATIC];
  const struct object *table = object->page_table ? zone_leaf(zone, object->page_table) : NULL;
  return table ? find_object(exec, table->origin) : NULL;
}

// Merging leaves the kernel's objects concrete.
#define READ_FIELD(exec, table, index, field, count)                             \
  object_read(&(exec)->pager, table,                                             \
              sizeof(struct page_table) + (index) * sizeof(struct mapping_run) + \
                  offsetof(struct mapping_run, field),                           \
              count)

// The offset is within the object.
static struct run run_at(struct exec *exec, const struct object *table, uint64_t offset) {
  uint64_t index = 0, start = 0;
  for (uint64_t last = object_read(&exec->pager, table, 0, 8).bits - 1; index < last;) {
    uint64_t middle = (index + last) / 2, end = READ_FIELD(exec, table, middle, end, 8).bits;
    if (end <= offset) {
      index = middle + 1;
      start = end;
    } else {
      last = middle;
    }
  }
  return (struct run){start, READ_FIELD(exec, table, index, end, 8).bits,
                      READ_FIELD(exec, table, index, file_end, 8).bits,
                      READ_FIELD(exec, table, index, file_bytes, exec->program->pointer_bytes),
                      (enum mapping_page)READ_FIELD(exec, table, index, state, 4).bits};
}

void mapping_set_table(struct exec *exec, const struct object *given, const struct object *table) {
  object_close_windows(&exec->pager, given);
  struct object *object = own_object(exec, given);
  object->is_mapping = table && is_mapping(object->origin, NULL);
  object->page_table = table ? origin_slot(table->origin) : 0;
  object->least_size = object->size;
  object->read_only &= !is_mapping(object->origin, NULL);
  if (!table)
    return;
  struct run first = run_at(exec, table, 0);
  bool is_constant =
      object->is_mapping && first.state == MAPPING_READABLE && first.end == object->size;
  object->read_only |= is_constant;
  bool is_direct = !first.file_bytes.tag && (first.state == MAPPING_WRITABLE || is_constant);
  object->least_size = is_direct ? min_u64(first.end, first.file_end) : 0;
}

uint64_t object_direct_end(struct exec *exec, const struct object *object, uint64_t offset,
                           enum access_kind kind) {
  if (!object->page_table || offset < object->least_size || offset >= object->size)
    return object->least_size;
  struct run run = run_at(exec, mapping_table(exec, object), offset);
  bool is_allowed = run.state >= (kind == ACCESS_WRITE ? MAPPING_WRITABLE : MAPPING_READABLE);
  return is_allowed && !run.file_bytes.tag ? min_u64(run.end, run.file_end) : 0;
}

const struct object *mapping_surely_right(struct exec *exec, struct value pointer, uint64_t size,
                                          enum access_kind kind) {
  const struct object *object = object_of_pointer(exec, pointer);
  if (!object || !object->page_table || object->dead || !size)
    return NULL;
  uint64_t offset = pointer.bits - object->address;
  uint64_t end = object_direct_end(exec, object, offset, kind);
  return offset < end && size <= end - offset && !(object->read_only && kind == ACCESS_WRITE) &&
                 size <= subobjects_room(&exec->subobjects, pointer.tag, offset)
             ? object
             : NULL;
}

// Reports the inputs on which the access meets the condition.
static bool check(struct exec *exec, const struct request *request, term_t condition,
                  enum finding_kind kind, const char *what) {
  const struct object *object = request->object;
  struct fault fault = {.kind = kind};
  if (!fault_find(exec, &fault,
                  term_and(exec->terms, term_is_not(exec->terms, request->size, 0), condition)))
    return true;
  uint64_t size = fault_value(exec, &fault, request->size);
  int64_t offset =
      object ? word_signed(fault_value(exec, &fault, request->offset), exec->pointer_width) : 0;
  char place[180] = "";
  if (object && object->is_mapping)
    snprintf(place, sizeof place, "at offset %" PRId64 " of %s %" PRIu64 "-byte mapping", offset,
             text_article(object->size), object->size);
  else if (object)
    snprintf(place, sizeof place, "at offset %" PRId64 " of %s", offset,
             access_describe(exec, &fault, object->origin).text);
  if (kind == FINDING_USE_AFTER_FREE)
    fault.unconfirmable = "the address may be mapped in a native run";
  else if (!*what)
    fault.unconfirmable = "another mapping may lie next to it in a native run";
  return fault_report(exec, &fault, "%s of %" PRIu64 " byte%s %s%s",
                      request->kind == ACCESS_WRITE ? "write" : "read", size, size == 1 ? "" : "s",
                      place, what);
}

// For an access that is within the object.
static term_t overlaps(struct exec *exec, const struct request *request, uint64_t start,
                       uint64_t end) {
  struct terms *terms = exec->terms;
  term_t access_end = term_binary(terms, TERM_ADD, request->offset, request->size);
  return term_and(terms, term_with(terms, TERM_ULT, request->offset, end),
                  term_binary(terms, TERM_ULT, exec_size(exec, start), access_end));
}

static bool check_state(struct exec *exec, const struct request *request, struct run run) {
  term_t meets = overlaps(exec, request, run.start, run.end);
  switch (run.state) {
  case MAPPING_ABSENT:
    return check(exec, request, meets, FINDING_OUT_OF_BOUNDS, ", past the end of the data segment");
  case MAPPING_UNMAPPED:
    return check(exec, request, meets, FINDING_USE_AFTER_FREE,
                 ", in a part that has been unmapped");
  case MAPPING_NO_ACCESS:
    return check(exec, request, meets, FINDING_OUT_OF_BOUNDS, ", in a part that has PROT_NONE");
  case MAPPING_READABLE:
    return request->kind == ACCESS_READ ||
           check(exec, request, meets, FINDING_READ_ONLY_WRITE, ", in a part that is read-only");
  default: return true;
  }
}

// The offsets that the access may reach are from `low` up to, but without, `high`.
static struct bounds reach_of(struct exec *exec, const struct request *request) {
  uint64_t size = request->object->size;
  struct bounds offset = solver_bounds(exec->solver, exec->state->path, request->offset);
  uint64_t most = solver_bounds(exec->solver, exec->state->path, request->size).high;
  return (struct bounds){.low = offset.low,
                         .high = min_u64(min_u64(offset.high, size) + min_u64(most, size), size)};
}

static bool check_runs(struct exec *exec, const struct request *request) {
  struct bounds reach = reach_of(exec, request);
  for (struct run run = {.end = reach.low}; run.end < reach.high;) {
    run = run_at(exec, request->table, run.end);
    if (!check_state(exec, request, run) ||
        (run.file_end < run.end &&
         !check(exec, request, overlaps(exec, request, max_u64(run.start, run.file_end), run.end),
                FINDING_OUT_OF_BOUNDS, ", past the end of its file")))
      return false;
  }
  return true;
}

bool mapping_check_protection(struct exec *exec, const struct object *object, term_t offset,
                              term_t size, enum access_kind kind) {
  return check_runs(exec,
                    &(struct request){object, mapping_table(exec, object), offset, size, kind});
}

// Forks until it is known whether the access goes to a file's bytes, and to which.
static bool find_storage(struct exec *exec, const struct request *request, struct access *access) {
  struct terms *terms = exec->terms;
  struct bounds reach = reach_of(exec, request);
  *access =
      (struct access){request->object, value_from(terms, request->offset, TERM_NONE, ORIGIN_NONE)};
  for (struct run run = {.end = reach.low}; run.end < reach.high;) {
    run = run_at(exec, request->table, run.end);
    if (!run.file_bytes.tag)
      continue;
    for (struct run next;
         run.end < reach.high &&
         (next = run_at(exec, request->table, run.end)).file_bytes.bits == run.file_bytes.bits;)
      run.end = next.end;
    if (run.start > reach.low || run.end < reach.high) {
      if (!decide(exec, overlaps(exec, request, run.start, run.end)))
        continue;
      if (decide(exec, term_or(terms, overlaps(exec, request, 0, run.start),
                               overlaps(exec, request, run.end, request->object->size))))
        return lose(exec, LOSS_UNSUPPORTED, "one access to a file's mapping and to its neighbour");
    }
    const struct object *file = find_object(exec, value_origin(run.file_bytes));
    if (!file)
      return lose(exec, LOSS_UNSUPPORTED, "a mapped file that another process has made longer");
    term_t offset =
        term_with(terms, TERM_ADD, request->offset,
                  (run.file_bytes.bits - file->address) & width_mask(exec->pointer_width));
    *access = (struct access){file, value_from(terms, offset, TERM_NONE, ORIGIN_NONE)};
    break;
  }
  return true;
}

static const struct object *fixed_before(const struct exec *exec, const struct object *object) {
  uint64_t origin = object ? object->previous : exec->state->memory.fixed;
  return origin ? memory_find(&exec->state->memory, origin) : NULL;
}

// A mapping at a chosen address serves the pointers of those that it adjoins or replaces.
// `*mapping` becomes the one in which the access starts.
static bool follow_address(struct exec *exec, const struct object **mapping, term_t address,
                           term_t size) {
  struct terms *terms = exec->terms;
  for (const struct object *other = NULL; (other = fixed_before(exec, other));)
    if (other->is_mapping && other != *mapping &&
        decide(exec, term_within(terms, address, other->address, other->address + other->size - 1)))
      *mapping = find_object(exec, other->origin);
  if (!*mapping || !(*mapping)->fixed)
    return true;
  uint64_t end = (*mapping)->address + (*mapping)->size;
  const struct object *next =
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, end);
  term_t room = term_binary(terms, TERM_SUB, exec_size(exec, end), address);
  return !next || !next->is_mapping || !decide(exec, term_binary(terms, TERM_ULT, room, size)) ||
         lose(exec, LOSS_UNSUPPORTED, "one access to two mappings at fixed addresses");
}

bool mapping_check_access(struct exec *exec, const struct object *mapping, term_t address,
                          term_t size, enum access_kind kind, struct access *access) {
  struct terms *terms = exec->terms;
  if (!follow_address(exec, &mapping, address, size))
    return false;
  struct request request = {.object = mapping, .size = size, .kind = kind};
  if (!mapping)
    return check(exec, &request, TERM_TRUE, FINDING_USE_AFTER_FREE,
                 kind == ACCESS_WRITE ? "to a mapping that has been unmapped or moved"
                                      : "from a mapping that has been unmapped or moved");
  request.table = mapping_table(exec, mapping);
  request.offset = term_with(terms, TERM_SUB, address, mapping->address);
  term_t outside = access_leaves(exec, request.offset, size, exec_size(exec, mapping->size));
  return check(exec, &request, outside, FINDING_OUT_OF_BOUNDS, "") && check_runs(exec, &request) &&
         find_storage(exec, &request, access);
}

uint64_t mapping_room_below(struct exec *exec, const struct object *object, uint64_t end,
                            uint64_t limit) {
  const struct object *table = mapping_table(exec, object);
  uint64_t start = table ? end : 0;
  for (struct run run; start && (run = run_at(exec, table, start - 1)).state == MAPPING_WRITABLE;)
    start = run.start;
  return min_u64(end - start, limit);
}

bool mappings_may_be_one(const struct exec *exec, uint64_t a, uint64_t b) {
  const struct object *first = memory_find(&exec->state->memory, a),
                      *second = memory_find(&exec->state->memory, b);
  return is_mapping(a, first) && is_mapping(b, second) &&
         ((first && first->fixed) || (second && second->fixed));
}

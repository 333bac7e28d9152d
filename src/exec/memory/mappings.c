// A mapping's `least_size` covers only the leading pages that any access may use directly, so that
// all other accesses come here.
#include "exec/memory/mappings.h"

#include "exec/checks/fault.h"
#include "exec/memory/transfer.h"
#include "kernel/tables.h"

#include <inttypes.h>

struct request {
  const struct object *mapping, *pages;
  term_t offset, size;
  enum access_kind kind;
};

// Merging leaves the kernel's objects concrete.
static struct value read_field(struct exec *exec, const struct object *pages, uint64_t offset,
                               uint32_t count) {
  return object_read(&exec->pager, pages, offset, count);
}

static enum mapping_page state_of(struct exec *exec, const struct object *pages, uint64_t page) {
  return (enum mapping_page)read_field(exec, pages, sizeof(struct mapping_pages) + page, 1).bits;
}

static uint64_t file_end(struct exec *exec, const struct object *pages) {
  return read_field(exec, pages, offsetof(struct mapping_pages, file_end), sizeof(uint64_t)).bits;
}

static struct value file_bytes(struct exec *exec, const struct object *pages) {
  return read_field(exec, pages, offsetof(struct mapping_pages, file_bytes),
                    exec->program->pointer_bytes);
}

// Where the pages that are like the one at `start` end, or `limit` if that is sooner.
static uint64_t end_of_run(struct exec *exec, const struct object *pages, uint64_t start,
                           uint64_t limit) {
  enum mapping_page state = state_of(exec, pages, start / MAPPING_PAGE_BYTES);
  uint64_t end = start + MAPPING_PAGE_BYTES;
  while (end < limit && state_of(exec, pages, end / MAPPING_PAGE_BYTES) == state)
    end += MAPPING_PAGE_BYTES;
  return min_u64(end, limit);
}

bool builtin_describe_mapping(struct exec *exec) {
  const struct object *given = find_object(exec, value_origin(exec_argument(exec, 0)));
  uint64_t origin = value_origin(exec_argument(exec, 1));
  const struct object *pages = origin_names_object(origin) ? find_object(exec, origin) : NULL;
  object_close_windows(&exec->pager, given);
  struct object *mapping = own_object(exec, given);
  mapping->is_mapping = pages != NULL;
  mapping->previous = pages ? origin : 0;
  mapping->least_size = mapping->size;
  mapping->read_only = false;
  if (!pages)
    return true;
  enum mapping_page first = state_of(exec, pages, 0);
  uint64_t end = end_of_run(exec, pages, 0, mapping->size);
  mapping->read_only = first == MAPPING_READABLE && end == mapping->size;
  bool is_direct =
      !file_bytes(exec, pages).bits && (first == MAPPING_WRITABLE || mapping->read_only);
  mapping->least_size = is_direct ? min_u64(end, file_end(exec, pages)) : 0;
  return true;
}

// Reports the inputs on which the access meets the condition.
static bool check(struct exec *exec, const struct request *request, term_t condition,
                  enum finding_kind kind, const char *what) {
  struct fault fault = {.kind = kind};
  if (!fault_find(exec, &fault,
                  term_and(exec->terms, term_is_not(exec->terms, request->size, 0), condition)))
    return true;
  uint64_t size = fault_value(exec, &fault, request->size);
  char place[80] = "";
  if (request->mapping) {
    int64_t offset = word_signed(fault_value(exec, &fault, request->offset), exec->pointer_width);
    snprintf(place, sizeof place, "at offset %" PRId64 " of a %" PRIu64 "-byte mapping", offset,
             request->mapping->size);
  }
  if (kind == FINDING_USE_AFTER_FREE)
    fault.unconfirmable = "the address may be mapped in a native run";
  else if (!*what)
    fault.unconfirmable = "another mapping may lie next to it in a native run";
  return fault_report(exec, &fault, "%s of %" PRIu64 " byte%s %s%s",
                      request->kind == ACCESS_WRITE ? "write" : "read", size, size == 1 ? "" : "s",
                      place, what);
}

// For an access that is within the mapping.
static term_t overlaps(struct exec *exec, const struct request *request, uint64_t start,
                       uint64_t end) {
  struct terms *terms = exec->terms;
  term_t access_end = term_binary(terms, TERM_ADD, request->offset, request->size);
  return term_and(terms, term_with(terms, TERM_ULT, request->offset, end),
                  term_binary(terms, TERM_ULT, exec_size(exec, start), access_end));
}

static bool check_run(struct exec *exec, const struct request *request, uint64_t start,
                      uint64_t end) {
  term_t meets = overlaps(exec, request, start, end);
  switch (state_of(exec, request->pages, start / MAPPING_PAGE_BYTES)) {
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

static bool check_pages(struct exec *exec, const struct request *request) {
  uint64_t size = request->mapping->size;
  struct bounds offset = solver_bounds(exec->solver, exec->state->path, request->offset);
  uint64_t most = solver_bounds(exec->solver, exec->state->path, request->size).high;
  uint64_t limit = min_u64(min_u64(offset.high, size) + min_u64(most, size), size);
  for (uint64_t start = offset.low - offset.low % MAPPING_PAGE_BYTES, end; start < limit;
       start = end) {
    end = end_of_run(exec, request->pages, start, limit);
    if (!check_run(exec, request, start, end))
      return false;
  }
  uint64_t end = file_end(exec, request->pages);
  return end == size || check(exec, request, overlaps(exec, request, end, size),
                              FINDING_OUT_OF_BOUNDS, ", past the end of its file");
}

// The object that holds the mapping's bytes. `offset` becomes an offset in that.
static const struct object *storage_of(struct exec *exec, const struct object *mapping,
                                       uint64_t *offset) {
  struct value bytes = file_bytes(exec, find_object(exec, mapping->previous));
  if (!bytes.bits)
    return mapping;
  const struct object *file = find_object(exec, value_origin(bytes));
  *offset += bytes.bits - file->address;
  return file;
}

bool mapping_check_access(struct exec *exec, const struct object *mapping, term_t address,
                          term_t size, enum access_kind kind, struct access *access) {
  struct terms *terms = exec->terms;
  struct request request = {.mapping = mapping, .size = size, .kind = kind};
  if (!mapping)
    return check(exec, &request, TERM_TRUE, FINDING_USE_AFTER_FREE,
                 kind == ACCESS_WRITE ? "to a mapping that has been unmapped or moved"
                                      : "from a mapping that has been unmapped or moved");
  request.pages = find_object(exec, mapping->previous);
  request.offset = term_with(terms, TERM_SUB, address, mapping->address);
  term_t whole = exec_size(exec, mapping->size);
  term_t outside = term_or(
      terms, term_binary(terms, TERM_ULT, whole, size),
      term_binary(terms, TERM_ULT, term_binary(terms, TERM_SUB, whole, size), request.offset));
  if (!check(exec, &request, outside, FINDING_OUT_OF_BOUNDS, "") || !check_pages(exec, &request))
    return false;
  uint64_t start = 0;
  const struct object *storage = storage_of(exec, mapping, &start);
  term_t offset = term_with(terms, TERM_ADD, request.offset, start);
  *access = (struct access){storage, value_from(terms, offset, TERM_NONE, ORIGIN_NONE)};
  return true;
}

const struct object *mapping_locate(struct exec *exec, const struct object *object,
                                    uint64_t *offset, enum access_kind kind) {
  if (!object->is_mapping)
    return object;
  const struct object *pages = find_object(exec, object->previous);
  enum mapping_page least = kind == ACCESS_WRITE ? MAPPING_WRITABLE : MAPPING_READABLE;
  return *offset < file_end(exec, pages) &&
                 state_of(exec, pages, *offset / MAPPING_PAGE_BYTES) >= least
             ? storage_of(exec, object, offset)
             : NULL;
}

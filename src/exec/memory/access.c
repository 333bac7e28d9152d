#include "exec/memory/access.h"

#include "base/text.h"
#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/checks/pointers.h"
#include "exec/checks/use.h"
#include "exec/memory/mappings.h"
#include "exec/memory/symbolic/pointers.h"

#include <inttypes.h>
#include <string.h>

// How far from an object AddressSanitizer is sure to notice an access.
enum { RED_ZONE = 12 };

struct request {
  term_t address, size;
  uint64_t origin; // the pointer's own
  term_t happens;  // the size is not zero
  enum access_kind kind;
};

static const char *verb(const struct request *request) {
  return request->kind == ACCESS_WRITE ? "write" : "read";
}

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

const struct object *find_object(struct exec *exec, uint64_t origin) {
  const struct object *object = memory_find(&exec->state->memory, origin);
  if (object)
    pager_touch(&exec->pager, object, 0, 0, TOUCH_SHAPE);
  else
    TELL(exec, hidden_read);
  return object;
}

struct description access_describe(struct exec *exec, struct fault *fault, uint64_t origin) {
  if (state_is(exec->state, STATE_SUPPOSING)) // nothing is reported, and the origin may be made up
    return (struct description){""};
  const struct object *object = memory_find(&exec->state->memory, origin);
  char size[32] = "";
  uint64_t bytes = object ? fault_value(exec, fault, exec_object_size(exec, object)) : 0;
  if (object)
    snprintf(size, sizeof size, "%" PRIu64 "-byte ", bytes);
  struct description description;
  if (origin_zone(origin) == ZONE_HEAP) {
    snprintf(description.text, sizeof description.text, "%s %sheap block", text_article(bytes),
             size);
    fault->notes[0] = (struct fault_note){"the block was allocated here", origin_site(origin)};
    if (object && object->dead)
      fault->notes[1] = (struct fault_note){"and freed here", object->freed_at};
    return description;
  }
  const struct site *site = &exec->program->sites.at[origin_site(origin)];
  const char *zone = origin_zone(origin) == ZONE_STACK ? "local" : "static";
  if (object && object->is_segment) {
    snprintf(description.text, sizeof description.text, "the %s of %s",
             object->read_only ? "code and constants" : "static data", site->name);
    return description;
  }
  if (site->is_frame) {
    snprintf(description.text, sizeof description.text, "the %sstack frame of %s", size,
             site->name);
    return description;
  }
  if (*site->name)
    snprintf(description.text, sizeof description.text, "the %s%s variable '%s'", size, zone,
             site->name);
  else
    snprintf(description.text, sizeof description.text, "%s %s%s object", text_article(bytes), size,
             zone);
  fault->notes[0] =
      (struct fault_note){*site->name ? "it is declared here" : "it is made here", site->location};
  return description;
}

static term_t lies_in(struct exec *exec, term_t address, const struct object *object) {
  return term_within(exec->terms, address, object->address, object->address + object->size);
}

static uint64_t model_address(struct exec *exec, struct value pointer) {
  return value_is_term(pointer) ? path_evaluate(exec->solver, exec->state->path, pointer.term)
                                : pointer.bits;
}

static bool has_left_segment(struct exec *exec, struct value pointer) {
  const struct object *segment = segment_of(exec, pointer);
  if (!segment)
    return false;
  uint64_t address = model_address(exec, pointer);
  const struct object *found =
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, address);
  return found && found != segment && found->is_segment;
}

uint64_t access_origin(struct exec *exec, struct value pointer) {
  if (value_origin(pointer) > ORIGIN_MIXED && !has_left_segment(exec, pointer))
    return origin_names_object(value_origin(pointer)) ? value_origin(subobject_widen(exec, pointer))
                                                      : ORIGIN_NONE;
  bool symbolic = value_is_term(pointer);
  uint64_t address = model_address(exec, pointer);
  const struct object *object =
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, address);
  if (object && symbolic) {
    if (address - object->address > object->size)
      return ORIGIN_NONE;
    decide(exec, lies_in(exec, pointer.term, object));
    if (!value_origin(pointer) && !object->fixed)
      note_unpredictable(exec, TERM_TRUE, "it uses an input as an address");
  }
  return object ? object->origin : ORIGIN_NONE;
}

struct search {
  struct exec *exec;
  term_t address, somewhere;
};

static void add_object(void *context, void *object, uint64_t slot) {
  (void)slot;
  struct search *search = context;
  search->somewhere = term_or(search->exec->terms, search->somewhere,
                              lies_in(search->exec, search->address, object));
}

static term_t lies_in_no_object(struct exec *exec, term_t address) {
  if (term_is_constant(exec->terms, address))
    return TERM_TRUE;
  struct search search = {exec, address, term_with(exec->terms, TERM_ULT, address, NULL_PAGE_END)};
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    tree_visit(&exec->state->memory.zones[zone].objects,
               &(struct tree_visitor){add_object, &search, NULL});
  return term_not(exec->terms, search.somewhere);
}

// Reports a pointer that leads to no object under the model, for all the inputs that are like it.
static bool report_wild(struct exec *exec, const struct request *request, bool from_null) {
  struct terms *terms = exec->terms;
  uint64_t address = path_evaluate(exec->solver, exec->state->path, request->address);
  term_t near_null = term_with(terms, TERM_ULT, request->address, NULL_PAGE_END);
  bool is_null = from_null || address < NULL_PAGE_END;
  bool is_code = !is_null &&
                 program_function_at(exec->program, address & -(uint64_t)FUNCTION_STRIDE) &&
                 term_is_constant(terms, request->address);
  if (!from_null && (!is_null || !term_is_constant(terms, request->address)))
    TELL(exec, hidden_read); // another state may have an object there
  if (is_code && request->kind == ACCESS_READ)
    return lose(exec, LOSS_UNSUPPORTED, "reading a function's machine code");
  struct fault fault = {.kind = is_null   ? FINDING_NULL_DEREFERENCE
                                : is_code ? FINDING_READ_ONLY_WRITE
                                          : FINDING_OUT_OF_BOUNDS};
  term_t alike = from_null ? TERM_TRUE
                 : is_null ? near_null
                           : lies_in_no_object(exec, request->address);
  if (!fault_find(exec, &fault, term_and(terms, request->happens, alike)))
    return lose(exec, LOSS_SOLVER_TIMEOUT, "");
  if (!fault_prefer(exec, &fault, term_with(terms, TERM_EQ, request->address, 0)) &&
      !fault_prefer(exec, &fault, near_null) && !is_code)
    fault.unconfirmable = "whether the address is mapped depends on the native layout of memory";
  uint64_t size = fault_value(exec, &fault, request->size);
  address = fault_value(exec, &fault, request->address);
  if (is_null && !address)
    return fault_report(exec, &fault, "%s of %" PRIu64 " byte%s through a null pointer",
                        verb(request), size, plural(size));
  return fault_report(exec, &fault, "%s of %" PRIu64 " byte%s at address 0x%" PRIx64 ", %s",
                      verb(request), size, plural(size), address,
                      is_null   ? "from a null pointer"
                      : is_code ? "in a function's code"
                                : "which is in no object");
}

static bool report_misuse(struct exec *exec, const struct request *request, uint64_t origin,
                          enum finding_kind kind, const char *why) {
  struct fault fault = {.kind = kind, .object = origin};
  if (!fault_find(exec, &fault, request->happens))
    return true;
  if (kind == FINDING_USE_AFTER_RETURN && exec->program->sites.at[origin_site(origin)].ends_unseen)
    fault.unconfirmable =
        "AddressSanitizer sees no block end for a variable-length array, or by longjmp";
  else if (kind == FINDING_USE_AFTER_RETURN && exec->thread->frame->function->in_runtime)
    fault.unconfirmable = "AddressSanitizer does not check every access that libc makes";
  const struct object *object = memory_find(&exec->state->memory, origin);
  if (object && object->size)
    fault_prefer(exec, &fault,
                 term_within(exec->terms, request->address, object->address,
                             object->address + object->size - 1));
  uint64_t size = fault_value(exec, &fault, request->size);
  return fault_report(exec, &fault, "%s of %" PRIu64 " byte%s %s %s%s", verb(request), size,
                      plural(size), request->kind == ACCESS_WRITE ? "to" : "from",
                      access_describe(exec, &fault, origin).text, why);
}

// Looks for a witness just outside the object, where a sanitizer will notice it.
static bool prefer_near(struct exec *exec, struct fault *fault, const struct request *request,
                        const struct object *object, term_t offset) {
  struct terms *terms = exec->terms;
  term_t past = term_binary(terms, TERM_SUB, offset, exec_object_size(exec, object));
  term_t end = term_binary(terms, TERM_ADD, past, request->size);
  uint64_t minus_one = width_mask(exec->pointer_width);
  bool one_past = fault_prefer(exec, fault, term_with(terms, TERM_EQ, past, 0));
  return fault_prefer(exec, fault, term_with(terms, TERM_EQ, end, 1)) || one_past ||
         fault_prefer(exec, fault, term_within(terms, past, 0, RED_ZONE)) ||
         (fault_prefer(exec, fault, term_within(terms, offset, minus_one - RED_ZONE, minus_one)) &&
          origin_zone(object->origin) != ZONE_STATIC) ||
         fault_prefer(exec, fault, term_within(terms, end, 1, 4096));
}

// Why AddressSanitizer may miss an access at that offset; NULL if it will not.
static const char *why_unseen(struct exec *exec, const struct object *object, int64_t offset,
                              uint64_t size, uint64_t object_size) {
  const struct object *other = memory_locate(&exec->state->memory, exec->program->pointer_bytes,
                                             object->address + (uint64_t)offset);
  if (other && other != object && !other->dead &&
      object->address + (uint64_t)offset - other->address < other->size)
    return "the access lands inside another live object";
  const u32_vector *unsanitized = &exec->program->unsanitized;
  for (size_t i = 0; i < unsanitized->count; i += 2)
    if (exec_index(exec, exec->at) - unsanitized->at[i] <
        unsanitized->at[i + 1] - unsanitized->at[i])
      return "AddressSanitizer does not check assembly, or the accesses of an intrinsic";
  if (offset < -RED_ZONE || (offset > 0 && (uint64_t)offset > object_size + RED_ZONE))
    return "the access jumps past the zone that AddressSanitizer guards around an object";
  if (offset < 0 && origin_zone(object->origin) == ZONE_STATIC)
    return "AddressSanitizer guards no zone before a static variable";
  if (offset >= 0 && (uint64_t)offset < object_size && size <= 16 && (uint64_t)offset % size)
    return "AddressSanitizer can miss an unaligned access that starts inside an object";
  if (!object_size)
    return "AddressSanitizer gives an empty block one byte";
  if (origin_zone(object->origin) != ZONE_HEAP &&
      !*exec->program->sites.at[origin_site(object->origin)].name)
    return "AddressSanitizer does not guard every unnamed object";
  // Replay guards the tables of ctype.h, which are constant.
  if (origin_zone(object->origin) == ZONE_STATIC && !object->read_only &&
      !exec->program->sites.at[origin_site(object->origin)].is_users)
    return "AddressSanitizer does not guard libc's own variables";
  return NULL;
}

term_t access_leaves(struct exec *exec, term_t offset, term_t size, term_t limit) {
  struct terms *terms = exec->terms;
  term_t room = term_binary(terms, TERM_SUB, limit, size);
  return term_and(terms, term_is_not(terms, size, 0),
                  term_or(terms, term_binary(terms, TERM_ULT, limit, size),
                          term_binary(terms, TERM_ULT, room, offset)));
}

static bool is_variadic_area(const struct exec *exec, const struct object *object) {
  return origin_zone(object->origin) == ZONE_STACK &&
         strcmp(exec->program->sites.at[origin_site(object->origin)].name, VARIADIC_SITE) == 0;
}

static bool report_missing_argument(struct exec *exec, struct fault *fault,
                                    const struct object *area) {
  fault->notes[0] = (struct fault_note){
      "the arguments are passed here", exec->program->sites.at[origin_site(area->origin)].location};
  fault->unconfirmable = "no sanitizer counts variadic arguments";
  return fault_report(exec, fault, "a variadic argument is read that the call did not pass");
}

static bool check_bounds(struct exec *exec, const struct request *request,
                         const struct object *object, term_t offset) {
  struct terms *terms = exec->terms;
  term_t object_size = exec_object_size(exec, object);
  struct fault fault = {.kind = FINDING_OUT_OF_BOUNDS, .object = object->origin};
  if (!fault_find(exec, &fault, access_leaves(exec, offset, request->size, object_size)))
    return true;
  if (is_variadic_area(exec, object))
    return report_missing_argument(exec, &fault, object);
  fault_prefer(exec, &fault, term_is_not(terms, object_size, 0));
  prefer_near(exec, &fault, request, object, offset);
  int64_t at = word_signed(fault_value(exec, &fault, offset), exec->pointer_width);
  uint64_t size = fault_value(exec, &fault, request->size);
  fault.unconfirmable = why_unseen(exec, object, at, size, fault_value(exec, &fault, object_size));
  return fault_report(exec, &fault, "%s of %" PRIu64 " byte%s at offset %" PRId64 " of %s",
                      verb(request), size, plural(size), at,
                      access_describe(exec, &fault, object->origin).text);
}

static bool check_object(struct exec *exec, const struct request *request, uint64_t origin,
                         struct access *access) {
  const struct object *object = find_object(exec, origin);
  if (!object || object->dead)
    TELL(exec, late_use, origin);
  if (is_mapping(origin, object))
    return mapping_check_access(exec, object, request->address, request->size, request->kind,
                                access);
  if (origin_zone(origin) == ZONE_STACK && !object)
    return report_misuse(exec, request, origin, FINDING_USE_AFTER_RETURN,
                         ", whose lifetime has ended");
  if (!object || object->dead)
    return report_misuse(exec, request, origin, FINDING_USE_AFTER_FREE, " that has been freed");
  if (object->undefined)
    return lose(exec, LOSS_UNDEFINED_VARIABLE, exec->program->sites.at[origin_site(origin)].name);
  term_t offset = term_with(exec->terms, TERM_SUB, request->address, object->address);
  if (!check_bounds(exec, request, object, offset) ||
      !subobject_check(exec, request->origin, offset, request->size, request->kind == ACCESS_WRITE))
    return false;
  if (object->page_table &&
      !mapping_check_protection(exec, object, offset, request->size, request->kind))
    return false;
  if (object->read_only && request->kind == ACCESS_WRITE)
    return report_misuse(exec, request, origin, FINDING_READ_ONLY_WRITE, ", which is read-only");
  *access = (struct access){object, value_from(exec->terms, offset, TERM_NONE, ORIGIN_NONE)};
  return true;
}

// Whether a pointer that lost its origin leads to a part of the stack where nothing lives any more.
static bool is_dead_stack(const struct exec *exec, struct value pointer) {
  enum zone zone;
  uint32_t slot;
  return pointer.tag == ORIGIN_MIXED &&
         address_locate(exec->program->pointer_bytes, pointer.bits, &zone, &slot) &&
         zone == ZONE_STACK && slot < exec->state->memory.zones[ZONE_STACK].window;
}

static bool check_generally(struct exec *exec, struct value given, struct value size,
                            enum access_kind kind, struct access *access) {
  struct terms *terms = exec->terms;
  // Where an offset wraps, the access is what is wrong, so that poison waits for its bounds.
  bool waits = given.tag & TAG_POISON && has_only_wrapped(exec, given);
  struct value pointer = waits ? value_from(terms, given.term, TERM_NONE, value_origin(given))
                               : use_value(exec, given, "is used as an address");
  struct request request = {.address = value_term(terms, pointer, exec->pointer_width),
                            .size = value_term(terms, size, exec->pointer_width),
                            .origin = value_origin(pointer),
                            .kind = kind};
  request.happens = term_is_not(terms, request.size, 0);
  *access = (struct access){0};
  for (uint64_t origin;;) {
    if (!ALL_AGREE(exec, resolves, pointer, kind == ACCESS_WRITE ? POINTER_WRITTEN : POINTER_READ))
      return false;
    if ((origin = access_origin(exec, pointer)))
      return check_object(exec, &request, origin, access) &&
             (!waits || check_wrapped_access(exec, given, request.happens));
    if (!decide(exec, request.happens))
      return true;
    if (!drop_after_unset(exec, given, TERM_TRUE))
      return false;
    if (is_dead_stack(exec, pointer)) {
      TELL(exec, hidden_read);
      return fault_if(exec, FINDING_USE_AFTER_RETURN, TERM_TRUE,
                      "access to a local object whose lifetime has ended");
    }
    given = pointer;
    // The inputs that are left may have moved the model to an object.
    if (!access_origin(exec, pointer) &&
        !report_wild(exec, &request, value_origin(pointer) == ORIGIN_NULL))
      return false;
  }
}

static bool check_place(struct exec *exec, struct value pointer, struct value size,
                        enum access_kind kind, struct access *access) {
  if (!ALL_AGREE(exec, redirects, &pointer, &size, kind) || !ALL_AGREE(exec, locates, &pointer))
    return false;
  const struct object *object = value_is_term(pointer) || value_is_term(size)
                                    ? NULL
                                    : access_surely_right(exec, pointer, size.bits, kind);
  if (object) {
    pager_touch(&exec->pager, object, pointer.bits - object->address, 0, TOUCH_SHAPE);
    *access =
        (struct access){size.bits ? object : NULL, value_word(pointer.bits - object->address)};
    return true;
  }
  return check_generally(exec, pointer, size, kind, access);
}

bool access_check_value(struct exec *exec, struct value pointer, struct value size,
                        enum access_kind kind, struct access *access) {
  if (!check_place(exec, pointer, size, kind, access))
    return false;
  TELL(exec, accessed, access, size, kind);
  return true;
}

bool access_check(struct exec *exec, struct value pointer, struct value size, enum access_kind kind,
                  struct access *access) {
  if (!access_check_value(exec, pointer, size, kind, access))
    return false;
  if (access->object && UNLIKELY(access->object->pointers))
    access->object = pointers_pin(exec, access->object);
  return true;
}

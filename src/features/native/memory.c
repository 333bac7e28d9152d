// Serves a native library's requests for the program's memory.
//
// No two objects share one of its pages. A misuse loses the path and is no finding: the library has
// no source to point at, and no sanitizer watches it.
#include "exec/checks/fault.h"
#include "exec/memory/allocate.h"
#include "exec/memory/mappings.h"
#include "exec/memory/transfer.h"
#include "features/native/talk.h"

#include <string.h>

enum { WORD = sizeof(uint64_t) };

static const struct object *locate(const struct exec *exec, uint64_t address) {
  const struct object *object = memory_locate(&exec->state->memory, WORD, address);
  return object && !is_mirror(object) ? object : NULL;
}

void native_note_seen(struct exec *exec, uint64_t word) {
  const struct object *object = locate(exec, word);
  if (object && !object_has_mark(object, FEATURE_native) &&
      origin_zone(object->origin) == ZONE_HEAP)
    object_set_mark(own_object(exec, object), FEATURE_native, true);
}

struct value native_word(const struct exec *exec, uint64_t word) {
  const struct object *object = locate(exec, word);
  return value_pointer(word, object ? object->origin : ORIGIN_NONE);
}

// NULL if the library may use it.
static const char *why_unusable(const struct object *object, uint64_t address) {
  if (!object)
    return address < NULL_PAGE_END ? "crashed on a null pointer"
                                   : "crashed on an address that is in no object";
  if (object->dead)
    return "used an object whose lifetime had ended";
  if (object->is_guarded)
    return "used an object with pointers that a generated driver fills in on demand";
  return object->undefined ? "used a variable that has no definition" : NULL;
}

static uint64_t pin_size(struct talk *talk, const struct object *object) {
  return object->size_term ? talk_pin(talk, object->size_term, false) : object->size;
}

// Bytes are pinned one by one, since they are seldom one number.
static uint64_t pin_bytes(struct talk *talk, const struct object *object, uint64_t offset,
                          uint32_t count) {
  struct pager *pager = &talk->exec->pager;
  if (!(object_states(pager, object, offset, count) & (BYTE_TERM | BYTE_UNSET)))
    return object_read(pager, object, offset, count).bits;
  uint64_t word = 0;
  for (uint32_t i = 0; i < count; i++)
    if (!(object_states(pager, object, offset + i, 1) & BYTE_UNSET)) {
      term_t byte = value_term(pager->terms, object_read(pager, object, offset + i, 1), 8);
      word |= talk_pin(talk, byte, false) << 8 * i;
    }
  return word;
}

// The program's streams are musl's, which glibc would misread. Each points to this function.
static bool marks_stream(const struct exec *exec, uint64_t word) {
  const struct function *function = program_function_at(exec->program, word);
  return function && function->in_runtime && strcmp(function->name, "__stdio_close") == 0;
}

static bool show_page(struct talk *talk) {
  struct exec *exec = talk->exec;
  struct native_message *message = &talk->message;
  bool is_optional = message->kind == NATIVE_PEEK;
  uint64_t page = message->address & -(uint64_t)NATIVE_PAGE_BYTES, from = 0, to = 0;
  const struct object *object = locate(exec, message->address);
  const char *why = why_unusable(object, message->address);
  native_message_start(message, NATIVE_ANSWER, 0, 0);
  if (!why && mapping_locate(exec, object, &(uint64_t){page - object->address}, ACCESS_READ)) {
    from = max_u64(page, object->address);
    to = min_u64(page + NATIVE_PAGE_BYTES, object->address + pin_size(talk, object));
  }
  if (from >= to)
    return is_optional || fail(&talk->failure, "%s", why ? why : "went outside an object");
  message->address = from;
  message->count = (uint32_t)(to - from);
  message->number = !object->read_only;
  for (uint32_t i = 0; i < message->count; i += WORD) {
    uint32_t count = (uint32_t)min_u64(WORD, message->count - i);
    object = locate(exec, from); // noting a word may copy it
    uint64_t offset = from + i - object->address;
    object = mapping_locate(exec, object, &offset, ACCESS_READ);
    uint64_t word = pin_bytes(talk, object, offset, count);
    if (marks_stream(exec, word))
      return fail(&talk->failure, "used a FILE of the program's, which it cannot share");
    memcpy(message->bytes + i, &word, count);
    native_note_seen(exec, word);
  }
  return true;
}

// A zero that was written looks like an unset byte that was not, so all the bytes become set.
static bool take_page(struct talk *talk) {
  struct exec *exec = talk->exec;
  struct native_message *message = &talk->message;
  const struct object *found = locate(exec, message->address);
  uint64_t offset = found ? message->address - found->address : 0;
  if (why_unusable(found, message->address) || found->read_only || offset > found->size ||
      message->count > found->size - offset ||
      !(found = mapping_locate(exec, found, &offset, ACCESS_WRITE)))
    return fail(&talk->failure, "wrote outside an object");
  struct object *object = own_object(exec, found);
  for (uint32_t i = 0; i < message->count; i += WORD) {
    uint32_t count = (uint32_t)min_u64(WORD, message->count - i);
    uint64_t word = 0;
    memcpy(&word, message->bytes + i, count);
    if (object_states(&exec->pager, object, offset + i, count) & (BYTE_TERM | BYTE_UNSET) ||
        object_read(&exec->pager, object, offset + i, count).bits != word)
      object_write(&exec->pager, object, offset + i, count,
                   count == WORD ? native_word(exec, word) : value_word(word));
  }
  native_message_start(message, NATIVE_ANSWER, 0, 0);
  return true;
}

// The library has its own copy of libc's functions, and of the libraries'.
static bool redirect(struct talk *talk) {
  struct native_message *message = &talk->message;
  const struct function *function = program_function_at(talk->exec->program, message->address);
  if (!function)
    return fail(&talk->failure, "crashed on a call of what is no function");
  size_t size = strlen(function->name) + 1;
  if (!function->in_runtime || size > NATIVE_PAGE_BYTES)
    return fail(&talk->failure, "called back the program's %s, which Tine cannot follow",
                function->name);
  native_message_start(message, NATIVE_ANSWER, 0, 0);
  memcpy(message->bytes, function->name, size);
  message->count = (uint32_t)size;
  return true;
}

static bool allocate(struct talk *talk) {
  struct exec *exec = talk->exec;
  struct native_message *message = &talk->message;
  struct value pointer = value_word(0);
  if (!(message->address & (message->address - 1)) &&
      !allocate_block(exec, value_word(message->size), message->address,
                      ALLOCATE_ZEROED | ALLOCATE_NEVER_FAILS, &pointer))
    return false;
  native_note_seen(exec, pointer.bits);
  native_message_start(message, NATIVE_ANSWER, pointer.bits, 0);
  return true;
}

static bool measure_or_free(struct talk *talk) {
  struct exec *exec = talk->exec;
  struct native_message *message = &talk->message;
  bool frees = message->kind == NATIVE_FREE;
  const struct object *block = locate(exec, message->address);
  if (!block) {
    native_message_start(message, NATIVE_ANSWER, 0, 0);
    return true;
  }
  if (block->dead || block->address != message->address || origin_zone(block->origin) != ZONE_HEAP)
    return fail(&talk->failure, "freed what is no living block");
  native_message_start(message, NATIVE_ANSWER, block->address,
                       frees ? block->size : pin_size(talk, block));
  if (frees)
    memory_remove(&exec->pager, &exec->state->memory, block->origin)->freed_at =
        user_location(exec);
  return true;
}

bool talk_serve(struct talk *talk) {
  switch (talk->message.kind) {
  case NATIVE_TOUCH:
  case NATIVE_PEEK: return show_page(talk);
  case NATIVE_WRITTEN: return take_page(talk);
  case NATIVE_JUMP: return redirect(talk);
  case NATIVE_ALLOCATE: return allocate(talk);
  case NATIVE_MEASURE:
  case NATIVE_FREE: return measure_or_free(talk);
  default: return fail(&talk->failure, "damaged the process that ran it");
  }
}

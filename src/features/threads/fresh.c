// Keeps the temporaries of a waiting loop, such as printf's arguments or the length of a sleep,
// from counting as changes.
#include "features/threads/insides.h"

#include <string.h>

enum { LARGEST_FRESH = 256 };

static uint64_t digest_of_contents(struct exec *exec, uint64_t origin) {
  const struct object *object = memory_find(&exec->state->memory, origin);
  uint64_t digest = origin, word = exec->program->pointer_bytes;
  for (uint64_t offset = 0; object && offset < object->size; offset += word) {
    struct value value =
        object_read(&exec->pager, object, offset, (uint32_t)min_u64(word, object->size - offset));
    digest = hash_u64(hash_u64(digest + value.bits) + value.tag);
  }
  return digest | 1;
}

// A store to what is already set can be weighed by itself. A copy or a fill cannot.
bool fresh_takes_write(struct exec *exec, const struct object *object) {
  struct member *member = running_member(exec);
  if (origin_zone(object->origin) != ZONE_STACK || object->size > LARGEST_FRESH)
    return false;
  for (unsigned i = 0; i < MOST_FRESH; i++)
    if (member->fresh[i].origin == object->origin && member->fresh[i].is_open)
      return true;
  bool is_set = object->pages.root || object->writes || object->zeroed;
  if (is_set && exec->at->op == OP_STORE)
    return false;
  fresh_forget(member, object->origin);
  member->effect += member->fresh[MOST_FRESH - 1].origin != 0;
  memmove(member->fresh + 1, member->fresh, (MOST_FRESH - 1) * sizeof *member->fresh);
  member->fresh[0] = (struct fresh_object){
      object->origin, is_set ? digest_of_contents(exec, object->origin) : 0, true};
  return true;
}

void fresh_forget(struct member *member, uint64_t origin) {
  unsigned kept = 0;
  for (unsigned i = 0; i < MOST_FRESH; i++)
    if (member->fresh[i].origin != origin)
      member->fresh[kept++] = member->fresh[i];
  if (kept < MOST_FRESH)
    member->fresh[kept] = (struct fresh_object){0};
}

uint64_t fresh_digest(struct exec *exec, struct member *member) {
  uint64_t sum = 0;
  for (struct fresh_object *at = member->fresh; at < member->fresh + MOST_FRESH; at++) {
    if (at->is_open) {
      uint64_t digest = digest_of_contents(exec, at->origin);
      member->effect += at->digest && at->digest != digest;
      *at = (struct fresh_object){at->origin, digest, false};
    }
    sum += at->digest;
  }
  return sum;
}

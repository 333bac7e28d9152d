#include "frontends/objects/script.h"

#include <string.h>

bool script_next(struct bytes *script, struct script_record *record) {
  uint64_t head[2];
  if (script->count < SCRIPT_HEAD)
    return false;
  memcpy(head, script->at, SCRIPT_HEAD);
  size_t count = min_u64(head[0] >> 16, script->count - SCRIPT_HEAD);
  *record = (struct script_record){
      (uint16_t)head[0], head[1], {script->at + SCRIPT_HEAD, min_u64(count, head[1])}};
  *script = (struct bytes){script->at + SCRIPT_HEAD + count, script->count - SCRIPT_HEAD - count};
  return true;
}

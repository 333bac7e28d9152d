// What a solver's program prints.
// instruments: src/solver/backend/smtlib_read.c
#include "solver/backend/smtlib.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct smtlib_reply reply = {data, data + size};
  enum answer answer;
  if (smtlib_read_answer(&reply, &answer) == READING_DONE)
    assert(answer <= ANSWER_UNKNOWN && reply.at < reply.end);
  smtlib_is_blank(reply);
  for (int is_bare = false; is_bare <= true; is_bare++) {
    struct map model = {0};
    smtlib_read_model(reply, is_bare, &model);
    MAP_EACH (entry, model)
      assert(entry->key <= UINT32_MAX && entry->value <= UINT8_MAX);
    map_free(&model);
  }
  return 0;
}

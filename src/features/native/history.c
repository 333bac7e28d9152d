// A transcript is a series of messages, each followed by a digest of its reply.
#include "features/native/history.h"

#include "base/text.h"
#include "exec/checks/fault.h"
#include "features/native/talk.h"

#include <string.h>

struct digest {
  uint64_t request; // unless this is the same, the next message is no answer to it
  uint64_t contents;
};

static struct digest digest_of(const struct native_message *reply) {
  struct digest digest = {hash_u64(hash_u64(hash_u64(reply->kind) + reply->address) + reply->size),
                          reply->count};
  for (uint32_t i = 0; i < reply->count; i += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, reply->bytes + i, min_u64(sizeof word, reply->count - i));
    digest.contents = hash_u64(digest.contents + word + 1);
  }
  return digest;
}

static bool exchange(struct talk *talk) {
  return talk->libraries->exchange(talk->libraries->context, &talk->message, &talk->failure);
}

bool talk_exchange(struct talk *talk) {
  text_append(&talk->transcript, &talk->message, native_message_size(&talk->message));
  if (!exchange(talk))
    return false;
  struct digest digest = digest_of(&talk->message);
  text_append(&talk->transcript, &digest, sizeof digest);
  return true;
}

static bool repeat(struct talk *talk, const struct native_history *call) {
  talk->exec->counters->native_repeats++;
  for (const uint8_t *at = call->transcript; at < call->transcript + call->size;) {
    memcpy(&talk->message, at, NATIVE_HEADER_BYTES);
    memcpy(talk->message.bytes, at + NATIVE_HEADER_BYTES, talk->message.count);
    at += native_message_size(&talk->message);
    struct digest expected;
    memcpy(&expected, at, sizeof expected);
    at += sizeof expected;
    if (!exchange(talk))
      return false;
    struct digest digest = digest_of(&talk->message);
    if (digest.request != expected.request)
      return fail(&talk->failure, "was not run, as earlier calls went another way when repeated");
    if (digest.contents != expected.contents) {
      native_of(talk->exec, talk->exec->state)->is_uncertain = true;
      note_unpredictable(talk->exec, TERM_TRUE, "a native library does not repeat its results");
    }
  }
  return true;
}

bool talk_restore(struct talk *talk) {
  struct native_libraries *libraries = talk->libraries;
  const struct native_history *newest = native_of(talk->exec, talk->exec->state)->history,
                              *done = newest;
  VECTOR(const struct native_history *) missing = {0};
  for (; done && (libraries->needs_reset || done->serial != libraries->current);
       done = done->earlier)
    VECTOR_PUSH(missing, done);
  bool restored = true;
  if (!done && (libraries->needs_reset || libraries->current)) {
    native_message_start(&talk->message, NATIVE_RESET, 0, 0);
    restored = exchange(talk);
  }
  while (restored && missing.count)
    restored = repeat(talk, VECTOR_POP(missing));
  libraries->needs_reset = !restored;
  libraries->current = newest ? newest->serial : 0;
  VECTOR_FREE(missing);
  return restored;
}

void talk_remember(struct talk *talk) {
  struct native_state *native = native_of(talk->exec, talk->exec->state);
  struct native_history *call = pool_take(talk->exec->pool, sizeof *call + talk->transcript.count);
  *call = (struct native_history){.references = 1,
                                  .earlier = native->history,
                                  .serial = ++talk->libraries->histories,
                                  .size = talk->transcript.count};
  memcpy(call->transcript, talk->transcript.at, call->size);
  native->history = call;
  talk->libraries->current = call->serial;
}

void native_history_release(struct pool *pool, struct native_history *history) {
  for (struct native_history *earlier; history && !--history->references; history = earlier) {
    earlier = history->earlier;
    pool_give(pool, history, sizeof *history + history->size);
  }
}

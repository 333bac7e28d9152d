#include "explore/fuzzer/draft.h"

#include <assert.h>
#include <string.h>

bool input_is_resizable(const struct given_inputs *inputs, size_t index) {
  if (!index || index >= inputs->values.count)
    return false;
  const struct given_input *length = &inputs->values.at[index - 1];
  uint64_t value = 0;
  if (!length->count || length->count > sizeof value)
    return false;
  memcpy(&value, length->bytes, length->count);
  return value == inputs->values.at[index].count;
}

void draft_start(struct draft *draft, const struct given_inputs *parent) {
  draft->parent = parent;
  draft->count = draft->inputs.values.count = 0;
  VECTOR_EACH (value, parent->values)
    VECTOR_PUSH(draft->inputs.values, *value);
}

byte_vector *draft_edit(struct draft *draft, size_t index) {
  for (unsigned i = 0; i < draft->count; i++)
    if (draft->edits[i].index == index)
      return &draft->edits[i].bytes;
  assert(draft->count < MOST_EDITS);
  struct edit *edit = &draft->edits[draft->count++];
  const struct given_input *value = &draft->parent->values.at[index];
  edit->index = index;
  edit->bytes.count = 0;
  bytes_replace(&edit->bytes, 0, 0, value->bytes, value->count);
  return &edit->bytes;
}

const struct given_inputs *draft_finish(struct draft *draft) {
  for (struct edit *edit = draft->edits; edit != draft->edits + draft->count; edit++) {
    struct given_input *value = &draft->inputs.values.at[edit->index];
    value->bytes = edit->bytes.at;
    edit->length = value->count = edit->bytes.count;
  }
  for (struct edit *edit = draft->edits; edit != draft->edits + draft->count; edit++)
    if (input_is_resizable(draft->parent, edit->index)) {
      struct given_input *length = &draft->inputs.values.at[edit->index - 1];
      length->bytes = (const uint8_t *)&edit->length;
      length->count = draft->parent->values.at[edit->index - 1].count;
    }
  return &draft->inputs;
}

void draft_free(struct draft *draft) {
  for (unsigned i = 0; i < MOST_EDITS; i++)
    VECTOR_FREE(draft->edits[i].bytes);
  VECTOR_FREE(draft->inputs.values);
}

void bytes_replace(byte_vector *bytes, size_t place, size_t removed, const void *with,
                   size_t added) {
  VECTOR_RESERVE(*bytes, bytes->count + added + 1);
  memmove(bytes->at + place + added, bytes->at + place + removed, bytes->count - place - removed);
  if (added)
    memcpy(bytes->at + place, with, added);
  bytes->count += added - removed;
}

// Gives the new version the memory that the old one started with: libc's, the kernel's, and each
// input object at its own address. What the old version allocated stays, out of the new one's
// reach.
#include "diff/diff.h"

static void *keep(size_t size) { return __tine_map(size, DRIVER_ALIGNMENT); }

static char *save(char *object) {
  struct saved *saved = keep(sizeof *saved);
  *saved = (struct saved){diff->saved, object, __tine_clone(object, false)};
  diff->saved = saved;
  return saved->clone;
}

// One that only the new version reaches is as the old one left it, so its clone is right too.
static void save_input(unsigned number) {
  diff->clones[number] = save(__tine_input_addresses[number]);
  if (diff->passed || diff->comparing)
    diff->originals[number] = __tine_clone(__tine_input_addresses[number], true);
}

// Each promise in a stub's result must be made once, so the new version gets a copy.
static void shape_result(const struct driver_tables *tables, const char *name, uint32_t shape,
                         void *result) {
  uint32_t size = tables->shapes[shape].size;
  for (struct answer *answer = diff->answers; diff->stage != VERSION_OLD && answer;
       answer = answer->later)
    if (answer->name == name) {
      answer->name = NULL;
      __tine_copy(result, answer->bytes, size);
      return;
    }
  __tine_shape_result(tables, shape, result);
  if (diff->stage != VERSION_OLD)
    return;
  struct answer *answer = *diff->answers_end = keep(sizeof *answer + size);
  answer->name = name;
  __tine_copy(answer->bytes, result, size);
  diff->answers_end = &answer->later;
}

void __tine_diff_save(void) {
  char *end = keep(1); // what is mapped later comes after it
  for (void *object = NULL; (object = __tine_next_object(object, STORAGE_STATIC)) != end;)
    if (object != diff && object != &__tine_on_demand && object != (void *)__tine_input_addresses)
      save(object);
  diff->answers_end = &diff->answers;
  diff->passed_end = &diff->passed;
  __tine_on_demand.note_object = save_input;
  __tine_on_demand.shape_result = shape_result;
}

// The old version's leaks have been looked for, if it ended so that they count.
static void hold_blocks(void) {
  for (void *block = NULL; (block = __tine_next_object(block, STORAGE_HEAP));)
    if (!input_number(block))
      *(void **)keep(sizeof block) = block;
}

void __tine_diff_rewind(void) {
  hold_blocks();
  for (const struct saved *saved = diff->saved; saved; saved = saved->earlier)
    __tine_exchange(saved->object, saved->clone);
}

const char *__tine_diff_old_bytes(const char *base) {
  for (const struct saved *saved = diff->saved; saved; saved = saved->earlier)
    if (saved->object == base)
      return saved->clone;
  return base;
}

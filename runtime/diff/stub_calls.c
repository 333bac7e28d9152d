// Compares the calls that two versions make to stubs and callbacks. The old version's are kept in a
// list, each argument with a snapshot of the memory that it leads to. The new version's are
// compared with that list as they are made, while what they point to is still there.
#include "diff/diff.h"

// What is noted here must not hide a leak.
static void *make_snapshot(size_t size) {
  return __tine_clone(__tine_map(size, DRIVER_ALIGNMENT), true);
}

static const struct copy *find_copy(const struct passed *passed, const char *pointer) {
  const struct copy *copy = passed->copies;
  while (copy && (uintptr_t)pointer - (uintptr_t)copy->extent.base > copy->extent.size)
    copy = copy->earlier;
  return copy;
}

// An open promise can lead only to an input object, and each of those is copied anyway.
static void copy_reachable(struct passed *passed, const char *pointer) {
  struct extent extent;
  __tine_locate(pointer, &extent);
  if (extent.storage < STORAGE_STATIC || find_copy(passed, extent.base))
    return;
  struct copy *copy = make_snapshot(sizeof *copy);
  *copy = (struct copy){passed->copies, extent, __tine_clone(extent.base, true)};
  passed->copies = copy;
  for (size_t at = 0; at + sizeof(void *) <= extent.size; at += sizeof(void *))
    if (__tine_content(extent.base + at, sizeof(void *)) == CONTENT_POINTER)
      copy_reachable(passed, *(stored_pointer *)(extent.base + at));
}

static void record(struct diff_argument argument, const char *value, size_t size) {
  struct passed *passed = *diff->passed_end = make_snapshot(sizeof *passed + size);
  diff->passed_end = &passed->later;
  passed->argument = argument;
  if (!size)
    return;
  __tine_copy(passed->bytes, value, size);
  int content = size < sizeof(void *) ? CONTENT_NUMBER : __tine_content(value, sizeof(void *));
  if (content == CONTENT_POINTER)
    copy_reachable(passed, *(stored_pointer *)value);
  if (content < CONTENT_POINTER)
    return;
  passed->input_count = __tine_on_demand.next_number;
  for (unsigned number = LINK_FIRST_OBJECT; number < passed->input_count; number++)
    copy_reachable(passed, __tine_input_addresses[number]);
}

const char *__tine_diff_locate_passed(const char *pointer, struct extent *extent) {
  __tine_locate(pointer, extent);
  const struct copy *copy = find_copy(diff->comparing, pointer);
  if (copy) {
    *extent = copy->extent;
    return copy->clone;
  }
  unsigned number = extent->storage == STORAGE_HEAP ? input_number(extent->base) : 0;
  if (number && number >= diff->comparing->input_count)
    return diff->originals[number];
  if (number || extent->storage == STORAGE_STACK)
    extent->storage = STORAGE_GONE;
  if (extent->storage >= STORAGE_STATIC)
    __tine_unsupported("comparing an unaligned pointer that a stub is given");
  return NULL;
}

void __tine_diff_pass(uint32_t stub, uint32_t position, uint32_t shape, uint32_t counting,
                      uint64_t count, const void *value, const void *callee) {
  if (!diff_is_call_of(diff->tables, stub, callee))
    return;
  struct diff_argument argument = {__tine_split(stub), __tine_split(position), __tine_split(shape),
                                   __tine_split(counting), count};
  if (diff->stage == VERSION_OLD) {
    record(argument, value, position ? diff->tables->shapes[argument.shape].size : 0);
    return;
  }
  const struct passed *old = diff->comparing = diff->passed;
  if (!old || old->argument.stub != argument.stub || old->argument.position != argument.position ||
      old->argument.shape != argument.shape)
    __tine_diff_fail_at_call(old ? &old->argument : NULL, &argument);
  if (argument.position)
    __tine_diff_compare_argument(old->bytes, value);
  diff->comparing = NULL;
  diff->passed = old->later;
  diff->passed_count++;
}

void __tine_diff_compare_call_counts(void) {
  if (diff->passed)
    __tine_diff_fail_at_call(&diff->passed->argument, NULL);
}

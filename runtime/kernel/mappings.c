// mmap. A mapping is one object, whose pages the engine checks each access against. If it is shared
// with a file, the engine passes each access on to the file's own bytes.
#include "kernel/files/files.h"
#include <sys/mman.h>

enum { LARGEST_MAPPING = 256 << 20 };

struct mapping {
  struct mapping *next;
  char *start;
  size_t size, mapped_size; // the second leaves out the pages that have been unmapped
  struct node *node;        // NULL if it is anonymous
  int64_t offset;
  bool is_shared, may_write;
  struct mapping_pages *pages;
};

static struct mapping *mappings;
bool __kernel_has_mapped_code;

static struct mapping *mapping_at(const char *address) {
  struct mapping *mapping = mappings;
  while (mapping && (uintptr_t)address - (uintptr_t)mapping->start >= mapping->size)
    mapping = mapping->next;
  return mapping;
}

static bool is_unaligned(const void *address) { return (uintptr_t)address % PAGE_BYTES != 0; }

static size_t size_for(size_t length) {
  if (length > LARGEST_MAPPING)
    __tine_unsupported("a mapping of over 256 MB");
  return (size_t)__tine_split(whole_pages(length));
}

// Whole pages of one mapping.
struct range {
  struct mapping *mapping;
  size_t offset, size;
};

static struct range range_at(const char *address, size_t length) {
  address = (const char *)(uintptr_t)__tine_split((uintptr_t)address);
  struct mapping *mapping = mapping_at(address);
  size_t offset = mapping ? (uintptr_t)address - (uintptr_t)mapping->start : 0;
  if (!mapping || length > mapping->size - offset)
    __tine_unsupported("changing memory that is not within one mapping");
  return (struct range){mapping, offset, size_for(length)};
}

static uint8_t *states_of(struct range range) {
  return range.mapping->pages->states + range.offset / PAGE_BYTES;
}

static size_t mapped_size_of(struct range range) {
  if (range.mapping->mapped_size == range.mapping->size)
    return range.size;
  size_t size = 0;
  for (size_t page = 0; page < range.size / PAGE_BYTES; page++)
    size += states_of(range)[page] == MAPPING_UNMAPPED ? 0 : PAGE_BYTES;
  return size;
}

static void set_states(struct range range, enum mapping_page state) {
  __tine_fill(states_of(range), state, range.size / PAGE_BYTES);
  __tine_describe_mapping(range.mapping->start, range.mapping->pages);
}

// x86 can read whatever it can write.
static enum mapping_page state_for(int protection) {
  __kernel_has_mapped_code |= (protection & PROT_EXEC) != 0;
  return fork_on(protection & PROT_WRITE)                ? MAPPING_WRITABLE
         : fork_on(protection & (PROT_READ | PROT_EXEC)) ? MAPPING_READABLE
                                                         : MAPPING_NO_ACCESS;
}

// Linux sends SIGBUS for a page that is wholly past the end of the file.
static void follow_file(struct mapping *mapping) {
  struct node *node = mapping->node;
  struct mapping_pages *pages = mapping->pages;
  size_t old_end = (size_t)pages->file_end;
  size_t end = mapping->offset < node->size
                   ? at_most(whole_pages(node->size - mapping->offset), mapping->size)
                   : 0;
  pages->file_end = end;
  if (mapping->is_shared && end) {
    node_reserve(node, mapping->offset + end);
    // It stores bytes without a call.
    size_t reach = at_most(node->size, mapping->offset + end);
    node->stored = reach > node->stored ? reach : node->stored;
  } else if (end > old_end) {
    __tine_describe_mapping(mapping->start, NULL);
    node_copy_out(node, mapping->offset + (int64_t)old_end, mapping->start + old_end,
                  end - old_end);
  }
}

// The file's bytes may move until the last mapping has reserved its share.
static void update_mappings(struct node *node) {
  for (struct mapping *mapping = mappings; mapping; mapping = mapping->next)
    if (mapping->node == node)
      follow_file(mapping);
  for (struct mapping *mapping = mappings; mapping; mapping = mapping->next) {
    if (mapping->node != node)
      continue;
    if (mapping->is_shared)
      mapping->pages->file_bytes = mapping->pages->file_end ? node->bytes + mapping->offset : NULL;
    __tine_describe_mapping(mapping->start, mapping->pages);
  }
}

// `model` says what is mapped, and how much of it.
static struct mapping *add_mapping(struct mapping model, enum mapping_page state) {
  struct mapping *mapping = process_allocate(sizeof *mapping);
  *mapping = model;
  mapping->mapped_size = model.size;
  mapping->start = __tine_map(model.size, PAGE_BYTES);
  mapping->pages = process_allocate(sizeof *mapping->pages + model.size / PAGE_BYTES);
  mapping->pages->file_end = model.node ? 0 : model.size;
  mapping->next = mappings;
  mappings = mapping;
  set_states((struct range){mapping, 0, model.size}, state);
  if (model.node) {
    node_load(model.node);
    model.node->update_mappings = update_mappings;
    update_mappings(model.node);
  }
  return mapping;
}

static void remove_range(struct range range) {
  struct mapping *mapping = range.mapping, **link = &mappings;
  mapping->mapped_size -= mapped_size_of(range);
  if (mapping->mapped_size) {
    set_states(range, MAPPING_UNMAPPED);
    return;
  }
  while (*link != mapping)
    link = &(*link)->next;
  *link = mapping->next;
  __tine_unmap(mapping->start);
  __tine_unmap(mapping->pages);
  __tine_unmap(mapping);
}

static bool is_zero_device(const struct node *node) {
  return node->type == S_IFCHR && node->device == (1 << 8 | 5);
}

static long check_file(struct file *file, bool writes_through) {
  if (!file)
    return -EBADF;
  unsigned type = type_of(file->node);
  if (!can_read(file) || (writes_through && !can_write(file)))
    return -EACCES;
  return type == S_IFREG || is_zero_device(file->node) ? 0 : -ENODEV;
}

static long map(size_t length, int protection, int flags, int descriptor, int64_t offset) {
  if (offset % PAGE_BYTES || offset < 0 || !length || !(flags & (MAP_SHARED | MAP_PRIVATE)))
    return -EINVAL;
  if (flags & (MAP_FIXED | MAP_FIXED_NOREPLACE))
    __tine_unsupported("a mapping at a fixed address");
  bool is_shared = fork_on(flags & MAP_SHARED), writes = fork_on(protection & PROT_WRITE);
  struct file *file = flags & MAP_ANONYMOUS ? NULL : file_of(descriptor);
  long error = flags & MAP_ANONYMOUS ? 0 : check_file(file, is_shared && writes);
  if (error)
    return error;
  if (!IS_NARROW && (uint64_t)length >> 47)
    return -ENOMEM;
  struct mapping model = {.size = size_for(length),
                          .node = file && !is_zero_device(file->node) ? file->node : NULL,
                          .offset = (int64_t)__tine_split(offset),
                          .is_shared = is_shared,
                          .may_write = !file || !is_shared || can_write(file)};
  return (long)add_mapping(model, state_for(protection))->start;
}

static long unmap(char *address, size_t length) {
  if (is_unaligned(address) || !length)
    return -EINVAL;
  remove_range(range_at(address, length));
  return 0;
}

static char *move_range(struct range range, size_t size) {
  struct mapping *old = range.mapping, model = *old;
  model.size = size;
  model.offset += (int64_t)range.offset;
  struct mapping *moved = add_mapping(model, *states_of(range));
  if (!old->node || !old->is_shared) {
    __tine_describe_mapping(old->start, NULL);
    __tine_describe_mapping(moved->start, NULL);
    __tine_copy(moved->start, old->start + range.offset, range.size);
    __tine_describe_mapping(moved->start, moved->pages);
  }
  remove_range(range);
  return moved->start;
}

// A mapping that grows always moves, so that a stale pointer to it is always caught.
static long remap(char *address, size_t old_length, size_t length, int flags) {
  if (is_unaligned(address) || !length)
    return -EINVAL;
  if (flags & ~MREMAP_MAYMOVE || !old_length)
    __tine_unsupported("mremap that copies a mapping, or moves it to a fixed address");
  struct range range = range_at(address, old_length);
  size_t size = size_for(length);
  if (size < range.size)
    remove_range((struct range){range.mapping, range.offset + size, range.size - size});
  if (size <= range.size)
    return (long)address;
  for (size_t page = 0; page < range.size / PAGE_BYTES; page++)
    if (states_of(range)[page] != *states_of(range) || *states_of(range) == MAPPING_UNMAPPED)
      return -EFAULT;
  if (!flags)
    __tine_unsupported("mremap that grows a mapping without MREMAP_MAYMOVE");
  return (long)move_range(range, size);
}

static long change_protection(char *address, size_t length, int protection) {
  if (is_unaligned(address))
    return -EINVAL;
  if (!length)
    return 0;
  struct range range = range_at(address, length);
  enum mapping_page state = state_for(protection);
  if (mapped_size_of(range) != range.size)
    __tine_unsupported("protecting pages that have been unmapped");
  if (state == MAPPING_WRITABLE && !range.mapping->may_write)
    return -EACCES;
  set_states(range, state);
  return 0;
}

static long advise(char *address, size_t length, int advice) {
  if (is_unaligned(address))
    return -EINVAL;
  if (advice != MADV_DONTNEED && advice != MADV_REMOVE)
    return 0;
  const struct mapping *mapping = mapping_at(address);
  if (!mapping || mapping->node)
    __tine_unsupported("discarding pages that are not an anonymous mapping's");
  size_t size = at_most(whole_pages(length), mapping->start + mapping->size - address);
  __tine_describe_mapping(mapping->start, NULL);
  __tine_fill(address, 0, size);
  __tine_describe_mapping(mapping->start, mapping->pages);
  return 0;
}

SYSTEM_CALL(mmap) {
  return map(b, (int)c, (int)d, (int)e, IS_NARROW ? (int64_t)(unsigned long)f * PAGE_BYTES : f);
}
SYSTEM_CALL(munmap) { return unmap((char *)a, b); }
SYSTEM_CALL(mremap) { return remap((char *)a, b, c, (int)d); }
SYSTEM_CALL(mprotect) { return change_protection((char *)a, b, (int)c); }
SYSTEM_CALL(madvise) { return advise((char *)a, b, (int)c); }
SYSTEM_CALL(msync) {
  return is_unaligned((char *)a) ? -EINVAL : mapping_at((char *)a) ? 0 : -ENOMEM;
}

// mmap. A mapping is one object, so an access beyond it or after its end is a finding, and it can
// only be unmapped or protected as a whole.
#include "kernel/files.h"
#include <sys/mman.h>

enum { LARGEST_MAPPING = 256 << 20 };

struct mapping {
  struct mapping *next;
  char *start;
  size_t size;
  struct node *shared; // the file, if the mapping is shared with one
  bool is_copy;        // it has memory of its own, rather than the file's
  bool is_anonymous;
};

static struct mapping *mappings;

static struct mapping **mapping_at(const char *address) {
  struct mapping **link = &mappings;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->start >= (*link)->size)
    link = &(*link)->next;
  return link;
}

static bool is_unaligned(const void *address) { return (uintptr_t)address % PAGE_BYTES != 0; }

static struct mapping **whole_mapping(const char *address, size_t length) {
  struct mapping **link = mapping_at(address);
  if (!*link || (*link)->start != address || (*link)->size != whole_pages(length))
    __tine_unsupported("changing other than one whole mapping");
  return link;
}

static size_t size_for(size_t length) {
  if (length > LARGEST_MAPPING)
    __tine_unsupported("a mapping of over 256 MB");
  return (size_t)__tine_split(whole_pages(length));
}

static void protect(const struct mapping *mapping, int protection) {
  if (!(protection & (PROT_READ | PROT_WRITE)))
    __tine_unsupported("memory that may not be read");
  if (mapping->shared && mapping->is_copy == fork_on(protection & PROT_WRITE))
    __tine_unsupported("changing whether a shared mapping may be written");
  if (mapping->is_copy)
    __tine_protect(mapping->start, !fork_on(protection & PROT_WRITE));
}

static void map_file(struct mapping *mapping, struct node *node, int64_t offset, bool is_shared,
                     bool writes) {
  node_load(node);
  offset = (int64_t)__tine_split(offset);
  mapping->shared = is_shared ? node : NULL;
  mapping->is_copy = !is_shared || !writes;
  if (is_shared && (writes ? node->copied_mappings : node->shared_mappings))
    __tine_unsupported("shared mappings of one file that differ in their protection");
  if (!mapping->is_copy) {
    node_reserve(node, offset + mapping->size);
    node->stored = at_most(node->size, node->room);
    node->shared_mappings++;
    mapping->start = node->bytes + offset;
    return;
  }
  // Linux sends SIGBUS for a page that is wholly past the end of the file.
  size_t usable =
      offset < node->size ? at_most(whole_pages(node->size - offset), mapping->size) : 0;
  mapping->start = __tine_map(usable, PAGE_BYTES);
  node_copy_out(node, offset, mapping->start, usable);
  node->copied_mappings += is_shared;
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
  struct mapping *mapping = kernel_allocate(sizeof *mapping);
  mapping->size = size_for(length);
  mapping->is_copy = mapping->is_anonymous = !file || is_zero_device(file->node);
  if (mapping->is_anonymous)
    mapping->start = __tine_map(mapping->size, PAGE_BYTES);
  else
    map_file(mapping, file->node, offset, is_shared, writes);
  protect(mapping, protection);
  mapping->next = mappings;
  mappings = mapping;
  return (long)mapping->start;
}

static long unmap(char *address, size_t length) {
  if (is_unaligned(address) || !length)
    return -EINVAL;
  struct mapping **link = whole_mapping(address, length), *mapping = *link;
  *link = mapping->next;
  if (mapping->shared)
    --*(mapping->is_copy ? &mapping->shared->copied_mappings : &mapping->shared->shared_mappings);
  if (mapping->is_copy)
    __tine_unmap(mapping->start);
  __tine_unmap(mapping);
  return 0;
}

// A mapping that grows always moves, so that a stale pointer to it is always caught.
static long remap(char *address, size_t old_length, size_t length, int flags) {
  if (is_unaligned(address) || !length)
    return -EINVAL;
  struct mapping *mapping = *whole_mapping(address, old_length);
  if (flags != MREMAP_MAYMOVE || !mapping->is_anonymous)
    __tine_unsupported("mremap of a file, or without MREMAP_MAYMOVE");
  size_t size = size_for(length);
  if (size > mapping->size) {
    char *moved = __tine_map(size, PAGE_BYTES);
    __tine_copy(moved, mapping->start, mapping->size);
    __tine_unmap(mapping->start);
    mapping->start = moved;
  }
  mapping->size = size;
  return (long)mapping->start;
}

static long change_protection(char *address, size_t length, int protection) {
  if (is_unaligned(address))
    return -EINVAL;
  if (length)
    protect(*whole_mapping(address, length), protection);
  return 0;
}

static long advise(char *address, size_t length, int advice) {
  if (is_unaligned(address))
    return -EINVAL;
  if (advice != MADV_DONTNEED && advice != MADV_REMOVE)
    return 0;
  const struct mapping *mapping = *mapping_at(address);
  if (!mapping || !mapping->is_anonymous)
    __tine_unsupported("discarding pages that are not an anonymous mapping's");
  __tine_fill(address, 0, at_most(whole_pages(length), mapping->start + mapping->size - address));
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
  return is_unaligned((char *)a) ? -EINVAL : *mapping_at((char *)a) ? 0 : -ENOMEM;
}

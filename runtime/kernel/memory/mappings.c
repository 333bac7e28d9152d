// mmap, and the calls that change what it has mapped.
#include "kernel/memory/memory.h"
#include <sys/mman.h>

enum { LOWEST_ADDRESS = 1 << 16, END_OF_SANITIZERS_ROOM = 0x7fff8000 };
#define END_OF_ADDRESSES (IS_NARROW ? UINT64_C(0xffffe000) : UINT64_C(0x7ffffffff000))

bool __kernel_has_mapped_code;

// Whole pages, made concrete.
struct range {
  uintptr_t start;
  size_t size;
};

// False if they are not all in the process's half of the address space.
static bool range_of(const void *address, size_t length, struct range *range) {
  if (length > END_OF_ADDRESSES || (uintptr_t)address > END_OF_ADDRESSES - whole_pages(length))
    return false;
  range->start = (uintptr_t)__tine_split((uintptr_t)address);
  range->size = (size_t)__tine_split(whole_pages(length));
  return true;
}

static bool is_mapped(const struct mapping_run *run) { return run->state > MAPPING_UNMAPPED; }

static bool is_vacant(struct range range) {
  uintptr_t address = range.start;
  PIECES_EACH (piece, range.start, range.size) {
    if (!piece.region && !__tine_is_vacant(address, piece.size))
      return false;
    address += piece.size;
    if (piece.region)
      RUNS_EACH (run, piece)
        if (is_mapped(run))
          return false;
  }
  return true;
}

// A native process may have anything where the engine has its other objects.
static void require_only_mappings(struct range range, const char *what) {
  uintptr_t address = range.start;
  PIECES_EACH (piece, range.start, range.size) {
    if (!piece.region && !__tine_is_vacant(address, piece.size))
      __tine_unsupported(what);
    address += piece.size;
  }
}

// How many of its first bytes are mapped.
static size_t mapped_size(struct range range) {
  size_t size = 0;
  PIECES_EACH (piece, range.start, range.size) {
    size_t start = piece.offset;
    if (!piece.region)
      return size;
    RUNS_EACH (run, piece) {
      if (!is_mapped(run))
        return size + (start - piece.offset);
      start = (size_t)run->end;
    }
    size += piece.size;
  }
  return size;
}

// x86 can read whatever it can write.
static enum mapping_page state_for(int protection) {
  __kernel_has_mapped_code |= (protection & PROT_EXEC) != 0;
  return fork_on(protection & PROT_WRITE)                ? MAPPING_WRITABLE
         : fork_on(protection & (PROT_READ | PROT_EXEC)) ? MAPPING_READABLE
                                                         : MAPPING_NO_ACCESS;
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

static char *map_anywhere(size_t size, struct mapping_run run) {
  struct region *region = region_new(size);
  piece_map((struct piece){region, 0, size}, run);
  return region->start;
}

static char *map_at(struct range range, struct mapping_run run) {
  require_only_mappings(range, "a mapping at a fixed address where Tine has other memory");
  uintptr_t address = range.start;
  PIECES_EACH (piece, range.start, range.size) {
    if (!piece.region && address + piece.size > END_OF_SANITIZERS_ROOM)
      __tine_unpredictable("it maps memory at a fixed address");
    piece_map(piece.region ? piece : region_claim(address, piece.size), run);
    address += piece.size;
    run.file_offset += (int64_t)piece.size;
  }
  struct piece first = piece_at(range.start, range.size);
  return first.region->start + first.offset;
}

// Shared memory lies in a file with no name, if there may be another process to share it with.
static struct node *new_shared_memory(size_t size) {
  struct node *node = node_new(S_IFREG, 0600, VOLUME_NONE);
  node->bytes = allocate_shared_as(SHARING_MAPPED, size, PAGE_BYTES);
  node->size = (int64_t)(node->stored = node->room = size);
  return node;
}

static long place(char *address, size_t length, int flags, struct mapping_run run) {
  bool is_fixed = fork_on(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE));
  struct range range;
  if (!range_of(NULL, length, &range))
    return -ENOMEM;
  if (run.state == MAPPING_WRITABLE && !run.node && (uint64_t)range.size >> 32 &&
      !(flags & MAP_NORESERVE))
    __tine_unpredictable("it allocates 4 GB or more");
  if (run.is_shared && !run.node && process_end) {
    run.node = new_shared_memory(range.size);
    run.file_offset = 0;
  }
  if (!is_fixed) {
    bool takes_hint = (uintptr_t)address >= LOWEST_ADDRESS && !is_unaligned(address) &&
                      range_of(address, length, &range) && is_vacant(range);
    if (address && !takes_hint)
      __tine_unpredictable("it suggests an address for a mapping");
    return (long)(takes_hint ? map_at(range, run) : map_anywhere(range.size, run));
  }
  if (is_unaligned(address))
    return -EINVAL;
  if (!range_of(address, length, &range))
    return -ENOMEM;
  if (range.start < LOWEST_ADDRESS)
    return -EPERM;
  if (!(flags & MAP_FIXED_NOREPLACE) || is_vacant(range))
    return (long)map_at(range, run);
  if (!piece_at(range.start, range.size).region)
    __tine_unpredictable("it maps memory at a fixed address");
  return -EEXIST;
}

static long map(char *address, size_t length, int protection, int flags, int descriptor,
                int64_t offset) {
  if (offset % PAGE_BYTES || offset < 0 || !length || !(flags & (MAP_SHARED | MAP_PRIVATE)))
    return -EINVAL;
  bool is_shared = fork_on(flags & MAP_SHARED), writes = fork_on(protection & PROT_WRITE);
  struct file *file = flags & MAP_ANONYMOUS ? NULL : file_of(descriptor);
  long error = flags & MAP_ANONYMOUS ? 0 : check_file(file, is_shared && writes);
  if (error)
    return error;
  return place(address, length, flags,
               (struct mapping_run){.state = state_for(protection),
                                    .is_shared = is_shared,
                                    .is_read_only = file && is_shared && !can_write(file),
                                    .node = file && !is_zero_device(file->node) ? file->node : NULL,
                                    .file_offset = (int64_t)__tine_split(offset)});
}

static long unmap(char *address, size_t length) {
  struct range range;
  if (is_unaligned(address) || !length || !range_of(address, length, &range))
    return -EINVAL;
  require_only_mappings(range, "unmapping memory that mmap has not mapped");
  PIECES_EACH (piece, range.start, range.size)
    if (piece.region)
      piece_unmap(piece);
  return 0;
}

// Both are mapped by then.
static void move_bytes(char *to, struct piece from) {
  struct region *region = piece_at((uintptr_t)to, 1).region;
  struct page_table *table = __tine_page_table(region->start),
                    *old = __tine_page_table(from.region->start);
  __tine_set_page_table(from.region->start, NULL);
  __tine_set_page_table(region->start, NULL);
  __tine_copy(to, from.region->start + from.offset, from.size);
  __tine_set_page_table(from.region->start, old);
  __tine_set_page_table(region->start, table);
}

// A mapping that grows moves if it may, so that a stale pointer to it is always caught.
static long remap(char *address, size_t old_length, size_t length, int flags, char *wanted) {
  struct range old, new;
  bool is_fixed = fork_on(flags & MREMAP_FIXED);
  if (is_unaligned(address) || !length || !range_of(address, old_length, &old) ||
      (is_fixed && (!(flags & MREMAP_MAYMOVE) || is_unaligned(wanted))) ||
      !range_of(is_fixed ? wanted : NULL, length, &new) ||
      (is_fixed && new.start < old.start + old.size &&old.start < new.start + new.size))
    return -EINVAL;
  if (flags & ~(MREMAP_MAYMOVE | MREMAP_FIXED) || !old_length)
    __tine_unsupported("mremap that copies a mapping");
  require_only_mappings(old, "remapping memory that mmap has not mapped");
  if (!mapped_size(old))
    return -EFAULT;
  if (new.size < old.size)
    unmap(address + new.size, old.size - new.size);
  if (new.size <= old.size && !is_fixed)
    return (long)address;
  struct piece piece = piece_at(old.start, old.size = at_most(old.size, new.size));
  struct mapping_run run = *run_at(piece);
  if (run.end < piece.offset + old.size)
    return -EFAULT;
  run.file_offset += (int64_t)piece.offset;
  if (flags & MREMAP_MAYMOVE) {
    char *moved = is_fixed ? map_at(new, run) : map_anywhere(new.size, run);
    if (!run.node || !run.is_shared)
      move_bytes(moved, piece);
    piece_unmap(piece);
    return (long)moved;
  }
  struct range rest = {old.start + old.size, new.size - old.size};
  if (!piece.region->is_fixed && piece.offset + new.size > piece.region->size)
    __tine_unpredictable("it grows a mapping into addresses that may or may not be free");
  if (!is_vacant(rest))
    return -ENOMEM;
  run.file_offset += (int64_t)old.size;
  map_at(rest, run);
  return (long)address;
}

// A variable or a heap block. Its neighbours are not known, so its pages must be all its own.
static long protect_object(char *address, struct range range, enum mapping_page state) {
  struct region region = {.start = __tine_protectable_start(address),
                          .size = __tine_protectable_size(address)};
  size_t offset = range.start - (uintptr_t)region.start;
  if (region.start && state == MAPPING_WRITABLE && !__tine_page_table(region.start))
    return 0;
  if (!region.start || offset >= region.size || range.size > region.size - offset)
    __tine_unsupported("protecting pages that are not all of one variable, block or mapping");
  piece_protect((struct piece){&region, offset, range.size}, state);
  return 0;
}

// As in Linux, the pages before an error are changed.
static long protect(char *address, size_t length, int protection) {
  struct range range;
  if (is_unaligned(address) || protection & ~(PROT_READ | PROT_WRITE | PROT_EXEC))
    return -EINVAL;
  if (!length)
    return 0;
  if (!range_of(address, length, &range))
    return -ENOMEM;
  enum mapping_page state = state_for(protection);
  if (!piece_at(range.start, 1).region && !__tine_is_vacant(range.start, 1))
    return protect_object(address, range, state);
  require_only_mappings(range, "protecting pages past the end of a mapping");
  size_t size = mapped_size(range);
  PIECES_EACH (piece, range.start, size) {
    RUNS_EACH (run, piece)
      if (state == MAPPING_WRITABLE && run->is_read_only)
        return -EACCES;
    piece_protect(piece, state);
  }
  return size < range.size ? -ENOMEM : 0;
}

static long advise(char *address, size_t length, int advice) {
  struct range range;
  if (is_unaligned(address))
    return -EINVAL;
  if ((advice != MADV_DONTNEED && advice != MADV_REMOVE) || !length)
    return 0;
  if (!range_of(address, length, &range))
    return -ENOMEM;
  if (!piece_at(range.start, 1).region && __tine_protectable_start(address)) {
    __tine_fill(address, 0, range.size);
    return 0;
  }
  require_only_mappings(range, "discarding pages past the end of a mapping");
  PIECES_EACH (piece, range.start, range.size) {
    if (piece.region && advice == MADV_DONTNEED)
      piece_reset(piece);
    else if (piece.region && !run_at(piece)->is_shared)
      return run_at(piece)->node ? -EACCES : -EINVAL;
    else if (piece.region)
      __tine_fill(piece.region->start + piece.offset, 0, piece.size);
  }
  return mapped_size(range) < range.size ? -ENOMEM : 0;
}

// Variables and heap blocks count as mapped too.
static long check_mapped(char *address, size_t length) {
  struct range range;
  if (is_unaligned(address))
    return -EINVAL;
  if (!range_of(address, length, &range))
    return -ENOMEM;
  if (!piece_at(range.start, 1).region && !__tine_is_vacant(range.start, 1))
    return 0;
  return mapped_size(range) < range.size ? -ENOMEM : 0;
}

long map_shared_node(struct node *node, bool writes) {
  return place(NULL, (size_t)node->size, MAP_SHARED,
               (struct mapping_run){.state = writes ? MAPPING_WRITABLE : MAPPING_READABLE,
                                    .is_shared = true,
                                    .is_read_only = !writes,
                                    .node = node});
}

SYSTEM_CALL(mmap) {
  return map((char *)a, b, (int)c, (int)d, (int)e,
             IS_NARROW ? (int64_t)(unsigned long)f * PAGE_BYTES : f);
}
SYSTEM_CALL(munmap) { return unmap((char *)a, b); }
SYSTEM_CALL(mremap) { return remap((char *)a, b, c, (int)d, (char *)e); }
SYSTEM_CALL(mprotect) { return protect((char *)a, b, (int)c); }
SYSTEM_CALL(madvise) { return advise((char *)a, b, (int)c); }
SYSTEM_CALL(msync) { return check_mapped((char *)a, b); }

SYSTEM_CALL(mincore) {
  long error = check_mapped((char *)a, b);
  if (error)
    return error;
  __tine_note_fixed("machine");
  __tine_unpredictable("it asks which pages are in memory");
  __tine_fill((void *)c, 1, (size_t)(whole_pages((size_t)b) / PAGE_BYTES));
  return 0;
}

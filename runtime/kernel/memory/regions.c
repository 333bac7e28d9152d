// Regions, and their tables of pages.
#include "kernel/memory/memory.h"

// Larger regions lie apart from the engine's own objects, where their size costs nothing.
enum { LARGEST_OBJECT = 256 << 20 };
#define FIRST_LARGE_ADDRESS UINT64_C(0x210000000000)
#define LARGEST_REGION (UINT64_C(1) << 40)

static struct region *regions;

struct piece piece_at(uintptr_t address, size_t size) {
  for (struct region *region = regions; region; region = region->next) {
    size_t offset = address - (uintptr_t)region->start;
    if (offset < region->size)
      return (struct piece){region, offset, at_most(size, region->size - offset)};
  }
  for (const struct region *region = regions; region; region = region->next)
    size = at_most(size, (uintptr_t)region->start - address);
  return (struct piece){.size = size};
}

static struct page_table *table_of(const struct region *region) {
  return __tine_page_table(region->start);
}

struct mapping_run *run_at(struct piece piece) {
  struct mapping_run *run = table_of(piece.region)->runs;
  while (run->end <= piece.offset)
    run++;
  return run;
}

static bool are_alike(const struct mapping_run *a, const struct mapping_run *b) {
  return a->state == b->state && a->node == b->node && a->file_offset == b->file_offset &&
         a->is_shared == b->is_shared && a->is_read_only == b->is_read_only &&
         a->file_end == b->file_end && a->file_bytes == b->file_bytes;
}

// Adds the run up to that offset, unless the table has come that far.
static void extend(struct page_table *table, struct mapping_run run, uint64_t end) {
  struct mapping_run *last = table->count ? &table->runs[table->count - 1] : NULL;
  if (end <= (last ? last->end : 0))
    return;
  if (!last || !are_alike(last, &run))
    *(last = &table->runs[table->count++]) = run;
  last->end = end;
}

// The piece gets the model's state and, if it `replaces`, all the rest. It may lie past the table.
static void rewrite(struct piece piece, struct mapping_run model, bool replaces) {
  struct page_table *old = table_of(piece.region);
  size_t count = old ? (size_t)old->count : 0, end = piece.offset + piece.size;
  struct page_table *table = process_allocate(sizeof *table + (count + 2) * sizeof model);
  for (size_t i = 0; i < count; i++) {
    struct mapping_run run = old->runs[i], inside = replaces ? model : run;
    inside.state = model.state;
    extend(table, run, run.end < piece.offset ? run.end : piece.offset);
    extend(table, inside, run.end < end ? run.end : end);
    extend(table, run, run.end);
  }
  extend(table, model, end);
  __tine_set_page_table(piece.region->start, table);
  if (old)
    __tine_unmap(old);
}

void piece_protect(struct piece piece, enum mapping_page state) {
  if (!table_of(piece.region))
    rewrite((struct piece){piece.region, 0, piece.region->size}, anonymous_run(MAPPING_WRITABLE),
            true);
  rewrite(piece, anonymous_run(state), false);
}

static struct region *add_region(char *start, size_t size, bool is_fixed) {
  struct region *region = process_allocate(sizeof *region);
  *region = (struct region){regions, start, size, is_fixed};
  rewrite((struct piece){region, 0, size}, anonymous_run(MAPPING_ABSENT), true);
  return regions = region;
}

struct piece region_claim(uintptr_t address, size_t size) {
  struct region *below = piece_at(address - 1, 1).region;
  bool grows = below && below->is_fixed;
  if ((uint64_t)size + (grows ? below->size : 0) > LARGEST_REGION)
    __tine_unsupported("a mapping of over 1 TB");
  if (!grows)
    return (struct piece){add_region(__tine_map_at(address, size), size, true), 0, size};
  struct piece piece = {below, below->size, size};
  __tine_map_at((uintptr_t)below->start, below->size += size);
  rewrite(piece, anonymous_run(MAPPING_ABSENT), true);
  return piece;
}

struct region *region_new(size_t size) {
  static uint64_t next_large = FIRST_LARGE_ADDRESS;
  if (size <= LARGEST_OBJECT)
    return add_region(__tine_map(size, PAGE_BYTES), size, false);
  uint64_t address = next_large;
  if (IS_NARROW)
    __tine_unsupported("a mapping of over 256 MB in a 32-bit program");
  if (size <= LARGEST_REGION && !__tine_is_vacant((uintptr_t)address, size))
    __tine_unsupported("large mappings that fill the address space");
  next_large += size + LARGEST_OBJECT;
  return region_claim((uintptr_t)address, size).region;
}

// Copies a private run's part of its file, between two offsets in the region.
static void copy_in(const struct region *region, const struct mapping_run *run, uint64_t start,
                    uint64_t end) {
  struct page_table *table = table_of(region);
  uint64_t stored = run->node->stored - (uint64_t)run->file_offset; // the rest is zeros already
  if (start >= end || (int64_t)stored <= (int64_t)start)
    return;
  __tine_set_page_table(region->start, NULL);
  node_copy_out(run->node, run->file_offset + (int64_t)start, region->start + start,
                at_most(end - start, stored - start));
  __tine_set_page_table(region->start, table);
}

// Linux sends SIGBUS for a page that is wholly past the end of the file.
static void follow_file(const struct region *region, struct mapping_run *run, uint64_t start) {
  struct node *node = run->node;
  int64_t first = run->file_offset + (int64_t)start;
  uint64_t old_end = run->file_end < start ? start : run->file_end;
  size_t size = first < node->size ? at_most(whole_pages(node->size - first), run->end - start) : 0;
  run->file_end = start + size < run->end ? start + size : UINT64_MAX;
  if (run->is_shared && size) {
    node_reserve(node, first + size);
    __tine_share(node->bytes, SHARING_MAPPED);
    // It stores bytes without a call.
    size_t reach = at_most(node->size, first + size);
    node->stored = reach > node->stored ? reach : node->stored;
  } else if (!run->is_shared) {
    copy_in(region, run, old_end, start + size);
  }
}

static struct piece all_of(struct region *region) {
  return (struct piece){region, 0, region->size};
}

// The file's bytes may move until the last run has reserved its share.
static void update_mappings(struct node *node) {
  for (struct region *region = regions; region; region = region->next)
    RUNS_EACH (run, all_of(region))
      if (run->node == node)
        follow_file(region, run, run == table_of(region)->runs ? 0 : run[-1].end);
  for (struct region *region = regions; region; region = region->next)
    RUNS_EACH (run, all_of(region)) {
      if (run->node == node && run->is_shared)
        run->file_bytes = node->bytes ? node->bytes + run->file_offset : NULL;
      if (run->node == node)
        __tine_set_page_table(region->start, table_of(region));
    }
}

void piece_map(struct piece piece, struct mapping_run run) {
  __tine_discard(piece.region->start, piece.offset, piece.size);
  run.file_offset = run.node ? run.file_offset - (int64_t)piece.offset : 0;
  run.file_end = run.node ? piece.offset : UINT64_MAX;
  run.file_bytes = NULL;
  rewrite(piece, run, true);
  if (run.node) {
    node_load(run.node);
    run.node->update_mappings = update_mappings;
    update_mappings(run.node);
  }
}

void piece_reset(struct piece piece) {
  size_t start = piece.offset;
  RUNS_EACH (run, piece) {
    size_t end = at_most(run->end, piece.offset + piece.size);
    if (!run->is_shared)
      __tine_discard(piece.region->start, start, end - start);
    if (!run->is_shared && run->node)
      copy_in(piece.region, run, start, end);
    start = end;
  }
}

void piece_unmap(struct piece piece) {
  struct region *region = piece.region, **link = &regions;
  if (piece.size < region->size || region->is_fixed) {
    piece_map(piece, anonymous_run(MAPPING_UNMAPPED));
    if (region->is_fixed || table_of(region)->count > 1)
      return;
  }
  while (*link != region)
    link = &(*link)->next;
  *link = region->next;
  struct page_table *table = table_of(region);
  __tine_unmap(region->start);
  __tine_unmap(table);
  __tine_unmap(region);
}

// The process's address space. A region is one object of the engine's: it is what one mmap made,
// with whatever has since been mapped over parts of it. The engine checks each access against the
// region's table of pages, and passes it on to a file's own bytes where those are shared.
#pragma once
#include "kernel/files/files.h"

struct region {
  struct region *next; // NULL in one that only stands for a variable or a heap block
  char *start;
  size_t size;
  bool is_fixed; // its address was chosen for it, and it is never removed
};

// Whole pages of one region; or, with none, addresses between regions.
struct piece {
  struct region *region;
  size_t offset, size;
};

static inline bool is_unaligned(const void *address) {
  return (uintptr_t)address % PAGE_BYTES != 0;
}

static inline struct mapping_run anonymous_run(enum mapping_page state) {
  return (struct mapping_run){.file_end = UINT64_MAX, .state = state};
}

// The pieces of the addresses from `start`, in order.
#define PIECES_EACH(piece, start, length)                                                \
  for (size_t done_ = 0; done_ < (length);)                                              \
    for (struct piece piece = piece_at((start) + done_, (length) - done_); (piece).size; \
         done_ += (piece).size, (piece).size = 0)

// The runs that meet a piece of a region.
#define RUNS_EACH(run, piece) \
  for (struct mapping_run *run = run_at(piece); run; (run) = run_after(piece, run))

// regions.c

// The first piece of those addresses.
struct piece piece_at(uintptr_t address, size_t size) KERNEL(piece_at);
struct mapping_run *run_at(struct piece piece) KERNEL(run_at);

static inline struct mapping_run *run_after(struct piece piece, struct mapping_run *run) {
  return run->end < piece.offset + piece.size ? run + 1 : NULL;
}

// A new region, in which nothing is mapped yet.
struct region *region_new(size_t size) KERNEL(region_new);
// Makes such addresses, which are vacant, part of a region.
struct piece region_claim(uintptr_t address, size_t size) KERNEL(region_claim);
// Gives the piece zeros or a file's bytes. The run's `file_offset` is that of the piece.
void piece_map(struct piece piece, struct mapping_run run) KERNEL(piece_map);
void piece_protect(struct piece piece, enum mapping_page state) KERNEL(piece_protect);
// Its private pages get what they had when they were mapped.
void piece_reset(struct piece piece) KERNEL(piece_reset);
// The region goes once nothing is left of it.
void piece_unmap(struct piece piece) KERNEL(piece_unmap);

// mappings.c

// All of it, anywhere.
long map_shared_node(struct node *node, bool writes) KERNEL(map_shared_node);

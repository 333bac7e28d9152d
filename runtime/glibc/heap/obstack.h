// The layout of an obstack. Programs have glibc's header, whose macros do most of the work.
#pragma once

struct obstack_chunk {
  char *limit;
  struct obstack_chunk *previous;
  char contents[];
};

struct obstack {
  long chunk_size;
  struct obstack_chunk *chunk;
  char *object_base, *next_free, *chunk_limit;
  void *temporary;
  int alignment_mask;
  void *chunkfun, *freefun; // these take `extra_arg` first if `use_extra_arg`
  void *extra_arg;
  unsigned use_extra_arg : 1, maybe_empty_object : 1, alloc_failed : 1;
};

// Moves the growing object to a chunk with room for `length` more bytes.
void _obstack_newchunk(struct obstack *stack, int length);

#include "features/fuzz/mutants.h"

#include "exec/builtins/builtin.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "exec/tracing/waypoints.h"
#include "features/concolic/seeds.h"
#include "features/driver/promise.h"
#include "kernel/tables.h"

#include <string.h>

enum { MOST_MISMATCHES = 16, MOST_UNSET_USES = 64 };

typedef VECTOR(uint64_t) origin_vector;

static bool note_mismatch(struct exec *exec) {
  struct mutants *mutants = mutants_of(exec);
  if (!is_watched_by(exec, FEATURE_mutants) || mutants->mismatches.count == MOST_MISMATCHES)
    return true;
  struct value a = *exec_operand(exec, exec->at->a), b = *exec_operand(exec, exec->at->b);
  if (!(a.tag | b.tag) && a.bits != b.bits)
    VECTOR_PUSH(mutants->mismatches,
                (struct edge_operands){exec->edges.firsts[exec_index(exec, exec->at)] + 1,
                                       {a.bits, b.bits}});
  return true;
}

// The copy knows nothing of the first call's inputs.
static bool keep_second_call(struct exec *exec, const struct block *block, const char *name) {
  (void)block;
  struct mutants *mutants = mutants_of(exec);
  if (!mutants->calls_again || !seeding_of(exec, exec->state)->inputs_made ||
      strcmp(name, FUZZ_SIZE) != 0)
    return true;
  struct state *copy = mutants->second_call = exec_copy(exec, exec->state);
  log_release(exec->pool, copy->past.log);
  copy->past = (struct past){.serials = copy->past.serials};
  *seeding_of(exec, copy) = (struct seeding){0};
  return exec_end(exec, ENDING_DROPPED);
}

static void list_object(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  const struct object *object = leaf;
  if (!object->dead && !object_has_chain(object))
    VECTOR_PUSH(*(origin_vector *)context, object->origin);
}

static void set_all_bytes(struct exec *exec, struct object *object) {
  object_close_windows(&exec->pager, object);
  object->zeroed = true;
  for (uint64_t page = 0; (page = tree_next(&object->pages, page)) != UINT64_MAX; page++)
    for (uint64_t at = page << PAGE_BITS; at < min_u64((page + 1) << PAGE_BITS, object->size); at++)
      if (page_states(page_stored(&exec->pager, object, at))[at % PAGE_BYTES] == BYTE_UNSET)
        object_write_bytes(&exec->pager, object, at, &(uint8_t){0}, 1);
}

// A loop over unset bytes is slow, and has nothing more to tell. They read as zeros anyway.
static bool tire_of_unset(struct exec *exec, term_t is_unset) {
  (void)is_unset;
  if (++mutants_of(exec)->unset_uses % MOST_UNSET_USES || keeper_of(exec)) // a promise is unset too
    return true;
  origin_vector origins = {0};
  struct frame *frame = exec->thread->frame;
  for (struct value *value = frame->registers;
       value != frame->registers + frame->function->registers; value++)
    if (value_has_unset(*value))
      *value = value_from(exec->terms, value->term, TERM_NONE, value_origin(*value));
  for (enum zone zone = ZONE_HEAP; zone <= ZONE_STACK; zone++)
    tree_visit(&exec->state->memory.zones[zone].objects,
               &(struct tree_visitor){list_object, &origins, NULL});
  VECTOR_EACH (origin, origins)
    set_all_bytes(exec, memory_own(exec->pool, &exec->state->memory, *origin));
  VECTOR_FREE(origins);
  return true;
}

static bool start(struct exec *exec) { return exec->options.counts_edges; }

static bool builtin_mutation_seed(struct exec *exec) {
  mutants_of(exec)->has_mutator = true;
  return give(exec, value_word(mutants_of(exec)->seed));
}

// Reads as many of the block's bytes as the argument says.
static bool take_bytes(struct exec *exec, struct block *block, uint32_t size_index,
                       enum access_kind kind) {
  byte_vector *bytes = &mutants_of(exec)->bytes;
  if (!block_check(exec, exec_argument(exec, 0), exec_argument(exec, size_index), kind, block))
    return false;
  bytes->count = 0;
  for (uint64_t i = 0; i < min_u64(concrete_argument(exec, 1), block->least); i++) {
    struct value byte = object_read(&exec->pager, block->object, block->offset + i, 1);
    VECTOR_PUSH(*bytes, value_is_term(byte) ? 0 : (uint8_t)byte.bits);
  }
  return true;
}

static bool builtin_mutate(struct exec *exec) {
  struct mutants *mutants = mutants_of(exec);
  struct block block;
  if (!take_bytes(exec, &block, 2, ACCESS_WRITE))
    return false;
  if (block.object && mutants->seed) {
    mutants->mutate(mutants->context, &mutants->bytes, block.least, concrete_argument(exec, 3));
    object_write_bytes(&exec->pager, own_object(exec, block.object), block.offset,
                       mutants->bytes.at, mutants->bytes.count);
  }
  return give(exec, value_word(mutants->bytes.count));
}

static bool builtin_mutated(struct exec *exec) {
  struct block block;
  if (!take_bytes(exec, &block, 1, ACCESS_READ))
    return false;
  mutants_of(exec)->seed = 0;
  return exec_end(exec, ENDING_DROPPED);
}

static void free_own(struct exec *exec) {
  VECTOR_FREE(mutants_of(exec)->mismatches);
  VECTOR_FREE(mutants_of(exec)->bytes);
}

static const struct builtin builtins[] = {
    BUILTIN(mutation_seed),
    BUILTIN(mutate),
    BUILTIN(mutated),
    {0},
};

const struct feature mutants_feature = {
    .name = "mutants",
    .size = sizeof(struct mutants),
    .free = free_own,
    .start = start,
    .on = {.arrives = note_mismatch, .input_asked = keep_second_call, .unset_used = tire_of_unset},
    .builtins = builtins,
};

#include "exec/jit/translate/blocks.h"

#include <string.h>

enum { UNSEEN = NO_BLOCK - 1, SEEN = NO_BLOCK - 2 }; // in `numbers`, until the order is known

static int compare_numbers(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void add_successors(const struct exec *exec, uint32_t instruction, u32_vector *successors) {
  size_t kept = successors->count;
  if (is_compilable(exec, instruction))
    flow_successors(exec->program, instruction, successors);
  for (size_t i = kept; i < successors->count; i++)
    if (is_compilable(exec, successors->at[i]))
      successors->at[kept++] = successors->at[i];
  successors->count = kept;
}

static void mark_starts(struct exec *exec, const struct function *function,
                        struct basic_blocks *blocks) {
  uint32_t *numbers = blocks->numbers;
  u32_vector *next = &exec->analysis.stack;
  memset(numbers, 0xff, (function->end - function->entry + 1) * sizeof *numbers);
  numbers[0] = numbers[function->end - function->entry] = UNSEEN;
  for (uint32_t i = function->entry; i < function->end; i++) {
    enum opcode op = exec->program->code.at[i].op;
    if (op < OP_JUMP || op == OP_CALL || op == OP_BUILTIN)
      continue;
    next->count = 0;
    flow_successors(exec->program, i, next);
    numbers[i + 1 - function->entry] = UNSEEN;
    VECTOR_EACH (target, *next) {
      blocks->returns_to_start |= *target == function->entry;
      if (is_compilable(exec, i))
        numbers[*target - function->entry] = UNSEEN;
    }
  }
  numbers[function->end - function->entry] = SEEN;
}

// A search that takes the last successor first, so that the order stays close to the source's.
static void put_in_order(struct exec *exec, const struct function *function, uint32_t also,
                         struct basic_blocks *blocks) {
  const uint32_t is_done = 1U << 31;
  uint32_t *numbers = blocks->numbers;
  u32_vector stack = {0}, finished = {0};
  VECTOR_PUSH(stack, also);
  VECTOR_PUSH(stack, function->entry);
  while (stack.count) {
    uint32_t first = VECTOR_POP(stack), end = first + 1;
    if (first & is_done) {
      VECTOR_PUSH(finished, first - is_done);
    } else if (numbers[first - function->entry] == UNSEEN) {
      numbers[first - function->entry] = SEEN;
      while (numbers[end - function->entry] == NO_BLOCK)
        end++;
      VECTOR_PUSH(stack, first | is_done);
      size_t count = stack.count;
      add_successors(exec, end - 1, &stack);
      qsort(stack.at + count, stack.count - count, sizeof *stack.at, compare_numbers);
    }
  }
  while (finished.count) {
    struct basic_block block = {.first = VECTOR_POP(finished), .loop = NO_BLOCK, .outer = NO_BLOCK};
    for (block.end = block.first + 1; numbers[block.end - function->entry] == NO_BLOCK;)
      block.end++;
    numbers[block.first - function->entry] = (uint32_t)blocks->list.count;
    VECTOR_PUSH(blocks->list, block);
  }
  for (uint32_t i = 0; i <= function->end - function->entry; i++)
    numbers[i] = numbers[i] >= SEEN ? NO_BLOCK : numbers[i];
  VECTOR_FREE(stack);
  VECTOR_FREE(finished);
}

// Goes backwards from the jumps to the head. `seen` holds 1 + the head that last reached a block.
static void fill_loop(struct basic_blocks *blocks, const u32_vector *predecessors, uint32_t head,
                      uint32_t *seen, u32_vector *stack) {
  struct basic_block *all = blocks->list.at;
  stack->count = 0;
  VECTOR_EACH (from, predecessors[head])
    if (*from >= head)
      VECTOR_PUSH(*stack, *from);
  if (stack->count) {
    all[head].loop = all[head].last = head;
    seen[head] = head + 1;
  }
  while (stack->count) {
    uint32_t block = VECTOR_POP(*stack);
    if (block < head)
      blocks->has_irreducible_loop = all[head].is_irreducible = true;
    if (block < head || seen[block] == head + 1)
      continue;
    seen[block] = head + 1;
    all[head].last = (uint32_t)max_u64(all[head].last, block);
    if (all[block].loop == NO_BLOCK)
      all[block].loop = head;
    else if (all[block].loop == block && all[block].outer == NO_BLOCK)
      all[block].outer = head;
    VECTOR_EACH (from, predecessors[block])
      VECTOR_PUSH(*stack, *from);
  }
}

static void find_loops(struct exec *exec, const struct function *function,
                       struct basic_blocks *blocks) {
  uint32_t count = (uint32_t)blocks->list.count, *seen = xcalloc(count, sizeof *seen);
  u32_vector *predecessors = xcalloc(count, sizeof *predecessors);
  for (uint32_t from = 0; from < count; from++) {
    exec->analysis.stack.count = 0;
    add_successors(exec, blocks->list.at[from].end - 1, &exec->analysis.stack);
    VECTOR_EACH (target, exec->analysis.stack)
      if (*target < function->end)
        VECTOR_PUSH(predecessors[blocks->numbers[*target - function->entry]], from);
  }
  for (uint32_t head = count; head--;)
    fill_loop(blocks, predecessors, head, seen, &exec->analysis.stack);
  while (count--)
    VECTOR_FREE(predecessors[count]);
  free(predecessors);
  free(seen);
}

struct basic_blocks basic_blocks_find(struct exec *exec, const struct function *function,
                                      uint32_t also) {
  struct basic_blocks blocks = {
      .numbers = xmalloc((function->end - function->entry + 1) * sizeof(uint32_t))};
  mark_starts(exec, function, &blocks);
  blocks.numbers[also - function->entry] = UNSEEN;
  put_in_order(exec, function, also, &blocks);
  find_loops(exec, function, &blocks);
  return blocks;
}

void basic_blocks_free(struct basic_blocks *blocks) {
  VECTOR_FREE(blocks->list);
  free(blocks->numbers);
}

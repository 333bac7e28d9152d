#include "report/stack.h"

#include <string.h>

static bool folds_into(const struct stack_entry *first, const struct stack_entry *next) {
  if (first->in_runtime || next->in_runtime)
    return first->in_runtime && next->in_runtime;
  return first->place.line == next->place.line &&
         strcmp(first->place.function, next->place.function) == 0;
}

struct folded_stack stack_fold(const struct finding_record *finding, size_t max_frames) {
  struct folded_stack stack = {.left_out = finding->stack_count};
  while (stack.left_out && finding->stack[stack.left_out - 1].in_runtime)
    stack.left_out--;
  for (const struct stack_entry *at = finding->stack;
       stack.left_out && stack.frames.count < max_frames;) {
    size_t count = 1;
    while (count < stack.left_out && folds_into(at, &at[count]))
      count++;
    VECTOR_PUSH(stack.frames, at->in_runtime ? (struct folded_frame){&at[count - 1], 1}
                                             : (struct folded_frame){at, count});
    at += count;
    stack.left_out -= count;
  }
  return stack;
}

#include "exec/tracing/call_path.h"

#include "exec/executor.h"
#include "exec/jit/jit.h"

// Beyond this many, a new chain of calls counts as its caller's.
enum { MAX_CALL_PATHS = 1 << 18 };
// Recursion through more calls than this is not folded, since each new path looks for it.
enum { LONGEST_CYCLE = 256 };

void call_paths_start(struct exec *exec) {
  VECTOR_PUSH(exec->call_paths, (struct call_path){0});           // none
  VECTOR_PUSH(exec->call_paths, (struct call_path){.folded = 1}); // the start function's
}

void call_paths_free(struct call_paths *paths) {
  VECTOR_FREE(*paths);
  map_free(&paths->children);
}

// A new one is not yet folded.
static uint32_t intern_path(struct exec *exec, uint32_t parent, uint32_t call) {
  struct call_paths *paths = &exec->call_paths;
  uint32_t *first = paths->at[parent].first_children, *end = first + FIRST_CHILDREN;
  for (; first < end && *first; first++)
    if (paths->at[*first].call == call)
      return *first;
  uint64_t key = (uint64_t)parent << 32 | call;
  uint32_t child = first == end ? (uint32_t)map_get(&paths->children, key) : 0;
  if (child || paths->count == MAX_CALL_PATHS)
    return child ? child : parent;
  if (first == end)
    map_put(&paths->children, key, paths->count);
  else
    *first = (uint32_t)paths->count;
  VECTOR_PUSH(*paths, (struct call_path){.parent = parent, .call = call});
  return (uint32_t)paths->count - 1;
}

uint32_t child_path(struct exec *exec, uint32_t parent, uint32_t call) {
  uint32_t child = intern_path(exec, parent, call);
  if (exec->call_paths.at[child].folded)
    return child;
  uint32_t base = exec->call_paths.at[parent].folded, folded = base;
  for (unsigned calls = 1; folded && exec->call_paths.at[folded].call != call; calls++)
    folded = calls < LONGEST_CYCLE ? exec->call_paths.at[folded].parent : 0;
  folded = folded ? folded : intern_path(exec, base, call);
  exec->call_paths.at[child].folded = exec->call_paths.at[folded].folded = folded;
  return child;
}

uint32_t current_call_path(struct exec *exec) {
  return exec->machine.top ? compiled_call_path(exec) : frame_call_path(exec, exec->thread->frame);
}

uint32_t frame_call_path(struct exec *exec, struct frame *frame) {
  struct frame *callee = NULL;
  // Goes down to a frame that knows its path, turning the links round to find the way back.
  while (!frame->call_path) {
    struct frame *caller = frame->caller;
    frame->caller = callee;
    callee = frame;
    frame = caller;
  }
  while (callee) {
    struct frame *next = callee->caller;
    callee->caller = frame;
    callee->call_path = child_path(exec, frame->call_path, exec_index(exec, callee->call));
    frame = callee;
    callee = next;
  }
  return frame->call_path;
}

uint32_t exec_caller_path(const struct exec *exec, uint32_t call_path) {
  return exec->call_paths.at[call_path].parent;
}

uint32_t exec_call_of(const struct exec *exec, uint32_t call_path) {
  return exec->call_paths.at[call_path].call;
}

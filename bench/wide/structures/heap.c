// A binary heap pops symbolic priorities in order.
#include <klee/klee.h>

enum { COUNT = 5 };
static int heap[COUNT], size;

static void push(int value) {
  int at = size++;
  for (; at && heap[(at - 1) / 2] > value; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = value;
}

static int pop(void) {
  int top = heap[0], last = heap[--size], at = 0;
  for (int child = 1; child < size; at = child, child = 2 * at + 1) {
    if (child + 1 < size && heap[child + 1] < heap[child])
      child++;
    if (last <= heap[child])
      break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return top;
}

int main(void) {
  int values[COUNT];
  klee_make_symbolic(values, sizeof values, "values");
  for (int i = 0; i < COUNT; i++)
    push(values[i]);
  for (int previous = pop(); size;) {
    int next = pop();
    klee_assert(previous <= next);
    previous = next;
  }
  return 0;
}

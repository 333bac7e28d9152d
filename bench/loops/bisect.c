// Binary search for a symbolic key in a symbolic prefix of a table.
#include <tine.h>

enum { SIZE = 10 };

int main(void) {
  int squares[SIZE];
  for (int i = 0; i < SIZE; i++)
    squares[i] = i * i;
  int count = tine_range(1, SIZE + 1, "count"), key = tine_int("key");
  int low = 0, high = count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (squares[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < count)
    tine_assert(squares[low] >= key);
  return 0;
}

// A pointer that is placed in .init_array runs before main.
#include <stdlib.h>
static int *table;
static int storage[4];
static void start(void) { table = storage; }
__attribute__((section(".init_array"), used)) static void (*entry)(void) = start;
int main(void) { return table[0]; }

// A state whose buffer holds other input is not taken for an earlier one that knew more of it.
// options: --mmio 0x40011000:4
#include <assert.h>
#include <string.h>

#define DATA (*(volatile char *)0x40011000u)

static char word[3];

int main(void) {
  for (int turn = 0;; turn += turn < 2) {
    char first = DATA, second = DATA;
    if (turn == 2 && DATA)
      assert(strcmp(word, "ok") != 0); // finding: assertion
    if (word[0] == 'x' || first != 'o' || second != 'k') {
      word[0] = first;
      word[1] = second;
    }
  }
}

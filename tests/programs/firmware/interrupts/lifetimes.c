// A handler uses a block between its release and the clearing of its pointer, and a local after its
// function has returned. It gets to them through a callback.
// options: --interrupt dispatch --max-interrupts 1
#include <stdlib.h>
#include <string.h>

static void (*volatile callback)(void);
static char *volatile block, *volatile local;

void dispatch(void) {
  if (callback)
    callback();
}

static void complete(void) {
  if (block)
    *block = 1; // finding: use-after-free
  if (local)
    *local = 1; // finding: use-after-return
}

static void start_transfer(void) {
  char buffer[4];
  local = buffer;
}

int main(void) {
  callback = complete;
  block = malloc(4);
  strcpy(block, "abc");
  free(block);
  block = NULL;
  start_transfer();
  for (;;) {
  }
}

// A command from the input gets the stand-in, also when its test is replayed in the engine.
#include "../family.h"

int main(void) {
  char command[2] = {(char)tine_range(0, 2, "command")};
  system(command);
  if (system(command))
    abort(); // finding: abort
}

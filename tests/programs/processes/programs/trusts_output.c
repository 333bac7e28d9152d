// Another program may print anything.
#include "../family.h"

int main(void) {
  FILE *output = popen("uname -a | head", "r");
  char line[64], name[16];
  if (fgets(line, sizeof line, output))
    strcpy(name, line); // finding: out-of-bounds
  pclose(output);
}

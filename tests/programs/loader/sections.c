// The variables of a section lie side by side between its start and its stop.
// variants: -O0 | -m32
// with: sections.part.c
#include "sections.h"
#include <stdio.h>
#include <tine.h>

COMMAND(first, 1);
COMMAND(second, 2);
__attribute__((section("bytes"), used)) static const char one = 1;
__attribute__((section("bytes"), used)) static const int two = 2;

extern struct command __start_commands[], __stop_commands[];
extern const char __start_bytes, __stop_bytes;
extern char __start_absent[] __attribute__((weak)), __stop_absent[] __attribute__((weak));

int main(void) {
  second.number += 10;
  for (struct command *command = __start_commands; command < __stop_commands; command++)
    printf("%s %d %d\n", command->name, command->number, command == &second);
  for (const char *byte = &__start_bytes; byte != &__stop_bytes; byte++)
    printf("%d", *byte);
  printf(" %td %td\n", __stop_commands - __start_commands, __stop_absent - __start_absent);
  return tine_range(0, 2, "past") ? __stop_commands->number : 0; // finding: out-of-bounds
}

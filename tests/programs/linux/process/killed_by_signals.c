// A signal that kills the program as a crash does is a finding.
#include <signal.h>
#include <tine.h>
#include <unistd.h>

int main(void) {
  int ends[2];
  int choice = tine_range(0, 3, "choice");
  if (choice == 2)
    return raise(SIGPIPE); // on purpose, as `tail` does
  if (choice)
    return raise(SIGSEGV); // finding: abort
  if (pipe(ends) || close(ends[0]))
    return 1;
  return write(ends[1], "x", 1) != 1; // finding: abort
}

#include <signal.h>
#include <unistd.h>

static void quit(int number) { _exit(number); }

int main(int argc, char **argv) {
  signal(SIGSEGV, quit);
  return argv[argc][0]; // finding: null-dereference
}

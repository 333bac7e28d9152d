// Two processes count in a shared mapping with no lock.
#include <assert.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  int *count = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child = fork();
  ++*count;
  if (!child)
    return 0;
  wait(NULL);
  assert(*count == 2); // finding: assertion
}

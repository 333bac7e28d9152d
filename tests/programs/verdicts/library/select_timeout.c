// On Linux, select stores the time that is left.
#include <assert.h>
#include <sys/select.h>
int main(void) {
  struct timeval left = {0, 1000};
  while (left.tv_sec || left.tv_usec)
    select(0, 0, 0, 0, &left);
  return 0;
}

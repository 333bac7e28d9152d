// A System V semaphore guards a count in shared memory, unless the input says otherwise.
#include "../family.h"
#include <sys/sem.h>
#include <sys/shm.h>

int main(void) {
  int locks = tine_range(0, 2, "locks"), segment = shmget(IPC_PRIVATE, sizeof(int), 0600);
  int guard = semget(IPC_PRIVATE, 1, 0600), *count = shmat(segment, NULL, 0);
  assert(!semctl(guard, 0, SETVAL, 2 - locks) && !shmctl(segment, IPC_RMID, NULL));
  pid_t child = fork();
  assert(!semop(guard, &(struct sembuf){0, -1, 0}, 1));
  int seen = *count;
  *count = seen + 1;
  assert(!semop(guard, &(struct sembuf){0, 1, 0}, 1));
  if (!child)
    _exit(shmdt(count));
  assert(!status_of(child) && !semctl(guard, 0, IPC_RMID));
  assert(!locks || *count == 2);
  assert(*count == 2); // finding: assertion
}

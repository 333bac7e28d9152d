// Identical threads, and ways to tell which went first. Each fails only if the later one did.
// options: --enable=symmetry,state-cache
// variants: -DRESULT | -DSELF | -DBETWEEN_JOINS | -DJOINS_ONE | -DOWN_HANDLE | -DNAME | -DLOCAL
// variants: -DTHREAD_LOCAL | -DJOINED_BY_ANOTHER
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock;
static pthread_t threads[2], winner;
static int turns, ended, *first_local;
static _Thread_local int ticket;
static char winners_name[16];

static void *compete(void *unused) {
  int fails = 0;
#if defined LOCAL || defined THREAD_LOCAL
  // Both are then in the same state, but for the address that one has left or its own variable.
  int local = 0;
  pthread_mutex_lock(&lock);
#ifdef LOCAL
  first_local = first_local ? first_local : &local;
#else
  ticket = ended++;
#endif
  pthread_mutex_unlock(&lock);
#endif
  pthread_mutex_lock(&lock);
  long turn = turns++;
#if defined SELF || defined OWN_HANDLE
  winner = turn ? winner : pthread_self();
#elif defined NAME
  if (!turn)
    pthread_getname_np(pthread_self(), winners_name, sizeof winners_name);
#elif defined LOCAL
  fails = !turn && first_local != &local;
#elif defined THREAD_LOCAL
  fails = !turn && ticket;
#endif
#ifdef OWN_HANDLE
  fails = !turn && pthread_equal(winner, threads[1]);
#endif
  ended += 10 + 1000 * fails;
  pthread_mutex_unlock(&lock);
#ifdef RESULT
  return (void *)turn;
#endif
  return unused;
}

// Notes if the second thread has ended before the first has had its turn.
static void *join_second(void *unused) {
  pthread_join(threads[1], NULL);
  pthread_mutex_lock(&lock);
  ended += turns == 1 ? 1000 : 0;
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  void *result = NULL;
  pthread_mutex_lock(&lock);
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, compete, NULL);
#ifdef NAME
  pthread_setname_np(threads[0], "first");
  pthread_setname_np(threads[1], "second");
#endif
  pthread_mutex_unlock(&lock);
#if defined BETWEEN_JOINS
  join_second(NULL);
  pthread_join(threads[0], NULL);
#elif defined JOINS_ONE
  pthread_detach(threads[0]);
  join_second(NULL);
#elif defined JOINED_BY_ANOTHER
  pthread_t joiner;
  pthread_create(&joiner, NULL, join_second, NULL);
  pthread_join(joiner, NULL);
  pthread_join(threads[0], NULL);
#else
  pthread_join(threads[1], NULL);
#ifdef RESULT
  pthread_join(threads[0], &result);
#else
  pthread_join(threads[0], NULL);
#endif
#endif
  pthread_mutex_lock(&lock);
  int fails = ended >= 1000 || result || winner == threads[1] || !strcmp(winners_name, "second");
  assert(!fails); // finding: assertion
  pthread_mutex_unlock(&lock);
}

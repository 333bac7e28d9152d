// The pool of worker processes: messages, deaths, limits, stopping, and the end of the parent.
#include "base/system/process_pool.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { TASKS = 9, JOBS = 3, LARGE = 3 << 20 };

static enum pool_event await(struct process_pool *pool, size_t *slot, byte_vector *message) {
  enum pool_event event;
  while ((event = process_pool_receive(pool, 1, slot, message)) == POOL_NOTHING) {
  }
  return event;
}

static void start_echo(struct process_pool *pool, size_t slot) {
  assert_true(process_pool_fork(pool, slot, &(struct error){""}));
  if (!pool->is_worker)
    return;
  for (byte_vector message = {0}; await(pool, &slot, &message) == POOL_MESSAGE;)
    process_pool_send(pool, 0, message.at, message.count);
  _Exit(0);
}

static void assert_no_child(void) {
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
  assert_int_equal(errno, ECHILD);
}

// They are far more than a socket holds, and all are sent before any reply is read.
static void messages_arrive_whole_and_in_order(void **unused) {
  (void)unused;
  static const size_t sizes[] = {1, LARGE, 0, 70000, LARGE};
  struct process_pool pool = process_pool_make(JOBS);
  uint8_t *bytes = xmalloc(LARGE + JOBS);
  for (size_t i = 0; i < LARGE + JOBS; i++)
    bytes[i] = (uint8_t)(i % 251);
  for (size_t slot = 0; slot < JOBS; slot++) {
    start_echo(&pool, slot);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
      process_pool_send(&pool, slot, bytes + slot, sizes[i]);
  }
  byte_vector reply = {0};
  size_t replies[JOBS] = {0}, slot = 0;
  for (size_t i = 0; i < JOBS * COUNT_OF(sizes); i++) {
    assert_int_equal(await(&pool, &slot, &reply), POOL_MESSAGE);
    assert_int_equal(reply.count, sizes[replies[slot]++]);
    assert_memory_equal(reply.at, bytes + slot, reply.count);
  }
  process_pool_free(&pool);
  assert_no_child();
  VECTOR_FREE(reply);
  free(bytes);
}

static void a_death_empties_its_slot_for_another_worker(void **unused) {
  (void)unused;
  struct process_pool pool = process_pool_make(2);
  byte_vector reply = {0};
  size_t slot = 0;
  start_echo(&pool, 1);
  start_echo(&pool, 0);
  process_pool_signal(&pool, 1, SIGKILL);
  assert_int_equal(await(&pool, &slot, &reply), POOL_DEATH);
  assert_int_equal(slot, 1);
  process_pool_signal(&pool, 1, SIGKILL);
  process_pool_send(&pool, 1, "lost", 4);
  start_echo(&pool, 1);
  process_pool_send(&pool, 1, "x", 1);
  assert_int_equal(await(&pool, &slot, &reply), POOL_MESSAGE);
  assert_int_equal(slot, 1);
  assert_int_equal(reply.count, 1);
  process_pool_free(&pool);
  assert_no_child();
  VECTOR_FREE(reply);
}

struct record {
  enum { SQUARES, DIES_IF_ODD, HANGS, HANGS_BUT_FIRST } behaviour;
  atomic_int stop;
  size_t refused;     // the task whose end lets no other start
  int results[TASKS]; // -1 for a failure
  int started;        // a descriptor that is told of each start, or 0
};

static sigset_t stop_signal(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGTERM);
  return set;
}

static void run(void *context, size_t task, void *result) {
  const struct record *record = context;
  sigset_t stop = stop_signal();
  if (record->started && write(record->started, "", 1) != 1)
    _Exit(1);
  if (record->behaviour == DIES_IF_ODD && task % 2)
    raise(SIGKILL);
  if (record->behaviour == HANGS || (record->behaviour == HANGS_BUT_FIRST && task))
    sigwait(&stop, &(int){0});
  *(int *)result += (int)(task * task + 1);
}

static bool finish(void *context, size_t task, double seconds, const void *result,
                   const char *failure) {
  struct record *record = context;
  assert_true(seconds >= 0 && (result || *failure));
  assert_int_equal(record->results[task], 0);
  record->results[task] = result ? *(const int *)result : -1;
  record->stop = record->behaviour == HANGS_BUT_FIRST;
  return !task || task != record->refused;
}

static size_t run_tasks(struct record *record, size_t jobs, double max_seconds) {
  size_t started = process_pool_run(&(struct tasks){TASKS, jobs, sizeof(int), max_seconds,
                                                    &record->stop, record, run, finish, NULL});
  assert_no_child();
  return started;
}

static void a_task_that_dies_stops_no_other(void **unused) {
  (void)unused;
  for (size_t jobs = 1; jobs < TASKS + JOBS; jobs += JOBS) {
    struct record record = {.behaviour = DIES_IF_ODD};
    assert_int_equal(run_tasks(&record, jobs, 0), TASKS);
    for (int task = 0; task < TASKS; task++)
      assert_int_equal(record.results[task], task % 2 ? -1 : task * task + 1);
  }
}

static void a_refusal_lets_no_other_task_start(void **unused) {
  (void)unused;
  assert_int_equal(run_tasks(&(struct record){.refused = 2}, 1, 0), 3);
}

static void a_task_is_killed_at_its_limit(void **unused) {
  (void)unused;
  struct record record = {.behaviour = HANGS};
  assert_int_equal(run_tasks(&record, TASKS, 0.01), TASKS);
  for (size_t task = 0; task < TASKS; task++)
    assert_int_equal(record.results[task], -1);
}

static void a_stop_lets_running_tasks_wind_up(void **unused) {
  (void)unused;
  struct record record = {.behaviour = HANGS_BUT_FIRST};
  assert_int_equal(run_tasks(&record, JOBS, 0), JOBS);
  for (int task = 0; task < TASKS; task++)
    assert_int_equal(record.results[task], task < JOBS ? task * task + 1 : 0);
}

// The orphans become this process's children, so a wait for one that lived on would not return.
static void no_worker_outlives_a_killed_parent(void **unused) {
  (void)unused;
  int ends[2], status = 0;
  assert_int_equal(pipe(ends), 0);
  assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  pid_t parent = fork();
  if (!parent) {
    struct process_pool pool = process_pool_make(1);
    if (process_pool_fork(&pool, 0, &(struct error){""}) && pool.is_worker &&
        write(ends[1], "", 1) == 1)
      pause();
    _Exit((int)run_tasks(&(struct record){.behaviour = HANGS, .started = ends[1]}, JOBS, 0));
  }
  for (size_t i = 0; i < JOBS + 1; i++)
    assert_int_equal(read(ends[0], &(char){0}, 1), 1);
  kill(parent, SIGKILL);
  size_t killed = 0, wound_up = 0;
  while (wait(&status) > 0)
    WIFSIGNALED(status) ? killed++ : wound_up++;
  assert_int_equal(killed, 2);
  assert_int_equal(wound_up, JOBS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(messages_arrive_whole_and_in_order),
      cmocka_unit_test(a_death_empties_its_slot_for_another_worker),
      cmocka_unit_test(a_task_that_dies_stops_no_other),
      cmocka_unit_test(a_refusal_lets_no_other_task_start),
      cmocka_unit_test(a_task_is_killed_at_its_limit),
      cmocka_unit_test(a_stop_lets_running_tasks_wind_up),
      cmocka_unit_test(no_worker_outlives_a_killed_parent),
  };
  // It stays pending until a task waits for it.
  sigset_t stop = stop_signal();
  sigprocmask(SIG_BLOCK, &stop, NULL);
  return cmocka_run_group_tests(tests, NULL, NULL);
}

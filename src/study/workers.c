// A thread for each job, which spends its time waiting for a child. The caller's draws the bar.
#include "study/workers.h"

#include "base/system/clock.h"

#include <assert.h>
#include <pthread.h>
#include <time.h>

enum { BAR_COLUMNS = 30, PLAIN_INTERVAL_SECONDS = 10, REDRAW_SECONDS = 1 };

struct worker_pool {
  const struct work *work;
  pthread_mutex_t lock; // for all below, and the terminal
  pthread_cond_t changed;
  size_t next, done, failed, working;
  bool ended;
  double started, printed;
};

char *duration_text(double seconds) {
  if (seconds < 120)
    return xformat("%.0fs", seconds);
  return seconds < 7200 ? xformat("%.0fmin", seconds / 60) : xformat("%.1fh", seconds / 3600);
}

static void *serve(void *context) {
  struct worker_pool *worker_pool = context;
  const struct work *work = worker_pool->work;
  pthread_mutex_lock(&worker_pool->lock);
  while (worker_pool->next < work->count && !worker_pool->ended && !*work->stop) {
    size_t task = worker_pool->next++;
    pthread_mutex_unlock(&worker_pool->lock);
    struct measurement measurement = work->run(work->context, task);
    pthread_mutex_lock(&worker_pool->lock);
    if (measurement.state == MEASUREMENT_PENDING)
      continue;
    worker_pool->ended |= !work->finish(work->context, task, &measurement);
    worker_pool->done++;
    worker_pool->failed += measurement.state == MEASUREMENT_FAILED;
    pthread_cond_signal(&worker_pool->changed);
  }
  worker_pool->working--;
  pthread_cond_signal(&worker_pool->changed);
  pthread_mutex_unlock(&worker_pool->lock);
  return NULL;
}

static void show_progress(struct worker_pool *worker_pool) {
  static const char full[] = "##############################";
  static_assert(sizeof full == BAR_COLUMNS + 1, "one mark for each column");
  const struct work *work = worker_pool->work;
  double now = clock_seconds();
  if (!work->terminal ||
      (!work->terminal->interactive && now < worker_pool->printed + PLAIN_INTERVAL_SECONDS))
    return;
  worker_pool->printed = now;
  size_t done = work->done_before + worker_pool->done, total = work->done_before + work->count;
  double each = worker_pool->done ? (now - worker_pool->started) / (double)worker_pool->done : 0;
  char *left = duration_text(each * (double)(total - done));
  char *text =
      xformat("[%-*.*s] %zu/%zu, %zu failed%s%s%s", BAR_COLUMNS, (int)(BAR_COLUMNS * done / total),
              full, done, total, worker_pool->failed, worker_pool->done ? ", about " : "",
              worker_pool->done ? left : "", worker_pool->done ? " left" : "");
  if (work->terminal->interactive)
    terminal_status(work->terminal, text);
  else
    terminal_line(work->terminal, STYLE_PLAIN, "%s", text);
  free(text);
  free(left);
}

void work_run(const struct work *work) {
  struct worker_pool worker_pool = {.work = work,
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .changed = PTHREAD_COND_INITIALIZER,
                                    .started = clock_seconds(),
                                    .printed = clock_seconds()};
  VECTOR(pthread_t) threads = {0};
  pthread_mutex_lock(&worker_pool.lock);
  for (pthread_t thread; threads.count < min_u64(work->jobs, work->count) &&
                         pthread_create(&thread, NULL, serve, &worker_pool) == 0;)
    VECTOR_PUSH(threads, thread);
  worker_pool.working = threads.count;
  while (worker_pool.working) {
    show_progress(&worker_pool);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += REDRAW_SECONDS;
    pthread_cond_timedwait(&worker_pool.changed, &worker_pool.lock, &until);
  }
  pthread_mutex_unlock(&worker_pool.lock);
  VECTOR_EACH (thread, threads)
    pthread_join(*thread, NULL);
  if (!threads.count) { // the system has none to spare
    worker_pool.working = 1;
    serve(&worker_pool);
  }
  VECTOR_FREE(threads);
}

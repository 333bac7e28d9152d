// A thread for each job, which spends its time waiting for a child. The caller's draws the bar.
#include "cli/study/workers.h"

#include "base/clock.h"

#include <assert.h>
#include <pthread.h>
#include <time.h>

enum { BAR_COLUMNS = 30, PLAIN_INTERVAL_SECONDS = 10, REDRAW_SECONDS = 1 };

struct crew {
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
  struct crew *crew = context;
  const struct work *work = crew->work;
  pthread_mutex_lock(&crew->lock);
  while (crew->next < work->count && !crew->ended && !*work->stop) {
    size_t task = crew->next++;
    pthread_mutex_unlock(&crew->lock);
    struct measurement measurement = work->run(work->context, task);
    pthread_mutex_lock(&crew->lock);
    if (measurement.state == MEASUREMENT_PENDING)
      continue;
    crew->ended |= !work->finish(work->context, task, &measurement);
    crew->done++;
    crew->failed += measurement.state == MEASUREMENT_FAILED;
    pthread_cond_signal(&crew->changed);
  }
  crew->working--;
  pthread_cond_signal(&crew->changed);
  pthread_mutex_unlock(&crew->lock);
  return NULL;
}

static void show_progress(struct crew *crew) {
  static const char full[] = "##############################";
  static_assert(sizeof full == BAR_COLUMNS + 1, "one mark for each column");
  const struct work *work = crew->work;
  double now = clock_seconds();
  if (!work->terminal ||
      (!work->terminal->interactive && now < crew->printed + PLAIN_INTERVAL_SECONDS))
    return;
  crew->printed = now;
  size_t done = work->done_before + crew->done, total = work->done_before + work->count;
  double each = crew->done ? (now - crew->started) / (double)crew->done : 0;
  char *left = duration_text(each * (double)(total - done));
  char *text =
      xformat("[%-*.*s] %zu/%zu, %zu failed%s%s%s", BAR_COLUMNS, (int)(BAR_COLUMNS * done / total),
              full, done, total, crew->failed, crew->done ? ", about " : "", crew->done ? left : "",
              crew->done ? " left" : "");
  if (work->terminal->interactive)
    terminal_status(work->terminal, text);
  else
    terminal_line(work->terminal, STYLE_PLAIN, "%s", text);
  free(text);
  free(left);
}

void work_run(const struct work *work) {
  struct crew crew = {.work = work,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER,
                      .started = clock_seconds(),
                      .printed = clock_seconds()};
  VECTOR(pthread_t) threads = {0};
  pthread_mutex_lock(&crew.lock);
  for (pthread_t thread; threads.count < min_u64(work->jobs, work->count) &&
                         pthread_create(&thread, NULL, serve, &crew) == 0;)
    VECTOR_PUSH(threads, thread);
  crew.working = threads.count;
  while (crew.working) {
    show_progress(&crew);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += REDRAW_SECONDS;
    pthread_cond_timedwait(&crew.changed, &crew.lock, &until);
  }
  pthread_mutex_unlock(&crew.lock);
  VECTOR_EACH (thread, threads)
    pthread_join(*thread, NULL);
  if (!threads.count) { // the system has none to spare
    crew.working = 1;
    serve(&crew);
  }
  VECTOR_FREE(threads);
}

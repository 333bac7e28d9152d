// Measurements as tasks, and their progress bar.
#include "study/workers.h"

#include "base/system/clock.h"
#include "base/system/process_pool.h"

#include <assert.h>
#include <stdio.h>

enum { BAR_COLUMNS = 30, PLAIN_INTERVAL_SECONDS = 10 };

struct progress {
  const struct work *work;
  size_t done, failed;
  double started, printed;
};

char *duration_text(double seconds) {
  if (seconds < 120)
    return xformat("%.0fs", seconds);
  return seconds < 7200 ? xformat("%.0fmin", seconds / 60) : xformat("%.1fh", seconds / 3600);
}

static void run_task(void *context, size_t task, void *result) {
  const struct work *work = ((struct progress *)context)->work;
  *(struct measurement *)result = work->run(work->context, task);
}

static bool finish_task(void *context, size_t task, double seconds, const void *result,
                        const char *failure) {
  (void)seconds;
  struct progress *progress = context;
  struct measurement lost = {.state = MEASUREMENT_FAILED};
  const struct measurement *measurement = result ? result : &lost;
  snprintf(lost.problem, sizeof lost.problem, "%s", failure);
  if (measurement->state == MEASUREMENT_PENDING)
    return true;
  progress->done++;
  progress->failed += measurement->state == MEASUREMENT_FAILED;
  return progress->work->finish(progress->work->context, task, measurement);
}

static void show_progress(void *context) {
  struct progress *progress = context;
  static const char full[] = "##############################";
  static_assert(sizeof full == BAR_COLUMNS + 1, "one mark for each column");
  const struct work *work = progress->work;
  double now = clock_seconds();
  if (!work->terminal ||
      (!work->terminal->interactive && now < progress->printed + PLAIN_INTERVAL_SECONDS))
    return;
  progress->printed = now;
  size_t done = work->done_before + progress->done, total = work->done_before + work->count;
  double each = progress->done ? (now - progress->started) / (double)progress->done : 0;
  char *left = duration_text(each * (double)(total - done));
  char *text =
      xformat("[%-*.*s] %zu/%zu, %zu failed%s%s%s", BAR_COLUMNS, (int)(BAR_COLUMNS * done / total),
              full, done, total, progress->failed, progress->done ? ", about " : "",
              progress->done ? left : "", progress->done ? " left" : "");
  if (work->terminal->interactive)
    terminal_status(work->terminal, text);
  else
    terminal_line(work->terminal, STYLE_PLAIN, "%s", text);
  free(text);
  free(left);
}

void work_run(const struct work *work) {
  struct progress progress = {work, .started = clock_seconds(), .printed = clock_seconds()};
  process_pool_run(&(struct tasks){work->count, work->jobs, sizeof(struct measurement),
                                   .stop = work->stop, &progress, run_task, finish_task,
                                   show_progress});
}

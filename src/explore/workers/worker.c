// A worker: explores, and between turns takes orders and reports.
#include "base/system/clock.h"
#include "explore/run.h"
#include "explore/workers/worker_pool.h"
#include "features/reuse.h"
#include "solver/memo.h"

static const double ORDER_PERIOD = 0.001, IDLE_WAIT = 0.05, HUNGER_PERIOD = 0.02;

struct worker {
  struct run *run;
  struct worker_pool *link;
  struct told told;
  uint64_t deliveries; // of work
  bool has_said_idle, may_ask, owes_work, is_stopped;
  double reported_at;
};

static void put_news(byte_vector *out, byte_vector *news) {
  wire_put_bytes(out, news->at, news->count);
  news->count = 0;
}

static void report(struct worker *worker, unsigned flags) {
  struct run *run = worker->run;
  struct keeping *keeping = &run->keeping;
  double begun = clock_seconds();
  if (keeping->has_started)
    keep_states(run);
  byte_vector out = {0};
  wire_put(&out, flags | (run_has_work(run) ? 0 : REPORT_IDLE) |
                     (inbox_is_empty(keeping) && run->memory_is_ample ? REPORT_HUNGRY : 0) |
                     (keeping->has_started && run->is_starter ? REPORT_STARTED : 0));
  wire_put(&out, worker->deliveries);
  wire_put(&out, run_waiting(run) + !inbox_is_empty(keeping));
  wire_put(&out, memory_measure(&run->memory));
  wire_put(&out, memory_peak(&run->memory));
  put_news(&out, &run->ledger.outbox);
  standing_put(run, &worker->told, &out);
  put_news(&out, solver_news(run->solver));
  put_news(&out, reuse_finished(run->exec));
  put_news(&out, &run->fuzzing.news);
  keeping->journal.start += keeping->journal.bytes.count;
  put_news(&out, &keeping->journal.bytes);
  if (flags & REPORT_FAILED)
    wire_put_text(&out, run->ledger.error.message);
  if (flags & REPORT_LAST)
    exec_put_profile(run->exec, &out);
  worker->link->send(worker->link, 0, &out);
  VECTOR_FREE(out);
  VECTOR_FREE(keeping->journal.bytes);
  worker->has_said_idle = !run_has_work(run);
  worker->may_ask &= !inbox_is_empty(keeping);
  checkpoint_schedule(run, begun);
  worker->reported_at = begun;
}

static void take_news(struct worker *worker, struct wire *order) {
  struct ledger *ledger = &worker->run->ledger;
  coverage_add(worker->run, order, NULL, &worker->told);
  while (wire_left(order)) {
    enum finding_kind kind = wire_get_below(order, finding_kind_count());
    struct place place = place_get(order);
    struct cause_record cause = cause_get(order);
    bool is_reported = worker->run->keeping.findings == ledger->findings.count;
    if (!ledger_find_cause(ledger, kind, &place, cause.key))
      ledger_list(ledger, (struct listed_finding){kind, place, .cause = cause});
    if (is_reported)
      worker->run->keeping.findings = ledger->findings.count;
  }
}

// The seeds last as long as the process. Only the worker that started the run starts them too.
static void take_seeds(struct worker *worker, struct wire order) {
  byte_vector kept = {0};
  wire_put_raw(&kept, order.at, wire_left(&order));
  order = wire_of(&kept);
  briefing_get_seeds(&order, (seed_vector *)&worker->run->options->seeds);
}

static void obey(struct worker *worker, struct wire order) {
  struct keeping *keeping = &worker->run->keeping;
  enum order kind = wire_get(&order);
  if (kind == ORDER_START || kind == ORDER_ITEMS || kind == ORDER_SEEDS) {
    worker->deliveries++;
    worker->has_said_idle = false;
  }
  switch (kind) {
  case ORDER_START: run_start(worker->run); break;
  case ORDER_ITEMS:
    worker->may_ask = wire_get(&order);
    if (inbox_is_empty(keeping))
      keeping->inbox.count = keeping->inbox_read = 0;
    wire_put_raw(&keeping->inbox, order.at, wire_left(&order));
    break;
  case ORDER_SPARE: worker->owes_work = true; break;
  case ORDER_NEWS: take_news(worker, &order); break;
  case ORDER_CORPUS:
    worker->run->number = (uint32_t)wire_get(&order);
    fuzzing_import(&worker->run->fuzzing, order);
    break;
  case ORDER_SEEDS: take_seeds(worker, order); break;
  default: worker->is_stopped = true;
  }
}

static void take_orders(struct worker *worker, byte_vector *order) {
  size_t peer;
  bool waits = worker->has_said_idle;
  for (enum news news;
       (news = worker->link->receive(worker->link, waits ? IDLE_WAIT : 0, &peer, order));
       waits = false) {
    if (news == NEWS_DEATH)
      _Exit(0);
    obey(worker, wire_of(order));
    if (worker->is_stopped)
      return;
  }
}

static void become_worker(struct worker *worker) {
  struct run *run = worker->run;
  byte_vector known = {0};
  standing_put(run, &worker->told, &known);
  VECTOR_FREE(known);
  run->ledger.writer = NULL;
  run->ledger.tests = 0;
  run->fuzzing.offers.count = run->fuzzing.news.count = 0;
  run->keeping = (struct keeping){
      .has_started = true, .started = clock_seconds(), .frontier = run->keeping.frontier};
  solver_news(run->solver)->count = reuse_finished(run->exec)->count = 0;
  exec_restart_profile(run->exec, false);
  checkpoint_schedule(run, clock_seconds());
}

void worker_serve(struct run *run, struct worker_pool *link) {
  struct worker worker = {.run = run, .link = link, .has_said_idle = true};
  struct keeping *keeping = &run->keeping;
  byte_vector order = {0};
  become_worker(&worker);
  for (enum loss_reason reason; !worker.is_stopped && !run_must_stop(run, &reason);) {
    bool was_idle = worker.has_said_idle;
    take_orders(&worker, &order);
    if (was_idle)
      exec_restart_profile(run->exec, true);
    run_work(run, clock_seconds() + ORDER_PERIOD);
    while (worker.owes_work && keeping->has_started && run_waiting(run) < 2 &&
           !inbox_is_empty(keeping) && !run->ledger.failed) {
      keeping->rebuild_due = 0;
      run->memory_is_ample = true;
      keep_rebuild_if_due(run);
    }
    if (worker.owes_work && keeping->has_started && run_waiting(run) > 1)
      keep_spare(run);
    worker.owes_work &= !keeping->shelved && run_has_work(run);
    double now = clock_seconds();
    bool asks =
        worker.may_ask && inbox_is_empty(keeping) && now > worker.reported_at + HUNGER_PERIOD;
    if (run_has_work(run) ? asks || checkpoint_is_due(run, now) : !worker.has_said_idle)
      report(&worker, 0);
  }
  solver_stop_processes(run->solver);
  if (run->is_starter)
    fuzzing_conclude(run);
  run_abandon(run);
  report(&worker, REPORT_LAST | (run->ledger.failed ? REPORT_FAILED : 0));
  told_free(&worker.told);
  VECTOR_FREE(order);
}

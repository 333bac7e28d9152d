// The coordinator: writes what the workers report, and keeps them all busy.
#include "base/system/clock.h"
#include "explore/run.h"
#include "explore/workers/worker_pool.h"
#include "features/reuse.h"
#include "solver/memo.h"

enum { MOST_ITEMS = 256, DEATHS_PER_WORKER = 3 };

static const double WAIT = 0.02;

struct hand {
  uint32_t journal;
  ticket_vector handed;
  size_t seeds;     // that it has
  u32_vector tests; // the folder's number for each of its own
  uint64_t deliveries, waiting, memory_bytes, peak_bytes;
  bool is_idle, is_hungry, is_asked, is_starter, is_gone;
};

struct coordinator {
  struct run *run;
  struct worker_pool *worker_pool;
  struct hand *hands;
  size_t present, deaths;
  struct told told; // to all the workers
  size_t findings_told;
  bool is_stopping;
  byte_vector order;
  byte_vector corpus; // all the news of the fuzzers
};

static byte_vector *new_order(struct coordinator *coordinator, enum order order) {
  coordinator->order.count = 0;
  wire_put(&coordinator->order, order);
  return &coordinator->order;
}

static void send_to_all(struct coordinator *coordinator) {
  for (size_t i = 0; i < coordinator->worker_pool->count; i++)
    if (!coordinator->hands[i].is_gone)
      coordinator->worker_pool->send(coordinator->worker_pool, i, &coordinator->order);
}

static void spread_news(struct coordinator *coordinator) {
  const struct ledger *ledger = &coordinator->run->ledger;
  byte_vector *order = new_order(coordinator, ORDER_NEWS);
  coverage_put(coordinator->run, &coordinator->told, order);
  for (; coordinator->findings_told < ledger->findings.count; coordinator->findings_told++) {
    wire_put(order, ledger->findings.at[coordinator->findings_told].kind);
    place_put(order, &ledger->findings.at[coordinator->findings_told].place);
    cause_put(order, &ledger->findings.at[coordinator->findings_told].cause);
  }
  if (order->count > 2)
    send_to_all(coordinator);
}

// It also tells the worker its number, so that each mutates in its own way.
static void send_corpus(struct coordinator *coordinator, size_t peer, struct wire news) {
  if (coordinator->hands[peer].is_gone || !coordinator->run->fuzzing.is_on)
    return;
  byte_vector *order = new_order(coordinator, ORDER_CORPUS);
  wire_put(order, coordinator->hands[peer].journal);
  wire_put_raw(order, news.at, wire_left(&news));
  coordinator->worker_pool->send(coordinator->worker_pool, peer, order);
}

static void hire(struct coordinator *coordinator, size_t peer) {
  struct run *run = coordinator->run;
  struct hand *hand = &coordinator->hands[peer];
  VECTOR_FREE(hand->handed);
  VECTOR_FREE(hand->tests);
  *hand = (struct hand){.journal = frontier_new_journal(&run->keeping.frontier),
                        .seeds = run->options->seeds.count,
                        .is_idle = true};
  hand->is_gone =
      run->ledger.failed ||
      !coordinator->worker_pool->start(coordinator->worker_pool, peer, run, &run->ledger.error);
  run->ledger.failed = hand->is_gone;
  coordinator->present += !hand->is_gone;
  send_corpus(coordinator, peer, wire_of(&coordinator->corpus));
}

static void append(byte_vector *news, struct wire more) {
  wire_put_raw(news, more.at, wire_left(&more));
}

static void take_report(struct coordinator *coordinator, struct hand *hand, struct wire report) {
  struct run *run = coordinator->run;
  uint64_t flags = wire_get(&report);
  bool is_current = wire_get(&report) == hand->deliveries;
  hand->waiting = wire_get(&report);
  hand->memory_bytes = wire_get(&report);
  hand->peak_bytes = max_u64(hand->peak_bytes, wire_get(&report));
  hand->is_idle = is_current && flags & REPORT_IDLE;
  hand->is_hungry = is_current && flags & REPORT_HUNGRY;
  hand->is_asked = false;
  run->keeping.has_started |= (flags & REPORT_STARTED) != 0;
  outbox_adopt(&run->ledger, wire_get_bytes(&report), &hand->tests);
  standing_add(run, &report, &hand->tests);
  append(solver_news(run->solver), wire_get_bytes(&report));
  append(reuse_finished(run->exec), wire_get_bytes(&report));
  struct wire members = wire_get_bytes(&report);
  append(&run->fuzzing.news, members);
  append(&coordinator->corpus, members);
  for (size_t i = 0; i < coordinator->worker_pool->count && wire_left(&members); i++)
    if (&coordinator->hands[i] != hand && !coordinator->is_stopping)
      send_corpus(coordinator, i, members);
  run->ledger.failed =
      run->ledger.failed || !frontier_append(&run->keeping.frontier, hand->journal,
                                             wire_get_bytes(&report), &run->ledger.error);
  target_is_reached(run);
  spread_news(coordinator);
  if (flags & REPORT_FAILED)
    run->ledger.failed = !fail(&run->ledger.error, "%s", wire_get_text(&report));
  if (!(flags & REPORT_LAST))
    return;
  if (!run->options->no_profile)
    exec_add_profile(run->exec, &report);
  hand->is_gone = true;
  coordinator->present--;
}

static void recover(struct coordinator *coordinator, struct hand *hand) {
  struct run *run = coordinator->run;
  run->ledger.failed =
      run->ledger.failed ||
      !frontier_recover(&run->keeping.frontier, hand->journal, &hand->handed, &run->ledger.error);
  hand->waiting = 0;
}

static void bury(struct coordinator *coordinator, size_t peer) {
  struct run *run = coordinator->run;
  struct hand *hand = &coordinator->hands[peer];
  hand->is_gone = true;
  coordinator->present--;
  recover(coordinator, hand);
  hand->journal = 0;
  if (coordinator->is_stopping || run->ledger.failed)
    return;
  run->recorder.totals.counters.worker_deaths++;
  if (++coordinator->deaths > DEATHS_PER_WORKER * coordinator->worker_pool->count) {
    checkpoint_write(run, false);
    run->ledger.failed =
        !fail(&run->ledger.error, "workers keep dying; 'tine resume' can go on with the run");
    return;
  }
  ledger_say(&run->ledger, NULL, "a worker has died, and its work is handed out again");
  hire(coordinator, peer);
}

static void deliver(struct coordinator *coordinator, size_t peer) {
  struct hand *hand = &coordinator->hands[peer];
  hand->deliveries++;
  hand->is_idle = hand->is_hungry = false;
  coordinator->worker_pool->send(coordinator->worker_pool, peer, &coordinator->order);
}

static void hand_items(struct coordinator *coordinator, size_t peer, size_t most) {
  byte_vector *order = new_order(coordinator, ORDER_ITEMS);
  wire_put(order, coordinator->run->keeping.frontier.shelf.count > most);
  if (keep_hand_out(coordinator->run, most, order, &coordinator->hands[peer].handed))
    deliver(coordinator, peer);
}

static void hand_seeds(struct coordinator *coordinator, size_t peer) {
  const seed_vector *seeds = &coordinator->run->options->seeds;
  struct hand *hand = &coordinator->hands[peer];
  if (hand->seeds == seeds->count)
    return;
  briefing_put_seeds(seeds, hand->seeds, new_order(coordinator, ORDER_SEEDS));
  hand->seeds = seeds->count;
  deliver(coordinator, peer);
}

static void ask_for_work(struct coordinator *coordinator, size_t idle) {
  for (size_t i = 0; i < coordinator->worker_pool->count; i++)
    idle -= idle && coordinator->hands[i].is_asked;
  while (idle--) {
    struct hand *richest = NULL;
    for (struct hand *hand = coordinator->hands;
         hand != coordinator->hands + coordinator->worker_pool->count; hand++)
      if (!hand->is_idle && !hand->is_asked && (!richest || hand->waiting > richest->waiting))
        richest = hand;
    if (!richest)
      return;
    richest->is_asked = true;
    coordinator->worker_pool->send(coordinator->worker_pool, (size_t)(richest - coordinator->hands),
                                   new_order(coordinator, ORDER_SPARE));
  }
}

// Returns whether there is any work left.
static bool share_out(struct coordinator *coordinator) {
  const struct keeping *keeping = &coordinator->run->keeping;
  const ticket_vector *shelf = &keeping->frontier.shelf;
  size_t count = coordinator->worker_pool->count, idle = 0;
  bool has_starter = !run_needs_start(coordinator->run);
  for (size_t i = 0; i < count; i++) {
    hand_seeds(coordinator, i);
    idle += coordinator->hands[i].is_idle;
    has_starter |= coordinator->hands[i].is_starter;
  }
  for (size_t i = 0; i < count; i++) {
    struct hand *hand = &coordinator->hands[i];
    if (hand->is_idle && !has_starter) {
      has_starter = hand->is_starter = true;
      new_order(coordinator, ORDER_START);
      deliver(coordinator, i);
      idle--;
    } else if (hand->is_idle && shelf->count) {
      hand_items(coordinator, i, min_u64((shelf->count + idle - 1) / idle, MOST_ITEMS));
      idle--;
    } else if (hand->is_hungry && shelf->count > MOST_ITEMS * count) {
      hand_items(coordinator, i, MOST_ITEMS);
    }
  }
  ask_for_work(coordinator, idle);
  return idle < count;
}

static void stop_all(struct coordinator *coordinator) {
  struct worker_pool *worker_pool = coordinator->worker_pool;
  coordinator->is_stopping = true;
  new_order(coordinator, ORDER_STOP);
  send_to_all(coordinator);
  for (size_t i = 0; i < worker_pool->count && worker_pool->interrupt; i++)
    if (!coordinator->hands[i].is_gone)
      worker_pool->interrupt(worker_pool, i);
}

static void take_stock(struct coordinator *coordinator) {
  struct run *run = coordinator->run;
  run->keeping.elsewhere = run->workers_bytes = run->workers_peak = 0;
  for (size_t i = 0; i < coordinator->worker_pool->count; i++) {
    run->keeping.elsewhere += coordinator->hands[i].waiting;
    run->workers_bytes += coordinator->hands[i].memory_bytes;
    run->workers_peak += coordinator->hands[i].peak_bytes;
  }
}

enum loss_reason workers_coordinate(struct run *run, struct worker_pool *worker_pool) {
  struct coordinator coordinator = {.run = run,
                                    .worker_pool = worker_pool,
                                    .hands = xcalloc(worker_pool->count, sizeof(struct hand))};
  byte_vector message = {0};
  for (struct wire offers = wire_of(&run->fuzzing.offers); wire_left(&offers);) {
    wire_get(&offers); // its source
    struct wire list = wire_get_bytes(&offers);
    wire_put_bytes(&coordinator.corpus, list.at, wire_left(&list));
  }
  enum loss_reason reason = LOSS_INTERRUPTED, why;
  if (worker_pool->shares_memory)
    run->memory.limit /= worker_pool->count;
  for (size_t i = 0; i < worker_pool->count; i++)
    hire(&coordinator, i);
  spread_news(&coordinator);
  while (coordinator.present) {
    bool must_stop = run_must_stop(run, &why);
    if (!coordinator.is_stopping &&
        (must_stop || coordinator.present < worker_pool->count || !share_out(&coordinator)))
      stop_all(&coordinator);
    size_t peer;
    enum news news = worker_pool->receive(worker_pool, WAIT, &peer, &message);
    if (news == NEWS_MESSAGE)
      take_report(&coordinator, &coordinator.hands[peer], wire_of(&message));
    else if (news == NEWS_DEATH && !coordinator.hands[peer].is_gone)
      bury(&coordinator, peer);
    take_stock(&coordinator);
    run_publish_progress(run);
  }
  if (run_must_stop(run, &why))
    reason = why;
  for (size_t i = 0; i < worker_pool->count; i++) {
    if (coordinator.hands[i].journal &&
        (coordinator.hands[i].waiting || !coordinator.hands[i].is_idle))
      recover(&coordinator, &coordinator.hands[i]);
    VECTOR_FREE(coordinator.hands[i].handed);
    VECTOR_FREE(coordinator.hands[i].tests);
  }
  run->keeping.elsewhere = 0;
  free(coordinator.hands);
  told_free(&coordinator.told);
  VECTOR_FREE(coordinator.order);
  VECTOR_FREE(coordinator.corpus);
  VECTOR_FREE(message);
  return reason;
}

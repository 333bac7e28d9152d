#include "solver/stages/budget.h"

enum {
  SHARE = 16,
  PRICE_SHARE = 64, // of the others' work, by which what a stage has spent is forgiven
  LEAST_PRICE = 512,
  TRY_WORK = 128,            // that a stage does before it counts any
  ASSUMED_WORTH = 1 << 16,   // of an answer, until the later stages have given some
  LEAST_ALLOWANCE = 1 << 16, // less would be spent on starting
  MEMORY = 16,               // in answers
  MOST_PROFIT = 4, // times the work, so that a few easy answers do not pay for a long failure
  DEAR_WORK = 1 << 20,
  MOST_MATCHED = 3 << 20,
  KEEN_SHARE = 2,
  MOST_KEENLY_MATCHED = 1 << 25,
  TRUST = 4, // how many times more a stage may match, once it has answered something
};

// How far a stage may overdraw, and how much it may spend at once. Both rise with what a back end
// is about to spend on the question.
static const struct {
  int64_t overdraft, most;
} limits[] = {
    [EFFORT_QUICK] = {1 << 19, 1 << 23},
    [EFFORT_MODEST] = {1 << 19, 1 << 24},
    [EFFORT_KEEN] = {1 << 21, 1 << 27},
    [EFFORT_FULL] = {1 << 23, 1 << 30},
};

static struct account *updated_account(struct budgets *budgets, size_t row) {
  struct account *account = &budgets->accounts[row];
  uint64_t share = (budgets->total_work - account->shared_at) / SHARE;
  account->shared_at += share * SHARE;
  account->balance += (int64_t)share;
  return account;
}

uint64_t budget_allowance(struct budgets *budgets, size_t row, enum effort effort) {
  const struct account *account = updated_account(budgets, row);
  uint64_t trust = account->own.answers ? TRUST : 1;
  uint64_t matched = min_u64(budgets->dear_work, trust * MOST_MATCHED);
  // Where many questions are hard, a stage that suits them is worth a long try.
  if (effort > EFFORT_MODEST)
    matched = max_u64(matched, min_u64(budgets->dear_work / KEEN_SHARE, MOST_KEENLY_MATCHED));
  int64_t available = account->balance + limits[effort].overdraft + (int64_t)matched;
  uint64_t most = (uint64_t)limits[effort].most;
  uint64_t least = min_u64(max_u64(LEAST_ALLOWANCE, account->too_little / 2 * 3), most);
  return available < (int64_t)least ? 0 : min_u64((uint64_t)available, most);
}

static uint64_t per_answer(struct price price) {
  return (price.work + ASSUMED_WORTH) / (price.answers + 1);
}

static uint64_t unforgiven(const struct budgets *budgets, const struct account *account,
                           uint64_t work) {
  return work - min_u64(work, (budgets->total_work - account->priced_at) / PRICE_SHARE);
}

uint64_t budget_price(const struct budgets *budgets, size_t row, uint64_t first_price) {
  const struct account *account = &budgets->accounts[row];
  uint64_t work = account->has_tried ? account->own.work : first_price;
  return (unforgiven(budgets, account, work) + LEAST_PRICE) / (account->own.answers + 1);
}

static void add_attempt(struct price *price, struct attempt attempt) {
  *price = (struct price){price->work + attempt.work, price->answers + attempt.has_answered};
  if (price->answers == MEMORY)
    *price = (struct price){price->work / 2, price->answers / 2};
}

static void update_price(struct budgets *budgets, struct account *account, struct attempt attempt) {
  attempt.work += TRY_WORK;
  account->own.work = unforgiven(budgets, account, account->own.work);
  add_attempt(&account->own, attempt);
  account->priced_at = budgets->total_work;
  account->has_tried = true;
}

static void tell_others(struct budgets *budgets, struct attempt attempt) {
  budgets->total_work += attempt.work;
  for (uint32_t rows = budgets->passed; rows; rows &= rows - 1)
    add_attempt(&budgets->accounts[__builtin_ctz(rows)].others, attempt);
}

void budget_settle(struct budgets *budgets, size_t row, struct attempt attempt) {
  struct account *account = &budgets->accounts[row];
  if (attempt.work || attempt.has_answered) {
    uint64_t worth =
        min_u64(per_answer(account->others), ASSUMED_WORTH + MOST_PROFIT * attempt.work);
    // A question that a back end has given up on is not an average one.
    if (attempt.effort > EFFORT_MODEST)
      worth = max_u64(worth, attempt.work);
    account->balance += (int64_t)(attempt.has_answered ? worth : 0) - (int64_t)attempt.work;
    account->too_little =
        !attempt.has_answered && attempt.work >= attempt.allowance ? attempt.work : 0;
    account->shared_at += attempt.work;
    budgets->dear_work += attempt.has_answered && attempt.work > DEAR_WORK ? attempt.work : 0;
    tell_others(budgets, attempt);
  }
  if (attempt.allowance)
    update_price(budgets, account, attempt);
  budgets->passed |= 1U << row;
}

void budget_note_backend(struct budgets *budgets, size_t row, struct attempt attempt) {
  budgets->dear_work += attempt.has_answered ? 0 : 2 * attempt.work;
  tell_others(budgets, attempt);
  update_price(budgets, &budgets->accounts[row], attempt);
}

// Stages earn their budgets, in counted work.
//
// An answer earns a stage what it has cost the others, on average, to answer a question that this
// one passed on. It also gets a small share of all that the others spend, so that it is tried again
// now and then. It runs only while it has spent less than it has earned. So a stage that answers
// nothing costs a fixed amount and that share.
#pragma once
#include "solver/solver.h"

enum { MOST_ACCOUNTS = 24 };

// Recent work, and the answers that it gave.
struct price {
  uint64_t work, answers;
};

// Starts zeroed.
struct budgets {
  struct account {
    int64_t balance;
    uint64_t too_little; // the last try's work, if it ran out; many short tries would all fail
    uint64_t shared_at;  // `total_work` when it last took its share
    struct price own, others;
    bool has_tried;
    uint64_t priced_at;      // `total_work` when its own price was last brought up to date
  } accounts[MOST_ACCOUNTS]; // by the stage's row in the chain
  uint32_t passed;           // the rows that have passed the present question on
  uint64_t total_work;
  // On dear answers, and on what the back end gave up. Stages may match it, up to a limit.
  uint64_t dear_work;
};

// One stage's turn at one question.
struct attempt {
  enum effort effort;
  uint64_t allowance, work;
  bool has_answered;
};

// The work that the stage may do on one question; 0 if it should be skipped.
uint64_t budget_allowance(struct budgets *budgets, size_t row, enum effort effort);
// What an answer from the stage costs. It falls while others work, so that none is left out for
// good. Until the stage has tried, it starts from `first_price`.
uint64_t budget_price(const struct budgets *budgets, size_t row, uint64_t first_price);
// A stage that was skipped has done no work.
void budget_settle(struct budgets *budgets, size_t row, struct attempt attempt);
// The back end has a price, but needs no budget.
void budget_note_backend(struct budgets *budgets, size_t row, struct attempt attempt);

// How stages earn their budgets, on made-up streams of questions.
#include "solver/stages/budget.h"
#include "support_bench.h"

enum { QUESTIONS = 20000, BACKEND_WORK = 1 << 20 };

// Asks the stage in row 0, which needs `cost` to answer, and then the back end. Returns its work.
static uint64_t ask(struct budgets *budgets, uint64_t cost, bool *has_answered) {
  struct attempt attempt = {EFFORT_MODEST, budget_allowance(budgets, 0, EFFORT_MODEST), 0, false};
  attempt.work = min_u64(cost, attempt.allowance);
  *has_answered = attempt.has_answered = cost <= attempt.allowance;
  budgets->passed = 0;
  budget_settle(budgets, 0, attempt);
  if (!attempt.has_answered)
    budget_note_backend(budgets, 1, (struct attempt){.work = BACKEND_WORK, .has_answered = true});
  return attempt.work;
}

static unsigned count_answers(struct budgets *budgets, uint64_t cost, uint64_t *work) {
  unsigned answers = 0;
  *work = 0;
  for (unsigned i = 0; i < QUESTIONS; i++) {
    bool has_answered;
    *work += ask(budgets, cost, &has_answered);
    answers += has_answered;
  }
  return answers;
}

static void a_useless_stage_gets_a_small_share_until_it_is_useful(void **unused) {
  (void)unused;
  struct budgets budgets = {0};
  uint64_t work;
  assert_int_equal(count_answers(&budgets, UINT64_MAX, &work), 0);
  assert_in_range(work, 1, (uint64_t)QUESTIONS * BACKEND_WORK / 15);
  assert_true(count_answers(&budgets, BACKEND_WORK / 2, &work) > QUESTIONS * 95 / 100);
}

static void a_stage_that_is_dearer_than_the_back_end_gives_way(void **unused) {
  (void)unused;
  struct budgets budgets = {0};
  uint64_t work;
  assert_true(count_answers(&budgets, (uint64_t)4 * BACKEND_WORK, &work) < QUESTIONS / 20);
}

// Asks the cheaper of two stages that answer everything. Returns how often the second went first.
static unsigned count_second(struct budgets *budgets, uint64_t first_cost, uint64_t second_cost) {
  unsigned count = 0;
  for (unsigned i = 0; i < QUESTIONS; i++) {
    bool row = budget_price(budgets, 1, 1 << 18) < budget_price(budgets, 0, 0);
    budgets->passed = 0;
    budget_settle(budgets, row,
                  (struct attempt){EFFORT_MODEST, 1 << 19, row ? second_cost : first_cost, true});
    count += row;
  }
  return count;
}

static void a_cheaper_rival_is_found_though_the_first_answers_everything(void **unused) {
  (void)unused;
  struct budgets budgets = {0};
  assert_true(count_second(&budgets, 30000, 3000) > QUESTIONS * 95 / 100);
  assert_in_range(count_second(&budgets, 3000, 30000), 1, QUESTIONS / 200);
}

static void a_failure_raises_the_price_for_a_while(void **unused) {
  (void)unused;
  struct budgets budgets = {0};
  budget_settle(&budgets, 1, (struct attempt){EFFORT_MODEST, 1 << 19, 1 << 19, false});
  budget_settle(&budgets, 2, (struct attempt){EFFORT_MODEST, 1 << 19, 1 << 18, true});
  assert_true(budget_price(&budgets, 1, 0) > budget_price(&budgets, 2, 0));
  for (unsigned i = 0; i < 128; i++)
    budget_settle(&budgets, 2, (struct attempt){EFFORT_MODEST, 1 << 19, 1 << 18, true});
  assert_true(budget_price(&budgets, 1, 0) < budget_price(&budgets, 2, 0));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_useless_stage_gets_a_small_share_until_it_is_useful),
      cmocka_unit_test(a_stage_that_is_dearer_than_the_back_end_gives_way),
      cmocka_unit_test(a_cheaper_rival_is_found_though_the_first_answers_everything),
      cmocka_unit_test(a_failure_raises_the_price_for_a_while),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

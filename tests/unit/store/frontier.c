// When a worker is gone, each state that it held comes back to the shelf once.
#include "store/files/frontier.h"

#include "store/support_scratch.h"

static uint64_t add_shelved(struct journal *journal) {
  uint64_t offset = journal_add(journal, ENTRY_OPEN, NULL, 0, NULL);
  journal_add(journal, ENTRY_SHELVE, &offset, 1, NULL);
  return offset;
}

static void recovers_what_was_handed_back(void **state) {
  (void)state;
  struct frontier frontier;
  struct journal journal = {0};
  struct error error;
  frontier_init(&frontier, ".");
  uint32_t number = frontier_new_journal(&frontier);
  uint64_t open = journal_add(&journal, ENTRY_OPEN, NULL, 0, NULL);
  uint64_t handed_back = add_shelved(&journal), taken = add_shelved(&journal);
  add_shelved(&journal); // and handed to another worker
  byte_vector ticket = {0};
  wire_put(&ticket, number);
  wire_put(&ticket, taken);
  journal_add(&journal, ENTRY_TAKE, NULL, 0, &ticket);
  assert_true(frontier_append(&frontier, number, wire_of(&journal.bytes), &error));
  assert_int_equal(frontier.shelf.count, 3);

  frontier.shelf.count = 0;
  ticket_vector handed = {0};
  VECTOR_PUSH(handed, (struct ticket){number, handed_back});
  VECTOR_PUSH(handed, (struct ticket){number, taken});
  assert_true(frontier_recover(&frontier, number, &handed, &error));
  assert_int_equal(frontier.shelf.count, 2);
  assert_int_equal(frontier.shelf.at[0].offset, open);
  assert_int_equal(frontier.shelf.at[1].offset, handed_back);
  VECTOR_FREE(handed);
  VECTOR_FREE(ticket);
  VECTOR_FREE(journal.bytes);
  frontier_free(&frontier);
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(recovers_what_was_handed_back)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

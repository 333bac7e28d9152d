// Rewrites of ITEs and tables, and of operations on them.
#include "term/eval.h"
#include "term/rewrite.h"

#include <assert.h>
#include <string.h>

enum {
  MAX_STEPS = 6,  // between a table and a condition on its entry
  MAX_RANGES = 4, // of an index, to stand for such a condition
};

static node_t boolean_ite(struct terms *terms, node_t condition, node_t then, node_t otherwise) {
  if (is_zero(otherwise) || otherwise == condition)
    return make_binary(terms, TERM_AND, condition, then);
  if (is_one(then) || then == condition)
    return make_binary(terms, TERM_OR, condition, otherwise);
  if (is_zero(then))
    return make_binary(terms, TERM_AND, make_not(terms, condition), otherwise);
  if (is_one(otherwise))
    return make_binary(terms, TERM_OR, make_not(terms, condition), then);
  return NULL;
}

node_t rewrite_ite(struct terms *terms, node_t condition, node_t then, node_t otherwise) {
  if (condition->op == TERM_NOT)
    return REWRITE(ITE_NOT, make_ite(terms, first(terms, condition), otherwise, then));
  if (then->op == TERM_ITE && first(terms, then) == condition)
    return REWRITE(ITE_NESTED, make_ite(terms, condition, second(terms, then), otherwise));
  if (otherwise->op == TERM_ITE && first(terms, otherwise) == condition)
    return REWRITE(ITE_NESTED, make_ite(terms, condition, then, third(terms, otherwise)));
  if (other_operand(terms, condition, TERM_EQ, then) == otherwise)
    return REWRITE(ITE_EQUAL, otherwise);
  if (then->width == 1) {
    node_t result = boolean_ite(terms, condition, then, otherwise);
    return result ? REWRITE(ITE_BOOLEAN, result) : NULL;
  }
  if (is_one(then) && is_zero(otherwise))
    return REWRITE(ITE_FLAG, make_convert(terms, TERM_ZEXT, condition, then->width));
  if (is_zero(then) && is_one(otherwise))
    return REWRITE(ITE_FLAG,
                   make_convert(terms, TERM_ZEXT, make_not(terms, condition), then->width));
  return NULL;
}

// The position of an operation's only operand that is not a constant, or -1.
static int varying_operand(const struct terms *terms, node_t node) {
  if (node->arity == 1 || (node->arity == 2 && is_constant(second(terms, node))))
    return 0;
  return node->arity == 2 && is_constant(first(terms, node)) ? 1 : -1;
}

// A Boolean that is a function of one entry of a table.
struct table_test {
  node_t table;
  node_t steps[MAX_STEPS]; // from the Boolean down
  unsigned step_count;
};

static bool find_table_test(const struct terms *terms, node_t node, struct table_test *test) {
  for (test->step_count = 0; is_narrow(node) && node->op != TERM_TABLE;) {
    int position = varying_operand(terms, node);
    if (position < 0 || test->step_count == MAX_STEPS)
      return false;
    test->steps[test->step_count++] = node;
    node = term_node(terms, node->operands[position]);
  }
  test->table = node;
  return is_narrow(node);
}

static bool passes(const struct terms *terms, const struct table_test *test, uint64_t value) {
  for (unsigned i = test->step_count; i--;) {
    node_t a = first(terms, test->steps[i]);
    node_t b = second(terms, test->steps[i]);
    value = node_apply(test->steps[i], is_constant(a) ? a->value : value,
                       is_constant(b) ? b->value : value, 0);
  }
  return value;
}

// Whether the index is in [low, end), where an end of 0 means no end.
static node_t in_range(struct terms *terms, node_t index, uint64_t low, uint64_t end) {
  if (!end)
    return make_not(terms, make_with_word(terms, TERM_ULT, index, low));
  return make_with_word(terms, TERM_ULT, make_with_word(terms, TERM_SUB, index, low), end - low);
}

static node_t index_ranges(struct terms *terms, const struct table_test *test) {
  node_t index = term_node(terms, node_table_index(test->table));
  uint64_t changes[2 * MAX_RANGES + 1] = {0}; // where the answer differs from the one before
  unsigned count = 0;
  bool at_start = false;
  for (uint64_t i = index->bounds.low; i < node_table_count(test->table); i++) {
    node_t entry = term_node(terms, node_table_entries(test->table)[i]);
    if (!is_constant(entry))
      return NULL;
    bool answer = passes(terms, test, entry->value);
    if (i == index->bounds.low)
      at_start = answer;
    if (answer == (at_start ^ count % 2))
      continue;
    if (count == 2 * MAX_RANGES)
      return NULL;
    changes[count++] = i;
  }
  node_t differs = make_truth(terms, false);
  for (unsigned i = 0; i < count; i += 2)
    differs =
        make_binary(terms, TERM_OR, differs, in_range(terms, index, changes[i], changes[i + 1]));
  return REWRITE(TABLE_RANGES, at_start ? make_not(terms, differs) : differs);
}

node_t rewrite_choice(struct terms *terms, node_t draft) {
  int position = varying_operand(terms, draft);
  if (position < 0)
    return NULL;
  node_t choice = term_node(terms, draft->operands[position]);
  // Extracts have their own rule, which lets bytes be joined again.
  if (choice->op == TERM_ITE && draft->op != TERM_EXTRACT && is_constant(second(terms, choice)) &&
      is_constant(third(terms, choice))) {
    node_t then = make_with(terms, draft, position, second(terms, choice));
    node_t otherwise = make_with(terms, draft, position, third(terms, choice));
    return REWRITE(LIFT_ITE, make_ite(terms, first(terms, choice), then, otherwise));
  }
  // Below a NOT is a Boolean that has been tried already.
  struct table_test test;
  bool is_test = draft->width == 1 && draft->op != TERM_NOT && find_table_test(terms, draft, &test);
  return is_test ? index_ranges(terms, &test) : NULL;
}

// Whether each entry that the index can reach is a constant, one more than the entry before.
static bool counts_up(const struct terms *terms, const term_t *entries, uint32_t count,
                      node_t index) {
  if (index->bounds.high >= count)
    return false;
  node_t last = term_node(terms, entries[count - 1]);
  for (uint64_t i = index->bounds.low; i < count; i++) {
    node_t entry = term_node(terms, entries[i]);
    if (!is_word(entry) || entry->value + (count - 1 - i) != last->value)
      return false;
  }
  return true;
}

static node_t intern_table(struct terms *terms, const term_t *entries, uint32_t count,
                           node_t index) {
  VECTOR_RESERVE(terms->stack, (size_t)count + 1);
  struct term_node draft = {
      .op = TERM_TABLE, .width = term_width(terms, entries[0]), .detail = count};
  draft.children = terms->stack.at;
  draft.children[0] = handle_of(terms, index);
  memcpy(draft.children + 1, entries, count * sizeof *entries);
  if (is_narrow(&draft))
    draft.bounds = bounds_transfer(terms, &draft, &index->bounds);
  return intern(terms, &draft);
}

node_t make_table(struct terms *terms, const term_t *entries, uint32_t count, node_t index) {
  if (index->op == TERM_ZEXT)
    index = REWRITE(TABLE_NARROW, first(terms, index));
  // The last entry stands for every later index, so repeats of it can go.
  count = (uint32_t)min_u64(count - 1, index->bounds.high) + 1;
  while (count > 1 && entries[count - 2] == entries[count - 1])
    count--;
  node_t last = term_node(terms, entries[count - 1]);
  assert(last->width == term_width(terms, entries[0]));
  if (index->bounds.low >= count - 1)
    return REWRITE(TABLE_UNIFORM, last);
  if (index->bounds.low == count - 2)
    return REWRITE(TABLE_PAIR, make_ite(terms, make_with_word(terms, TERM_ULT, index, count - 1),
                                        term_node(terms, entries[count - 2]), last));
  if (counts_up(terms, entries, count, index))
    return REWRITE(TABLE_IDENTITY, make_with_word(terms, TERM_ADD,
                                                  make_resize(terms, TERM_ZEXT, index, last->width),
                                                  last->value - (count - 1)));
  return intern_table(terms, entries, count, index);
}

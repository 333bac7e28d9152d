// The page's profile and execution tree.
#include "report/page/data.h"
#include "report/profile/profile.h"
#include "store/files/summary.h"

enum { TABLE_ROWS = 25 };

// Most of the costs of most entries are 0, and are left out.
static json_t *entry_of(struct page_data *data, const struct ranked *entry) {
#define X(NAME, name, meaning) #name,
  static const char *const names[] = {COSTS(X)};
#undef X
  json_t *costs = json_object();
  for (enum cost cost = 0; cost < COST_COUNT; cost++)
    if (entry->costs.at[cost])
      json_object_set_new(costs, names[cost], json_integer((json_int_t)entry->costs.at[cost]));
  return json_pack("{so sf so sI}", "place",
                   data_place(data, &entry->at.place, entry->at.in_runtime), "score", entry->score,
                   "costs", costs, "parent", (json_int_t)entry->caller);
}

static json_t *table_of(struct page_data *data, const struct ranking *ranking) {
  json_t *rows = json_array();
  for (size_t rank = 0; rank < ranking->order.count && rank < TABLE_ROWS; rank++) {
    const struct ranked *entry = ranking_at(ranking, rank);
    json_t *row = entry_of(data, entry);
    if (advice_is_due(ranking, rank)) {
      char *text = advice_text(entry);
      json_object_set_new(row, "antipattern", json_string(advice_antipattern(entry)));
      json_object_set_new(row, "advice", summary_string(text));
      free(text);
    }
    json_array_append_new(rows, row);
  }
  return rows;
}

static json_t *rankings_of(struct page_data *data, bool unfolded) {
  struct rankings rankings;
  rankings_make(&rankings, &data->report->details, unfolded);
  json_t *paths = json_array();
  VECTOR_EACH (entry, rankings.paths.entries)
    json_array_append_new(paths, entry_of(data, entry));
  json_t *object = json_pack("{so so so}", "functions", table_of(data, &rankings.functions),
                             "lines", table_of(data, &rankings.lines), "paths", paths);
  rankings_free(&rankings);
  return object;
}

json_t *data_profile(struct page_data *data) {
  if (data->report->run->setup.no_profile)
    return json_null();
  return json_pack("{so so}", "folded", rankings_of(data, false), "unfolded",
                   rankings_of(data, true));
}

json_t *data_tree(struct page_data *data) {
  const struct run_details *details = &data->report->details;
  json_t *nodes = json_array();
  VECTOR_EACH (node, details->tree) {
    const struct stack_entry *fork = node->place ? &details->places.at[node->place - 1] : NULL;
    json_array_append_new(
        nodes, json_pack("{sI so* sI sI sI sI sI}", "parent", (json_int_t)node->parent, "place",
                         fork ? data_place(data, &fork->place, fork->in_runtime) : NULL, "paths",
                         (json_int_t)node->paths, "waiting", (json_int_t)node->waiting, "tests",
                         (json_int_t)node->tests, "findings", (json_int_t)node->findings, "test",
                         data_test(data, node->test)));
  }
  return nodes;
}

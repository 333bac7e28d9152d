// Writes what store/details.h reads.
#include "base/map.h"
#include "base/system/file.h"
#include "store/sources/module_place.h"
#include "store/sources/source.h"
#include "store/writing.h"

static void put_numbers(struct row *row, const uint64_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    row_put_number(row, numbers[i]);
}

#define PUT_NUMBERS(row, ...) \
  put_numbers(row, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

uint32_t run_writer_add_place(struct run_writer *writer, const struct stack_entry *place) {
  struct row row = row_new(&writer->database, TABLE_PLACES);
  row_put_place(&row, &place->place);
  row_put_number(&row, place->in_runtime);
  row_insert(&row);
  return ++writer->place_count;
}

uint32_t run_writer_add_call(struct run_writer *writer, struct call_record call) {
  struct row row = row_new(&writer->database, TABLE_CALLS);
  PUT_NUMBERS(&row, call.caller, call.place);
  row_insert(&row);
  return ++writer->call_count;
}

void run_writer_set_costs(struct run_writer *writer, uint32_t number,
                          const struct cost_record *record) {
  struct row row = row_new(&writer->database, TABLE_COSTS);
  PUT_NUMBERS(&row, number, record->call, record->place);
  row_put_text(&row, activity_name(record->activity));
  put_numbers(&row, record->costs.at, COST_COUNT);
  row_insert(&row);
}

void run_writer_add_tree_node(struct run_writer *writer, const struct tree_record *node) {
  struct row row = row_new(&writer->database, TABLE_TREE);
  PUT_NUMBERS(&row, node->parent, node->place, node->paths, node->waiting, node->tests,
              node->findings, node->test);
  row_insert(&row);
}

void run_writer_add_progress(struct run_writer *writer, const struct run_totals *totals) {
  struct row row = row_new(&writer->database, TABLE_PROGRESS);
  row_put_real(&row, totals->seconds);
  PUT_NUMBERS(&row, totals->paths, totals->waiting_states, totals->lines_covered, totals->findings,
              totals->memory_bytes);
  row_insert(&row);
}

static void put_reach(struct row *row, struct reach reach) {
  PUT_NUMBERS(row, reach.covered, reach.test);
  row_put_real(row, reach.seconds);
}

static void add_source(struct database *database, const struct line_record *line) {
  char *path = place_path(line->directory, line->file);
  struct row row = row_new(database, TABLE_SOURCES);
  row_put_text(&row, line->file);
  row_put_text(&row, line->directory);
  row_put_number(&row, source_hash(path));
  row_insert(&row);
  free(path);
}

void write_coverage(struct database *database, const struct run_result *result) {
  struct map sources = {0}; // by the addresses of their names, which are interned
  for (size_t i = 0; i < result->line_count; i++) {
    const struct line_record *line = &result->lines[i];
    struct row row = row_new(database, TABLE_LINES);
    row_put_text(&row, line->file);
    row_put_text(&row, line->directory);
    row_put_number(&row, line->line);
    put_reach(&row, line->reach);
    row_put_text(&row, line->function);
    row_insert(&row);
    uint64_t key = hash_u64(hash_u64((uintptr_t)line->file) + (uintptr_t)line->directory) | 1;
    if (!(*map_slot(&sources, key))++)
      add_source(database, line);
  }
  map_free(&sources);
  for (size_t i = 0; i < result->branch_count; i++) {
    const struct branch_record *branch = &result->branches[i];
    struct row row = row_new(database, TABLE_BRANCHES);
    PUT_NUMBERS(&row, branch->line, branch->column, branch->ordinal, branch->side,
                branch->target_line);
    put_reach(&row, branch->reach);
    row_insert(&row);
  }
}

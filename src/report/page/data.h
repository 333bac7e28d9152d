// The parts of the page's JSON. It is private to the page, so it may change with the scripts.
#pragma once
#include "report/report.h"

#include <jansson.h>

struct page_data {
  struct report *report;
  json_t *tests; // those that something on the page leads to, by number
};

// data_source.c

// An array of lines, escaped but for their tabs. A very long line is cut short.
json_t *data_lines(struct bytes text);
// `source` is its file's place among data_files from 1; a file that is not there has `file`.
json_t *data_place(struct page_data *data, const struct place *place, bool in_runtime);
json_t *data_files(struct page_data *data);

// data_findings.c

// The number, having put that test on the page. 0 stands for none.
json_int_t data_test(struct page_data *data, uint32_t number);
json_t *data_findings(struct page_data *data);

// data_profile.c

// Null for a run that kept none.
json_t *data_profile(struct page_data *data);
json_t *data_tree(struct page_data *data);

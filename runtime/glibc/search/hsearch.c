// Hash tables. As in glibc, one never grows, so its entries stay in place and it can be full.
#include "engine.h"
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define hsearch_data musl_hsearch_data
#define hcreate_r musl_hcreate_r
#define hdestroy_r musl_hdestroy_r
#define hsearch_r musl_hsearch_r
#include <search.h>
#undef hcreate_r
#undef hdestroy_r
#undef hsearch_r

// glibc's struct hsearch_data.
struct table {
  ENTRY *entries;
  unsigned size, filled;
};

static struct table only_table;

static int fail(int code) {
  errno = code;
  return 0;
}

static bool is_prime(unsigned odd) {
  for (unsigned divisor = 3; divisor <= odd / divisor; divisor += 2)
    if (odd % divisor == 0)
      return false;
  return true;
}

int hcreate_r(size_t wanted, struct table *table) {
  if (!table)
    return fail(EINVAL);
  if (table->entries)
    return 0;
  if (wanted > UINT_MAX - 4)
    return fail(ENOMEM);
  table->size = wanted < 3 ? 3 : wanted | 1;
  while (!is_prime(table->size))
    table->size += 2;
  table->filled = 0;
  table->entries = calloc(table->size, sizeof *table->entries);
  return table->entries != NULL;
}

void hdestroy_r(struct table *table) {
  if (!table) {
    fail(EINVAL);
    return;
  }
  free(table->entries);
  table->entries = NULL;
}

int hsearch_r(ENTRY item, ACTION action, ENTRY **found, struct table *table) {
  unsigned hash = 0;
  for (const char *at = item.key; *at; at++)
    hash = hash * 31 + *at;
  *found = NULL;
  size_t index = __tine_split(hash % table->size);
  for (unsigned tried = 0; tried <= table->filled && tried < table->size; tried++) {
    ENTRY *entry = &table->entries[(index + tried) % table->size];
    if (!entry->key && action != ENTER)
      break;
    if (!entry->key) {
      *entry = item;
      table->filled++;
    } else if (strcmp(entry->key, item.key) != 0) {
      continue;
    }
    *found = entry;
    return 1;
  }
  return fail(action == ENTER ? ENOMEM : ESRCH);
}

int hcreate(size_t wanted) { return hcreate_r(wanted, &only_table); }
void hdestroy(void) { hdestroy_r(&only_table); }

ENTRY *hsearch(ENTRY item, ACTION action) {
  ENTRY *found;
  hsearch_r(item, action, &found, &only_table);
  return found;
}

// A test's script: what the driver, which is guest code, tells the front end while it makes the
// inputs and sees the results. It is a list of records, whose tags are the front end's own.
#pragma once
#include "store/records.h"

// A record has a head of two words: its tag and the count of the bytes that follow, and its value.
enum { SCRIPT_HEAD = 16, MOST_SCRIPT_BYTES = 1 << 13 };
enum { INPUT_COUNT_BYTES = 2 }; // with which an input that is an array starts

struct script_record {
  uint16_t tag;
  uint64_t word;      // for an array, its size in bytes
  struct bytes bytes; // of an array; fewer than `word` if it was too long
};

// Takes the first record off. False at the end.
bool script_next(struct bytes *script, struct script_record *record);

// What each kind of finding means, for a reader who has not read the manual.
#pragma once
#include "base/outcomes.h"

struct kind_description {
  const char *title, *meaning;
  unsigned weakness; // its number in the Common Weakness Enumeration, or 0
};

struct kind_description kind_describe(enum finding_kind kind);

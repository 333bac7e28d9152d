// Finds the name that the user most likely meant to type.
#pragma once
#include <stddef.h>

struct suggestion {
  const char *typed;
  const char *best; // NULL until a name that is near enough has been considered
  size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *name);

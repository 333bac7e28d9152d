// What guest code can ask about classes. Each question is a method of tine.machine.Metadata, which
// says what it means.
#pragma once
#include "frontends/jvm/classes/classes.h"

struct question {
  uint32_t number; // from metadata_question
  uint32_t type, member, index;
};

uint32_t metadata_question(const char *name);
uint32_t metadata_number(struct classes *classes, struct question question);
// In modified UTF-8; NULL for null.
const char *metadata_text(struct classes *classes, struct question question);

// The format of static archives, as GNU ar and llvm-ar write it.
#pragma once
#include "frontends/elf/elf.h"

enum { AR_FIRST_MEMBER = 8 };

struct ar_member {
  char *name;
  struct span contents; // `at` is NULL in a thin archive, where the name is a path from its folder
};

typedef VECTOR(struct ar_member) ar_member_vector;

bool ar_is_archive(struct span file);
// The contents of the member whose header is at `offset`; `at` is NULL if there is none.
struct span ar_contents(struct span file, size_t offset);
// Lists the files in an archive. False if it is damaged. The names are the caller's to free.
bool ar_list(struct span file, ar_member_vector *members);

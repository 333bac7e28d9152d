// Short copies and fills at symbolic offsets, as a few loads and stores.
//
// The accesses have been checked. Each function returns false, having changed nothing, where the
// state had better fork on the offset.
#pragma once
#include "exec/memory/access.h"

bool pieces_copy(struct exec *exec, const struct access *to, const struct access *from,
                 uint64_t length);
bool pieces_fill(struct exec *exec, const struct access *to, struct value byte, uint64_t length);

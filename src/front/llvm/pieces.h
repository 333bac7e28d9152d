// The modules that the inputs offer, and the choice of those that make up the program.
#pragma once
#include "base/names.h"
#include "front/llvm/module.h"

enum piece_kind {
  PIECE_NAMED,  // always part of the program
  PIECE_MEMBER, // of an archive: the first that defines a missing symbol is taken, as ld would
  PIECE_LISTED, // in a compilation database, which has no order: the definition must be the only
                // one
};

struct piece {
  LLVMModuleRef module;
  const char *name;
  enum piece_kind kind;
  struct map definitions; // from an interned name to its strength
  bool chosen;
};

// Zeroed, there are none.
struct pieces {
  VECTOR(struct piece) list;
  struct names names;
};

// Takes the module over.
void pieces_add(struct pieces *pieces, LLVMModuleRef module, const char *name,
                enum piece_kind kind);
// Links the named pieces and the others that they, or main, need. NULL if there is a conflict.
LLVMModuleRef pieces_link(struct pieces *pieces, struct error *error);
void pieces_free(struct pieces *pieces);

// The modules that the inputs offer, and the choice of those that make up the program.
#pragma once
#include "base/names.h"
#include "base/wire.h"
#include "frontends/llvm/input/module.h"

enum piece_kind {
  PIECE_NAMED,  // always part of the program
  PIECE_MEMBER, // of an archive: the first that defines a missing symbol is taken, as ld would
  PIECE_LISTED, // in a compilation database, which has no order: only one may define the symbol
};

struct piece {
  LLVMModuleRef module;
  const char *name;
  enum piece_kind kind;
  struct map definitions; // from an interned name to its strength
  bool chosen;
  // What it was read from, if that saves writing the module again; and whether module_open read it.
  byte_vector bitcode;
  bool is_opened;
};

// Zeroed, there are none.
struct pieces {
  VECTOR(struct piece) list;
  struct names names;
  string_vector handlers; // as --interrupt gives them; they are wanted as main is
  bool needs_no_main;     // a generated driver starts the program
  bool prefers_fuzz_target;
};

// Takes the module over.
void pieces_add(struct pieces *pieces, LLVMModuleRef module, const char *name,
                enum piece_kind kind);
// The newest piece is still as it was read from this.
void pieces_keep_bitcode(struct pieces *pieces, struct span bitcode, bool is_opened);
// Hands over the modules of the named pieces, and of the others that they or main need. False if
// there is a conflict.
bool pieces_choose(struct pieces *pieces, const char *main, module_vector *modules,
                   struct error *error);
// Appends the names that some piece uses and none defines. One may be there twice.
void pieces_find_missing(struct pieces *pieces, string_vector *names);
void pieces_free(struct pieces *pieces);

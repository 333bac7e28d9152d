// Adds Rust's inputs to a program, and chooses where that starts.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/pieces.h"

// Does nothing unless some input is Rust.
bool rust_add_inputs(LLVMContextRef context, const struct front_options *options,
                     struct pieces *pieces, struct error *error);
// Adds the path of each proof that the program may run, in the order of their numbers.
void rust_list_proofs(const module_vector *modules, struct words *proofs);

// Loads a program and gives it a generated driver, or stubs.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/pieces.h"

// As input_load. It fills in `options->driver`.
bool driver_load(LLVMContextRef context, const struct front_options *options,
                 module_vector *modules, struct error *error);
// The same, but it adds nothing to the modules.
bool driver_load_modules(LLVMContextRef context, const struct front_options *options,
                         module_vector *modules, struct error *error);
// Makes the pieces that define the driver's function part of the program, which then needs no main.
bool driver_choose_pieces(struct pieces *pieces, struct driver *driver, struct error *error);

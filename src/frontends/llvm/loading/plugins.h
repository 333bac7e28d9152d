// Finds the plug-ins of a program that calls dlopen: the libraries among its inputs that nothing is
// linked with, and those in its host folders. They are linked with it, but kept apart.
// For a program that calls exec, so are the programs with bitcode in its host folders.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"
#include "frontends/x86/machine.h"

// Adds to the modules and to the machine code. A library that cannot be read is left out, and a
// path that loads it will be lost. `error` is where LLVM's errors go otherwise.
void plugins_find(module_vector *modules, struct machine_code *code,
                  const struct front_options *options, struct error *error);

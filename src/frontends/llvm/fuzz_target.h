// Tells whether a program that has both a main and a fuzz target is to be explored from the target.
#pragma once
#include "ir/program.h"

// `program` was lowered from main. The target is meant unless main makes symbolic inputs of its
// own, or only calls the target with data that it does not read from anywhere.
bool fuzz_target_is_meant(const struct program *program);

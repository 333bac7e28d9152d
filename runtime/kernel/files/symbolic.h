// The symbolic files that the --sym-* options ask for. Their inputs are KLEE's.
#pragma once
#include "kernel/kernel.h"

// Files A, B and so on, in the working directory.
void add_symbolic_files(unsigned count, size_t size) KERNEL(add_symbolic_files);
void make_input_symbolic(size_t size) KERNEL(make_input_symbolic);
void make_output_symbolic(void) KERNEL(make_output_symbolic);
// Lets up to `most` calls fail.
void allow_failures(unsigned most) KERNEL(allow_failures);

// The names of C++ and Rust, as their users write them. The caller frees each result.
#pragma once
#include "base/names.h"
#include "base/vector.h"

bool name_is_mangled(const char *symbol);
// With its parameters and the arguments of its templates. Any other name comes back as it is.
char *demangle(const char *symbol);
// Without those, as in "std::vector::at".
char *demangle_briefly(const char *symbol);
// Appends the types of a function's parameters, as C++ spells them.
void demangle_parameters(const char *symbol, struct names *names, string_vector *types);
// Whether the last parts of a name such as "a::b::c" are those that are wanted, such as "b::c".
bool path_ends_with(const char *path, const char *wanted);
// What std::type_info::name gives.
char *demangle_type(const char *name);

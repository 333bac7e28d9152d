// A command line that a build wrote for GCC or clang, as far as Tine must understand it.
#pragma once
#include "frontends/llvm/compiler/words.h"

// Makes clang what clang++ is.
#define REQUEST_AS_CXX "--driver-mode=g++"

// In order: of several that a line asks for, the compiler stops at the last of these.
enum product {
  PRODUCT_LINKED,  // a program or a shared library
  PRODUCT_JOINED,  // one object from several, with -r
  PRODUCT_OBJECTS, // -c
  PRODUCT_OTHER,   // text, bitcode, or an answer to a question
};

// An input that is compiled, rather than assembled or linked.
struct compiler_source {
  const char *path, *language; // as -x names it
};

struct compiler_request {
  struct words given;    // with response files read; the rest points into it
  string_vector kept;    // the words for clang
  string_vector flags;   // those of them that say how to compile: no input, output or product
  string_vector dropped; // the words that clang should not get
  string_vector inputs;  // sources, objects and libraries
  VECTOR(struct compiler_source) sources;
  const char *output; // NULL if it is not named
  enum product product;
  bool has_response_file;
  bool has_header; // some input is precompiled
  bool has_cxx;    // some source is C++
  bool is_32_bit;
  bool warnings_are_errors;
};

// `words` lack the compiler's name. The request must be freed even after a failure.
bool request_parse(struct compiler_request *request, const string_vector *words,
                   const char *directory, struct error *error);
void request_free(struct compiler_request *request);

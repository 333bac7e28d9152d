// The bitcode that `tine cc` stores. A native compilation cannot have the checks that
// source_marks.h reads, so each source is compiled a second time, as far as bitcode.
#pragma once
#include "frontends/llvm/compiler/compile.h"
#include "frontends/llvm/compiler/request.h"
#include "frontends/llvm/front.h"

// Appends the module of one of the request's sources to the contents of a section.
bool marked_section_add(const struct front_options *options, const struct compiler_request *request,
                        const struct compiler_source *source, byte_vector *section,
                        struct error *error);
// Replaces the bitcode by what the engine runs: with marks, and with its library's templates
// simplified.
bool compiled_finish(struct compiled *compiled, const char *name,
                     const struct front_options *options, struct error *error);

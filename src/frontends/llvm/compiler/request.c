// Sorts the words of a compiler's command line.
#include "frontends/llvm/compiler/request.h"

#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"

#include <string.h>

struct parser {
  struct compiler_request *request;
  const char *language; // from the last -x
  bool takes_c_as_cxx;
};

static enum product product_of(const char *flag) {
  if (FLAG_IS(flag, "-[ESM]", "-MM", "-fsyntax-only", "-emit-llvm", "-###", "--analyze", "--help",
              "--version", "-dump*", "-print-*", "--print-*"))
    return PRODUCT_OTHER;
  if (FLAG_IS(flag, "-c"))
    return PRODUCT_OBJECTS;
  return FLAG_IS(flag, "-r", "-Wl,-r") ? PRODUCT_JOINED : PRODUCT_LINKED;
}

// Link-time optimisation would leave no native object to hold the bitcode.
static bool must_be_dropped(const char *flag) {
  return flag_is_gcc_only(flag) ||
         FLAG_IS(flag, "--param", "-flto*", "-ffat-lto-objects", "-fno-fat-lto-objects",
                 "-fuse-linker-plugin", "-fno-use-linker-plugin", "-fembed-bitcode*");
}

static void add_input(struct parser *parser, const char *path) {
  struct compiler_request *request = parser->request;
  VECTOR_PUSH(request->inputs, path);
  VECTOR_PUSH(request->kept, path);
  bool by_suffix = strcmp(parser->language, "none") == 0;
  if (by_suffix ? FLAG_IS(path, "*.h", "*.hh", "*.hpp", "*.hxx")
                : FLAG_IS(parser->language, "*-header")) {
    request->product = PRODUCT_OTHER;
    request->has_header = true;
  }
  if (by_suffix ? !source_language_of(path) : !FLAG_IS(parser->language, "c", "c++", "*cpp-output"))
    return;
  const char *language =
      by_suffix && parser->takes_c_as_cxx && FLAG_IS(path, "*.c") ? "c++" : parser->language;
  request->has_cxx |=
      FLAG_IS(language, "c++*") || (by_suffix && source_language_of(path) == SOURCE_CXX);
  VECTOR_PUSH(request->sources, (struct compiler_source){path, language});
}

static void add_pair(string_vector *list, const char *flag, const char *value) {
  VECTOR_PUSH(*list, flag);
  if (value)
    VECTOR_PUSH(*list, value);
}

// CMake's way, which includes the header's text too. What was compiled suits only the build's
// flags.
static bool names_precompiled_header(const char *flag, const char *value) {
  return value && FLAG_IS(flag, "-Xclang") && FLAG_IS(value, "-include-pch", "*.pch");
}

// `value` is the next word, if it belongs to the flag.
static void add_flag(struct parser *parser, const char *flag, const char *value) {
  struct compiler_request *request = parser->request;
  if (must_be_dropped(flag)) {
    add_pair(&request->dropped, flag, value);
    return;
  }
  add_pair(&request->kept, flag, value);
  enum product product = product_of(flag);
  if (product > request->product)
    request->product = product;
  if (FLAG_IS(flag, "-o*", "--output"))
    request->output = value ? value : flag + 2;
  else if (FLAG_IS(flag, "--output=*"))
    request->output = strchr(flag, '=') + 1;
  else if (product == PRODUCT_LINKED && !FLAG_IS(flag, "-M*", "-Wp,-M*", "-save-temps*") &&
           !names_precompiled_header(flag, value))
    add_pair(&request->flags, flag, value);
  if (text_starts_with(flag, "-x"))
    parser->language = value ? value : flag + 2;
  parser->takes_c_as_cxx |= FLAG_IS(flag, REQUEST_AS_CXX);
  if (FLAG_IS(flag, "-m32", "-m64"))
    request->is_32_bit = FLAG_IS(flag, "-m32");
  request->warnings_are_errors |= FLAG_IS(flag, "-Werror", "-pedantic-errors");
}

bool request_parse(struct compiler_request *request, const string_vector *words,
                   const char *directory, struct error *error) {
  *request = (struct compiler_request){0};
  VECTOR_EACH (word, *words) {
    request->has_response_file |= **word == '@';
    if (!words_expand(&request->given, *word, directory, error))
      return false;
  }
  struct parser parser = {request, "none", false};
  const string_vector *given = &request->given.list;
  for (size_t i = 0; i < given->count; i++) {
    const char *word = given->at[i];
    if (word[0] != '-' || !word[1])
      add_input(&parser, word);
    else if (!flag_takes_value(word))
      add_flag(&parser, word, NULL);
    else if (++i < given->count)
      add_flag(&parser, word, given->at[i]);
    else
      return fail(error, "%s needs a value", word);
  }
  return true;
}

void request_free(struct compiler_request *request) {
  words_free(&request->given);
  VECTOR_FREE(request->kept);
  VECTOR_FREE(request->flags);
  VECTOR_FREE(request->dropped);
  VECTOR_FREE(request->inputs);
  VECTOR_FREE(request->sources);
}

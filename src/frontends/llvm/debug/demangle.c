#include "frontends/llvm/debug/demangle.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

// LLVM's C API lacks its demanglers. Each takes a std::string_view, and gives NULL or a block from
// malloc.
char *itanium_demangle(size_t length, const char *symbol, bool with_parameters) __asm__(
    "_ZN4llvm15itaniumDemangleESt17basic_string_viewIcSt11char_traitsIcEEb");
char *rust_demangle(size_t length, const char *symbol) __asm__(
    "_ZN4llvm12rustDemangleESt17basic_string_viewIcSt11char_traitsIcEE");

bool name_is_mangled(const char *symbol) {
  return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

// What follows a dot was added by a pass.
static char *demangle_with(const char *symbol, bool with_parameters) {
  size_t length = strcspn(symbol, ".");
  char *name = !name_is_mangled(symbol) ? NULL
               : symbol[1] == 'R'       ? rust_demangle(length, symbol)
                                        : itanium_demangle(length, symbol, with_parameters);
  return name ? name : xstrdup(symbol);
}

char *demangle(const char *symbol) { return demangle_with(symbol, true); }

char *demangle_type(const char *name) {
  name += *name == '*';
  char *type = itanium_demangle(strlen(name), name, true);
  return type ? type : xstrdup(name);
}

// Returns what follows the group that `text` opens.
static const char *skip_group(const char *text) {
  unsigned depth = 0;
  do {
    depth += *text == '<' || *text == '(' || *text == '[';
    depth -= (*text == '>' && text[-1] != '-') || *text == ')' || *text == ']';
  } while (*++text && depth);
  return text;
}

static size_t operator_length(const char *text) {
  const char *sign = text + strlen("operator");
  if (!text_starts_with(text, "operator") || isalnum((unsigned char)*sign) || *sign == '_')
    return 0;
  bool is_pair = *sign == '(' || *sign == '[';
  return strlen("operator") + (is_pair ? strnlen(sign, 2) : strspn(sign, "<>=-*"));
}

#define ANONYMOUS "(anonymous namespace)::"

// A group that follows a name holds its arguments. In Rust, one that starts a path is a type.
char *demangle_briefly(const char *symbol) {
  char *whole = demangle_with(symbol, false);
  byte_vector brief = {0};
  for (const char *at = whole; *at;) {
    bool follows_name = at != whole && (isalnum((unsigned char)at[-1]) || strchr("_]'", at[-1]));
    size_t kept = follows_name ? 0 : operator_length(at);
    if (text_starts_with(at, "::<"))
      at = skip_group(at + strlen("::"));
    else if (!kept && follows_name && strchr("<([", *at))
      at = skip_group(at);
    else if (text_starts_with(at, ANONYMOUS))
      at += strlen(ANONYMOUS);
    else if (text_starts_with(at, "__cxx11::"))
      at += strlen("__cxx11::");
    else
      text_append(&brief, at, kept ? kept : 1), at += kept ? kept : 1;
  }
  free(whole);
  return text_take(&brief);
}

void demangle_parameters(const char *symbol, struct names *names, string_vector *types) {
  char *whole = demangle(symbol), *name = demangle_with(symbol, false);
  const char *at = strstr(whole, name);
  byte_vector type = {0};
  for (at = at && at[strlen(name)] == '(' ? at + strlen(name) + 1 : ")"; *at && *at != ')';) {
    for (const char *end = strchr("<(", *at) ? skip_group(at) : at + 1; at < end;)
      if (text_starts_with(at, ANONYMOUS))
        at += strlen(ANONYMOUS);
      else
        text_append(&type, at++, 1);
    if (*at == ',' || *at == ')') {
      VECTOR_PUSH(*types, names_adopt(names, text_take(&type)));
      at += *at == ',' ? strlen(", ") : 0;
    }
  }
  VECTOR_FREE(type);
  free(whole);
  free(name);
}

bool path_ends_with(const char *path, const char *wanted) {
  size_t length = strlen(path), own = strlen(wanted);
  return own <= length && strcmp(path + length - own, wanted) == 0 &&
         (own == length || path[length - own - 1] == ':');
}

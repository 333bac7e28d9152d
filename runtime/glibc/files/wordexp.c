// wordexp without a shell, as glibc's is: quotes, plain variables, "~" and patterns. Commands,
// arithmetic and the other forms of "$" are unsupported.
#include "engine.h"
#include "libc/characters.h"
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

struct expansion {
  const char *at;
  int flags, error;
  wordexp_t *list;
  char *word; // NULL until it has a byte
  size_t length;
};

static void add_byte(struct expansion *expansion, char c) {
  expansion->word = __libc_realloc(expansion->word, expansion->length + 2);
  expansion->word[expansion->length++] = c;
  expansion->word[expansion->length] = '\0';
}

static void add_word(struct expansion *expansion, const char *word) {
  wordexp_t *list = expansion->list;
  size_t used = list->we_offs + list->we_wordc++, size = strlen(word) + 1;
  list->we_wordv = __libc_realloc(list->we_wordv, (used + 2) * sizeof *list->we_wordv);
  list->we_wordv[used] = memcpy(__libc_malloc(size), word, size);
  list->we_wordv[used + 1] = NULL;
}

static void drop_word(struct expansion *expansion) {
  __libc_free(expansion->word);
  expansion->word = NULL;
  expansion->length = 0;
}

static void end_word(struct expansion *expansion) {
  if (expansion->word)
    add_word(expansion, expansion->word);
  drop_word(expansion);
}

static void expand_command(struct expansion *expansion) {
  if (!(expansion->flags & WRDE_NOCMD))
    __tine_unsupported("a command in wordexp");
  expansion->error = WRDE_CMDSUB;
}

// Outside quotes, blanks in the value separate words. To glibc, those at its ends do not.
static void add_value(struct expansion *expansion, const char *value, bool is_quoted) {
  for (const char *at = value + (is_quoted ? 0 : strspn(value, " \t\n")); *at;) {
    size_t blanks = is_quoted ? 0 : strspn(at, " \t\n");
    if (!blanks)
      add_byte(expansion, *at++);
    else if (*(at += blanks))
      end_word(expansion);
  }
}

static void expand_variable(struct expansion *expansion, bool is_quoted) {
  const char *at = expansion->at;
  if (at[0] == '(' && at[1] != '(') {
    expand_command(expansion);
    return;
  }
  bool has_braces = __tine_split(*at == '{');
  const char *start = at += has_braces;
  while (is_letter(*at) | (*at == '_') | (is_digit(*at) & (at != start)))
    at++;
  size_t length = at - start;
  if (has_braces ? !length || *at != '}' : !length && *at && strchr("0123456789*@$#([", *at))
    __tine_unsupported("a form of \"$\" in wordexp other than a variable's name");
  expansion->at = at + has_braces;
  if (!length) {
    add_byte(expansion, '$');
    return;
  }
  char *name = memcpy(__libc_calloc(length + 1, 1), start, length);
  const char *value = getenv(name);
  __libc_free(name);
  if (value && is_quoted && *value == '\0' && !expansion->word)
    __tine_unpredictable("it expands an empty variable in quotes, for which glibc finds no memory");
  if (value)
    add_value(expansion, value, is_quoted);
  else if (expansion->flags & WRDE_UNDEF)
    expansion->error = WRDE_BADVAL;
}

static void expand_backslash(struct expansion *expansion, bool is_quoted) {
  char c = *expansion->at;
  if (c == '\0') {
    expansion->error = WRDE_SYNTAX;
    return;
  }
  expansion->at++;
  if (is_quoted && !strchr("$`\"\\\n", c))
    add_byte(expansion, '\\');
  if (c != '\n')
    add_byte(expansion, c);
}

// To glibc, quotes that leave the word empty are a word of their own.
static void expand_quotes(struct expansion *expansion, char quote) {
  for (char c; !expansion->error && (c = *expansion->at++) != quote;) {
    if (c == '\0')
      expansion->error = WRDE_SYNTAX;
    else if (quote == '\'' || !strchr("$`\\", c))
      add_byte(expansion, c);
    else if (c == '$')
      expand_variable(expansion, true);
    else if (c == '`')
      expand_command(expansion);
    else
      expand_backslash(expansion, true);
  }
  if (!expansion->error && !expansion->word)
    add_word(expansion, "");
}

static void expand_tilde(struct expansion *expansion) {
  if (expansion->word && !strchr(":=", expansion->word[expansion->length - 1])) {
    add_byte(expansion, '~');
    return;
  }
  const char *home = getenv("HOME");
  if (expansion->word || !home || !strchr("/: \t", *expansion->at))
    __tine_unsupported("a form of \"~\" in wordexp other than $HOME at a word's start");
  add_value(expansion, home, true);
}

static void expand_pattern(struct expansion *expansion, char first) {
  add_byte(expansion, first);
  for (; *expansion->at && !strchr(" \t\n", *expansion->at); expansion->at++) {
    if (strchr("'\"$\\", *expansion->at))
      __tine_unsupported("quotes or a variable after a wildcard in wordexp");
    add_byte(expansion, *expansion->at);
  }
  glob_t found;
  if (glob(expansion->word, GLOB_NOCHECK, NULL, &found) != 0) {
    expansion->error = WRDE_NOSPACE;
    return;
  }
  for (size_t i = 0; i < found.gl_pathc; i++)
    add_word(expansion, found.gl_pathv[i]);
  globfree(&found);
  drop_word(expansion);
}

static void expand_next(struct expansion *expansion) {
  char c = *expansion->at++;
  switch (c) {
  case ' ':
  case '\t': end_word(expansion); break;
  case '\\': expand_backslash(expansion, false); break;
  case '$': expand_variable(expansion, false); break;
  case '`': expand_command(expansion); break;
  case '"':
  case '\'': expand_quotes(expansion, c); break;
  case '~': expand_tilde(expansion); break;
  case '*':
  case '?':
  case '[': expand_pattern(expansion, c); break;
  default:
    if (strchr("\n|&;<>(){}", c))
      expansion->error = WRDE_BADCHAR;
    else
      add_byte(expansion, c);
  }
}

void wordfree(wordexp_t *list) {
  if (!list || !list->we_wordv)
    return;
  for (char **word = list->we_wordv + list->we_offs; *word; word++)
    __libc_free(*word);
  __libc_free(list->we_wordv);
  list->we_wordv = NULL;
}

// The words are gathered apart, so that an error leaves the caller's list as it was.
int wordexp(const char *restrict text, wordexp_t *restrict list, int flags) {
  if (getenv("IFS"))
    __tine_unsupported("wordexp with IFS set");
  if (flags & WRDE_REUSE)
    wordfree(list);
  bool appends = flags & WRDE_APPEND;
  wordexp_t gathered = {.we_offs = !appends && (flags & WRDE_DOOFFS) ? list->we_offs : 0};
  gathered.we_wordv = __libc_calloc(gathered.we_offs + 1, sizeof *gathered.we_wordv);
  struct expansion expansion = {.at = text, .flags = flags, .list = &gathered};
  while (!expansion.error && *expansion.at)
    expand_next(&expansion);
  end_word(&expansion);
  if (expansion.error) {
    wordfree(&gathered);
    return expansion.error;
  }
  if (!appends) {
    *list = gathered;
    return 0;
  }
  expansion.list = list;
  for (size_t i = 0; i < gathered.we_wordc; i++)
    add_word(&expansion, gathered.we_wordv[i]);
  wordfree(&gathered);
  return 0;
}

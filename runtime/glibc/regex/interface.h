// The types and constants of glibc's <regex.h>, which programs are compiled against.
#pragma once
#include <stddef.h>

#define RE_BACKSLASH_ESCAPE_IN_LISTS (1UL << 0)
#define RE_BK_PLUS_QM (1UL << 1)
#define RE_CHAR_CLASSES (1UL << 2)
#define RE_CONTEXT_INDEP_ANCHORS (1UL << 3)
#define RE_CONTEXT_INDEP_OPS (1UL << 4)
#define RE_CONTEXT_INVALID_OPS (1UL << 5)
#define RE_DOT_NEWLINE (1UL << 6)
#define RE_DOT_NOT_NULL (1UL << 7)
#define RE_HAT_LISTS_NOT_NEWLINE (1UL << 8)
#define RE_INTERVALS (1UL << 9)
#define RE_LIMITED_OPS (1UL << 10)
#define RE_NEWLINE_ALT (1UL << 11)
#define RE_NO_BK_BRACES (1UL << 12)
#define RE_NO_BK_PARENS (1UL << 13)
#define RE_NO_BK_REFS (1UL << 14)
#define RE_NO_BK_VBAR (1UL << 15)
#define RE_NO_EMPTY_RANGES (1UL << 16)
#define RE_UNMATCHED_RIGHT_PAREN_ORD (1UL << 17)
#define RE_NO_GNU_OPS (1UL << 19)
#define RE_INVALID_INTERVAL_ORD (1UL << 21)
#define RE_ICASE (1UL << 22)
#define RE_CARET_ANCHORS_HERE (1UL << 23)
#define RE_CONTEXT_INVALID_DUP (1UL << 24)
#define RE_NO_SUB (1UL << 25)

#define POSIX_SYNTAX \
  (RE_CHAR_CLASSES | RE_DOT_NEWLINE | RE_DOT_NOT_NULL | RE_INTERVALS | RE_NO_EMPTY_RANGES)
#define RE_SYNTAX_POSIX_BASIC (POSIX_SYNTAX | RE_BK_PLUS_QM | RE_CONTEXT_INVALID_DUP)
#define RE_SYNTAX_POSIX_EXTENDED                                                      \
  (POSIX_SYNTAX | RE_CONTEXT_INDEP_ANCHORS | RE_CONTEXT_INDEP_OPS | RE_NO_BK_BRACES | \
   RE_NO_BK_PARENS | RE_NO_BK_VBAR | RE_CONTEXT_INVALID_OPS | RE_UNMATCHED_RIGHT_PAREN_ORD)

#define REG_EXTENDED 1
#define REG_ICASE 2
#define REG_NEWLINE 4
#define REG_NOSUB 8

#define REG_NOTBOL 1
#define REG_NOTEOL 2
#define REG_STARTEND 4

#define REGS_UNALLOCATED 0
#define REGS_REALLOCATE 1
#define REGS_FIXED 2

#define REGEX_ERRORS(X)                             \
  X(NOERROR, "Success")                             \
  X(NOMATCH, "No match")                            \
  X(BADPAT, "Invalid regular expression")           \
  X(ECOLLATE, "Invalid collation character")        \
  X(ECTYPE, "Invalid character class name")         \
  X(EESCAPE, "Trailing backslash")                  \
  X(ESUBREG, "Invalid back reference")              \
  X(EBRACK, "Unmatched [, [^, [:, [., or [=")       \
  X(EPAREN, "Unmatched ( or \\(")                   \
  X(EBRACE, "Unmatched \\{")                        \
  X(BADBR, "Invalid content of \\{\\}")             \
  X(ERANGE, "Invalid range end")                    \
  X(ESPACE, "Memory exhausted")                     \
  X(BADRPT, "Invalid preceding regular expression") \
  X(EEND, "Premature end of regular expression")    \
  X(ESIZE, "Regular expression too big")            \
  X(ERPAREN, "Unmatched ) or \\)")

enum regex_error {
#define X(name, text) REG_##name,
  REGEX_ERRORS(X)
#undef X
};

typedef int regoff_t;

typedef struct {
  struct regex_step *buffer;
  unsigned long allocated, used; // bytes of the buffer
  unsigned long syntax;
  char *fastmap;
  unsigned char *translate;
  size_t re_nsub;
  unsigned can_be_null : 1, regs_allocated : 2, fastmap_accurate : 1, no_sub : 1, not_bol : 1,
      not_eol : 1, newline_anchor : 1;
} regex_t;

typedef struct {
  regoff_t rm_so, rm_eo;
} regmatch_t;

struct re_registers {
  unsigned num_regs;
  regoff_t *start, *end;
};

// GNU's interface to regular expressions.
#include "glibc/regex/steps.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { NO_MATCH = -1, FAILURE = -2 };

unsigned long re_syntax_options;

unsigned long re_set_syntax(unsigned long syntax) {
  unsigned long old = re_syntax_options;
  re_syntax_options = syntax;
  return old;
}

const char *re_compile_pattern(const char *text, size_t length, regex_t *pattern) {
  pattern->syntax = re_syntax_options;
  pattern->no_sub = (re_syntax_options & RE_NO_SUB) != 0;
  pattern->newline_anchor = true;
  enum regex_error error = __regex_compile(pattern, text, length);
  return error ? __regex_error_text(error) : NULL;
}

// A fastmap tells where a search need not try. The matcher uses none, so this one rules out
// nothing.
int re_compile_fastmap(regex_t *pattern) {
  memset(pattern->fastmap, true, UCHAR_MAX + 1);
  pattern->fastmap_accurate = true;
  return 0;
}

void re_set_registers(regex_t *pattern, struct re_registers *registers, unsigned count,
                      regoff_t *starts, regoff_t *ends) {
  pattern->regs_allocated = count ? REGS_REALLOCATE : REGS_UNALLOCATED;
  *registers = count ? (struct re_registers){count, starts, ends} : (struct re_registers){0};
}

static bool resize(regoff_t **offsets, unsigned count) {
  regoff_t *resized = realloc(*offsets, count * sizeof *resized);
  if (resized)
    *offsets = resized;
  return resized;
}

// Registers that the library allocates have one more than the groups need, which holds -1.
static bool fill_registers(regex_t *pattern, struct re_registers *registers,
                           const regmatch_t *groups) {
  unsigned needed = pattern->re_nsub + 2;
  if (pattern->regs_allocated == REGS_UNALLOCATED) {
    *registers = (struct re_registers){0};
    pattern->regs_allocated = REGS_REALLOCATE;
  }
  if (pattern->regs_allocated == REGS_REALLOCATE && registers->num_regs < needed) {
    if (!resize(&registers->start, needed) || !resize(&registers->end, needed))
      return false;
    registers->num_regs = needed;
  }
  for (unsigned i = 0; i < registers->num_regs; i++) {
    registers->start[i] = i <= pattern->re_nsub ? groups[i].rm_so : -1;
    registers->end[i] = i <= pattern->re_nsub ? groups[i].rm_eo : -1;
  }
  return true;
}

struct request {
  regoff_t start, range, stop;
  struct re_registers *registers;
  bool wants_length; // rather than the start of the match
};

static regoff_t answer(regex_t *pattern, const char *text, regoff_t length,
                       struct request request) {
  if (request.start < 0 || request.start > length)
    return NO_MATCH;
  long long last = (long long)request.start + request.range;
  struct re_registers *registers = pattern->no_sub ? NULL : request.registers;
  struct regex_search search = {.text = text,
                                .length = length,
                                .first = request.start,
                                .last = last < 0        ? 0
                                        : last > length ? length
                                                        : (int)last,
                                .stop = request.stop < length ? request.stop : length,
                                .flags = (pattern->not_bol ? REG_NOTBOL : 0) |
                                         (pattern->not_eol ? REG_NOTEOL : 0),
                                .any_match = !registers && !request.wants_length};
  regmatch_t *groups;
  enum regex_error error = __regex_search(pattern, search, &groups);
  if (error)
    return error == REG_NOMATCH ? NO_MATCH : FAILURE;
  regoff_t result = request.wants_length ? groups->rm_eo - groups->rm_so : groups->rm_so;
  if (registers && !fill_registers(pattern, registers, groups))
    result = FAILURE;
  __libc_free(groups);
  return result;
}

static regoff_t answer_joined(regex_t *pattern, const char *head, regoff_t head_length,
                              const char *tail, regoff_t tail_length, struct request request) {
  regoff_t length;
  if (head_length < 0 || tail_length < 0 || request.stop < 0 ||
      __builtin_add_overflow(head_length, tail_length, &length))
    return FAILURE;
  char *text = __libc_malloc(length);
  if (!text)
    return FAILURE;
  memcpy(mempcpy(text, head, head_length), tail, tail_length);
  regoff_t result = answer(pattern, text, length, request);
  __libc_free(text);
  return result;
}

regoff_t re_search(regex_t *pattern, const char *text, regoff_t length, regoff_t start,
                   regoff_t range, struct re_registers *registers) {
  return answer(pattern, text, length, (struct request){start, range, length, registers, false});
}

regoff_t re_match(regex_t *pattern, const char *text, regoff_t length, regoff_t start,
                  struct re_registers *registers) {
  return answer(pattern, text, length, (struct request){start, 0, length, registers, true});
}

regoff_t re_search_2(regex_t *pattern, const char *head, regoff_t head_length, const char *tail,
                     regoff_t tail_length, regoff_t start, regoff_t range,
                     struct re_registers *registers, regoff_t stop) {
  return answer_joined(pattern, head, head_length, tail, tail_length,
                       (struct request){start, range, stop, registers, false});
}

regoff_t re_match_2(regex_t *pattern, const char *head, regoff_t head_length, const char *tail,
                    regoff_t tail_length, regoff_t start, struct re_registers *registers,
                    regoff_t stop) {
  return answer_joined(pattern, head, head_length, tail, tail_length,
                       (struct request){start, 0, stop, registers, true});
}

// The scanf family, as glibc reads: a field takes every byte that could continue it, and is then
// converted by strtol or strtod. So "0x" and "1e" are numbers, and one that is too large saturates.
#include "engine.h"
#include "kernel/kernel.h"
#include "libc/characters.h"
#include "libc/stdio/scanf/scanf.h"
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio_impl.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum size { BYTE = -2, SHORT, PLAIN, LONG, LONGEST };
enum outcome { MATCHED, MISMATCHED, ENDED };

_Thread_local bool __scanf_reads_binary;

struct scanner {
  FILE *stream;
  bool counts_characters, has_ended, counts_bytes;
  int errno_at_end;
  size_t consumed;
  size_t room; // what is left of the field's width
  char *text;  // the field so far
  size_t length, capacity;
};

struct field {
  void *target; // NULL if the value is dropped
  bool allocates;
  enum size size;
  char letter;
  const char *set, *set_end; // between the brackets
};

static bool has_input(struct scanner *scanner) {
  FILE *stream = scanner->stream;
  if (stream->rpos != stream->rend)
    return true;
  // Each time that glibc meets the end again, it restores errno to what it was the first time.
  if (scanner->has_ended) {
    errno = scanner->errno_at_end;
    return false;
  }
  int c = __uflow(stream);
  if (c == EOF) {
    scanner->has_ended = true;
    scanner->errno_at_end = errno;
    return false;
  }
  if (--stream->rpos < stream->buf + (stream->buf_size == 1))
    *stream->rpos = (unsigned char)c;
  return true;
}

static bool can_take(struct scanner *scanner) { return has_input(scanner) && scanner->room; }

// NUL at the end of the field.
static int peek(struct scanner *scanner) { return can_take(scanner) ? *scanner->stream->rpos : 0; }

static char advance(struct scanner *scanner) {
  scanner->consumed++;
  if (scanner->counts_characters)
    scanner->consumed -= in_range(*scanner->stream->rpos, 0x80, 0xbf);
  return (char)*scanner->stream->rpos++;
}

static void append(struct scanner *scanner, char c) {
  if (scanner->length == scanner->capacity)
    scanner->text = __libc_realloc(scanner->text, scanner->capacity = 2 * scanner->length + 32);
  scanner->text[scanner->length++] = c;
}

static bool take_if(struct scanner *scanner, bool wanted) {
  if (!__tine_split(wanted))
    return false;
  scanner->room--;
  append(scanner, advance(scanner));
  return true;
}

static bool take_letter(struct scanner *scanner, char letter) {
  return take_if(scanner, to_lower(peek(scanner)) == letter);
}

static void take_sign(struct scanner *scanner) {
  take_if(scanner, (peek(scanner) == '+') | (peek(scanner) == '-'));
}

// Input that nobody has named, or looked ahead in, may be any text. A longer spelling of a value
// then leads to nothing that the shortest does not, so it is not explored.
static bool needs_shortest(const struct scanner *scanner) {
  return !scanner->counts_bytes && __kernel_is_unnamed_input(scanner->stream) &&
         scanner->stream->rpos != scanner->stream->rend &&
         __tine_is_symbolic(*scanner->stream->rpos);
}

static bool is_digit_of(int c, int base) {
  return in_range(c, '0', base < 10 ? '0' + base - 1 : '9') |
         ((base == 16) & in_range(to_lower(c), 'a', 'f'));
}

static bool take_digits(struct scanner *scanner, int base) {
  bool any = false;
  while (take_if(scanner, is_digit_of(peek(scanner), base)))
    any = true;
  return any;
}

// Every value has a spelling with at most `enough` digits. More only matter for ERANGE.
static bool take_decimal(struct scanner *scanner, size_t enough) {
  enum { TOO_MANY = 20 };
  size_t count = 0;
  for (bool is_free = scanner->room > TOO_MANY;; count++) {
    int c = peek(scanner);
    is_free &= scanner->has_ended || needs_shortest(scanner);
    if (is_free && count >= enough)
      __tine_assume(count == TOO_MANY ? !is_digit(c)
                                      : (c == '9') | ((count == enough) & !is_digit(c)));
    if (!take_if(scanner, is_digit(c)))
      return count;
  }
}

// The byte that spoils the word is consumed too.
static bool take_word(struct scanner *scanner, const char *word) {
  while (*word && take_letter(scanner, *word))
    word++;
  if (*word)
    take_if(scanner, can_take(scanner));
  return !*word;
}

static void skip_spaces(struct scanner *scanner) {
  for (bool is_first = true; has_input(scanner); is_first = false) {
    if (!is_first && needs_shortest(scanner))
      __tine_assume(!is_space(*scanner->stream->rpos));
    if (!is_space(*scanner->stream->rpos))
      return;
    advance(scanner);
  }
}

// Before a conversion, glibc does so with errno set aside.
static void skip_leading_spaces(struct scanner *scanner) {
  int code = errno;
  errno = 0;
  skip_spaces(scanner);
  errno = code;
}

static void store_integer(const struct field *field, unsigned long long value) {
  if (!field->target)
    return;
  if (field->size == BYTE)
    *(char *)field->target = (char)value;
  else if (field->size == SHORT)
    *(short *)field->target = (short)value;
  else if (field->size == PLAIN)
    *(int *)field->target = (int)value;
  else if (field->size == LONG)
    *(long *)field->target = (long)value;
  else
    *(long long *)field->target = (long long)value;
}

static bool scan_integer(struct scanner *scanner, const struct field *field, int base) {
  if (field->letter == 'p' && peek(scanner) == '(') {
    bool is_null = take_word(scanner, "(nil)");
    if (is_null)
      store_integer(field, 0);
    return is_null;
  }
  take_sign(scanner);
  bool zero = base != 8 && base != 10 && take_if(scanner, peek(scanner) == '0');
  if (zero && base != 2 && take_letter(scanner, 'x')) {
    base = 16;
  } else if (zero && base != 16 && __scanf_reads_binary && take_letter(scanner, 'b')) {
    base = 2;
    scanner->length--;
  } else if (base == 0) {
    base = zero ? 8 : 10;
  }
  if (base == 2)
    __tine_unpredictable("it scans a binary number, which glibc before 2.38 cannot");
  static const size_t enough[] = {3, 5, 10, 20, 20};
  if (!(base == 10 ? take_decimal(scanner, enough[field->size - BYTE])
                   : take_digits(scanner, base)) &&
      !zero)
    return false;
  append(scanner, '\0');
  const char *text = scanner->text;
  if (field->letter == 'd' || field->letter == 'i')
    store_integer(field,
                  field->size == LONGEST ? strtoll(text, NULL, base) : strtol(text, NULL, base));
  else
    store_integer(field,
                  field->size == LONGEST ? strtoull(text, NULL, base) : strtoul(text, NULL, base));
  return true;
}

static bool take_float(struct scanner *scanner) {
  take_sign(scanner);
  if (take_letter(scanner, 'n'))
    return take_word(scanner, "an");
  if (take_letter(scanner, 'i'))
    return take_word(scanner, "nf") && (!take_letter(scanner, 'i') || take_word(scanner, "nity"));
  bool zero = take_if(scanner, peek(scanner) == '0');
  int base = zero && scanner->room > 1 && take_letter(scanner, 'x') ? 16 : 10;
  bool digits = take_digits(scanner, base) || (zero && base == 10);
  bool point = take_if(scanner, peek(scanner) == '.');
  digits |= point && take_digits(scanner, base);
  if (digits && take_letter(scanner, base == 16 ? 'p' : 'e')) {
    take_sign(scanner);
    take_digits(scanner, 10);
  }
  return digits || (point && base == 16);
}

static bool scan_float(struct scanner *scanner, const struct field *field) {
  if (!take_float(scanner))
    return false;
  append(scanner, '\0');
  if (field->target && field->size == LONGEST)
    *(long double *)field->target = strtold(scanner->text, NULL);
  else if (field->target && field->size == LONG)
    *(double *)field->target = strtod(scanner->text, NULL);
  else if (field->target)
    *(float *)field->target = strtof(scanner->text, NULL);
  return true;
}

static bool belongs(const struct field *field, int c) {
  if (field->letter != '[')
    return (field->letter == 'c') | !is_space(c);
  bool inverted = *field->set == '^', found = false;
  const unsigned char *first = (const unsigned char *)field->set + inverted;
  const unsigned char *end = (const unsigned char *)field->set_end;
  for (const unsigned char *at = first; at != end; at++) {
    bool is_range = *at == '-' && at != first && at + 1 != end && at[-1] <= at[1];
    found |= is_range ? in_range(c, at[-1], at[1]) : c == *at;
  }
  return found != inverted;
}

static bool widen(wchar_t *to, const char *bytes, size_t length) {
  mbstate_t state = {0};
  for (size_t i = 0; i != length; i++) {
    size_t used = mbrtowc(to, bytes + i, 1, &state);
    if (used == (size_t)-1)
      return false;
    to += used != (size_t)-2;
  }
  return true;
}

static bool scan_text(struct scanner *scanner, const struct field *field) {
  bool wide = field->size >= LONG;
  while (scanner->room && has_input(scanner) && take_if(scanner, belongs(field, peek(scanner)))) {
    // Sanitizers measure what was stored with strlen.
    char taken = scanner->text[scanner->length - 1];
    if (field->letter != 'c' && __tine_is_symbolic(taken))
      __tine_prefer(in_range(taken, '!', '~'));
    // The width of a wide field is in characters.
    if ((wide || scanner->counts_characters) &&
        mbrlen(scanner->text + scanner->length - 1, 1, NULL) == (size_t)-2)
      scanner->room++;
  }
  if (!scanner->length || !field->target)
    return scanner->length;
  if (field->letter != 'c')
    append(scanner, '\0');
  void *to = field->target;
  if (field->allocates)
    to = *(void **)field->target = malloc(scanner->length * (wide ? sizeof(wchar_t) : 1));
  return to && (wide ? widen(to, scanner->text, scanner->length)
                     : memcpy(to, scanner->text, scanner->length) != NULL);
}

static bool scan_field(struct scanner *scanner, const struct field *field) {
  switch (field->letter) {
  case '%': return take_if(scanner, peek(scanner) == '%');
  case 'c':
  case 's':
  case '[': return scan_text(scanner, field);
  case 'i': return scan_integer(scanner, field, 0);
  case 'b': return __scanf_reads_binary && scan_integer(scanner, field, 2);
  case 'o': return scan_integer(scanner, field, 8);
  case 'd':
  case 'u': return scan_integer(scanner, field, 10);
  case 'p':
  case 'x':
  case 'X': return scan_integer(scanner, field, 16);
  default: return strchr("aefgAEFG", field->letter) && scan_float(scanner, field);
  }
}

static size_t read_count(const char **format) {
  size_t count = 0;
  while (is_digit(**format))
    count = count * 10 + *(*format)++ - '0';
  return count;
}

static enum size read_size(const char **format) {
  char first = **format;
  if (!first || !strchr("hlqLjzt", first))
    return PLAIN;
  bool doubled = *++*format == first && (first == 'h' || first == 'l');
  *format += doubled;
  if (first == 'h')
    return doubled ? BYTE : SHORT;
  return doubled || strchr("qLj", first) ? LONGEST : LONG;
}

// `position` counts from 1, and is 0 for the next argument.
static void *argument_at(va_list *arguments, size_t position) {
  if (!position)
    return va_arg(*arguments, void *);
  va_list copy;
  va_copy(copy, *arguments);
  void *found = NULL;
  while (position--)
    found = va_arg(copy, void *);
  va_end(copy);
  return found;
}

// Reads what follows a '%'. Returns what follows that, or NULL if it is malformed.
static const char *read_field(const char *format, va_list *arguments, struct field *field,
                              size_t *width, bool *assigns) {
  const char *after = format;
  size_t position = read_count(&after);
  if (*after == '$')
    format = after + 1;
  for (*assigns = true; *format == '*' || *format == '\'' || *format == 'I'; format++)
    *assigns &= *format != '*';
  *width = read_count(&format);
  field->allocates = *format == 'm';
  format += field->allocates;
  field->size = read_size(&format);
  field->letter = *format++;
  if (field->letter == 'C' || field->letter == 'S' || field->letter == 'p') {
    field->letter = (char)to_lower(field->letter);
    field->size = LONG;
  }
  *assigns &= field->letter && field->letter != '%';
  field->target = *assigns ? argument_at(arguments, *after == '$' ? position : 0) : NULL;
  if (field->letter != '[')
    return field->letter ? format : NULL;
  field->set = format;
  format += *format == '^';
  field->set_end = *format ? strchr(format + 1, ']') : NULL;
  return field->set_end ? field->set_end + 1 : NULL;
}

static enum outcome convert(struct scanner *scanner, const char **format, va_list *arguments,
                            int *assigned) {
  struct field field = {0};
  size_t width;
  bool assigns;
  *format = read_field(*format, arguments, &field, &width, &assigns);
  if (!*format)
    return MISMATCHED;
  if (field.letter != 'n') {
    if (field.letter != 'c' && field.letter != '[')
      skip_leading_spaces(scanner);
    if (!has_input(scanner))
      return ENDED;
    scanner->room = width ? width : field.letter == 'c' ? 1 : INT_MAX;
    scanner->length = 0;
    if (!scan_field(scanner, &field))
      return MISMATCHED;
    *assigned += assigns;
  } else {
    store_integer(&field, scanner->consumed);
  }
  if (assigns && !field.target)
    __tine_check_access(field.target, 1);
  return MATCHED;
}

int __scan(FILE *stream, const char *format, va_list given, bool counts_characters) {
  if (stream->flags & F_NORD) {
    errno = EBADF;
    return EOF;
  }
  struct scanner scanner = {.stream = stream,
                            .counts_characters = counts_characters,
                            .counts_bytes = strchr(format, 'n')};
  enum outcome outcome = MATCHED;
  int assigned = 0;
  va_list arguments;
  va_copy(arguments, given);
  for (const char *at = format; outcome == MATCHED && *at;) {
    unsigned char wanted = *at++;
    if (wanted == '%')
      outcome = convert(&scanner, &at, &arguments, &assigned);
    else if (is_space(wanted) && *at == '%')
      skip_leading_spaces(&scanner);
    else if (is_space(wanted))
      skip_spaces(&scanner);
    else if (!has_input(&scanner))
      outcome = ENDED;
    else if (*stream->rpos == wanted)
      advance(&scanner);
    else
      outcome = MISMATCHED;
  }
  va_end(arguments);
  __libc_free(scanner.text);
  return outcome == ENDED && !assigned ? EOF : assigned;
}

int vfscanf(FILE *restrict stream, const char *restrict format, va_list arguments) {
  return __scan(stream, format, arguments, false);
}
weak_alias(vfscanf, __isoc99_vfscanf);

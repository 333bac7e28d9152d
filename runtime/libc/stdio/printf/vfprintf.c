// printf, with glibc's output. A symbolic integer forks on its sign and the length of its field
// only, by plain comparisons: the divisions that make the digits never reach a path condition.
#include "kernel/engine_calls.h"
#include "libc/stdio/gaps.h"
#include "libc/stdio/messages.h"
#include "libc/stdio/printf/printer.h"
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// Arguments

// Other processors have another long double, and on 32 bits align what has 8 bytes.
static void adapt_list(va_list *list, enum argument_type type) {
  if (type == LONG_DOUBLE_ARGUMENT)
    __tine_unsupported("printing a long double on this processor");
  if (sizeof(long) == 4 && (uintptr_t)*(void **)list % 8)
    (void)va_arg(*list, int);
}

static void pop(va_list *list, enum argument_type type, struct argument *argument) {
  if ((type == LONG_LONG_ARGUMENT || type == DOUBLE_ARGUMENT || type == LONG_DOUBLE_ARGUMENT) &&
      __tine_program.is_foreign)
    adapt_list(list, type);
  switch (type) {
  case NO_ARGUMENT: break;
  case CHAR_ARGUMENT: argument->integer = (signed char)va_arg(*list, int); break;
  case SHORT_ARGUMENT: argument->integer = (short)va_arg(*list, int); break;
  case INT_ARGUMENT: argument->integer = va_arg(*list, int); break;
  case LONG_ARGUMENT: argument->integer = va_arg(*list, long); break;
  case LONG_LONG_ARGUMENT: argument->integer = va_arg(*list, long long); break;
  case POINTER_ARGUMENT: argument->pointer = va_arg(*list, void *); break;
  case DOUBLE_ARGUMENT:
    argument->integer = __builtin_bit_cast(long long, va_arg(*list, double));
    break;
  case LONG_DOUBLE_ARGUMENT: argument->real = va_arg(*list, long double); break;
  }
}

// An argument that no conversion prints is a width or a precision.
static enum argument_type type_of_numbered(const char *format, int number) {
  struct conversion conversion;
  while ((format = strchr(format, '%')) && (format = __parse_conversion(format + 1, &conversion)))
    if (conversion.value_source == number)
      return conversion.type;
  return INT_ARGUMENT;
}

static void fetch(struct printer *printer, int source, enum argument_type type,
                  struct argument *argument) {
  if (source != FROM_NEXT_ARGUMENT) {
    va_end(printer->next);
    va_copy(printer->next, printer->first);
    for (int number = 1; number < source; number++)
      pop(&printer->next, type_of_numbered(printer->format, number), argument);
  }
  pop(&printer->next, type, argument);
}

static int fetch_amount(struct printer *printer, int source) {
  struct argument argument;
  fetch(printer, source, INT_ARGUMENT, &argument);
  return (int)argument.integer;
}

static void fetch_amounts(struct printer *printer, struct conversion *conversion) {
  if (conversion->width_source != FROM_FORMAT) {
    int width = fetch_amount(printer, conversion->width_source);
    conversion->flags |= __tine_split(width < 0) ? FLAG('-') : 0;
    conversion->width = width < 0 ? -width : width;
  }
  if (conversion->precision_source != FROM_FORMAT)
    conversion->precision = fetch_amount(printer, conversion->precision_source);
  if (conversion->flags & FLAG('-'))
    conversion->flags &= ~FLAG('0');
}

// Output

void __print_text(struct printer *printer, const char *bytes, size_t length) {
  if ((__tine_is_symbolic(length) || length) &&
      __fwritex((const unsigned char *)bytes, length, printer->stream) != length)
    printer->failed = true;
  printer->length += length;
}

// Whether so many bytes can be written each on a condition, without forking.
bool __takes_optional(FILE *stream, size_t count) {
  return is_for_messages(stream) || __has_room_for_gaps(stream, count);
}

void __print_optional(struct printer *printer, char byte, bool present) {
  if (!__tine_is_symbolic(present) || is_for_messages(printer->stream)) {
    __print_text(printer, &byte, present);
    return;
  }
  __append_optional(printer->stream, byte, present);
  printer->length += present;
}

void __print_repeated(struct printer *printer, char byte, size_t count) {
  char run[64];
  __tine_fill(run, byte, sizeof run);
  for (; count > sizeof run; count -= sizeof run)
    __print_text(printer, run, sizeof run);
  __print_text(printer, run, count);
}

// Pads a field of `length` bytes to its width, if the padding belongs on this side of it.
static void pad(struct printer *printer, const struct conversion *conversion, size_t length,
                bool after) {
  if (length < (unsigned)conversion->width && after == !!(conversion->flags & FLAG('-')))
    __print_repeated(printer, ' ', (unsigned)conversion->width - length);
}

static void print_bytes(struct printer *printer, const struct conversion *conversion,
                        const char *bytes, size_t length) {
  pad(printer, conversion, length, false);
  __print_text(printer, bytes, length);
  pad(printer, conversion, length, true);
}

// Integers

enum { MAX_DIGITS = sizeof(long long) * CHAR_BIT };

// Does not tell apart the counts up to `least`.
static size_t count_digits(unsigned long long value, unsigned base, size_t least) {
  size_t count = 1;
  for (unsigned long long power = base; count < least || value >= power; power *= base) {
    count++;
    if (power > ULLONG_MAX / base)
      break;
  }
  return count;
}

static char digit_character(unsigned digit, unsigned base, char letter) {
  unsigned gap = (letter == 'X' ? 'A' : 'a') - ('9' + 1);
  return (char)('0' + digit + ((base > 10) & (digit > 9)) * gap);
}

// Leading zeros become `filler`.
static void make_digits(char *digits, size_t count, unsigned long long value, unsigned base,
                        char letter, char filler) {
  unsigned long long rest = value, power = 1;
  for (size_t i = count; i != 0; i--, rest /= base, power *= base) {
    char digit = digit_character(rest % base, base, letter);
    digits[i - 1] = i != count && value < power && filler != '0' ? filler : digit;
  }
}

// The fewest digits that a conversion shows.
static size_t least_digits(const struct conversion *conversion, size_t prefix_length) {
  if (conversion->precision >= 0)
    return (size_t)conversion->precision;
  if ((conversion->flags & FLAG('0')) && (size_t)conversion->width > prefix_length)
    return conversion->width - prefix_length;
  return 1;
}

static void print_digits(struct printer *printer, const struct conversion *conversion,
                         const char *prefix, unsigned long long value, unsigned base) {
  size_t prefix_length = strlen(prefix);
  size_t least = least_digits(conversion, prefix_length);
  bool needs_zero = base == 8 && (conversion->flags & FLAG('#'));
  // Padding that touches the digits is made along with them, so their number does not matter.
  bool with_spaces = least == 1 && !prefix_length && !(conversion->flags & FLAG('-'));
  size_t covered = needs_zero ? 0 : with_spaces ? (size_t)conversion->width : least;
  size_t count = least == 0 && value == 0 ? 0 : count_digits(value, base, covered);
  char digits[MAX_DIGITS];
  make_digits(digits, count, value, base, conversion->letter, with_spaces ? ' ' : '0');

  size_t zeros = least > count ? least - count : 0;
  if (needs_zero && zeros == 0)
    zeros = __tine_split(count == 0 || value != 0);
  pad(printer, conversion, prefix_length + zeros + count, false);
  __print_text(printer, prefix, prefix_length);
  if (zeros)
    __print_repeated(printer, '0', zeros);
  __print_text(printer, digits, count);
  pad(printer, conversion, prefix_length + zeros + count, true);
}

// A symbolic number need not fork: each place that its field could have is
// written as one byte or none. False if the stream or the conversion does not allow that.
static bool print_places(struct printer *printer, const struct conversion *conversion,
                         unsigned long long value, bool negative, unsigned base) {
  if (!__tine_is_symbolic(value) || __tine_is_symbolic(conversion->flags | conversion->width) ||
      (conversion->flags & ~FLAG('-')) || conversion->precision >= 0 ||
      conversion->width > MAX_DIGITS || !__takes_optional(printer->stream, 2 * MAX_DIGITS + 1))
    return false;
  unsigned long long power = 1;
  int length = negative + 1, width = conversion->width;
  while (power <= ULLONG_MAX / base) {
    power *= base;
    length += value >= power;
  }
  // A field that is always as wide as it was asked to be does not fork anyway.
  if (width && !__tine_is_symbolic(length > width) && length <= width &&
      !__tine_is_symbolic(negative) && !negative && !conversion->flags)
    return false;
  for (int i = 1; i < width && !conversion->flags; i++)
    __print_optional(printer, ' ', length + i <= width);
  __print_optional(printer, '-', negative);
  for (; power; power /= base)
    __print_optional(printer, digit_character(value / power % base, base, conversion->letter),
                     (value >= power) | (power == 1));
  for (int i = 1; i < width && conversion->flags; i++)
    __print_optional(printer, ' ', length + i <= width);
  return true;
}

static void print_signed(struct printer *printer, const struct conversion *conversion,
                         long long value) {
  unsigned long long magnitude = value < 0 ? -(unsigned long long)value : (unsigned long long)value;
  if (print_places(printer, conversion, magnitude, value < 0, 10))
    return;
  const char *plus = conversion->flags & FLAG('+') ? "+" : conversion->flags & FLAG(' ') ? " " : "";
  if (__tine_split(value < 0))
    print_digits(printer, conversion, "-", -(unsigned long long)value, 10);
  else
    print_digits(printer, conversion, plus, value, 10);
}

static unsigned long long as_unsigned(long long value, enum argument_type size) {
  switch (size) {
  case CHAR_ARGUMENT: return (unsigned char)value;
  case SHORT_ARGUMENT: return (unsigned short)value;
  case INT_ARGUMENT: return (unsigned)value;
  case LONG_ARGUMENT: return (unsigned long)value;
  default: return value;
  }
}

static void print_unsigned(struct printer *printer, const struct conversion *conversion,
                           long long argument, unsigned base) {
  unsigned long long value = as_unsigned(argument, conversion->size);
  if (print_places(printer, conversion, value, false, base))
    return;
  bool marked = (conversion->flags & FLAG('#')) && (base == 2 || base == 16);
  const char mark[] = {'0', conversion->letter, '\0'};
  print_digits(printer, conversion, marked && __tine_split(value != 0) ? mark : "", value, base);
}

static void print_pointer(struct printer *printer, const struct conversion *conversion,
                          const void *pointer) {
  if (!pointer) {
    print_bytes(printer, conversion, "(nil)", strlen("(nil)"));
    return;
  }
  __tine_unpredictable("it prints an address");
  const char *prefix = conversion->flags & FLAG('+')   ? "+0x"
                       : conversion->flags & FLAG(' ') ? " 0x"
                                                       : "0x";
  print_digits(printer, conversion, prefix, (uintptr_t)pointer, 16);
}

// Text

// Prints a symbolic string that certainly ends into a buffer with gaps. False if it cannot.
static bool print_optional_bytes(struct printer *printer, const char *text) {
  size_t plain = __tine_skip(text, 0, SIZE_MAX), count = __tine_readable(text, SIZE_MAX);
  if (count <= plain + 1 || printer->stream->lbf >= 0 || __tine_is_symbolic(text[count - 1]) ||
      text[count - 1] || !__has_room_for_gaps(printer->stream, count))
    return false;
  __print_text(printer, text, plain);
  bool present = true;
  for (size_t i = plain; i != count; i++) {
    present &= text[i] != '\0';
    __print_optional(printer, text[i], present);
  }
  return true;
}

static void print_string(struct printer *printer, const struct conversion *conversion,
                         const char *text) {
  size_t limit = precision_limit(conversion);
  if (!text)
    text = null_text(limit);
  if (!conversion->width && conversion->precision < 0 && print_optional_bytes(printer, text))
    return;
  size_t length = length_to_write(printer->stream, text, limit);
  note_string(printer, text, length, limit, 1);
  print_bytes(printer, conversion, text, length);
}

// Converts the whole characters that fit in `limit` bytes, and returns how many bytes they take.
static size_t convert_wide(struct printer *printer, const wchar_t *text, size_t limit,
                           bool emitting) {
  size_t length = 0;
  const wchar_t *start = text;
  for (; length < limit && *text; text++) {
    char bytes[MB_LEN_MAX];
    size_t size = wcrtomb(bytes, *text, NULL);
    printer->failed |= size == (size_t)-1;
    if (printer->failed || size > limit - length)
      break;
    if (emitting)
      __print_text(printer, bytes, size);
    length += size;
  }
  if (!emitting)
    note_string(printer, start, text - start, length < limit ? SIZE_MAX : 0, sizeof *text);
  return length;
}

static void print_wide_string(struct printer *printer, const struct conversion *conversion,
                              const wchar_t *text) {
  if (!text) {
    print_string(printer, conversion, NULL);
    return;
  }
  size_t length = convert_wide(printer, text, precision_limit(conversion), false);
  if (printer->failed)
    return;
  pad(printer, conversion, length, false);
  convert_wide(printer, text, length, true);
  pad(printer, conversion, length, true);
}

static void print_character(struct printer *printer, const struct conversion *conversion, int c,
                            bool wide) {
  char bytes[MB_LEN_MAX] = {(char)c};
  size_t length = wide ? wcrtomb(bytes, c, NULL) : 1;
  if (length == (size_t)-1)
    printer->failed = true;
  else
    print_bytes(printer, conversion, bytes, length);
}

// The rest

const char *strerrorname_np(int code);

static void print_error(struct printer *printer, const struct conversion *conversion) {
  const char *text = conversion->flags & FLAG('#') ? strerrorname_np(errno) : strerror(errno);
  if (text)
    print_string(printer, conversion, text);
  else
    print_signed(printer, conversion, errno);
}

static void store_length(const struct printer *printer, enum argument_type size, void *place) {
  static const unsigned char bytes[] = {
      [CHAR_ARGUMENT] = sizeof(char),
      [SHORT_ARGUMENT] = sizeof(short),
      [INT_ARGUMENT] = sizeof(int),
      [LONG_ARGUMENT] = sizeof(long),
      [LONG_LONG_ARGUMENT] = sizeof(long long),
  };
  // The low bytes come first.
  __tine_copy(place, &printer->length, bytes[size]);
}

// glibc shows a conversion that it does not know, with its flags in order and without its size.
static void print_unknown(struct printer *printer, const struct conversion *conversion) {
  unsigned flags = conversion->flags & ~(conversion->flags & FLAG('+') ? FLAG(' ') : 0);
  __print_text(printer, "%", 1);
  for (const char *flag = "#'+ -0"; *flag; flag++)
    __print_text(printer, flag, !!(flags & FLAG(*flag)));
  const struct conversion plain = {.precision = -1};
  if (conversion->width)
    print_digits(printer, &plain, "", conversion->width, 10);
  if (conversion->precision >= 0)
    print_digits(printer, &plain, ".", conversion->precision, 10);
}

// False if the letter is not a conversion's.
static bool print_conversion(struct printer *printer, struct conversion *conversion) {
  struct argument argument = {0};
  fetch_amounts(printer, conversion);
  fetch(printer, conversion->value_source, conversion->type, &argument);
  if (printer->wide && printer->wide->print_text(printer, conversion, &argument))
    return true;
  bool wide = conversion->size >= LONG_ARGUMENT;
  switch (conversion->letter) {
  case 'd':
  case 'i': print_signed(printer, conversion, argument.integer); break;
  case 'u': print_unsigned(printer, conversion, argument.integer, 10); break;
  case 'o': print_unsigned(printer, conversion, argument.integer, 8); break;
  case 'x':
  case 'X': print_unsigned(printer, conversion, argument.integer, 16); break;
  case 'b':
  case 'B': print_unsigned(printer, conversion, argument.integer, 2); break;
  case 'p': print_pointer(printer, conversion, argument.pointer); break;
  case 'c': print_character(printer, conversion, (int)argument.integer, wide); break;
  case 'C': print_character(printer, conversion, (int)argument.integer, true); break;
  case 's':
    if (wide)
      print_wide_string(printer, conversion, argument.pointer);
    else
      print_string(printer, conversion, argument.pointer);
    break;
  case 'S': print_wide_string(printer, conversion, argument.pointer); break;
  case 'm': print_error(printer, conversion); break;
  case 'n': store_length(printer, conversion->size, argument.pointer); break;
  case '%': __print_text(printer, "%", 1); break;
  default:
    if (conversion->type == NO_ARGUMENT)
      return false;
    __print_float(printer, conversion, &argument);
  }
  return true;
}

static void print_literal(struct printer *printer, const char *text, size_t length) {
  if (printer->wide)
    printer->wide->print_literal(printer, text, length);
  else
    __print_text(printer, text, length);
}

static void print_all(struct printer *printer) {
  const char *at = printer->format;
  while (!printer->failed) {
    const char *percent = __strchrnul(at, '%');
    print_literal(printer, at, percent - at);
    if (*percent == '\0') {
      note_string(printer, printer->format, percent - printer->format, SIZE_MAX, 1);
      return;
    }
    struct conversion conversion;
    at = __parse_conversion(percent + 1, &conversion);
    if (!at) {
      printer->failed = true;
    } else if (!print_conversion(printer, &conversion)) {
      print_unknown(printer, &conversion);
      print_literal(printer, at - 1, 1);
    }
  }
}

int __print(struct printer *printer, va_list arguments) {
  va_copy(printer->first, arguments);
  va_copy(printer->next, arguments);
  print_all(printer);
  va_end(printer->next);
  va_end(printer->first);
  if (printer->length > INT_MAX) {
    errno = EOVERFLOW;
    return -1;
  }
  return printer->failed ? -1 : (int)printer->length;
}

int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments) {
  if (is_wide(stream) || ((stream->flags & F_NOWR) && __towrite(stream)))
    return -1;
  stream->mode = -1;
  return __print(&(struct printer){.stream = stream, .format = format}, arguments);
}

// Floating-point conversions, as glibc makes them. The engine gives the decimal digits.
//
// A field is a row of places, each of which has a byte on some condition. A symbolic number does
// not fork where the stream takes optional bytes. Elsewhere it forks on its decimal exponent and on
// which places it fills, so that the solver can reason about each digit.
#include "engine.h"
#include "libc/floats/environment.h"
#include "libc/stdio/gaps.h"
#include "libc/stdio/messages.h"
#include "libc/stdio/printf/digits.h"
#include "libc/stdio/printf/printer.h"
#include <float.h>
#include <limits.h>

// A finite number is mantissa * 2^exponent. Any other has a mantissa of 0.
struct number {
  uint64_t mantissa;
  int exponent;
  bool is_negative, is_finite, is_nan, is_long;
  enum digits_rounding rounding;
};

struct field {
  struct printer *printer;
  unsigned flags;
  int precision;
  char style, lower; // 'a', 'e', 'f' or 'g'; and the bit that makes a capital small, or 0
  bool forks, only_counts;
  int decade;         // at most 1 below the number's decimal exponent
  int integer_places; // of style 'f'
  unsigned long long length;
  char run[64]; // bytes that are yet to be written
  size_t run_length;
};

// These choose without a branch.
static uint64_t only_if(bool condition, uint64_t value) { return value & -(uint64_t)condition; }
static int either(bool condition, int a, int b) {
  return b ^ (int)only_if(condition, (unsigned)(a ^ b));
}

// Numbers

static struct number of_double(uint64_t bits) {
  enum { FRACTION = DBL_MANT_DIG - 1, SPECIAL = 0x7ff };
  uint64_t fraction = bits & ((1ULL << FRACTION) - 1);
  int biased = bits >> FRACTION & SPECIAL;
  return (struct number){.mantissa = fraction | (uint64_t)(biased != 0) << FRACTION,
                         .exponent = biased + !biased + DBL_MIN_EXP - 1 - DBL_MANT_DIG,
                         .is_negative = bits >> 63,
                         .is_finite = biased != SPECIAL,
                         .is_nan = fraction != 0};
}

static struct number of_long_double(long double value, char style) {
  enum { SPECIAL = 0x7fff };
  union {
    long double value;
    struct {
      uint64_t mantissa;
      uint16_t top;
    };
  } parts = {value};
  int biased = parts.top & SPECIAL;
  bool has_one = parts.mantissa >> 63, has_fraction = parts.mantissa << 1;
  // In decimal, glibc ignores the leading bit of a pseudo-denormal.
  uint64_t ignored = only_if((style != 'a') & !biased & has_fraction, 1ULL << 63);
  return (struct number){.mantissa = parts.mantissa & ~ignored,
                         .exponent = biased + !biased + LDBL_MIN_EXP - 1 - LDBL_MANT_DIG,
                         .is_negative = parts.top >> 15,
                         .is_finite = (biased != SPECIAL) & (has_one | !biased),
                         .is_nan = has_fraction | !has_one,
                         .is_long = true};
}

static enum digits_rounding rounding_for(bool is_negative) {
  enum { NEAREST, DOWN, UP, TO_ZERO };
  int mode = __float_environment.modes[UNIT_X87];
  if (mode == NEAREST || mode == TO_ZERO)
    return mode == NEAREST ? DIGITS_TO_NEAREST : DIGITS_INWARDS;
  return either(is_negative == (mode == DOWN), DIGITS_OUTWARDS, DIGITS_INWARDS);
}

// That of the power of two below the number.
static int decade_of(const struct number *number) {
  enum { LOG10_OF_2 = 1292913986 }; // in units of 2^-32
  int64_t binade = number->exponent + 63 - __builtin_clzll(number->mantissa | 1);
  return either(number->mantissa, (int)(binade * LOG10_OF_2 >> 32), 0);
}

static uint64_t digit_word(const struct number *number, int scale, int count, int word) {
  return __tine_float_digits(number->mantissa,
                             digits_request_pack((struct digits_request){
                                 (int16_t)number->exponent, (int16_t)scale, (uint16_t)count,
                                 (uint16_t)word, number->rounding}));
}

// The remainder changes nothing, but shows that it is a digit.
static char digit_in(uint64_t word, int place) {
  return (char)('0' + (uint8_t)(word >> 4 * (place % DIGITS_PER_WORD) & 15) % 10);
}

// After so many, every number has only zeros.
static int exact_places(const struct number *number) {
  return number->is_long ? LDBL_MANT_DIG - LDBL_MIN_EXP : DBL_MANT_DIG - DBL_MIN_EXP;
}

// Places

// Gaps that fill standard output's buffer would be closed by forking. It is flushed early instead,
// which shows only if the program is then cut short or writes there in another way.
static void make_room(const struct field *field) {
  enum { ROOM = 512 };
  if (field->forks || __takes_optional(field->printer->stream, ROOM))
    return;
  __tine_unpredictable("it prints so many symbolic numbers that its output is flushed early");
  FILE *stream = field->printer->stream;
  stream->write(stream, NULL, 0);
  field->printer->failed |= !stream->wpos;
}

static void flush(struct field *field) {
  make_room(field);
  __print_text(field->printer, field->run, field->run_length);
  field->run_length = 0;
}

static void put(struct field *field, char byte, bool present) {
  if (field->forks)
    present = __tine_split(present);
  if (field->only_counts) {
    field->length += present;
  } else if (__tine_is_symbolic(present)) {
    flush(field);
    __print_optional(field->printer, byte, present);
  } else if (present) {
    field->run[field->run_length++] = byte;
    if (field->run_length == sizeof field->run)
      flush(field);
  }
}

// `count` may be symbolic only if the field does not fork, and is at most `most`.
static void put_many(struct field *field, char byte, int count, int most) {
  if (__tine_is_symbolic(count)) {
    for (int i = 0; i < most; i++)
      put(field, byte, i < count);
  } else if (count > 0 && field->only_counts) {
    field->length += (unsigned)count;
  } else if (count > 0) {
    flush(field);
    __print_repeated(field->printer, byte, (size_t)count);
  }
}

static void put_exponent(struct field *field, char letter, int exponent, unsigned least,
                         bool present) {
  unsigned size = (unsigned)__builtin_abs(exponent);
  put(field, letter | field->lower, present);
  put(field, (char)either(exponent < 0, '-', '+'), present);
  for (unsigned power = 10000; power; power /= 10)
    put(field, (char)('0' + size / power % 10), present & ((size >= power) | (power <= least)));
}

static int lesser(int a, int b) { return a < b ? a : b; }

static void put_fixed(struct field *field, const struct number *number) {
  int places = lesser(field->precision, exact_places(number)),
      count = field->integer_places + places;
  int certain = field->forks ? count - 2 : places;
  uint64_t word = 0;
  bool has_begun = false;
  for (int place = count - 1; place >= 0; place--) {
    if (place == count - 1 || place % DIGITS_PER_WORD == DIGITS_PER_WORD - 1)
      word = digit_word(number, places, count, place / DIGITS_PER_WORD);
    has_begun |= (place <= certain) | (word >> 4 * (place % DIGITS_PER_WORD) != 0);
    put(field, digit_in(word, place), number->is_finite & has_begun);
    if (place == places && (places || field->flags & FLAG('#')))
      put(field, '.', number->is_finite);
  }
  put_many(field, '0', field->precision - places, 0);
}

// With `count` digits. Rounding may carry it to the next power of ten.
static int decimal_exponent(const struct field *field, const struct number *number, int count) {
  uint64_t top = digit_word(number, count - 1 - field->decade, count + 1, count / DIGITS_PER_WORD);
  bool is_above = top >> 4 * (count % DIGITS_PER_WORD) != 0;
  return field->decade + (field->forks ? (int)__tine_split(is_above) : is_above);
}

// Where rounding gives %#g an integer part that is one digit too long, glibc drops the zeros.
static bool outgrows_fixed(const struct field *field, const struct number *number, int count) {
  struct number truncated = *number;
  truncated.rounding = DIGITS_INWARDS;
  return decimal_exponent(field, &truncated, count) == count - 1;
}

// Styles 'e' and 'g'. Here digits are numbered from the first.
static void put_significant(struct field *field, const struct number *number) {
  bool is_general = field->style == 'g', has_point = field->flags & FLAG('#');
  bool keeps_zeros = !is_general || has_point, is_finite = number->is_finite;
  int after_first = field->precision - (is_general && field->precision);
  int count = 1 + lesser(after_first, exact_places(number));
  int exponent = decimal_exponent(field, number, count);
  bool is_fixed = is_general & (exponent >= -4) & (exponent <= after_first);
  if (is_general && has_point)
    keeps_zeros = is_fixed | !outgrows_fixed(field, number, count);
  int units = either(is_fixed, exponent, 0), word_count = (count - 1) / DIGITS_PER_WORD + 1;

  uint64_t words[word_count];
  bool has_lower[word_count];
  for (int i = 0; i < word_count; i++) {
    words[i] = digit_word(number, count - 1 - exponent, count, i);
    has_lower[i] = i && (has_lower[i - 1] | (words[i - 1] != 0));
  }
  for (int i = 0; is_general && i < 5; i++)
    put(field, i == 1 ? '.' : '0', is_finite & (units < (i < 2 ? 0 : 1 - i)));
  for (int i = 0; i < count; i++) {
    int place = count - 1 - i, word = place / DIGITS_PER_WORD;
    bool has_more = keeps_zeros | has_lower[word] |
                    (words[word] << 4 * (DIGITS_PER_WORD - 1 - place % DIGITS_PER_WORD) != 0);
    if (i && (is_general || i == 1))
      put(field, '.', is_finite & (i - 1 == units) & (has_more | has_point));
    put(field, digit_in(words[word], place), is_finite & (!i | (i <= units) | has_more));
  }
  put(field, '.', is_finite & has_point & (units == count - 1));
  put_many(field, '0', either(keeps_zeros, after_first - (count - 1), 0), 0);
  put_exponent(field, 'E', exponent, 10, is_finite & !is_fixed);
}

// A long double starts with its first four bits, and a double with one.
static void put_hexadecimal(struct field *field, const struct number *number) {
  int places = number->is_long ? 15 : 13;
  int exponent = either(number->mantissa, number->exponent + 4 * places, 0);
  uint64_t digits = number->mantissa;
  if (field->precision >= 0 && field->precision < places) {
    uint64_t unit = 1ULL << 4 * (places - field->precision), dropped = digits & (unit - 1);
    places = field->precision;
    digits /= unit;
    digits += ((number->rounding == DIGITS_TO_NEAREST) & (dropped + digits % 2 > unit / 2)) |
              ((number->rounding == DIGITS_OUTWARDS) & (dropped != 0));
    int carried = either(digits >> 4 * places == 16, 4, 0);
    digits >>= carried;
    exponent += carried;
  }
  for (int place = places; place >= 0; place--) {
    int digit = digits >> 4 * place & 15;
    bool has_more = (field->precision >= 0) | (digits << 4 * (15 - place) != 0);
    if (place == places - 1)
      put(field, '.', number->is_finite & (has_more | !!(field->flags & FLAG('#'))));
    put(field, (char)(digit + either(digit > 9, ('A' | field->lower) - 10, '0')),
        number->is_finite & (has_more | (place == places)));
  }
  put(field, '.', number->is_finite & !places & !!(field->flags & FLAG('#')));
  put_many(field, '0', either(number->is_finite, field->precision - places, 0),
           field->precision - places);
  put_exponent(field, 'P', exponent, 1, number->is_finite);
}

static void put_prefix(struct field *field, const struct number *number) {
  put(field, (char)either(number->is_negative, '-', field->flags & FLAG('+') ? '+' : ' '),
      number->is_negative | !!(field->flags & (FLAG('+') | FLAG(' '))));
  if (field->style == 'a') {
    put(field, '0', number->is_finite);
    put(field, 'X' | field->lower, number->is_finite);
  }
}

static void put_body(struct field *field, const struct number *number) {
  if (__tine_is_symbolic(number->is_finite) || !number->is_finite)
    for (int i = 0; i < 3; i++)
      put(field, (char)(either(number->is_nan, "NAN"[i], "INF"[i]) | field->lower),
          !number->is_finite);
  if (!__tine_is_symbolic(number->is_finite) && !number->is_finite)
    return;
  if (field->style == 'f')
    put_fixed(field, number);
  else if (field->style == 'a')
    put_hexadecimal(field, number);
  else
    put_significant(field, number);
}

// Fields

// A query is made only if the number's form allows many places, and the stream may lack them.
static int integer_places_for(const struct field *field, long double value) {
  enum { USUAL = 20, OF_DOUBLE = DBL_MAX_10_EXP + 2 };
  int most = __tine_float_decade_limit(value) + 2;
  if (most <= 2 * USUAL ||
      (most <= OF_DOUBLE && __takes_optional(field->printer->stream, STREAM_BUFFER_SIZE / 2)))
    return most;
  if (!__tine_may_hold(field->decade + 2 > USUAL))
    return USUAL;
  return most <= OF_DOUBLE || __tine_may_hold(field->decade + 2 > OF_DOUBLE) ? most : OF_DOUBLE;
}

static long double widen_quietly(long long bits) {
  struct float_environment before = __float_environment;
  volatile long double value = __builtin_bit_cast(double, bits);
  __float_environment = before;
  return value;
}

static bool can_avoid_forks(const struct field *field, const struct number *number, int width) {
  enum { MOST_PLACES = 128 };
  FILE *stream = field->printer->stream;
  return __tine_is_symbolic(number->mantissa + (unsigned)number->exponent + number->is_negative +
                            number->is_finite) &&
         width <= MOST_PLACES && field->precision <= MOST_PLACES &&
         (is_for_messages(stream) ||
          (stream->buf_size >= STREAM_BUFFER_SIZE / 4 && __takes_optional(stream, 0)));
}

static void start_forking(struct field *field, struct number *number) {
  field->forks = true;
  number->is_finite = __tine_split(number->is_finite);
  if (field->style == 'f')
    field->decade = either(field->decade > 0, field->decade, 0);
  if (field->style != 'a')
    field->decade = number->is_finite ? (int)__tine_split((unsigned)field->decade) : 0;
  field->integer_places = field->decade + 2;
}

void __print_float(struct printer *printer, const struct conversion *conversion,
                   const struct argument *argument) {
  char letter = (char)__tine_split((uint8_t)conversion->letter), lower = letter & ('a' - 'A');
  int width = (int)__tine_split((unsigned)conversion->width);
  struct field field = {.printer = printer,
                        .flags = (unsigned)__tine_split(conversion->flags),
                        .precision = (int)__tine_split(
                            (unsigned)either(conversion->precision < 0, -1, conversion->precision)),
                        .style = letter | ('a' - 'A'),
                        .lower = lower};
  if (field.precision < 0 && field.style != 'a')
    field.precision = 6;
  struct number number = conversion->type == LONG_DOUBLE_ARGUMENT
                             ? of_long_double(argument->real, field.style)
                             : of_double((uint64_t)argument->integer);
  number.mantissa = only_if(number.is_finite, number.mantissa);
  number.rounding = rounding_for(number.is_negative);
  field.decade = decade_of(&number);
  if (!can_avoid_forks(&field, &number, width))
    start_forking(&field, &number);
  else if (field.style == 'f')
    field.integer_places = integer_places_for(&field, conversion->type == LONG_DOUBLE_ARGUMENT
                                                          ? argument->real
                                                          : widen_quietly(argument->integer));

  if (width || field.precision > exact_places(&number)) {
    field.only_counts = true;
    put_prefix(&field, &number);
    put_body(&field, &number);
    field.only_counts = false;
  }
  if (field.length > INT_MAX) {
    printer->length += field.length;
    return;
  }
  int padding = width - (int)field.length;
  bool pads_after = field.flags & FLAG('-'),
       has_zeros = number.is_finite & !!(field.flags & FLAG('0'));
  put_many(&field, ' ', either(pads_after | has_zeros, 0, padding), width);
  put_prefix(&field, &number);
  put_many(&field, '0', either(has_zeros, padding, 0), width);
  put_body(&field, &number);
  put_many(&field, ' ', either(pads_after, padding, 0), width);
  flush(&field);
}

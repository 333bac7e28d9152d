// The frame of the programs that scripts/check-libc runs both in Tine and natively.
//
// A case draws its arguments, calls the library, and prints one line. Each case has a seed of its
// own, so that one difference does not spread to the cases after it.
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static uint64_t random_state;

// SplitMix64.
static inline uint64_t draw(void) {
  uint64_t bits = random_state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static inline int below(int end) { return (int)(draw() % (unsigned)end); }
static inline int between(int first, int last) { return first + below(last - first + 1); }

#define ONE_OF(type, ...) \
  ((type const[]){__VA_ARGS__}[below(sizeof((type const[]){__VA_ARGS__}) / sizeof(type))])

// An integer of any magnitude.
static inline long long any_integer(void) {
  if (!below(6))
    return ONE_OF(long long, 0, 1, -1, INT_MAX, INT_MIN, UINT_MAX, LLONG_MAX, LLONG_MIN);
  long long bits = (long long)draw();
  return bits >> below(64);
}

enum { TEXT_SIZE = 256, LIVE_TEXTS = 16 };

// A buffer that lasts until the end of the case.
static inline char *new_text(void) {
  static char texts[LIVE_TEXTS][TEXT_SIZE];
  static unsigned next;
  return memset(texts[next++ % LIVE_TEXTS], 0, TEXT_SIZE);
}

// Appends one of the pieces, which are separated by '|'.
static inline char *add(char *text, const char *pieces) {
  int count = 1;
  for (const char *at = pieces; (at = strchr(at, '|')); at++)
    count++;
  for (int skipped = below(count); skipped; skipped--)
    pieces = strchr(pieces, '|') + 1;
  return strncat(text, pieces, strchrnul(pieces, '|') - pieces);
}

static inline char *one(const char *pieces) { return add(new_text(), pieces); }

static inline char *some(int most, const char *pieces) {
  char *text = new_text();
  for (int count = between(0, most); count; count--)
    add(text, pieces);
  return text;
}

// Each byte becomes the character with its number.
static inline wchar_t *widen(const char *text) {
  static wchar_t texts[LIVE_TEXTS][TEXT_SIZE];
  static unsigned next;
  wchar_t *wide = memset(texts[next++ % LIVE_TEXTS], 0, sizeof *texts);
  for (size_t i = 0; text[i]; i++)
    wide[i] = (unsigned char)text[i];
  return wide;
}

static inline void show_character(unsigned c) {
  if (c >= ' ' && c <= '~')
    putchar((int)c);
  else
    printf("\\%x;", c);
}

static inline void show_bytes(const void *bytes, size_t length) {
  fputs(" \"", stdout);
  for (size_t i = 0; i < length; i++)
    show_character(((const unsigned char *)bytes)[i]);
  putchar('"');
}

static inline char *show(const char *text) {
  if (text)
    show_bytes(text, strlen(text));
  else
    fputs(" NULL", stdout);
  return (char *)text;
}

static inline void show_wide(const wchar_t *text, size_t length) {
  fputs(" L\"", stdout);
  for (size_t i = 0; i < length; i++)
    show_character(text[i]);
  putchar('"');
}

static inline long long show_number(long long number) {
  printf(" %lld", number);
  return number;
}

static inline void show_errno(void) {
  if (errno)
    printf(" errno=%d", errno);
  errno = 0;
}

// Prints a call's name, its result and errno.
#define CALL(function, ...) \
  (fputs(" " #function, stdout), show_number((long long)function(__VA_ARGS__)), show_errno())
// The same for a result that points into `base`.
#define PLACE(base, function, ...)                    \
  do {                                                \
    __typeof(&*(base)) found = function(__VA_ARGS__); \
    fputs(" " #function, stdout);                     \
    show_number(found ? found - (base) : -1);         \
  } while (0)

static inline void use_any_locale(void) {
  show(setlocale(LC_ALL, one("C|C.UTF-8")));
  errno = 0;
}

struct test_case {
  const char *name;
  void (*run)(void);
};

#define CASE(name) {#name, name##_case}

// The arguments are the first seed and the number of seeds.
#define RUN_CASES(...)                                                  \
  int main(int argc, char **argv) {                                     \
    static const struct test_case cases[] = {__VA_ARGS__};              \
    return argc == 3 ? run_cases(cases, COUNT_OF(cases), argv + 1) : 2; \
  }

static inline int run_cases(const struct test_case *cases, size_t count, char **seeds) {
  for (long seed = atol(seeds[0]), end = seed + atol(seeds[1]); seed < end; seed++) {
    for (size_t i = 0; i < count; i++) {
      random_state = (uint64_t)seed << 8 | i;
      setlocale(LC_ALL, "C");
      printf("%s %ld:", cases[i].name, seed);
      errno = 0;
      cases[i].run();
      putchar('\n');
    }
  }
  return 0;
}

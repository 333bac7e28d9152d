// strftime with GNU's flags, widths and extra letters. musl's supplies each item.
#include "libc/characters.h"
#include <stdbool.h>
#include <time.h>

#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(old, new)
#define __strftime_l musl_strftime_l
#define strftime musl_strftime
static size_t __strftime_l(char *to, size_t room, const char *format, const struct tm *time,
                           locale_t locale);
__attribute__((unused)) static size_t strftime(char *to, size_t room, const char *format,
                                               const struct tm *time);
#include <src/time/strftime.c> // NOLINT(bugprone-suspicious-include)
#undef __strftime_l
#undef strftime
#pragma pop_macro("weak_alias")

struct item {
  char letter, pad;
  bool upper, swapped;
  size_t width;
  const char *text;
  size_t length;
  char buffer[100];
};

// Returns the place of the letter.
static const char *read_item(const char *at, struct item *item) {
  for (; *at && strchr("_-0^#", *at); at++) {
    item->upper |= *at == '^';
    item->swapped |= *at == '#';
    item->pad = *at == '^' || *at == '#' ? item->pad : *at;
  }
  for (; is_digit(*at); at++)
    item->width = item->width > INT_MAX / 10 ? INT_MAX : item->width * 10 + *at - '0';
  at += *at == 'E' || *at == 'O';
  item->letter = *at;
  return at;
}

static void fill_item(struct item *item, const struct tm *time, locale_t locale) {
  char letter = item->letter;
  if (letter == 'F' || letter == 'c') {
    const char *format = letter == 'F' ? "%Y-%m-%d" : "%a %b %e %H:%M:%S %Y";
    item->length = __strftime_l(item->buffer, sizeof item->buffer, format, time, locale);
    item->text = item->buffer;
    return;
  }
  if (letter == 'Z') {
    bool is_named = time->tm_zone && *time->tm_zone;
    if (!is_named)
      tzset();
    item->text = is_named ? time->tm_zone : time->tm_isdst < 0 ? "" : tzname[time->tm_isdst > 0];
    item->length = strlen(item->text);
    return;
  }
  if (!item->pad && letter && strchr("CdeGgHIjklmMSuUVwWyY", letter))
    item->pad = strchr("ekl", letter) ? '_' : '0';
  int plain = letter == 'k' ? 'H' : letter == 'l' ? 'I' : letter == 'P' ? 'p' : letter;
  bool is_year = letter == 'Y' || letter == 'G' || letter == 'C';
  item->text = __strftime_fmt_1(&item->buffer, &item->length, plain, time, locale,
                                is_year ? '-' : item->pad);
  if (item->text && *item->text == '-' && strchr("aAbBh", letter))
    item->text = "?";
  if (is_year && *item->text == '+')
    item->text++, item->length--;
}

static char in_case(const struct item *item, char c) {
  if (item->letter == 'P' || (item->swapped && strchr("pZ", item->letter)))
    return (char)to_lower(c);
  bool upper = item->upper || (item->swapped && strchr("aAbBh", item->letter));
  return (char)(upper ? to_upper(c) : c);
}

size_t __strftime_l(char *restrict to, size_t room, const char *restrict format,
                    const struct tm *restrict time, locale_t locale) {
  size_t used = 0;
  for (const char *at = format; *at; at += *at != '\0') {
    struct item item = {0};
    const char *start = at;
    if (*at == '%') {
      at = read_item(at + 1, &item);
      fill_item(&item, time, locale);
    }
    if (!item.text) {
      item.text = start;
      item.length = at - start + (*at != '\0');
    }
    if ((item.width > item.length ? item.width : item.length) >= room - used)
      return 0;
    for (size_t i = item.length; i < item.width; i++)
      to[used++] = item.pad == '0' ? '0' : ' ';
    for (size_t i = 0; i != item.length; i++)
      to[used++] = in_case(&item, item.text[i]);
  }
  if (room)
    to[used] = '\0';
  return used;
}
weak_alias(__strftime_l, strftime_l);

size_t strftime(char *restrict to, size_t room, const char *restrict format,
                const struct tm *restrict time) {
  return __strftime_l(to, room, format, time, CURRENT_LOCALE);
}

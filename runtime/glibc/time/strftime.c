// strftime with GNU's flags, widths and extra letters.
#include "libc/characters.h"
#include "unused.h"
#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct writer {
  char *to;
  size_t used, room; // `used` passes `room` if the text does not fit
  const struct tm *date;
};

struct item {
  char letter, pad, modifier;
  bool upper, lower, swapped;
  size_t width;
};

static void put(struct writer *writer, int c) {
  if (writer->used < writer->room)
    writer->to[writer->used] = (char)c;
  writer->used++;
}

static void fill(struct writer *writer, char c, size_t length, size_t width) {
  for (; length < width && writer->used <= writer->room; length++)
    put(writer, c);
}

static void put_text(struct writer *writer, const struct item *item, const char *text,
                     size_t length) {
  fill(writer, item->pad == '0' ? '0' : ' ', length, item->width);
  for (size_t i = 0; i != length; i++)
    put(writer, item->lower ? to_lower(text[i]) : item->upper ? to_upper(text[i]) : text[i]);
}

static void put_name(struct writer *writer, struct item *item, nl_item first, int index,
                     unsigned count) {
  const char *name = (unsigned)index < count ? nl_langinfo(first + index) : "?";
  item->upper |= item->swapped;
  put_text(writer, item, name, strlen(name));
}

static void put_number(struct writer *writer, const struct item *item, size_t digits, char pad,
                       long long value) {
  char text[sizeof "-9223372036854775808"];
  size_t width = item->width > digits ? item->width : digits;
  pad = item->pad ? item->pad : pad;
  if (pad == '-')
    width = item->width;
  // Asking for the width here spares a fork on the length of a symbolic number.
  int inner = (int)(width < sizeof text ? width : sizeof text - 1);
  size_t length = snprintf(text, sizeof text, pad == '0' ? "%0*lld" : "%*lld", inner, value);
  bool sign_first = width > length && *text == '-' && pad == '0';
  if (sign_first)
    put(writer, '-');
  fill(writer, pad == '0' ? '0' : ' ', length, width);
  for (size_t i = sign_first; i != length; i++)
    put(writer, text[i]);
}

static int days_in_year(long long year) {
  return 365 + ((year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0)));
}

// ISO 8601's week belongs to the year that its Thursday is in.
static long long iso_week_item(const struct tm *date, char letter) {
  long long year = date->tm_year + 1900LL;
  int thursday = date->tm_yday - (date->tm_wday + 6) % 7 + 3;
  if (thursday < 0)
    thursday += days_in_year(--year);
  else if (thursday >= days_in_year(year))
    thursday -= days_in_year(year++);
  return letter == 'V' ? thursday / 7 + 1 : letter == 'G' ? year : (year % 100 + 100) % 100;
}

static bool put_numeric(struct writer *writer, const struct item *item) {
  const struct tm *date = writer->date;
  long long year = date->tm_year + 1900LL, value;
  size_t digits = 2;
  switch (item->letter) {
  case 'C': digits = 1, value = year / 100 - (year % 100 < 0); break;
  case 'd':
  case 'e': value = date->tm_mday; break;
  case 'G': digits = 1, value = iso_week_item(date, 'G'); break;
  case 'g':
  case 'V': value = iso_week_item(date, item->letter); break;
  case 'H':
  case 'k': value = date->tm_hour; break;
  case 'I':
  case 'l': value = date->tm_hour > 12 ? date->tm_hour - 12 : date->tm_hour ?: 12; break;
  case 'j': digits = 3, value = date->tm_yday + 1; break;
  case 'm': value = date->tm_mon + 1; break;
  case 'M': value = date->tm_min; break;
  case 'S': value = date->tm_sec; break;
  case 'u': digits = 1, value = (date->tm_wday + 6) % 7 + 1; break;
  case 'U': value = (date->tm_yday - date->tm_wday + 7) / 7; break;
  case 'w': digits = 1, value = date->tm_wday; break;
  case 'W': value = (date->tm_yday - (date->tm_wday + 6) % 7 + 7) / 7; break;
  case 'y': value = (year % 100 + 100) % 100; break;
  case 'Y': digits = 1, value = year; break;
  default: return false;
  }
  put_number(writer, item, digits, strchr("ekl", item->letter) ? '_' : '0', value);
  return true;
}

static void put_seconds(struct writer *writer, const struct item *item) {
  char text[sizeof "-9223372036854775808"];
  struct tm copy = *writer->date;
  time_t time = mktime(&copy);
  // On i386, a time that glibc's time_t cannot hold is an error.
  if (time != (long)time)
    errno = EOVERFLOW, time = -1;
  put_text(writer, item, text, sprintf(text, "%lld", (long long)time));
}

static void put_offset(struct writer *writer, const struct item *item) {
  if (writer->date->tm_isdst < 0)
    return;
  long offset = writer->date->tm_gmtoff, minutes = (offset < 0 ? -offset : offset) / 60;
  put_text(writer, item, &(char){offset < 0 ? '-' : '+'}, 1);
  put_number(writer, item, 4, '0', minutes / 60 * 100 + minutes % 60);
}

static const char *zone_name(const struct tm *date) {
  if (date->tm_zone && *date->tm_zone)
    return date->tm_zone;
  tzset();
  return date->tm_isdst < 0 ? "" : date->tm_isdst > 1 ? "?" : tzname[date->tm_isdst];
}

static const char *expansion(char letter) {
  switch (letter) {
  case 'c': return "%a %b %e %H:%M:%S %Y";
  case 'D':
  case 'x': return "%m/%d/%y";
  case 'F': return "%Y-%m-%d";
  case 'r': return "%I:%M:%S %p";
  case 'R': return "%H:%M";
  case 'T':
  case 'X': return "%H:%M:%S";
  default: return NULL;
  }
}

// False if the item is none that glibc knows.
static bool put_item(struct writer *writer, struct item *item) {
  const struct tm *date = writer->date;
  char letter = item->letter, expanded[80];
  const char *text = expansion(letter);
  item->upper |= item->swapped && (letter == 'b' || letter == 'h');
  if (!letter || (item->modifier &&
                  strchr(item->modifier == 'E' ? "aAbBdDeFgGhHIjklmMSUVwW" : "aAcDFxXY", letter)))
    return false;
  switch (letter) {
  case 'a': put_name(writer, item, ABDAY_1, date->tm_wday, 7); return true;
  case 'A': put_name(writer, item, DAY_1, date->tm_wday, 7); return true;
  case 'b':
  case 'h': put_name(writer, item, ABMON_1, date->tm_mon, 12); return true;
  case 'B': put_name(writer, item, MON_1, date->tm_mon, 12); return true;
  case 's': put_seconds(writer, item); return true;
  case 'z': put_offset(writer, item); return true;
  case 'p':
  case 'P': text = date->tm_hour > 11 ? "PM" : "AM"; break;
  case 'Z': text = zone_name(date); break;
  case 'n': text = "\n"; break;
  case 't': text = "\t"; break;
  case '%': text = "%"; break;
  default:
    if (!text)
      return put_numeric(writer, item);
    put_text(writer, item, expanded, strftime(expanded, sizeof expanded, text, date));
    return true;
  }
  item->lower = letter == 'P' || item->swapped;
  put_text(writer, item, text, strlen(text));
  return true;
}

// Returns the place of the letter.
static const char *read_item(const char *at, struct item *item) {
  for (; *at && strchr("_-0^#", *at); at++) {
    item->upper |= *at == '^';
    item->swapped |= *at == '#';
    item->pad = *at == '^' || *at == '#' ? item->pad : *at;
  }
  for (; is_digit(*at); at++)
    item->width = item->width > INT_MAX / 10 ? INT_MAX : item->width * 10 + *at - '0';
  if (*at == 'E' || *at == 'O')
    item->modifier = *at++;
  item->letter = *at;
  return at;
}

size_t strftime(char *restrict to, size_t room, const char *restrict format,
                const struct tm *restrict date) {
  struct writer writer = {to, 0, room ? room - 1 : 0, date};
  for (const char *at = format; *at && writer.used <= writer.room; at += *at != '\0') {
    if (*at != '%') {
      put(&writer, *at);
      continue;
    }
    struct item item = {0};
    const char *start = at;
    at = read_item(at + 1, &item);
    if (!put_item(&writer, &item))
      put_text(&writer, &item, start, at - start + (*at != '\0'));
  }
  if (writer.used >= room)
    return 0;
  to[writer.used] = '\0';
  return writer.used;
}

size_t strftime_l(char *restrict to, size_t room, const char *restrict format,
                  const struct tm *restrict date, UNUSED locale_t locale) {
  return strftime(to, room, format, date);
}
weak_alias(strftime_l, __strftime_l);

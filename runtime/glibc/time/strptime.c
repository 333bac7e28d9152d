// strptime with GNU's letters. As in glibc, a date also gives the day of the week and of the year.
#include "engine.h"
#include "libc/characters.h"
#include "unused.h"
#include <langinfo.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

struct reader {
  const char *at;
  struct tm *time;
  int century; // -1 if none was given
  bool short_year, twelve_hours, afternoon;
  bool has_date, has_month, has_day, has_weekday, has_day_of_year, has_week;
};

static bool read_format(struct reader *reader, const char *format);

static void skip_spaces(struct reader *reader) {
  while (is_space(*reader->at))
    reader->at++;
}

// Stores the number less `origin`.
static bool read_number(struct reader *reader, int least, int most, int origin, int *to) {
  skip_spaces(reader);
  if (!is_digit(*reader->at))
    return false;
  int value = 0;
  for (int left = most; left && value * 10 <= most && is_digit(*reader->at); left /= 10)
    value = value * 10 + *reader->at++ - '0';
  if (!in_range(value, least, most))
    return false;
  *to = value - origin;
  return true;
}

static bool read_word(struct reader *reader, const char *word) {
  size_t length = strlen(word);
  if (strncasecmp(reader->at, word, length) != 0)
    return false;
  reader->at += length;
  return true;
}

static bool read_name(struct reader *reader, nl_item full, nl_item brief, int count, int *to) {
  for (int i = 0; i < count; i++) {
    if (read_word(reader, nl_langinfo(full + i)) || read_word(reader, nl_langinfo(brief + i))) {
      *to = i;
      return true;
    }
  }
  return false;
}

static bool read_offset(struct reader *reader) {
  skip_spaces(reader);
  char sign = *reader->at++;
  int value = 0, digits = 0;
  if (sign != 'Z') {
    if ((sign != '+') & (sign != '-'))
      return false;
    while (digits < 4 && is_digit(*reader->at)) {
      value = value * 10 + *reader->at++ - '0';
      reader->at += ++digits == 2 && __tine_split(*reader->at == ':');
    }
    value *= digits == 2 ? 100 : 1;
    if ((digits != 2 && digits != 4) || value % 100 >= 60)
      return false;
  }
  reader->time->tm_gmtoff = (sign == '-' ? -60L : 60L) * (value / 100 * 60 + value % 100);
  return true;
}

static bool read_seconds(struct reader *reader) {
  if (!is_digit(*reader->at))
    return false;
  time_t seconds = 0;
  while (is_digit(*reader->at))
    seconds = seconds * 10 + *reader->at++ - '0';
  return localtime_r(&seconds, reader->time);
}

static bool read_date_item(struct reader *reader, char letter) {
  struct tm *time = reader->time;
  int ignored;
  reader->has_date |= strchr("bBhCdemyY", letter) != NULL;
  reader->has_month |= strchr("bBhm", letter) != NULL;
  reader->has_day |= strchr("de", letter) != NULL;
  reader->has_weekday |= strchr("aAuw", letter) != NULL;
  reader->has_day_of_year |= letter == 'j';
  reader->has_week |= strchr("UW", letter) != NULL;
  switch (letter) {
  case 'a':
  case 'A': return read_name(reader, DAY_1, ABDAY_1, 7, &time->tm_wday);
  case 'b':
  case 'B':
  case 'h': return read_name(reader, MON_1, ABMON_1, 12, &time->tm_mon);
  case 'C': return read_number(reader, 0, 99, 0, &reader->century);
  case 'd':
  case 'e': return read_number(reader, 1, 31, 0, &time->tm_mday);
  case 'g': return read_number(reader, 0, 99, 0, &ignored);
  case 'G': return read_number(reader, 0, 9999, 0, &ignored);
  case 'j': return read_number(reader, 1, 366, 1, &time->tm_yday);
  case 'm': return read_number(reader, 1, 12, 1, &time->tm_mon);
  case 'u':
    if (!read_number(reader, 1, 7, 0, &time->tm_wday))
      return false;
    time->tm_wday %= 7;
    return true;
  case 'U':
  case 'V':
  case 'W': return read_number(reader, 0, 53, 0, &ignored);
  case 'w': return read_number(reader, 0, 6, 0, &time->tm_wday);
  case 'y':
    reader->short_year = true;
    if (!read_number(reader, 0, 99, 0, &time->tm_year))
      return false;
    time->tm_year += 100 * (time->tm_year < 69);
    return true;
  case 'Y': reader->short_year = false; return read_number(reader, 0, 9999, 1900, &time->tm_year);
  default: return false;
  }
}

static bool read_item(struct reader *reader, char letter) {
  struct tm *time = reader->time;
  switch (letter) {
  case '\0': return false;
  case '%': return *reader->at++ == '%';
  case 'n':
  case 't': skip_spaces(reader); return true;
  case 'c': return read_format(reader, "%a %b %e %T %Y");
  case 'D':
  case 'x': return read_format(reader, "%m/%d/%y");
  case 'F': return read_format(reader, "%Y-%m-%d");
  case 'r': return read_format(reader, "%I:%M:%S %p");
  case 'R': return read_format(reader, "%H:%M");
  case 'T':
  case 'X': return read_format(reader, "%H:%M:%S");
  case 'H':
  case 'k': reader->twelve_hours = false; return read_number(reader, 0, 23, 0, &time->tm_hour);
  case 'I':
  case 'l':
    reader->twelve_hours = true;
    if (!read_number(reader, 1, 12, 0, &time->tm_hour))
      return false;
    time->tm_hour %= 12;
    return true;
  case 'M': return read_number(reader, 0, 59, 0, &time->tm_min);
  case 'S': return read_number(reader, 0, 61, 0, &time->tm_sec);
  case 'p':
    reader->afternoon = read_word(reader, "PM");
    return reader->afternoon || read_word(reader, "AM");
  case 's': return read_seconds(reader);
  case 'z': return read_offset(reader);
  case 'Z':
    skip_spaces(reader);
    while ((*reader->at != '\0') & !is_space(*reader->at))
      reader->at++;
    return true;
  default: return read_date_item(reader, letter);
  }
}

static bool read_format(struct reader *reader, const char *format) {
  for (; *format; format++) {
    if (is_space(*format)) {
      skip_spaces(reader);
    } else if (*format == '%') {
      format += 1 + strspn(format + 1, "_-^#0123456789");
      format += *format == 'E' || *format == 'O';
      if (!read_item(reader, *format))
        return false;
    } else if (*reader->at++ != *format) {
      return false;
    }
  }
  return true;
}

// Fields that the format did not name may be unset, so this does not branch.
static int days_before(int month, int year) {
  int leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0));
  return (367 * month + 5) / 12 - (month > 1) * (2 - leap);
}

static void complete_date(const struct reader *reader) {
  struct tm *time = reader->time;
  int year = time->tm_year + 1900;
  if (!reader->has_weekday && reader->has_day_of_year) {
    int month = 0;
    for (int next = 1; next <= 12; next++)
      month += days_before(next, year) <= time->tm_yday;
    if (!reader->has_month)
      time->tm_mon = month;
    if (!reader->has_day)
      time->tm_mday = time->tm_yday - days_before(month, year) + 1;
  }
  int day = days_before(time->tm_mon, year) + time->tm_mday - 1;
  int past = year + 399;                       // the calendar repeats every 400 years
  int slip = (year == 0) & (time->tm_mon < 2); // where glibc is a day out
  if (!reader->has_weekday)
    time->tm_wday = (past + past / 4 - past / 100 + past / 400 + day + 1 + slip) % 7;
  if (!reader->has_day_of_year)
    time->tm_yday = day;
}

char *strptime(const char *restrict text, const char *restrict format, struct tm *restrict time) {
  struct reader reader = {.at = text, .time = time, .century = -1};
  if (!read_format(&reader, format))
    return NULL;
  if (reader.has_week && reader.has_weekday)
    __tine_unsupported("strptime of a week and a day in it");
  if (reader.twelve_hours && reader.afternoon)
    time->tm_hour += 12;
  if (reader.century != -1)
    time->tm_year = (reader.short_year ? time->tm_year % 100 : 0) + (reader.century - 19) * 100;
  if (reader.has_date)
    complete_date(&reader);
  return (char *)reader.at;
}

char *strptime_l(const char *text, const char *format, struct tm *time, UNUSED locale_t locale) {
  return strptime(text, format, time);
}

// Parses times, sizes and counts.
#include "command/quantity.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const double LONGEST_SECONDS = 1e9, LARGEST_BYTES = 0x1p63;

// Digits with at most one point. Returns what follows them, or NULL.
static const char *read_decimal(const char *text, double *number) {
  char *end = NULL;
  *number = strtod(text, &end);
  return end != text && end == text + strspn(text, "0123456789.") ? end : NULL;
}

bool quantity_parse_time(const char *text, double *seconds) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  const char *unit = read_decimal(text, seconds);
  for (size_t i = 0; unit && i < COUNT_OF(units); i++)
    if (strcmp(unit, units[i].name) == 0) {
      *seconds *= units[i].seconds;
      return *seconds <= LONGEST_SECONDS;
    }
  return false;
}

bool quantity_parse_size(const char *text, uint64_t *bytes) {
  static const char prefixes[] = "KMGT";
  double number = 0;
  const char *unit = read_decimal(text, &number);
  if (!unit)
    return false;
  const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
  if (prefix) {
    number *= (double)((uint64_t)1024 << 10 * (prefix - prefixes));
    unit += text_starts_with(unit + 1, "iB") ? 2 : 1;
  }
  if ((*unit && strcasecmp(unit, "B") != 0) || number >= LARGEST_BYTES)
    return false;
  *bytes = (uint64_t)number;
  return true;
}

bool quantity_parse_count(const char *text, uint64_t *count) {
  return text_read_number(&text, count) && !*text;
}

bool quantity_parse_percent(const char *text, double *percent) {
  const char *unit = read_decimal(text, percent);
  return unit && (!*unit || strcmp(unit, "%") == 0) && *percent <= 100;
}

// glibc's texts for signals.
#include "glibc/signals/signal_numbers.h"
#include "libc/packed_texts.h"
#include <stdio.h>
#include <string.h>

static const char texts[] =
#include <signal_texts.inc>
    ;

const char *sigdescr_np(int number) { return packed_text(texts, sizeof texts, number); }

char *strsignal(int number) {
  static char other[sizeof "Unknown signal -2147483648"];
  const char *text = packed_text(texts, sizeof texts, number);
  if (text)
    return (char *)text;
  if (number >= FIRST_REAL_TIME && number <= LAST_REAL_TIME)
    snprintf(other, sizeof other, "Real-time signal %d", number - FIRST_REAL_TIME);
  else
    snprintf(other, sizeof other, "Unknown signal %d", number);
  return other;
}

// Each copying function reports ranges that overlap.
// variants: --cflag=-fno-builtin | --cflag=-fno-builtin -m32
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <tine.h>
#include <wchar.h>

char *__stpcpy_chk(char *to, const char *from, size_t room);
char *__strncat_chk(char *to, const char *from, size_t limit, size_t room);
void *__memcpy_chk(void *to, const void *from, size_t length, size_t room);
int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...);

#define TEN_STRINGS(first) "%s%s%s%s%s%s%s%s%s%s", first, "", "", "", "", "", "", "", "", ""

int main(void) {
  char text[64] = "abcd\0efgh%d";
  wchar_t wide[64] = L"abcd";
  switch (tine_range(0, 28, "function")) {
  case 0: memcpy(text + 3, text, 4); break;                 // finding: overlapping-copy
  case 1: mempcpy(text, text + 3, 4); break;                // finding: overlapping-copy
  case 2: memccpy(text + 2, text, 'c', 9); break;           // finding: overlapping-copy
  case 3: strcpy(text, text + 1); break;                    // finding: overlapping-copy
  case 4: strcpy(text, text); break;                        // finding: overlapping-copy
  case 5: stpcpy(text, text + 2); break;                    // finding: overlapping-copy
  case 6: strncpy(text, text + 1, 2); break;                // finding: overlapping-copy
  case 7: stpncpy(text, text + 10, 11); break;              // finding: overlapping-copy
  case 8: strcat(text, text + 5); break;                    // finding: overlapping-copy
  case 9: strncat(text, text, 2); break;                    // finding: overlapping-copy
  case 10: wmemcpy(wide + 3, wide, 4); break;               // finding: overlapping-copy
  case 11: wmempcpy(wide, wide + 3, 4); break;              // finding: overlapping-copy
  case 12: wcscpy(wide, wide + 1); break;                   // finding: overlapping-copy
  case 13: wcpcpy(wide, wide + 1); break;                   // finding: overlapping-copy
  case 14: wcsncpy(wide, wide + 1, 2); break;               // finding: overlapping-copy
  case 15: wcsncat(wide, wide, 2); break;                   // finding: overlapping-copy
  case 16: sprintf(text, "%s!", text); break;               // finding: overlapping-copy
  case 17: sprintf(text, "%.1s and more", text + 5); break; // finding: overlapping-copy
  case 18: snprintf(text, 8, text + 5, 12); break;          // finding: overlapping-copy
  case 19: sprintf(text, TEN_STRINGS(text)); break;         // finding: overlapping-copy
  case 20: swprintf(wide, 9, L"%ls!", wide); break;         // finding: overlapping-copy
  case 21: sprintf((char *)wide, "%ls", wide); break;       // finding: overlapping-copy
  case 22: __stpcpy_chk(text, text + 1, 64); break;         // finding: overlapping-copy
  case 23: __strncat_chk(text, text, 2, 64); break;         // finding: overlapping-copy
  case 24: __memcpy_chk(text + 1, text, 2, 64); break;      // finding: overlapping-copy
  case 25: __sprintf_chk(text, 1, 64, "<%s", text); break;  // finding: overlapping-copy
  case 26: strxfrm(text, text + 1, 9); break;               // finding: overlapping-copy
  }
  return puts(text) < 0;
}

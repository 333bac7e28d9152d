// cmark turns 4 MB of Markdown into HTML.
// package: cmark
// prepare: cmake -B b
// build: -Isrc -Ib/src src/!(main).c
#include <cmark.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  static const char part[] =
      "# A heading\n\nSome *stressed* and **strong** words, `code`, and [a link](/to \"there\").\n"
      "A second line &amp; more.\n\n- one\n- two\n  1. inner\n\n> A quotation\n\n    code\n\n";
  static char text[1000 * sizeof part];
  for (int i = 0; i < 1000; i++)
    memcpy(text + i * (sizeof part - 1), part, sizeof part);
  for (int round = 0; round < 24; round++) {
    char *html = cmark_markdown_to_html(text, strlen(text), CMARK_OPT_SMART);
    if (!strstr(html, "<strong>"))
      __builtin_trap();
    free(html);
  }
}

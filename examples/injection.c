// A comment form with a faulty sanitiser. Tine finds the text, and the order of the user's clicks,
// that get a script into the page:
//
//   build/tine run examples/injection.c
#include <stdio.h>
#include <string.h>
#include <tine.h>

enum { LONGEST_COMMENT = 24 };

static struct {
  char draft[LONGEST_COMMENT + 1];
  int is_checked;
  const char *page;
} form = {.page = ""};

// The fault: one pass removes each "<script", but what is left can close up to make another.
static void sanitise(char *text) {
  static const char tag[] = "<script";
  char *to = text;
  while (*text) {
    if (strncmp(text, tag, strlen(tag)) == 0)
      text += strlen(tag);
    else
      *to++ = *text++;
  }
  *to = '\0';
}

static void on_type(void) {
  memcpy(form.draft, tine_string("comment", LONGEST_COMMENT), sizeof form.draft);
  form.is_checked = 0;
}

static void on_preview(void) {
  sanitise(form.draft);
  form.is_checked = 1;
}

static void on_post(void) {
  if (form.is_checked)
    form.page = tine_string_concat(tine_string_concat("<p>", form.draft), "</p>");
}

int main(void) {
  static void (*const handlers[])(void) = {on_post, on_preview, on_type};
  int order[3];
  tine_event_order(order, 3, "order");
  for (int i = 0; i < 3; i++)
    handlers[order[i]]();
  printf("%s\n", form.page);
  if (tine_string_matches(form.page, "<script>[a-z]+\\(\\)"))
    tine_fail("the page runs a script from the comment");
  return 0;
}

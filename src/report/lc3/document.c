#include "report/lc3/document.h"

#include "base/system/file.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char style_sheet[] =
    ":root{color-scheme:light dark}"
    "body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem}"
    "h2{font-size:1.15rem;margin-top:2.5rem;padding-left:.6rem;border-left:.35rem solid gray}"
    "h2.error{border-color:#d33}h2.warning{border-color:#d90}p{overflow-wrap:anywhere}"
    "pre{padding:.6rem;overflow:auto;background:#8881;border-radius:.3rem}"
    "pre span{background:#8882}";

static void append_html(byte_vector *html, const char *text) {
  for (; *text; text++)
    if (strchr("<>&\"", *text))
      text_append_format(html, "&#%d;", *text);
    else
      text_append(html, text, 1);
}

static void add_text(struct document *document, const char *text) {
  char *shown = text_escape(text, strlen(text));
  append_html(&document->html, shown);
  for (const char *at = shown; *at; at++)
    text_append_format(&document->markdown, "%s%c", strchr("\\`*_[]<>&|~$", *at) ? "\\" : "", *at);
  free(shown);
}

static void add_marks(struct document *document, const char *markdown, const char *html) {
  text_append_format(&document->markdown, "%s", markdown);
  text_append_format(&document->html, "%s", html);
}

void document_start(struct document *document, const char *title) {
  *document = (struct document){0};
  text_append_format(&document->html,
                     "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width\">\n"
                     "<title>LC-3 feedback</title>\n<style>%s</style>\n",
                     style_sheet);
  add_marks(document, "# ", "<h1>");
  add_text(document, title);
  add_marks(document, "\n", "</h1>\n");
}

void document_heading(struct document *document, const char *style, const char *text) {
  text_append_format(&document->markdown, "\n## ");
  text_append_format(&document->html, "<h2 class=\"%s\">", style);
  add_text(document, text);
  add_marks(document, "\n", "</h2>\n");
}

static void open_paragraph(struct document *document, const char *lead, bool has_text) {
  add_marks(document, "\n", "<p>");
  if (!lead)
    return;
  add_marks(document, "**", "<b>");
  add_text(document, lead);
  add_marks(document, has_text ? "** " : "**", "</b> ");
}

void document_paragraph(struct document *document, const char *lead, const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0)
    abort();
  va_end(arguments);
  open_paragraph(document, lead, *text);
  add_text(document, text);
  add_marks(document, "\n", "</p>\n");
  free(text);
}

// Markdown's block is indented, so no text can close it. The page shades each line, so that spaces
// at its end can be seen.
void document_block(struct document *document, const void *bytes, size_t count) {
  add_marks(document, "\n", "<pre>");
  for (const char *at = bytes, *end = at + count; at < end;) {
    const char *stop = memchr(at, '\n', (size_t)(end - at));
    stop = stop ? stop : end;
    char *shown = text_escape(at, (size_t)(stop - at));
    text_append_format(&document->markdown, "    %s", shown);
    add_marks(document, "", "<span>");
    append_html(&document->html, shown);
    add_marks(document, "\n", "</span>\n");
    free(shown);
    at = stop + (stop < end);
  }
  add_marks(document, "", "</pre>\n");
}

void document_links(struct document *document, const char *lead, const string_vector *paths) {
  open_paragraph(document, lead, true);
  VECTOR_EACH (path, *paths) {
    const char *comma = path == paths->at ? "" : ", ";
    text_append_format(&document->markdown, "%s[%s](%s)", comma, *path, *path);
    text_append_format(&document->html, "%s<a href=\"%s\">%s</a>", comma, *path, *path);
  }
  add_marks(document, "\n", "</p>\n");
}

bool document_save(struct document *document, const char *folder, struct error *error) {
  char *markdown = file_join(folder, "report.md"), *html = file_join(folder, "report.html");
  add_marks(document, "", "</html>\n");
  bool saved = file_write(markdown, document->markdown.at, document->markdown.count, error) &&
               file_write(html, document->html.at, document->html.count, error);
  free(markdown);
  free(html);
  VECTOR_FREE(document->markdown);
  VECTOR_FREE(document->html);
  return saved;
}

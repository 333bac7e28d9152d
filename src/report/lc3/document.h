// A short document, written as Markdown and as HTML at once. All its text is escaped.
#pragma once
#include "base/error.h"
#include "base/vector.h"

struct document {
  byte_vector markdown, html;
};

void document_start(struct document *document, const char *title);
// `style` is a class of the page.
void document_heading(struct document *document, const char *style, const char *text);
// `lead` is in bold, and may be NULL.
void document_paragraph(struct document *document, const char *lead, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Lines that are kept as they are.
void document_block(struct document *document, const void *bytes, size_t count);
// The paths need no escaping.
void document_links(struct document *document, const char *lead, const string_vector *paths);
// Writes report.md and report.html, and frees the document.
bool document_save(struct document *document, const char *folder, struct error *error);

// Expat parses 16 MB, and calls back for each element and each text.
// package: expat
// prepare: touch expat/lib/expat_config.h
// build: -Iexpat/lib -DBYTEORDER=1234 -DXML_DTD -DXML_NS -DXML_CONTEXT_BYTES=1024
// build: -DXML_POOR_ENTROPY expat/lib/xml@(parse|role|tok).c
#include <expat.h>
#include <string.h>

static void on_start(void *total, const char *name, const char **attributes) {
  for (*(long *)total += strlen(name); *attributes; attributes += 2)
    *(long *)total += !strcmp(*attributes, "id");
}

static void on_text(void *total, const char *text, int length) { *(long *)total += length; }

int main(void) {
  static const char item[] = "<book id='17' lang=\"en\"><title>Fish &amp; chips</title>"
                             "<!-- a remark --><price unit='cent'>450</price></book>\n";
  long total = 0;
  XML_Parser parser = XML_ParserCreate(NULL);
  XML_SetHashSalt(parser, 1);
  XML_SetUserData(parser, &total);
  XML_SetStartElementHandler(parser, on_start);
  XML_SetCharacterDataHandler(parser, on_text);
  XML_Parse(parser, "<shelf>", 7, 0);
  for (int i = 0; i < 150000; i++)
    XML_Parse(parser, item, sizeof item - 1, 0);
  if (!XML_Parse(parser, "</shelf>", 8, 1) || !total)
    __builtin_trap();
  XML_ParserFree(parser);
}

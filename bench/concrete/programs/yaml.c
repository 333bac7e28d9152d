// libyaml parses a document of 4 MB into events.
// package: libyaml
// build: -Iinclude -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5
// build: -DYAML_VERSION_STRING=0 src/*.c
#include <stdio.h>
#include <yaml.h>

int main(void) {
  static char text[5 << 20];
  size_t size = 0;
  for (int i = 0; size < 4 << 20; i++)
    size += sprintf(text + size,
                    "- name: item %d\n  tags: [red, \"green and blue\", %d]\n  note: |\n"
                    "    Some lines of text,\n    kept as they are.\n  size: {w: 3, h: 4}\n",
                    i, i % 97);
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (unsigned char *)text, size);
  for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
    yaml_event_t event;
    if (!yaml_parser_parse(&parser, &event))
      __builtin_trap();
    type = event.type;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
}

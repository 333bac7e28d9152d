// Parses a YAML stream into events.
// package: libyaml
// build: -Iinclude -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5
// build: -DYAML_VERSION_STRING=0 src/@(api|parser|reader|scanner).c
#include <stdint.h>
#include <yaml.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser))
    return 0;
  yaml_parser_set_input_string(&parser, data, size);
  yaml_event_t event;
  for (int ended = 0; !ended && yaml_parser_parse(&parser, &event); yaml_event_delete(&event))
    ended = event.type == YAML_STREAM_END_EVENT;
  yaml_parser_delete(&parser);
  return 0;
}

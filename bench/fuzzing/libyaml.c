// Parses a YAML stream into events.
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

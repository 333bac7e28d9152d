// Parses any 12 bytes as YAML, and checks that the events of a stream nest properly.
#include <stdio.h>
#include <tine.h>
#include <yaml.h>

enum { INPUT_SIZE = 12 };

static int change_of_depth(yaml_event_type_t type) {
  switch (type) {
  case YAML_STREAM_START_EVENT:
  case YAML_DOCUMENT_START_EVENT:
  case YAML_SEQUENCE_START_EVENT:
  case YAML_MAPPING_START_EVENT: return 1;
  case YAML_STREAM_END_EVENT:
  case YAML_DOCUMENT_END_EVENT:
  case YAML_SEQUENCE_END_EVENT:
  case YAML_MAPPING_END_EVENT: return -1;
  default: return 0;
  }
}

// Returns whether the whole stream was valid.
static int parse_all(yaml_parser_t *parser) {
  int depth = 0;
  yaml_event_t event;
  while (yaml_parser_parse(parser, &event)) {
    yaml_event_type_t type = event.type;
    yaml_event_delete(&event);
    depth += change_of_depth(type);
    tine_assert((depth == 0) == (type == YAML_STREAM_END_EVENT));
    if (depth == 0)
      return 1;
  }
  return 0;
}

int main(void) {
  unsigned char input[INPUT_SIZE];
  TINE_SYMBOLIC(input);

  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser))
    return 2;
  yaml_parser_set_input_string(&parser, input, sizeof input);
  int valid = parse_all(&parser);
  puts(valid ? "valid" : parser.problem);
  yaml_parser_delete(&parser);
  return valid ? 0 : 1;
}

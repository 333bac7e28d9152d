// options: --tests all -- --sym-args 0 2 2
// variants: -O0 | -O2 -m32
#include <argp.h>
#include <stdio.h>

const char *argp_program_version = "sample 1.0";

static error_t parse_child(int key, char *argument, struct argp_state *state) {
  printf("child %x %s %d\n", key, argument ? argument : "", *(int *)state->input);
  return key == 'q' ? 0 : ARGP_ERR_UNKNOWN;
}

static error_t parse(int key, char *argument, struct argp_state *state) {
  printf("%x %s %d %u\n", key, argument ? argument : "", state->next, state->arg_num);
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = state->input;
  if (key == ARGP_KEY_NO_ARGS && state->argc == 1)
    argp_usage(state);
  if (key == 'o' && *argument == '!')
    argp_error(state, "bad %s", argument);
  return (key == ARGP_KEY_ARG && state->arg_num) || key == ARGP_KEY_ARGS ? ARGP_ERR_UNKNOWN : 0;
}

int main(int argc, char **argv) {
  static const struct argp_option options[] = {{0, 0, 0, 0, "Output:"},
                                               {"output", 'o', "FILE", 0, "Write here"},
                                               {"to", 0, 0, OPTION_ALIAS},
                                               {"level", 300, "N", OPTION_ARG_OPTIONAL},
                                               {0}};
  const struct argp child = {(const struct argp_option[]){{"quiet", 'q'}, {0}}, parse_child};
  const struct argp argp = {options, parse, "FILE", "Before\vAfter",
                            (const struct argp_child[]){{&child}, {0}}};
  int input = 7, end;
  char *words[] = {"fixed", "a", "--to=x", "--lev", "--qu", "--", "-b", NULL};
  printf("%d", argp_parse(&argp, 7, words, ARGP_IN_ORDER, &end, &input));
  printf(" %d\n", end);
  return argp_parse(&argp, argc, argv, 0, NULL, &input);
}

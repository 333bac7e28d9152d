#include "cli/about.h"

#include "base/system/file.h"
#include "command/machine.h"
#include "command/option_table.h"
#include "compat/klee/flags.h"
#include "frontends/llvm/front.h"
#include "solver/backend/backend.h"

#include <string.h>

void about_version(FILE *out) {
  fprintf(out, "tine %s\nLLVM %s, with %s\n", TINE_VERSION, front_llvm_version(),
          machine_compiler());
  char *linked = backend_versions();
  fprintf(out, "solvers: %s", linked);
  free(linked);
#define X(NAME, name, meaning) name,
  static const char *const names[] = {SOLVER_BACKENDS(X)};
#undef X
  for (enum solver_backend kind = BACKEND_Z3 + 1; kind < BACKEND_COUNT; kind++)
    if (file_is_on_path(names[kind]))
      fprintf(out, ", %s", names[kind]);
  fputc('\n', out);
}

// A line of roff. It starts with a character of no width, so that a dot is never a request.
static void put_text(FILE *out, const char *text) {
  fputs("\\&", out);
  for (; *text; text++)
    if (strchr("-\\'", *text))
      fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", out);
    else
      fputc(*text, out);
}

static void put_option(FILE *out, const struct option *option) {
  fputs(".TP\n\\fB", out);
  put_text(out, option->name);
  fputs(option->type == OPTION_PASS_JOINED ? "\\fI" : "\\fR \\fI", out);
  put_text(out, option->value);
  fputs("\\fR\n", out);
  put_text(out, option->help);
  if (option->initial) {
    fputs(" (default: ", out);
    put_text(out, option->initial);
    fputc(')', out);
  }
  fputc('\n', out);
  for (const struct choice *choice = option->choices; choice && choice->name; choice++) {
    fputs(choice->meaning || choice == option->choices ? ".br\n\\fB" : "\\fB", out);
    put_text(out, choice->name);
    fputs(choice->meaning ? "\\fR: " : "\\fR", out);
    put_text(out, choice->meaning ? choice->meaning : "");
    fputc('\n', out);
  }
}

static void put_command(FILE *out, enum command command) {
  fprintf(out, ".SS tine %s ", command_texts[command].name);
  put_text(out, command_texts[command].operands);
  fputc('\n', out);
  put_text(out, command_texts[command].summary);
  fputc('\n', out);
  bool extends_run = command == COMMAND_SPLIT || command == COMMAND_DIFF || command == COMMAND_TUNE;
  if (extends_run)
    fputs(".PP\nIt takes the options of\n.B tine run\ntoo.\n", out);
  for (const struct option *option = option_table; option->name; option++)
    if ((extends_run ? option->commands >> command & 1 : option_is_offered(option, command)) &&
        strcmp(option->name, "--help") != 0)
      put_option(out, option);
  struct klee_flag_text flag;
  for (size_t i = 0; command == COMMAND_KLEE && klee_flag_describe(i, &flag); i++) {
    char *name = xformat("--%s", flag.name);
    put_option(out, &(struct option){.name = name, .value = flag.value, .help = flag.help});
    free(name);
  }
}

void about_manual(FILE *out) {
  fprintf(
      out,
      ".TH TINE 1 \"\" \"Tine %s\"\n.nh\n.ad l\n"
      ".SH NAME\ntine \\- symbolic execution of C programs\n"
      ".SH SYNOPSIS\n.B tine\n.I COMMAND\n[\\fIOPTIONS\\fR]\n"
      ".SH DESCRIPTION\nTine runs a program on symbolic input, explores its paths, and writes a\n"
      "concrete test for each behaviour and each bug.\n"
      "An option's value follows it after a space or an equals sign.\n"
      ".SH COMMANDS\n",
      TINE_VERSION);
  for (enum command command = 0; command < COMMAND_COUNT; command++)
    put_command(out, command);
  fputs(".SH EXIT STATUS\n"
        ".TP\n0\nNo finding\n.TP\n1\nFindings\n.TP\n2\nBad usage or input\n"
        ".TP\n3\nTine itself failed\n.TP\n4\nNot every path was explored, under "
        "\\-\\-require\\-safe\n"
        ".SH SEE ALSO\nThe full manual is in share/doc/tine, under Tine's prefix.\n",
        out);
}

static bool is_completed(const struct option *option, enum command command) {
  return option_is_offered(option, command) ||
         (command == COMMAND_TUNE && option_is_offered(option, COMMAND_RUN));
}

static void put_words(FILE *out, enum command command) {
  fprintf(out, "  %s)\n    options='", command_texts[command].name);
  for (const struct option *option = option_table; option->name; option++)
    if (is_completed(option, command))
      fprintf(out, " %s", option->name);
  struct klee_flag_text flag;
  for (size_t i = 0; command == COMMAND_KLEE && klee_flag_describe(i, &flag); i++)
    fprintf(out, " --%s", flag.name);
  fputs("'\n    case $option in\n", out);
  for (const struct option *option = option_table; option->name; option++) {
    if (!is_completed(option, command) || !option->choices)
      continue;
    fprintf(out, "    %s) choices='", option->name);
    for (const struct choice *choice = option->choices; choice->name; choice++)
      fprintf(out, " %s", choice->name);
    fputs("' ;;\n", out);
  }
  fputs("    esac\n    ;;\n", out);
}

// Bash makes a word of an equals sign. Where there is no reply, it completes a file's name.
void about_completion(FILE *out) {
  fputs("# Completion of tine's commands and options, for bash.\n"
        "_tine() {\n"
        "  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
        "  local options='--help --version' choices='' listed=''\n"
        "  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "  [[ $word != = ]] || word=''\n"
        "  case ${COMP_WORDS[1]} in\n",
        out);
  for (enum command command = 0; command < COMMAND_COUNT; command++)
    put_words(out, command);
  fputs("  esac\n  ((COMP_CWORD > 1)) || choices='--help --version", out);
  for (enum command command = 0; command < COMMAND_COUNT; command++)
    fprintf(out, " %s", command_texts[command].name);
  fputs("'\n"
        "  [[ -n $choices || $word != -* ]] || choices=$options\n"
        "  [[ $word != *,* ]] || listed=${word%,*},\n"
        "  mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$choices\" -- \"${word##*,}\")\n"
        "}\n"
        "complete -o default -F _tine tine\n",
        out);
}

#include "frontends/table.h"

#include <string.h>

const struct frontend *const frontend_table[] = {
#define X(name) &name##_frontend,
    FRONTENDS(X)
#undef X
        NULL};

const struct frontend *frontend_for(string_vector inputs) {
  const struct frontend *const *row = frontend_table;
  while (row[1] && !(inputs.count && (*row)->recognises && (*row)->recognises(inputs)))
    row++;
  return *row;
}

const struct frontend *frontend_named(const char *name) {
  const struct frontend *const *row = frontend_table;
  while (*row && strcmp((*row)->name, name) != 0)
    row++;
  return *row;
}

const struct frontend *frontend_of_run(const struct run_setup *setup, struct error *error) {
  const struct frontend *frontend =
      setup ? frontend_named(setup->frontend) : frontend_for((string_vector){0});
  if (setup && !frontend)
    fail(error, "the run was made by the front end '%s', which this Tine lacks", setup->frontend);
  return frontend;
}

const struct builtin *frontend_builtins(const char *name) { return frontend_named(name)->builtins; }

// Finds a session's front end, and holds its options to that one.
#include "base/text.h"
#include "frontends/table.h"
#include "session/session.h"

const struct frontend *session_choose_frontend(const struct session *session, struct error *error) {
  const struct stored_run *earlier = session_earlier_run(session);
  if (earlier)
    return frontend_of_run(&earlier->setup, error);
  const struct frontend *frontend = frontend_for(session->settings->operands);
  if (!frontend->command)
    return frontend;
  fail(error, "%s is for 'tine %s'", session->settings->operands.at[0], frontend->command);
  return NULL;
}

static bool has_option(const struct frontend *frontend, const char *word) {
  for (const char *const *option = frontend->options; option && *option; option++)
    if (text_starts_with(word, *option))
      return true;
  return false;
}

static bool check_options(const struct session *session, struct error *error) {
  VECTOR_EACH (word, session->settings->given)
    for (const struct frontend *const *other = frontend_table; *other; other++)
      if (has_option(*other, *word) && !has_option(session->frontend, *word))
        return fail(error, "%s means nothing to the front end '%s'", *word,
                    session->frontend->name);
  return true;
}

// The options were read before the front end was known, so they have the kinds of every family.
static bool narrow_kinds(const char *frontend, finding_set *unchecked, struct error *error) {
  FINDING_SET_EACH (kind, *unchecked)
    if (!finding_kind_named(frontend, finding_kind_name(kind), &(enum finding_kind){0}))
      return fail(error, "--no-check does not take '%s', which is a kind of another language",
                  finding_kind_name(kind));
  *unchecked = finding_set_common(*unchecked, finding_set_of_frontend(frontend));
  return true;
}

bool session_open_frontend(struct session *session, struct error *error) {
  const struct frontend *frontend = session->frontend;
  session->suppressions.frontend = frontend->name;
  return check_options(session, error) &&
         narrow_kinds(frontend->name, &session->settings->explore.unchecked, error) &&
         (!frontend->open || frontend->open(session, error));
}

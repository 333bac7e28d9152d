// <libintl.h>. Neither C nor C.UTF-8 translates messages, so only the settings are kept.
#include "engine.h"
#include "unused.h"
#include <libintl.h>
#include <string.h>

char *gettext(const char *text) { return (char *)text; }
char *dgettext(UNUSED const char *domain, const char *text) { return (char *)text; }
char *dcgettext(UNUSED const char *domain, const char *text, UNUSED int category) {
  return (char *)text;
}
weak_alias(dgettext, __dgettext);
weak_alias(dcgettext, __dcgettext);

char *ngettext(const char *one, const char *many, unsigned long count) {
  return (char *)(__tine_split(count == 1) ? one : many);
}

char *dngettext(UNUSED const char *domain, const char *one, const char *many, unsigned long count) {
  return ngettext(one, many, count);
}

char *dcngettext(UNUSED const char *domain, const char *one, const char *many, unsigned long count,
                 UNUSED int category) {
  return ngettext(one, many, count);
}

struct domain {
  struct domain *next;
  char *folder, *encoding;
  char name[];
};

static struct domain *domain_named(const char *name) {
  static struct domain *domains;
  for (struct domain *domain = domains; domain; domain = domain->next)
    if (strcmp(domain->name, name) == 0)
      return domain;
  struct domain *domain = __tine_allocate(sizeof *domain + strlen(name) + 1, sizeof(void *),
                                          TINE_ZEROED | TINE_NEVER_FAILS);
  strcpy(domain->name, name);
  domain->next = domains;
  return domains = domain;
}

// Changes the setting unless `value` is null, and returns it.
static char *update(char **setting, const char *value) {
  if (value) {
    char *copy = strcpy(__tine_allocate(strlen(value) + 1, 1, TINE_NEVER_FAILS), value);
    __tine_free(*setting);
    *setting = copy;
  }
  return *setting;
}

char *textdomain(const char *name) {
  static char *current;
  return update(&current, name) && *current ? current : "messages";
}

char *bindtextdomain(const char *name, const char *folder) {
  if (!name || !*name)
    return NULL;
  return update(&domain_named(name)->folder, folder) ?: "/usr/share/locale";
}

char *bind_textdomain_codeset(const char *name, const char *encoding) {
  return name && *name ? update(&domain_named(name)->encoding, encoding) : NULL;
}

#include "solver/backend/backend.h"

#include <ccadical.h>
#include <z3.h>

char *backend_versions(void) {
  unsigned major, minor, build, revision;
  Z3_get_version(&major, &minor, &build, &revision);
  return xformat("%s, z3-%u.%u.%u", ccadical_signature(), major, minor, build);
}

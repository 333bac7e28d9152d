// ftw and nftw, whose visitors take the narrow struct stat.
#include "glibc/i386/narrow.h"
#include "glibc/i386/status.h"
#include <ftw.h>
#include <stddef.h>

// That of ftw ignores the last argument.
typedef int visitor(const char *path, const struct narrow_status *status, int kind,
                    struct FTW *place);

static visitor *current;

static int visit(const char *path, const struct stat *wide, int kind, struct FTW *place) {
  struct narrow_status status = narrow_status(wide);
  return current(path, &status, kind, place);
}

static int visit_plainly(const char *path, const struct stat *wide, int kind) {
  return visit(path, wide, kind, NULL);
}

NARROW(int, nftw, const char *path, visitor *function, int descriptors, int flags) {
  visitor *outer = current;
  current = function;
  int result = nftw(path, visit, descriptors, flags);
  current = outer;
  return result;
}

NARROW(int, ftw, const char *path, visitor *function, int descriptors) {
  visitor *outer = current;
  current = function;
  int result = ftw(path, visit_plainly, descriptors);
  current = outer;
  return result;
}

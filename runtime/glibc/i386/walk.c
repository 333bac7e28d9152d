// ftw and nftw, whose visitors take the narrow struct stat.
#include "glibc/i386/narrow.h"
#include "glibc/i386/status.h"
#include <ftw.h>

typedef int visitor(const char *path, const struct narrow_status *status, int kind,
                    struct FTW *place);

static visitor *current;

static int visit(const char *path, const struct stat *wide, int kind, struct FTW *place) {
  struct narrow_status status = kind == FTW_NS ? (struct narrow_status){0} : narrow_status(wide);
  return current(path, &status, kind, place);
}

NARROW(int, nftw, const char *path, visitor *function, int descriptors, int flags) {
  visitor *outer = current;
  current = function;
  int result = nftw(path, visit, descriptors, flags);
  current = outer;
  return result;
}

// Its visitor ignores the last argument.
NARROW(int, ftw, const char *path, visitor *function, int descriptors) {
  return narrow_nftw(path, function, descriptors, FTW_PHYS);
}

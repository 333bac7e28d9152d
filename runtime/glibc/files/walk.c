// musl's walk of a tree, with glibc's numbers for the kinds of file.
#include <ftw.h>

#undef FTW_F
#undef FTW_D
#undef FTW_DNR
#undef FTW_NS
#undef FTW_SL
#undef FTW_DP
#undef FTW_SLN
enum { FTW_F, FTW_D, FTW_DNR, FTW_NS, FTW_SL, FTW_DP, FTW_SLN };

#undef nftw64
#undef ftw64
#include <src/misc/nftw.c> // NOLINT(bugprone-suspicious-include)

typedef int plain_visitor(const char *path, const struct stat *status, int kind);

static plain_visitor *current;

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)place;
  return current(path, status, kind == FTW_SLN ? FTW_NS : kind);
}

int ftw(const char *path, plain_visitor *function, int descriptors) {
  plain_visitor *outer = current;
  current = function;
  int result = nftw(path, visit, descriptors, 0);
  current = outer;
  return result;
}
weak_alias(ftw, ftw64);

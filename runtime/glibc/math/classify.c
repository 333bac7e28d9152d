// The functions behind glibc's classifying macros, and their older public names.

#define DEFINE_FOR(type, suffix)                                  \
  int __isnan##suffix(type x) { return __builtin_isnan(x); }      \
  int __isinf##suffix(type x) { return __builtin_isinf_sign(x); } \
  int __finite##suffix(type x) { return __builtin_isfinite(x); }  \
  int isnan##suffix(type x) { return __isnan##suffix(x); }        \
  int isinf##suffix(type x) { return __isinf##suffix(x); }

DEFINE_FOR(float, f)
DEFINE_FOR(double, )
DEFINE_FOR(long double, l)

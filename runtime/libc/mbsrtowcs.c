// musl's mbsrtowcs, less the loops that read a word at a time, which it keeps for GNU compilers.
#include <errno.h>
#include <locale_impl.h>
#include <string.h>
#include <wchar.h>

#undef __GNUC__
#include <src/multibyte/mbsrtowcs.c> // NOLINT(bugprone-suspicious-include)

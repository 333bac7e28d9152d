#include "store/sources/source_language.h"

#include "base/system/file.h"

#include <string.h>

enum source_language source_language_of(const char *path) {
  static const struct {
    const char *suffix;
    enum source_language language;
  } suffixes[] = {{".c", SOURCE_C},     {".i", SOURCE_C},     {".cc", SOURCE_CXX},
                  {".cpp", SOURCE_CXX}, {".cxx", SOURCE_CXX}, {".c++", SOURCE_CXX},
                  {".C", SOURCE_CXX},   {".ii", SOURCE_CXX},  {".rs", SOURCE_RUST}};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++)
    if (file_has_suffix(path, suffixes[i].suffix))
      return suffixes[i].language;
  return strcmp(file_base_name(path), "Cargo.toml") == 0 ? SOURCE_RUST : SOURCE_NONE;
}

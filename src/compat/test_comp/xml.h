// Tests in the exchange format of Test-Comp, in its version "1.0" or "1.1". The caller frees each
// text.
#pragma once
#include "store/records.h"

struct xml_metadata {
  const char *specification;
  const char *program, *hash, *entry; // each may be NULL
  unsigned pointer_bytes;
};

// The contents of metadata.xml.
char *xml_metadata(const char *version, const struct xml_metadata *metadata);
char *xml_test(const char *version, const struct test_record *test, bool covers_error);

// Tests in the exchange format of Test-Comp, for --write-xml-tests. The caller frees each text.
#pragma once
#include "cli/klee/request.h"

// The contents of metadata.xml.
char *klee_xml_metadata(const struct klee_request *request, unsigned pointer_bytes);
char *klee_xml_test(const struct test_record *test);

// Gathers the tests of a generated driver into a file of C or C++ that needs nothing of Tine's.
#pragma once
#include "report/driver/call.h"

struct exported_test {
  uint32_t number, finding;
  int exit_status;
  char *body;           // NULL if it cannot be exported
  const char *omission; // and why
};

// Zeroed, it has no test.
struct export {
  VECTOR(struct exported_test) tests;
  string_vector findings;
  struct map stub_calls; // from a stub that a test names to the most calls in one, plus 1
};

// export_test.c

void export_add_test(struct export *export, struct call *call, uint32_t number,
                     const struct test_record *test);
// Whether the file can define the stub with its own parameters.
bool export_knows_prototype(const struct stub *stub);
// Whether the stub would replace a function of libc that the file itself calls.
bool export_needs_real(const struct stub *stub);
// A declaration of something with the type of the stub's result, for the caller to free; or NULL.
char *export_declare_result(const struct stub *stub, const char *name);

// export_cxx.c

// The body of one case, for the caller to free; or NULL, and why.
char *export_write_case(struct call *call, const struct test_record *test, const char **omission);
// Adds all that follows the source.
void export_append_cases(byte_vector *text, const struct export *export,
                         const struct driver *driver);

// export.c

// Adds what is said before a test. False if that is all there is of it.
bool export_append_remark(byte_vector *text, const struct export *export,
                          const struct exported_test *test);

// Findings are added in order.
void export_add_finding(struct export *export, const struct finding_record *finding);
// The whole of the file at `path`, for the caller to free.
char *export_finish(const struct export *export, const struct driver *driver, const char *path,
                    const struct run_setup *setup);
void export_free(struct export *export);

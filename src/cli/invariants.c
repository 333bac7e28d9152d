#include "cli/invariants.h"
#include "cli/command.h"
bool invariants_takes(const char *option) { return !option; }
enum exit_status command_invariants(const struct settings *settings, struct terminal *messages,
                                    struct error *error) {
  (void)settings;
  (void)messages;
  (void)error;
  return STATUS_CLEAN;
}

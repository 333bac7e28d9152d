// The check that the engine's modules make at each downcast.
#include "compiler/downcast.h"
#include "inserted.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
void __tine_check_downcast(const void *result, const struct class_info *wanted);

void __tine_check_downcast(const void *result, const struct class_info *wanted) {
  tine_replay_report_if(downcast_is_wrong(result, wanted), DOWNCAST_MESSAGE);
}
// NOLINTEND(bugprone-reserved-identifier)

#include "compiler/downcast.h"
#include "engine.h"

void __tine_check_downcast(const void *result, const struct class_info *wanted) {
  __tine_check("invalid-value", downcast_is_wrong(result, wanted), DOWNCAST_MESSAGE);
}

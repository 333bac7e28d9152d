// The calls that the guest's threads make to the engine; see runtime/threads/steps.h.
#pragma once

#define THREAD_BUILTINS(X)      \
  X(START_THREAD, start_thread) \
  X(STEP, step)                 \
  X(PICK, pick)                 \
  X(RESULT_IS_USED, result_is_used)

// Where musl finds the descriptor of the running thread.
#pragma once

extern _Thread_local struct __pthread *__this_thread;

#define __get_tp() (__this_thread)

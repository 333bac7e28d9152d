// Where musl finds the descriptor of the running thread.
#pragma once

extern struct __pthread __main_thread;

#define __get_tp() (&__main_thread)

// The robust mutexes that the running thread holds. These are linked only with mutexes.
#pragma once

// It gives them up, since it dies.
__attribute__((__weak__)) void __thread_abandon_mutexes(void);
// It is a new process, and they are still its parent's.
__attribute__((__weak__)) void __thread_forget_mutexes(void);

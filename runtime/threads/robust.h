// The robust mutexes that the running thread holds. This is linked only with mutexes.
#pragma once

// It gives them up, since it dies.
__attribute__((__weak__)) void __thread_abandon_mutexes(void);

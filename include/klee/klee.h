/* The harness API of KLEE, so that harnesses written for it compile and run unchanged.
 *
 * Harnesses rely on this header to bring in <stddef.h> and <stdint.h>. It is valid from C89 on,
 * and in C++. */
#ifndef KLEE_H
#define KLEE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Inputs. A null name means "unnamed". */

void klee_make_symbolic(void *address, size_t size, const char *name);
int klee_int(const char *name);
/* From `begin` up to, but not including, `end`. A range of one value makes no input. */
int klee_range(int begin, int end, const char *name);
/* An input below `count`, named "klee_choose". It forks only where the caller tests it. */
uintptr_t klee_choose(uintptr_t count);
/* Considers only inputs for which the condition holds. */
void klee_assume(uintptr_t condition);
/* Tests satisfy the condition where the path allows it. */
void klee_prefer_cex(void *object, uintptr_t condition);
void klee_posix_prefer_cex(void *object, uintptr_t condition);

/* Ending a path */

/* Like assert(), but independent of <assert.h> and NDEBUG. */
#define klee_assert(expression) \
  ((expression)                 \
       ? (void)0                \
       : klee_assert_fail(#expression, __FILE__, __LINE__, __extension__ __PRETTY_FUNCTION__))
__attribute__((__noreturn__)) void klee_assert_fail(const char *expression, const char *file,
                                                    unsigned line, const char *function);
__attribute__((__noreturn__)) void klee_abort(void);
/* Leaves no test and no finding. */
__attribute__((__noreturn__)) void klee_silent_exit(int status);
/* A finding of the harness's own. `suffix` names its class. */
__attribute__((__noreturn__)) void klee_report_error(const char *file, int line,
                                                     const char *message, const char *suffix);

/* Questions */

unsigned klee_is_symbolic(uintptr_t value);
unsigned klee_is_replay(void);
/* The size of the object that the pointer points into. */
size_t klee_get_obj_size(void *pointer);
int klee_get_errno(void);
/* A finding unless all the bytes lie in one live object. */
void klee_check_memory_access(const void *address, size_t size);

/* Each gives one value that its argument can have on this path, and leaves the argument free. */
float klee_get_valuef(float value);
double klee_get_valued(double value);
long klee_get_valuel(long value);
__extension__ long long klee_get_valuell(long long value);
int32_t klee_get_value_i32(int32_t value);
int64_t klee_get_value_i64(int64_t value);

/* Messages to the person running the engine */

/* Prints the label and the one value that follows it. */
void klee_print_expr(const char *label, ...);
/* Prints the least and greatest values that `value` can have. */
void klee_print_range(const char *label, int value);
void klee_warning(const char *message);
void klee_warning_once(const char *message);
void klee_stack_trace(void);

/* Control */

/* Makes memory appear at a fixed address, such as a device's registers. */
void klee_define_fixed_object(void *address, size_t size);
/* Says that an object outlives the function that made it. */
void klee_mark_global(void *object);
/* While forking is off, a branch on an input follows one side only. */
void klee_set_forking(unsigned enable);
/* Paths that split between these two calls may be joined at the second. */
void klee_open_merge(void);
void klee_close_merge(void);

#ifdef __cplusplus
}
#endif

#endif

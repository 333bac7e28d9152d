// The unwinder. As the native one does, it finds the handler before it leaves any frame, so an
// exception that nothing catches is reported where it was thrown.
#include "compiler/exceptions.h"
#include "engine.h"
#include "unused.h"

#include <stddef.h>

#pragma weak __cxx_catches
#pragma weak __cxx_note_filter
#pragma weak __cxx_terminate_fails
#pragma weak __rust_check_raise

enum { REASON_CAUGHT = 1, REASON_END_OF_STACK = 5 };
enum { SELECTOR_FATAL = -2, SELECTOR_FILTER, SELECTOR_CLEAN_UP };

static _Thread_local struct unwind_exception *in_flight;
static _Thread_local int selector;
static _Thread_local struct unwind_exception forced;
static _Thread_local const void *forced_end;
static _Thread_local void (*forced_stop)(void);

bool __unwind_is_forced(const struct unwind_exception *exception) { return exception == &forced; }

// It is positive, and no two types' descriptions lie within eight bytes.
int __tine_llvm_eh_typeid_for_p0(const void *type) {
  return (int)((uintptr_t)type / 8 % INT32_MAX) + 1;
}

static bool catches(struct unwind_exception *exception, const void *type) {
  return __cxx_catches ? __cxx_catches(exception, type) : !type;
}

static int select_clause(struct unwind_exception *exception, unsigned pad) {
  for (unsigned index = 0;;) {
    const void *word = __tine_clause(pad, index++);
    if (word == (void *)CLAUSES_END)
      return SELECTOR_CLEAN_UP;
    if (word == (void *)CLAUSE_TERMINATE && exception != &forced && __cxx_terminate_fails &&
        __cxx_terminate_fails())
      return SELECTOR_FATAL;
    word = word == (void *)CLAUSE_TERMINATE ? NULL : word;
    if (word != (void *)CLAUSE_FILTER) {
      if (catches(exception, word))
        return __tine_llvm_eh_typeid_for_p0(word);
      continue;
    }
    unsigned first = index;
    bool passes = false;
    while ((word = __tine_clause(pad, index++)) != (void *)CLAUSE_FILTER_END)
      passes = passes || catches(exception, word);
    if (!passes && __cxx_note_filter)
      __cxx_note_filter(exception, pad, first);
    if (!passes)
      return SELECTOR_FILTER;
  }
}

_Noreturn void _Unwind_Resume(struct unwind_exception *exception) {
  in_flight = exception;
  if (exception != &forced)
    __tine_throw();
  __tine_throw_before(forced_end);
  in_flight = NULL;
  forced_stop();
  __builtin_unreachable();
}

// It returns if no pad catches the exception.
static void throw_to_catcher(struct unwind_exception *exception) {
  for (unsigned pad = 0; __tine_clause(pad, 0) != (void *)CLAUSES_NO_PAD; pad++) {
    exception->pads_to_pass = pad;
    exception->selector = select_clause(exception, pad);
    if (exception->selector == SELECTOR_FATAL)
      break;
    if (exception->selector != SELECTOR_CLEAN_UP)
      _Unwind_Resume(exception);
  }
}

int _Unwind_RaiseException(struct unwind_exception *exception) {
  if (__rust_check_raise)
    __rust_check_raise(exception);
  throw_to_catcher(exception);
  return REASON_END_OF_STACK;
}

static void report_caught(UNUSED int reason, UNUSED struct unwind_exception *exception) {
  __tine_fail("abort", "the end of a thread, by pthread_exit or pthread_cancel, is caught and not "
                       "thrown again");
}

_Noreturn void __unwind_by_force(const void *buffer, void (*stop)(void)) {
  forced.clean_up = report_caught;
  forced_end = buffer;
  forced_stop = stop;
  throw_to_catcher(&forced);
  forced.pads_to_pass = UINTPTR_MAX;
  _Unwind_Resume(&forced);
}

int _Unwind_Resume_or_Rethrow(struct unwind_exception *exception) {
  if (exception == &forced)
    __unwind_by_force(forced_end, forced_stop);
  return _Unwind_RaiseException(exception);
}

void _Unwind_DeleteException(struct unwind_exception *exception) {
  if (exception->clean_up)
    exception->clean_up(REASON_CAUGHT, exception);
}

// Each landing pad starts with this call and the next.
struct unwind_exception *__unwind_land(unsigned flags) {
  struct unwind_exception *exception = in_flight;
  bool is_caught = flags & PAD_HAS_CLAUSES && !exception->pads_to_pass--;
  if (!is_caught && !(flags & PAD_CLEANS_UP))
    _Unwind_Resume(exception);
  in_flight = NULL;
  selector = is_caught ? (int)exception->selector : SELECTOR_CLEAN_UP;
  return exception;
}

int __unwind_selector(void) { return selector; }

// For machine code, whose pads number their clauses in their own way: whether this one was chosen.
int __unwind_choice(const void *word) {
  return selector ==
         (word == (void *)CLAUSE_FILTER ? SELECTOR_FILTER : __tine_llvm_eh_typeid_for_p0(word));
}

// There are no return addresses, so a backtrace is empty.
int _Unwind_Backtrace(UNUSED void *visit, UNUSED void *context) { return REASON_END_OF_STACK; }

// Functions name these, but the clauses say all that they would decide.
void __gcc_personality_v0(void) {}
void __gxx_personality_v0(void) {}

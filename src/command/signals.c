// Signal handlers. They can be given no context, so this file has Tine's only mutable globals.
#include "command/signals.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/command.h"
#include "store/sources/source_language.h"

#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { CRASH_STACK_BYTES = 1 << 16, CRASH_FRAMES = 32, MICROSECONDS = 1000000 };

static atomic_int stop;    // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static bool is_suspecting; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static char *suspects;     // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void handle(int number, void (*handler)(int), int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  sigaction(number, &action, NULL);
}

#ifdef TINE_SANITIZED
// The sanitizers explain a crash better than we can. Their usual status, 1, would mean findings.
// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__asan_default_options(void) { return "exitcode=3:handle_abort=1"; }
const char *__ubsan_default_options(void) { return "exitcode=3:print_stacktrace=1"; }
// NOLINTEND(bugprone-reserved-identifier)

static void catch_crashes(void) {}
#else
static void say(const char *text) {
  ssize_t ignored = write(STDERR_FILENO, text, strlen(text));
  (void)ignored;
}

static void give_up(int number) {
  (void)number;
  _exit(STATUS_TINE_FAILED);
}

static void on_crash(int number) {
  bool lacks_memory = errno == ENOMEM; // the libraries abort when an allocation fails
  if (is_suspecting) {
    say("tine: error: cannot load ");
    say(suspects);
    say(lacks_memory ? ": it is damaged, or there is too little memory\n"
                     : ": it is damaged or nested too deeply, and reading it crashed\n");
    _exit(STATUS_BAD_INPUT);
  }
  if (lacks_memory) {
    say("tine: error: out of memory; set --max-memory below what the machine has\n");
    give_up(number);
  }
  say("\ntine: internal error: Tine crashed with SIG");
  say(sigabbrev_np(number));
  say(". This is a bug in Tine, not in your program; please report it with the input.\n");
  // The first backtrace allocates, which hangs if the crash was inside the allocator.
  handle(SIGALRM, give_up, 0);
  alarm(1);
  void *frames[CRASH_FRAMES];
  backtrace_symbols_fd(frames, backtrace(frames, CRASH_FRAMES), STDERR_FILENO);
  give_up(number);
}

static void catch_crashes(void) {
  static char stack[CRASH_STACK_BYTES]; // for when the real one has overflowed
  static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < COUNT_OF(crashes); i++)
    handle(crashes[i], on_crash, SA_ONSTACK);
}
#endif

void signals_catch_failures(void) {
  catch_crashes();
  handle(SIGPIPE, SIG_IGN, 0);
  handle(SIGXFSZ, SIG_IGN, 0);
}

// LLVM's reader trusts its input, and recurses on it.
void signals_suspect(string_vector inputs) {
  byte_vector names = {0};
  VECTOR_EACH (input, inputs)
    if (!source_language_of(*input) && !file_has_suffix(*input, ".json"))
      text_append_format(&names, "%s%s", names.count ? " or " : "", *input);
  if (is_suspecting)
    malloc_trim(0); // which aborts now, and not later, if the reader has trampled a free block
  is_suspecting = names.count;
  if (is_suspecting) {
    free(suspects);
    suspects = text_escape(names.at, names.count);
  }
  VECTOR_FREE(names);
}

void signals_suspect_again(bool is_reading) {
  static bool was_suspecting;
  was_suspecting = is_reading ? is_suspecting : was_suspecting;
  is_suspecting = is_reading ? suspects != NULL : was_suspecting;
}

static void on_stop(int number) {
  int none = STOP_NONE;
  atomic_compare_exchange_strong(&stop, &none,
                                 number == SIGALRM ? STOP_OUT_OF_TIME : STOP_INTERRUPTED);
}

const atomic_int *signals_catch_stop(void) {
  handle(SIGINT, on_stop, SA_RESTART);
  handle(SIGTERM, on_stop, SA_RESTART);
  struct sigaction hang_up;
  if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // not under nohup
    handle(SIGHUP, on_stop, SA_RESTART);
  return &stop;
}

void signals_stop_after(double seconds) {
  long microseconds = seconds * MICROSECONDS < 1 ? 1 : (long)(seconds * MICROSECONDS);
  struct itimerval timer = {.it_value = {microseconds / MICROSECONDS, microseconds % MICROSECONDS}};
  handle(SIGALRM, on_stop, SA_RESTART);
  setitimer(ITIMER_REAL, &timer, NULL);
}

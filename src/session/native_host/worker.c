// Makes the calls, through libffi.
#include "session/native_host/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <ffi.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>

// A structure's type, for libffi.
struct record {
  ffi_type type;
  ffi_type *elements[NATIVE_RESULTS + 1];
};

static void *find_function(const char *name) {
  void *found = NULL;
  for (size_t i = 0; !found && i < host->library_count; i++)
    found = dlsym(host->libraries[i], name);
  return found;
}

static ffi_type *scalar_type(enum native_class class) {
  switch (class) {
  case NATIVE_INTEGER: return &ffi_type_uint64;
  case NATIVE_FLOAT: return &ffi_type_double;
  case NATIVE_LONG_DOUBLE: return &ffi_type_longdouble;
  default: return &ffi_type_void;
  }
}

// What holds a long double goes on the stack, whatever size it is said to have.
static ffi_type *stack_type(struct record *record, const struct native_value *value) {
  *record = (struct record){.type = {.size = value->size,
                                     .alignment = (unsigned short)value->words[1],
                                     .type = FFI_TYPE_STRUCT,
                                     .elements = record->elements},
                            .elements = {&ffi_type_longdouble}};
  return &record->type;
}

static ffi_type *result_type(struct record *record, const struct native_value *results) {
  if (results[1].class == NATIVE_NONE)
    return scalar_type(results[0].class);
  *record =
      (struct record){.type = {.type = FFI_TYPE_STRUCT, .elements = record->elements},
                      .elements = {scalar_type(results[0].class), scalar_type(results[1].class)}};
  return &record->type;
}

// On x86-64 a variadic function is called like any other.
static struct native_return invoke(void *function, struct native_call *call, unsigned count) {
  struct record records[NATIVE_MAX_ARGUMENTS], result_record;
  ffi_type *types[NATIVE_MAX_ARGUMENTS];
  void *values[NATIVE_MAX_ARGUMENTS];
  for (unsigned i = 0; i < count; i++) {
    struct native_value *value = &call->arguments[i];
    bool on_stack = value->class == NATIVE_MEMORY;
    types[i] = on_stack ? stack_type(&records[i], value) : scalar_type(value->class);
    values[i] = on_stack ? (void *)value->words[0] : value->words;
  }
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, count, result_type(&result_record, call->results),
                   types) != FFI_OK)
    channel_give_up("has a type that libffi cannot call");
  _Alignas(long double) uint8_t result[sizeof(long double)] = {0};
  errno = (int)call->error_number;
  ffi_call(&interface, FFI_FN(function), result, values);
  struct native_return returned = {.error_number = errno};
  // The rest of each register is junk, which would differ when the call is repeated.
  memcpy(returned.words, result, call->results[0].size);
  memcpy(returned.words + 1, result + sizeof *returned.words, call->results[1].size);
  if (__fpending(stdout))
    fflush(stdout);
  errno = 0;
  return returned;
}

static void do_nothing(void) {}

void worker_warm_up(void) {
  static char block[4 * sizeof(long double)];
  struct native_call call = {
      .arguments = {{.class = NATIVE_INTEGER},
                    {NATIVE_MEMORY, sizeof block, {(uintptr_t)block, sizeof(long double)}}}};
  invoke((void *)do_nothing, &call, 2);
}

static void make_call(void) {
  struct native_message *message = &host->message;
  unsigned count = (unsigned)message->number;
  struct native_call call;
  memcpy(&call, message->bytes, sizeof call);
  const char *name = (const char *)message->bytes + offsetof(struct native_call, arguments) +
                     count * sizeof *call.arguments;
  void *function = find_function(name);
  if (!function)
    channel_give_up("has no default version in its library");
  host->effects = 0;
  host->in_call = true;
  struct native_return returned = invoke(function, &call, count);
  host->in_call = false;
  pages_return();
  native_message_start(message, NATIVE_RETURNED, 0, 0);
  memcpy(message->bytes, &returned, sizeof returned);
  message->count = sizeof returned;
  message->number = host->effects | (own_memory_changed() ? NATIVE_CHANGED : 0);
}

void worker_run(void) {
  host->is_worker = true;
  pages_catch_faults();
  if (!system_calls_watch()) {
    host->effects |= NATIVE_OUTSIDE;
    host->is_unwatched = true;
  }
  errno = 0;
  own_memory_changed();
  native_message_start(&host->message, NATIVE_READY, 0, 0);
  host->message.number = host->effects;
  for (;;) {
    channel_send();
    channel_receive();
    if (host->message.kind == NATIVE_CALL)
      make_call();
    else if (host->message.kind == NATIVE_FIND)
      own_memory_find();
    else
      own_memory_read();
  }
}

// Maps the program's memory as the libraries touch it.
//
// A page is read-only at first, so a second fault tells that it is written. What lies around the
// object is filled with a pattern, which shows a write past its end.
#include "session/native_host/host.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { FILLER = 0xa5, SIGNAL_STACK_BYTES = 256 << 10 };

static uint64_t page_of(uint64_t address) { return address & -(uint64_t)NATIVE_PAGE_BYTES; }

static struct page *find(uint64_t address) {
  for (size_t i = host->page_count; i--;)
    if (host->pages[i].address == page_of(address))
      return &host->pages[i];
  return NULL;
}

static void protect(const struct page *page) {
  system_call(SYS_mprotect, (long)page->address, NATIVE_PAGE_BYTES,
              PROT_READ | (page->is_written ? PROT_WRITE : 0), 0, 0, 0);
}

static void unmap(const struct page *page) {
  system_call(SYS_munmap, (long)page->address, NATIVE_PAGE_BYTES, 0, 0, 0, 0);
}

// NULL if a PEEK finds nothing.
static struct page *fetch(enum native_kind kind, uint64_t address, bool writes) {
  if (host->page_count == MAX_PAGES)
    channel_give_up("touched too many pages of the program's memory in one call");
  const struct native_message *answer = channel_ask(kind, address, 0);
  if (!answer->address)
    return NULL;
  long start = (long)page_of(address);
  if (system_call(SYS_mmap, start, NATIVE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != start)
    channel_give_up("used an object at an address that cannot be mapped");
  memset((void *)start, FILLER, NATIVE_PAGE_BYTES);
  memcpy((void *)answer->address, answer->bytes, answer->count);
  struct page *page = &host->pages[host->page_count++];
  *page = (struct page){.address = (uint64_t)start,
                        .from = (uint16_t)(answer->address - (uint64_t)start),
                        .count = (uint16_t)answer->count,
                        .may_write = answer->number,
                        .is_written = writes && answer->number};
  if (!page->is_written)
    protect(page);
  return page;
}

void pages_prepare(uint64_t address) {
  for (;; address = page_of(address) + NATIVE_PAGE_BYTES) {
    struct page *page = find(address);
    if (!page && !(page = fetch(NATIVE_PEEK, address, true)))
      return;
    page->is_written = page->may_write;
    protect(page);
    if (page->from + page->count < NATIVE_PAGE_BYTES)
      return;
  }
}

static greg_t substitute_for(uint64_t address) {
  void *function = dlsym(RTLD_DEFAULT, (const char *)channel_ask(NATIVE_JUMP, address, 0)->bytes);
  if (!function)
    channel_give_up("called back a function that has no native definition");
  return (greg_t)function;
}

static void on_fault(int signal, siginfo_t *fault, void *context) {
  enum { WRITE_ACCESS = 2 };
  (void)signal;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  uint64_t address = (uint64_t)fault->si_addr;
  struct page *page = fault->si_code == SEGV_ACCERR ? find(address) : NULL;
  if (!host->in_call || (fault->si_code != SEGV_MAPERR && !page))
    channel_give_up("crashed with SIGSEGV");
  if (address == (uint64_t)registers[REG_RIP]) {
    registers[REG_RIP] = substitute_for(address);
  } else if (!page) {
    fetch(NATIVE_TOUCH, address, registers[REG_ERR] & WRITE_ACCESS);
  } else if (page->may_write && !page->is_written) {
    page->is_written = true;
    protect(page);
  } else {
    channel_give_up("wrote to a read-only object");
  }
}

void pages_catch_faults(void) {
  stack_t stack = {.ss_sp = mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                   .ss_size = SIGNAL_STACK_BYTES};
  sigaltstack(&stack, NULL);
  struct sigaction action = {.sa_sigaction = on_fault,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  sigaction(SIGSEGV, &action, NULL);
}

static bool is_overrun(const struct page *page) {
  const uint8_t *bytes = (const uint8_t *)page->address;
  uint8_t differences = 0;
  for (size_t i = 0; page->is_written && i < page->from; i++)
    differences |= bytes[i] ^ FILLER;
  for (size_t i = page->from + page->count; page->is_written && i < NATIVE_PAGE_BYTES; i++)
    differences |= bytes[i] ^ FILLER;
  return differences;
}

static void release(const struct page *page) {
  if (is_overrun(page))
    channel_give_up("wrote outside an object");
  unmap(page);
}

void pages_drop(uint64_t address, uint64_t size) {
  for (size_t i = host->page_count; i--;)
    if (host->pages[i].address + host->pages[i].from - address < size) {
      release(&host->pages[i]);
      host->pages[i] = host->pages[--host->page_count];
    }
}

void pages_return(void) {
  struct native_message *message = &host->message;
  while (host->page_count) {
    const struct page *page = &host->pages[--host->page_count];
    native_message_start(message, NATIVE_WRITTEN, page->address + page->from, 0);
    message->count = page->is_written ? page->count : 0;
    memcpy(message->bytes, (void *)message->address, message->count);
    release(page);
    if (page->is_written) {
      channel_send();
      channel_receive();
    }
  }
}

// Jumps, calls, and the instructions that deal with the processor or the kernel.
#include "frontends/x86/meaning/lifter.h"

LIFT(nothing) { (void)lifter; }

// `op` is how.
LIFT(transfer) {
  if (meaning->op == TRANSFER_RETURN && lifter->instruction.operand_count_visible)
    lifter_give_up(lifter, NULL);
  else
    lifter->transfer = meaning->op;
}

LIFT(jump) {
  lifter->target = read_operand(lifter, 0);
  lifter->transfer = TRANSFER_JUMP;
}

// A call of the next instruction only asks for its address.
LIFT(call) {
  ref target = read_operand(lifter, 0);
  uint64_t address =
      node_is_known(lifter->graph, target) ? node_at(lifter->graph, target)->value : 0;
  if (address == THREAD_DESCRIPTOR) {
    set_general(lifter, RAX, load_from(lifter, 64, WITH(ADD, lifter->memory, 8), 0));
  } else if (address == lifter->next &&
             image_extent(lifter->image, address - 1) == image_extent(lifter->image, address)) {
    push_value(lifter, target);
  } else {
    lifter->target = target;
    lifter->transfer = TRANSFER_CALL;
  }
}

static void branch_on(struct lifter *lifter, ref condition) {
  lifter->condition = condition;
  lifter->target = read_operand(lifter, 0);
  lifter->transfer = TRANSFER_BRANCH;
}

LIFT(branch) { branch_on(lifter, get_condition(lifter, lifter->instruction.opcode)); }

LIFT(branch_on_count) {
  branch_on(lifter, WITH(EQ, get_general(lifter, RCX, lifter->instruction.address_width), 0));
}

// `op` is a condition that must hold too, or 0.
LIFT(loop) {
  ref count = WITH(SUB, get_general(lifter, RCX, lifter->instruction.address_width), 1);
  ref goes_on = NOT(WITH(EQ, count, 0));
  set_general(lifter, RCX, count);
  branch_on(lifter,
            meaning->op ? APPLY(AND, goes_on, get_condition(lifter, meaning->op)) : goes_on);
}

static void set_pair(struct lifter *lifter, enum part high, enum part low, ref value) {
  set_general(lifter, low, EXTRACT(value, 0, 32));
  set_general(lifter, high, EXTRACT(value, 32, 32));
}

LIFT(identify) {
  ref leaf = get_general(lifter, RAX, 32), subleaf = get_general(lifter, RCX, 32);
  for (unsigned first = 0; first <= 2; first += 2) {
    const ref arguments[] = {leaf, subleaf, NUMBER(32, first)};
    set_pair(lifter, first ? RDX : RBX, first ? RCX : RAX,
             lifter_call(lifter, link_helper(lifter->link, "__x86_cpuid"), 64, NODE_TAKES_EXTRAS,
                         arguments, COUNT_OF(arguments)));
  }
}

// `op` says whether it gives the processor's number too.
LIFT(read_clock) {
  set_pair(lifter, RDX, RAX, HELPER("__tine_rdtsc", 64));
  if (meaning->op)
    set_general(lifter, RCX, NUMBER(32, 0));
}

// The system saves the registers of x87 and SSE, which are all that CPUID tells of.
LIFT(read_saved_state) { set_pair(lifter, RDX, RAX, NUMBER(64, 3)); }

LIFT(call_system) {
  static const enum part passed[] = {RAX, RDI, RSI, RDX, R10, R8, R9};
  ref arguments[COUNT_OF(passed)];
  for (size_t i = 0; i < COUNT_OF(passed); i++)
    arguments[i] = get_part(lifter, passed[i]);
  uint32_t helper = link_helper(lifter->link, lifter->link->fragment ? FRAGMENT_SYSTEM_CALL
                                                                     : "__x86_system_call");
  set_general(lifter, RAX,
              lifter_call(lifter, helper, 64, NODE_TAKES_EXTRAS, arguments, COUNT_OF(passed)));
  set_general(lifter, RCX, NUMBER(64, lifter->next));
  set_general(lifter, R11, NUMBER(64, 0));
}

enum { IF_EQUAL = 4, IF_NOT_EQUAL };

MEANINGS(control_meanings) = {
    ROW(JMP, jump),
    ROW(CALL, call),
    ROW(RET, transfer, TRANSFER_RETURN),
    ROW(JO, branch),
    ROW(JNO, branch),
    ROW(JB, branch),
    ROW(JNB, branch),
    ROW(JZ, branch),
    ROW(JNZ, branch),
    ROW(JBE, branch),
    ROW(JNBE, branch),
    ROW(JS, branch),
    ROW(JNS, branch),
    ROW(JP, branch),
    ROW(JNP, branch),
    ROW(JL, branch),
    ROW(JNL, branch),
    ROW(JLE, branch),
    ROW(JNLE, branch),
    ROW(JRCXZ, branch_on_count),
    ROW(JECXZ, branch_on_count),
    ROW(LOOP, loop),
    ROW(LOOPE, loop, IF_EQUAL),
    ROW(LOOPNE, loop, IF_NOT_EQUAL),

    ROW(UD0, transfer, TRANSFER_TRAP),
    ROW(UD1, transfer, TRANSFER_TRAP),
    ROW(UD2, transfer, TRANSFER_TRAP),
    ROW(INT3, transfer, TRANSFER_TRAP),
    ROW(HLT, transfer, TRANSFER_TRAP),

    ROW(CPUID, identify),
    ROW(RDTSC, read_clock),
    ROW(RDTSCP, read_clock, true),
    ROW(XGETBV, read_saved_state),
    ROW(SYSCALL, call_system),

    // Every order of threads that is tried is sequentially consistent, and there is no shadow
    // stack.
    ROW(NOP, nothing),
    ROW(PAUSE, nothing),
    ROW(ENDBR64, nothing),
    ROW(ENDBR32, nothing),
    ROW(RDSSPQ, nothing),
    ROW(RDSSPD, nothing),
    ROW(LFENCE, nothing),
    ROW(SFENCE, nothing),
    ROW(MFENCE, nothing),
    ROW(PREFETCH, nothing),
    ROW(PREFETCHW, nothing),
    ROW(PREFETCHT0, nothing),
    ROW(PREFETCHT1, nothing),
    ROW(PREFETCHT2, nothing),
    ROW(PREFETCHNTA, nothing),
    ROW(CLFLUSH, nothing),
    ROW(FWAIT, nothing),
    ROW(FNOP, nothing),
    ROW(EMMS, nothing),
};

// A variable's lexical block is less than its life: it is initialised before that block and dropped
// after it. So it is kept for as long as the function can still reach any of the three.
#include "frontends/llvm/rust/scopes.h"

#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/dwarf.h"
#include "frontends/llvm/debug/scopes.h"
#include "frontends/llvm/debug/variables.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/lower/builder.h"

// What is known of an instruction, for the local at hand.
enum {
  INSIDE = 1,     // it is in the variable's block
  EARLY = 2,      // it can be reached without entering that block
  NEEDED = 4,     // the variable must be alive there
  LIVE = 8,       // it leads to one that is needed, without passing the start
  START = 16,     // the variable's life begins before it
  UNSTARTED = 32, // it can be reached without passing the start
  REACHED = 64,
  EXPOSED = 128, // it leads to one that could use a dangling pointer, to any local
};

struct node {
  LLVMValueRef instruction;
  LLVMMetadataRef block;
  struct node *parent; // the one before it on some way from the entry
  unsigned flags;
  VECTOR(struct node *) next[2]; // forwards and backwards
};

// It goes before the instruction, or on the way from there to a successor.
struct marker {
  LLVMValueRef alloca, instruction;
  bool starts, is_on_edge;
  unsigned successor;
};

struct flow {
  struct unit unit;
  LLVMModuleRef module;
  VECTOR(struct node) nodes;
  struct map places;    // from an instruction to its node
  struct map variables; // from an alloca to one that it holds
  VECTOR(struct marker) markers;
};

static struct node *node_of(const struct flow *flow, LLVMValueRef instruction) {
  return (struct node *)map_get(&flow->places, (uintptr_t)instruction);
}

static struct node *successor_of(const struct flow *flow, LLVMValueRef terminator, unsigned index) {
  return node_of(flow, LLVMGetFirstInstruction(LLVMGetSuccessor(terminator, index)));
}

static void connect(struct node *from, struct node *to) {
  VECTOR_PUSH(from->next[0], to);
  VECTOR_PUSH(to->next[1], from);
}

// Flags all that `from` leads to, short of the nodes that have `stop`.
static void flood(struct node *from, bool backwards, unsigned flag, unsigned stop) {
  VECTOR(struct node *) waiting = {0};
  VECTOR_PUSH(waiting, from);
  while (waiting.count) {
    struct node *node = VECTOR_POP(waiting);
    VECTOR_EACH (next, node->next[backwards])
      if (!((*next)->flags & (flag | stop))) {
        (*next)->flags |= flag;
        (*next)->parent = flag == EARLY ? node : (*next)->parent;
        VECTOR_PUSH(waiting, *next);
      }
  }
  VECTOR_FREE(waiting);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as fields nest
static bool escapes(LLVMValueRef pointer) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) ? escapes(user)
        : LLVMIsAStoreInst(user)       ? LLVMGetOperand(user, 0) == pointer
                                       : !LLVMIsALoadInst(user) && !LLVMIsAMemIntrinsic(user))
      return true;
  }
  return false;
}

static bool may_use_dangling(LLVMValueRef at) {
  bool stores = LLVMIsAStoreInst(at);
  if (!stores && !LLVMIsALoadInst(at))
    return LLVMIsACallInst(at) || LLVMIsAInvokeInst(at) || LLVMIsAAtomicRMWInst(at) ||
           LLVMIsAAtomicCmpXchgInst(at);
  return !LLVMIsAAllocaInst(LLVMGetOperand(at, stores)) || escapes(LLVMGetOperand(at, stores));
}

static void build_graph(struct flow *flow, LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      VECTOR_PUSH(flow->nodes, (struct node){.instruction = at,
                                             .block = debug_instruction_block(&flow->unit, at)});
  VECTOR_EACH (node, flow->nodes)
    map_put(&flow->places, (uintptr_t)node->instruction, (uintptr_t)node);
  VECTOR_EACH (node, flow->nodes)
    if (!LLVMIsATerminatorInst(node->instruction))
      connect(node, node + 1);
    else
      for (unsigned i = 0; i < LLVMGetNumSuccessors(node->instruction); i++)
        connect(node, successor_of(flow, node->instruction, i));
  for (struct node *node = &VECTOR_LAST(flow->nodes); node != flow->nodes.at; node--)
    if (!(node->flags & EXPOSED) && may_use_dangling(node->instruction)) {
      node->flags |= EXPOSED;
      flood(node, true, EXPOSED, 0);
    }
}

// NULL unless the pointer is plainly into a variable that has a block.
static LLVMMetadataRef block_of_target(struct flow *flow, LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  LLVMMetadataRef variable = (LLVMMetadataRef)map_get(&flow->variables, (uintptr_t)pointer);
  return variable ? debug_variable_block(&flow->unit, variable) : NULL;
}

static bool is_drop(LLVMValueRef instruction) {
  return (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) &&
         LLVMGetNumArgOperands(instruction) &&
         FLAG_IS(LLVMGetValueName2(LLVMGetCalledValue(instruction), &(size_t){0}),
                 "*13drop_in_place*", "*9drop_glue*", "*4Drop4drop*");
}

// All the code that drops a block's variables has one location, its closing brace.
static void find_block(struct flow *flow, LLVMMetadataRef block) {
  struct map braces = {0};
  bool is_inside = false;
  VECTOR_EACH (node, flow->nodes) {
    if (node == flow->nodes.at || node->block != node[-1].block)
      is_inside = debug_placing(&flow->unit, node->instruction, block) == PLACED_INSIDE;
    node->flags |= is_inside ? INSIDE | NEEDED : 0;
    if (LLVMInstructionGetDebugLoc(node->instruction) && is_drop(node->instruction) &&
        block_of_target(flow, LLVMGetOperand(node->instruction, 0)) == block)
      map_put(&braces, (uintptr_t)LLVMInstructionGetDebugLoc(node->instruction), true);
  }
  for (struct node *node = flow->nodes.at; braces.count && node <= &VECTOR_LAST(flow->nodes);
       node++)
    if (LLVMInstructionGetDebugLoc(node->instruction) &&
        map_find(&braces, (uintptr_t)LLVMInstructionGetDebugLoc(node->instruction)))
      node->flags |= NEEDED;
  map_free(&braces);
}

// Whether the address is given to a variable of an outer block. rustc then names the local itself
// where the source uses that variable.
static bool is_kept_outside(struct flow *flow, LLVMValueRef alloca, LLVMMetadataRef block) {
  for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
    LLVMMetadataRef holder = store && LLVMGetOperand(store, 0) == alloca
                                 ? block_of_target(flow, LLVMGetOperand(store, 1))
                                 : NULL;
    if (holder && !debug_block_is_in(&flow->unit, holder, block))
      return true;
  }
  return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as fields nest
static void need_uses(struct flow *flow, LLVMValueRef pointer, bool only_early) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
    struct node *user = node_of(flow, LLVMGetUser(use));
    if (user->flags & INSIDE || (only_early && !(user->flags & EARLY)))
      continue;
    user->flags |= NEEDED;
    if (LLVMIsAGetElementPtrInst(user->instruction))
      need_uses(flow, user->instruction, only_early);
  }
}

// Whether every way to what needs the variable passes the node, and a way back to it passes the
// variable's block.
static bool can_start(struct flow *flow, struct node *start) {
  VECTOR_EACH (node, flow->nodes)
    node->flags &= ~(unsigned)(START | UNSTARTED | REACHED);
  start->flags |= START;
  if (start == flow->nodes.at)
    return true;
  flood(flow->nodes.at, false, UNSTARTED, START);
  flood(start, false, REACHED, INSIDE);
  VECTOR_EACH (node, flow->nodes)
    if (node->flags & UNSTARTED && node->flags & NEEDED)
      return false;
  return !(start->flags & REACHED);
}

// The first use if that will do, and otherwise the end of a basic block before it.
static struct node *find_start(struct flow *flow) {
  struct node *entry = flow->nodes.at, *start = NULL;
  VECTOR_EACH (node, flow->nodes)
    start = !start && node->flags & EARLY && node->flags & NEEDED ? node : start;
  VECTOR_EACH (node, flow->nodes)
    VECTOR_EACH (next, node->next[0])
      start = !start && node->flags & EARLY && (*next)->flags & INSIDE ? node : start;
  for (struct node *at = start; at && at != entry; at = at->parent) {
    LLVMValueRef instruction = at->instruction;
    bool is_first_use = at->flags & NEEDED && !(at->parent->flags & NEEDED);
    if ((at == start || is_first_use || LLVMIsATerminatorInst(instruction)) &&
        LLVMInstructionGetDebugLoc(instruction) && !LLVMIsAPHINode(instruction) &&
        !LLVMIsALandingPadInst(instruction) && can_start(flow, at))
      return at;
  }
  can_start(flow, entry);
  return entry;
}

static bool is_live(const struct node *node) {
  return node->flags & (NEEDED | LIVE) && !(node->flags & START);
}

// A panic that leaves the block also leaves the function, so its way needs no marker.
static void find_ends(struct flow *flow, LLVMValueRef alloca, const struct node *node) {
  LLVMValueRef at = node->instruction;
  for (unsigned i = 0; i < node->next[0].count; i++) {
    const struct node *next = node->next[0].at[i];
    if (is_live(next) || !(next->flags & EXPOSED) || LLVMIsALandingPadInst(next->instruction) ||
        LLVMIsAPHINode(next->instruction))
      continue;
    VECTOR_PUSH(flow->markers,
                next->next[1].count == 1
                    ? (struct marker){.alloca = alloca, .instruction = next->instruction}
                : LLVMIsABranchInst(at) && !LLVMIsConditional(at)
                    ? (struct marker){.alloca = alloca, .instruction = at}
                    : (struct marker){alloca, at, .is_on_edge = true, .successor = i});
  }
}

// The standard library's macros declare variables that outlive their blocks, with `super let`.
// Those of `format_args!` appear to be the user's.
static bool ends_with_block(struct flow *flow, LLVMMetadataRef variable) {
  LLVMMetadataRef block = debug_variable_block(&flow->unit, variable);
  LLVMMetadataRef type = operand_of(flow->module, variable, VARIABLE_TYPE);
  LLVMMetadataRef name = operand_of(flow->module, variable, VARIABLE_NAME);
  unsigned length = 0;
  const char *text = name ? LLVMGetMDString(as_value(flow->module, name), &length) : "";
  return block && type && !file_is_systems(LLVMDIScopeGetFile(block)) &&
         !(length == strlen("args") && !memcmp(text, "args", length) &&
           type_tag(type) == DWARF_ARRAY);
}

static void find_markers(struct flow *flow, LLVMValueRef alloca,
                         const debug_variable_vector *mentions) {
  bool is_kept = true;
  VECTOR_EACH (node, flow->nodes)
    node->flags &= EXPOSED;
  VECTOR_EACH (mention, *mentions) {
    if (mention->alloca != alloca)
      continue;
    if (!ends_with_block(flow, mention->variable))
      return;
    LLVMMetadataRef block = debug_variable_block(&flow->unit, mention->variable);
    find_block(flow, block);
    is_kept &= is_kept_outside(flow, alloca, block);
  }
  flood(flow->nodes.at, false, EARLY, INSIDE);
  need_uses(flow, alloca, is_kept);
  struct node *start = find_start(flow);
  VECTOR_EACH (node, flow->nodes)
    if (node->flags & NEEDED && !(node->flags & (LIVE | START)))
      flood(node, true, LIVE, START);
  if (start == flow->nodes.at)
    while (LLVMIsAAllocaInst(start->instruction))
      start++;
  size_t earlier = flow->markers.count;
  VECTOR_EACH (node, flow->nodes)
    if (node->flags & (NEEDED | LIVE | START) && !(node->flags & UNSTARTED) &&
        !LLVMIsAAllocaInst(node->instruction))
      find_ends(flow, alloca, node);
  if (flow->markers.count > earlier)
    VECTOR_PUSH(flow->markers, (struct marker){alloca, start->instruction, .starts = true});
}

static LLVMValueRef split_edge(LLVMBuilderRef builder, LLVMValueRef terminator, unsigned index) {
  LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, index);
  LLVMBasicBlockRef between =
      LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(terminator)), to, "");
  LLVMSetSuccessor(terminator, index, between);
  LLVMPositionBuilderAtEnd(builder, between);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(terminator));
  return LLVMBuildBr(builder, to);
}

static void insert(LLVMModuleRef module, LLVMBuilderRef builder, const struct marker *marker) {
  const char *name = marker->starts ? "llvm.lifetime.start" : "llvm.lifetime.end";
  LLVMTypeRef pointer = LLVMTypeOf(marker->alloca);
  LLVMValueRef callee =
      LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &pointer, 1);
  LLVMValueRef arguments[] = {LLVMConstAllOnes(LLVMInt64TypeInContext(LLVMGetTypeContext(pointer))),
                              marker->alloca};
  unsigned count = LLVMCountParams(callee); // before LLVM 22 a size comes first
  LLVMPositionBuilderBefore(
      builder, marker->is_on_edge ? split_edge(builder, marker->instruction, marker->successor)
                                  : marker->instruction);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(marker->instruction));
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee,
                 arguments + COUNT_OF(arguments) - count, count, "");
}

void rust_mark_scopes(LLVMValueRef function) {
  struct flow flow = {.module = LLVMGetGlobalParent(function)};
  LLVMContextRef context = LLVMGetModuleContext(flow.module);
  flow.unit.linker = &(struct linker){.context = context, .users = {&flow.module, 1, 1}};
  debug_variable_vector mentions = debug_variables(function);
  debug_find_variables(function, &flow.variables);
  for (LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
       LLVMIsAAllocaInst(at); at = LLVMGetNextInstruction(at)) {
    if (!block_of_target(&flow, at) || !escapes(at) || scope_marked_start(at))
      continue;
    if (!flow.nodes.count)
      build_graph(&flow, function);
    find_markers(&flow, at, &mentions);
  }
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  VECTOR_EACH (marker, flow.markers)
    insert(flow.module, builder, marker);
  LLVMDisposeBuilder(builder);
  VECTOR_EACH (node, flow.nodes) {
    VECTOR_FREE(node->next[0]);
    VECTOR_FREE(node->next[1]);
  }
  VECTOR_FREE(flow.nodes);
  VECTOR_FREE(flow.markers);
  VECTOR_FREE(mentions);
  map_free(&flow.places);
  map_free(&flow.variables);
  map_free(&flow.unit.outer_blocks);
}

// Binds a call's arguments and results to the slots of its fragment.
#include "frontends/llvm/machine/fragments.h"

#include "frontends/llvm/machine/host.h"

static struct value address_of(void *context, const char *name) {
  const struct builder *builder = context;
  LLVMModuleRef module = LLVMGetGlobalParent(builder->function);
  LLVMValueRef global = LLVMGetNamedGlobal(module, name);
  global = global ? global : LLVMGetNamedFunction(module, name);
  global = global ? global : linker_user_symbol(builder->unit->linker, name);
  return global ? symbol_address(builder->unit, global) : value_word(0);
}

static void bind_inputs(struct builder *builder, struct fragment *fragment) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(builder->current); i++) {
    LLVMValueRef value = LLVMGetOperand(builder->current, i);
    const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(value));
    for (uint32_t leaf = 0; leaf < leaves->count; leaf++)
      VECTOR_PUSH(fragment->inputs,
                  (struct fragment_slot){argument_slot(i) + (uint32_t)leaves->at[leaf].offset,
                                         leaves->at[leaf].width, use(builder, value, leaf)});
  }
}

// A leaf that is wider than a register comes out in pieces.
static void bind_outputs(struct builder *builder, struct fragment *fragment) {
  unsigned most = builder->unit->pointer_width;
  uint32_t next = 0;
  for (unsigned i = 0; i < wrapper_result_count(builder->current); i++) {
    const struct leaves *leaves =
        type_leaves(builder->unit, wrapper_result_type(builder->current, i));
    for (const struct leaf *leaf = leaves->at; leaf < leaves->at + leaves->count; leaf++) {
      operand whole = use(builder, builder->current, next++);
      for (unsigned low = 0; low < leaf->width; low += most)
        VECTOR_PUSH(fragment->outputs,
                    (struct fragment_slot){FIRST_RESULT_SLOT + i * SLOT_BYTES +
                                               (uint32_t)leaf->offset + low / 8,
                                           (uint32_t)min_u64(leaf->width - low, most),
                                           leaf->width <= most ? whole : new_scratch(builder)});
    }
  }
}

static void join_pieces(struct builder *builder, const struct fragment_slot *piece) {
  struct emitter *emitter = &builder->emitter;
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(builder->current));
  for (uint32_t leaf = 0; leaf < leaves->count; leaf++) {
    unsigned width = leaves->at[leaf].width, low = piece->width;
    operand whole = emit_resize(emitter, piece->value, low, width, false);
    for (piece++; low < width; low += piece++->width) {
      operand part = emit_resize(emitter, piece->value, piece->width, width, false);
      whole =
          emit_binary(emitter, OP_OR, width, whole, emit_with(emitter, OP_SHL, width, part, low));
    }
    if (width > builder->unit->pointer_width)
      finish(builder, leaf, whole);
  }
}

operand lower_fragment(struct builder *builder, const char *what) {
  struct unit *unit = builder->unit;
  const struct compiled_wrapper *wrapper = compiled_wrapper_of(unit, builder->current);
  if (!wrapper || !wrapper->file) {
    unit_unsupported(unit, wrapper ? "%s, which llc refuses: %s" : "%s", what,
                     wrapper ? wrapper->why : "");
    return 0;
  }
  LLVMValueRef assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(builder->current));
  struct fragment fragment = {.file = wrapper->file,
                              .number = wrapper->number,
                              .is_volatile = assembly && LLVMGetInlineAsmHasSideEffects(assembly),
                              .function_count = (uint32_t)unit->function_symbols.count,
                              .host = host_of(unit),
                              .address_of = address_of,
                              .context = builder};
  bind_inputs(builder, &fragment);
  bind_outputs(builder, &fragment);
  operand exit = new_scratch(builder);
  VECTOR_PUSH(fragment.outputs, (struct fragment_slot){EXIT_SLOT, 32, exit});
  const char *why = fragment_emit(&fragment, &builder->emitter, &builder->spare);
  note_spare_temporaries(builder);
  if (why)
    unit_unsupported(unit, "%s, which %s", what, why);
  else
    join_pieces(builder, fragment.outputs.at);
  builder->produced = NULL;
  VECTOR_FREE(fragment.inputs);
  VECTOR_FREE(fragment.outputs);
  return exit;
}

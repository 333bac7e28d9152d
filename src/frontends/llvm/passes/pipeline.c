// The names are those of Dong et al., "Studying the Influence of Standard Compiler Optimizations on
// Symbolic Execution", who used LLVM 2.
#include "frontends/llvm/passes/pipeline.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

struct pass {
  const char *name, *short_name;
  const char *text; // the pass or its successor in LLVM today; NULL if there is none
  enum pass_effect effect;
};

static const struct pass passes[] = {
    {"AggressiveDCE", NULL, "adce", PASS_REWRITES},
    {"ArgumentPromotion", NULL, "argpromotion", PASS_REWRITES},
    {"CFGSimplification", NULL, "simplifycfg", PASS_REWRITES},
    {"CondPropagation", NULL, "jump-threading", PASS_REWRITES},
    {"ConstantMerge", NULL, "constmerge", PASS_KEEPS_CODE},
    {"DeadArgElimination", NULL, "deadargelim", PASS_KEEPS_BRANCHES},
    {"DeadStoreElimination", NULL, "dse", PASS_REWRITES},
    {"DeadTypeElimination", NULL, NULL, PASS_KEEPS_CODE},
    {"FunctionAttrs", NULL, "function-attrs", PASS_KEEPS_BRANCHES},
    {"FunctionInlining", NULL, "inline", PASS_REWRITES},
    {"GlobalDCE", NULL, "globaldce", PASS_KEEPS_CODE},
    {"GlobalOptimizer", NULL, "globalopt", PASS_REWRITES},
    {"GVN", NULL, "gvn", PASS_REWRITES},
    {"IndVarSimplify", "IVS", "indvars", PASS_REWRITES},
    {"InstructionCombining", "IC", "instcombine", PASS_REWRITES},
    {"IPConstantPropagation", NULL, "ipsccp", PASS_REWRITES},
    {"JumpThreading", NULL, "jump-threading", PASS_REWRITES},
    {"LICM", NULL, "licm", PASS_REWRITES},
    {"LoopDeletion", NULL, "loop-deletion", PASS_REWRITES},
    {"LoopIndexSplit", NULL, NULL, PASS_KEEPS_CODE},
    {"LoopRotate", "LR", "loop-rotate", PASS_REWRITES},
    {"LoopUnroll", NULL, "loop-unroll", PASS_REWRITES},
    {"LoopUnswitch", NULL, "simple-loop-unswitch<nontrivial>", PASS_REWRITES},
    {"MemCpyOpt", NULL, "memcpyopt", PASS_REWRITES},
    {"PromoteMemoryToRegister", "PMTR", "mem2reg", PASS_KEEPS_BRANCHES},
    {"PruneEH", NULL, "cgscc(function-attrs,function(simplifycfg))", PASS_REWRITES},
    {"RaiseAllocation", NULL, NULL, PASS_KEEPS_CODE},
    {"Reassociate", NULL, "reassociate", PASS_REWRITES},
    {"ScalarReplAggregates", "SRA", "sroa", PASS_KEEPS_BRANCHES},
    {"SCCP", NULL, "sccp", PASS_REWRITES},
    {"SimplifyLibCalls", NULL, "instcombine", PASS_REWRITES},
    {"StripDeadPrototypes", NULL, "strip-dead-prototypes", PASS_KEEPS_CODE},
    {"TailCallElimination", NULL, "tailcallelim", PASS_REWRITES},
};

// KLEE's --optimize as it was with LLVM 2: the passes of a compiler, then those of a linker.
static const char all_passes[] =
    "CFGSimplification,PMTR,GlobalOptimizer,GlobalDCE,IPConstantPropagation,DeadArgElimination,IC,"
    "CFGSimplification,PruneEH,FunctionAttrs,FunctionInlining,ArgumentPromotion,SimplifyLibCalls,"
    "IC,JumpThreading,CFGSimplification,SRA,IC,CondPropagation,TailCallElimination,"
    "CFGSimplification,Reassociate,LR,LICM,LoopUnswitch,IC,IVS,LoopDeletion,LoopUnroll,IC,GVN,"
    "MemCpyOpt,SCCP,IC,CondPropagation,DeadStoreElimination,AggressiveDCE,CFGSimplification,"
    "StripDeadPrototypes,ConstantMerge,"
    "ipsccp,GlobalOptimizer,ConstantMerge,DeadArgElimination,IC,FunctionInlining,PruneEH,"
    "GlobalOptimizer,GlobalDCE,ArgumentPromotion,IC,JumpThreading,SRA,FunctionAttrs,"
    "require<globals-aa>,LICM,GVN,MemCpyOpt,DeadStoreElimination,IC,JumpThreading,PMTR,"
    "CFGSimplification,GlobalDCE,IC,CFGSimplification,AggressiveDCE,GlobalDCE";

static const struct {
  const char *name, *list;
  enum safe_inlining inlining;
} pipelines[] = {
    {"NO", NULL, INLINE_NOTHING},
    {"default", NULL, INLINE_NOTHING},
    {"ALL", all_passes, INLINE_NOTHING},
    {"TRAD", "PMTR,SRA,IVS,LR,IC,PMTR", INLINE_NOTHING},
    {"EXTR", "PMTR,IC,SRA,IC,LR,IC,IVS,IC,SRA,IC,PMTR", INLINE_NOTHING},
    {"C3", "PMTR,IC,SRA,IC", INLINE_NOTHING},
    {"C4", "LR,IVS,PMTR,IC,SRA,IC", INLINE_NOTHING},
    {"O1", "default<O1>", INLINE_NOTHING},
    {"O2", "default<O2>", INLINE_NOTHING},
    {"O3", "default<O3>", INLINE_NOTHING},
    {"LEAVES", NULL, INLINE_LEAVES},
    {"HELPERS", NULL, INLINE_HELPERS},
};

static bool is_named(const char *text, const char *name) {
  size_t length = strcspn(text, "<(),");
  return length == strlen(name) && strncmp(text, name, length) == 0;
}

// Given as text, instcombine aborts unless one round reaches a fixed point, which is meant for
// LLVM's own tests.
static void append_text(byte_vector *out, const char *text) {
  while (*text) {
    size_t length = strcspn(text, "(),");
    text_append(out, text, length);
    if (is_named(text, "instcombine") && !memchr(text, '<', length))
      text_append_format(out, "<no-verify-fixpoint>");
    text_append(out, text + length, text[length] != 0);
    text += length + (text[length] != 0);
  }
}

// The list runs on the module. LLVM fits most passes into that by itself, but not these.
static void add_text(struct pipeline *pipeline, const char *text, enum pass_effect effect) {
  const char *before = "", *after = "";
  if (is_named(text, "licm") || is_named(text, "lnicm"))
    before = "function(loop-mssa(", after = "))";
  else if (is_named(text, "loop") || is_named(text, "loop-mssa"))
    before = "function(", after = ")";
  else if (is_named(text, "devirt"))
    before = "cgscc(", after = ")";
  text_append_format(&pipeline->text, "%s%s", pipeline->text.count ? "," : "", before);
  append_text(&pipeline->text, text);
  text_append_format(&pipeline->text, "%s", after);
  pipeline->effect = effect > pipeline->effect ? effect : pipeline->effect;
}

static const struct pass *find_pass(const char *name) {
  for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
    if (strcasecmp(name, pass->name) == 0 || (pass->text && strcmp(name, pass->text) == 0) ||
        (pass->short_name && strcasecmp(name, pass->short_name) == 0))
      return pass;
  return NULL;
}

static bool add_list(struct pipeline *pipeline, const char *list, struct error *error);

static bool add_item(struct pipeline *pipeline, const char *item, struct error *error) {
  for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
    if (strcasecmp(item, pipelines[i].name) != 0)
      continue;
    if (pipelines[i].inlining)
      add_text(pipeline, "always-inline", PASS_KEEPS_FINDINGS);
    if (pipelines[i].inlining > pipeline->inlining)
      pipeline->inlining = pipelines[i].inlining;
    return !pipelines[i].list || add_list(pipeline, pipelines[i].list, error);
  }
  const struct pass *pass = find_pass(item);
  if (pass && !pass->text)
    VECTOR_PUSH(pipeline->missing, pass->name);
  else
    add_text(pipeline, pass ? pass->text : item, pass ? pass->effect : PASS_REWRITES);
  return true;
}

static bool add_list(struct pipeline *pipeline, const char *list, struct error *error) {
  byte_vector item = {0};
  bool ok = true;
  int depth = 0;
  for (const char *at = list; ok; at++) {
    depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
    if (depth < 0 || (depth && !*at)) {
      ok = fail(error, "the brackets do not match in --passes '%s'", list);
    } else if (!*at || (*at == ',' && !depth)) {
      ok = item.count ? add_item(pipeline, (const char *)item.at, error)
                      : fail(error, "a name is missing in --passes '%s'", list);
      item.count = 0;
    } else if (!isspace((unsigned char)*at)) {
      text_append(&item, at, 1);
    } else if (!depth && item.count && isalnum((unsigned char)at[1])) {
      ok = fail(error, "put commas between the names in --passes '%s'", list);
    }
    if (!*at)
      break;
  }
  VECTOR_FREE(item);
  return ok;
}

bool pipeline_add(struct pipeline *pipeline, const char *list, struct error *error) {
  text_append_format(&pipeline->given, "%s%s", pipeline->given.count ? "," : "", list);
  return add_list(pipeline, list, error);
}

void pipeline_free(struct pipeline *pipeline) {
  VECTOR_FREE(pipeline->text);
  VECTOR_FREE(pipeline->given);
  VECTOR_FREE(pipeline->missing);
}

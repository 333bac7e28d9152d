// Tables of compiler flags.
#include "frontends/llvm/compiler/flags.h"

#include <fnmatch.h>
#include <stddef.h>

const char *const flags_lenient[] = {"-Wno-error=implicit-function-declaration",
                                     "-Wno-error=implicit-int",
                                     "-Wno-error=int-conversion",
                                     "-Wno-error=incompatible-function-pointer-types",
                                     "-Wno-error=return-mismatch",
                                     NULL};

const char *const flags_32_bit[] = {"-msse2", "-mfpmath=sse", NULL};

// Only its name tells a shift's count that clang narrowed from one that the source did. The last
// marks the scopes of variables
// even at -O0, and does nothing else without a sanitizer.
const char *const flags_for_engine[] = {"-g", "-fno-discard-value-names", "-Xclang",
                                        "-fsanitize-address-use-after-scope", NULL};

const char *const flags_marking[] = {"-fno-sanitize-trap=all", "-fsanitize-recover=all",
                                     "-fno-sanitize-ignorelist", NULL};

const char *flag_for_language(enum source_language language) {
  return language == SOURCE_CXX ? "-D_GLIBCXX_ASSERTIONS" : "-fno-elide-constructors";
}

bool flag_suits(const char *word, enum source_language language) {
  return !FLAG_IS(word, "-std=*") || FLAG_IS(word, "-std=*++*") == (language == SOURCE_CXX);
}

bool flag_matches(const char *word, const char *const *patterns) {
  for (; *patterns; patterns++)
    if (fnmatch(*patterns, word, 0) == 0)
      return true;
  return false;
}

bool flag_takes_value(const char *word) {
  return FLAG_IS(word, "-[ABDFILTUelouxz]", "-M[FJQT]", "-Xassembler", "-Xclang", "-Xlinker",
                 "-Xpreprocessor", "-idirafter", "-imacros", "-imultilib", "-include",
                 "-include-pch", "-iprefix", "-iquote", "-isysroot", "-isystem", "-iwithprefix",
                 "-iwithprefixbefore", "-mllvm", "-rpath", "-target", "--config", "--output",
                 "--param", "--serialize-diagnostics", "--sysroot");
}

// Each is written without its -f, -fno-, -m or -mno-.
// clang-format off
static const char *const gcc_features[] = {
  // Optimisation
  "aggressive-loop-optimizations", "align-jumps*", "align-labels*", "allow-store-data-races",
  "auto-inc-dec", "branch-count-reg", "caller-saves", "code-hoisting", "combine-stack-adjustments",
  "compare-elim", "conserve-stack", "cprop-registers", "crossjumping", "cse-*", "dce", "defer-pop",
  "delayed-branch", "delete-dead-exceptions", "devirtualize*", "dse", "early-inlining",
  "expensive-optimizations", "forward-propagate", "function-cse", "gcse*", "graphite*",
  "guess-branch-probability", "hoist-adjacent-loads", "if-conversion*", "indirect-inlining",
  "inline-atomics", "inline-functions-called-once", "inline-limit*", "inline-small-functions",
  "ipa-*", "ira-*", "isolate-erroneous-paths-*", "ivopts", "keep-inline-functions",
  "keep-static-functions", "lifetime-dse*", "live-patching*", "live-range-shrinkage", "loop-*",
  "lra-remat", "merge-constants", "modulo-sched*", "move-loop-*", "optimize-strlen",
  "partial-inlining", "peel-loops", "peephole*", "predictive-commoning", "prefetch-loop-arrays",
  "printf-return-value", "ree", "rename-registers", "reorder-blocks*", "reorder-functions",
  "rerun-cse-after-loop", "sched-*", "schedule-*", "section-anchors", "sel-sched-*",
  "selective-scheduling*", "shrink-wrap*", "simd-cost-model*", "split-ivs-in-unroller",
  "split-loops", "split-paths", "split-wide-types*", "ssa-*", "stack-reuse*", "stdarg-opt",
  "store-merging", "strength-reduce", "strict-volatile-bitfields", "thread-jumps",
  "toplevel-reorder", "tracer", "tree-*", "unroll-all-loops", "unsafe-loop-optimizations",
  "unswitch-loops", "variable-expansion-in-unroller", "vect-cost-model*",
  "version-loops-for-strides", "vpt", "web", "whole-program",
  // Hardening
  "harden-*", "hardened", "stack-protector-explicit", "zero-init-padding-bits*",
  // Diagnostics and debug information
  "analyzer*", "callgraph-info*", "canonical-system-headers", "compare-debug*",
  "diagnostics-plain-output", "diagnostics-show-caret", "diagnostics-urls*", "dump-*", "opt-info*",
  "track-macro-expansion*", "var-tracking*",
  NULL};

static const char *const gcc_machine_features[] = {
  "accumulate-outgoing-args", "align-stringops", "avx256-split-*", "branch-cost*", "fp-ret-in-387",
  "function-return*", "incoming-stack-boundary*", "indirect-branch=*", "indirect-branch-register",
  "inline-stringops-dynamically", "memcpy-strategy*", "memset-strategy*",
  "preferred-stack-boundary*", "push-args", "stringop-strategy*", "tune-ctrl*",
  NULL};
// clang-format on

bool flag_is_gcc_only(const char *word) {
  if (!FLAG_IS(word, "-[fm]*"))
    return FLAG_IS(word, "-specs=*", "--specs=*", "--param=*", "-pass-exit-codes");
  const char *feature = word + (FLAG_IS(word, "-?no-*") ? sizeof "-fno-" : sizeof "-f") - 1;
  return flag_matches(feature, word[1] == 'f' ? gcc_features : gcc_machine_features);
}

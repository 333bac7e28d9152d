#include "frontends/llvm/compiler/foreign.h"

#include "base/system/file.h"
#include "frontends/llvm/compiler/flags.h"

#include <stdio.h>
#include <string.h>

// Whether the text starts with the name of a processor, as a target triple does.
static bool names_other_processor(const char *text) {
  return FLAG_IS(text, "aarch64*", "alpha*", "amdgcn*", "arc-*", "arceb-*", "arm*", "avr*", "bfin*",
                 "bpf*", "cortex*", "csky*", "h8300*", "hexagon*", "hppa*", "ia64*", "loongarch*",
                 "m32*", "m68k*", "microblaze*", "mips*", "msp430*", "nds32*", "nios2*", "nvptx*",
                 "or1k*", "pic[0-9]*", "powerpc*", "ppc*", "riscv*", "rl78*", "rv32*", "rv64*",
                 "rx-*", "s390*", "sh-*", "sh[1-4]*", "sparc*", "thumb*", "tricore*", "v850*",
                 "wasm*", "xtensa*");
}

static bool is_x86_triple(const char *triple) {
  return FLAG_IS(triple, "x86_64*", "amd64*", "i[3-6]86*");
}

static bool is_cross_compiler(const char *path) {
  const char *name = file_base_name(path);
  return (names_other_processor(name) && FLAG_IS(name, "*-gcc*", "*-g++*", "*-cc*", "*-c++*",
                                                 "*-clang*", "armcc*", "armclang*")) ||
         FLAG_IS(name, "emcc*", "sdcc*", "xc8*", "xc16*", "xc32*", "iccarm*", "iccavr*",
                 "iccriscv*", "icc430*", "tiarmclang*", "cl430*", "cl2000*", "cl6x*");
}

// GCC once spelt -mtune as -mcpu on x86.
static bool is_x86_model(const char *model) {
  return FLAG_IS(model, "native", "generic", "x86*", "i[3-6]86", "pentium*", "core*", "athlon*",
                 "k[68]*", "nocona", "opteron*");
}

// `value` is the next word.
static bool is_foreign_flag(const char *flag, const char *value) {
  const char *equals = strchr(flag, '=');
  if (FLAG_IS(flag, "-target"))
    return !is_x86_triple(value);
  if (FLAG_IS(flag, "--target=*"))
    return !is_x86_triple(equals + 1);
  if (FLAG_IS(flag, "-mcpu=*"))
    return !is_x86_model(equals + 1);
  if (FLAG_IS(flag, "-march=*"))
    return names_other_processor(equals + 1);
  return FLAG_IS(flag, "-mthumb*", "-marm", "-mfloat-abi=*", "-mfpu=*", "-mmcu=*", "-mbig-endian",
                 "-mabi=aapcs*", "-mabi=ilp32*", "-mabi=lp64*", "-mlongcalls", "-mips[1-6]*");
}

// The compiler, and any launcher before it, are the words before the first flag.
static const char *cross_compiler(const struct compiler_request *request) {
  VECTOR_EACH (word, request->given.list) {
    if (**word == '-' || source_language_of(*word))
      break;
    if (is_cross_compiler(*word))
      return file_base_name(*word);
  }
  return NULL;
}

const char *foreign_word(const struct compiler_request *request) {
  if (cross_compiler(request))
    return cross_compiler(request);
  const string_vector *flags = &request->flags;
  for (size_t i = 0; i < flags->count; i += 1 + flag_takes_value(flags->at[i]))
    if (is_foreign_flag(flags->at[i], i + 1 < flags->count ? flags->at[i + 1] : ""))
      return flags->at[i + flag_takes_value(flags->at[i])];
  return NULL;
}

// The others choose only how the code is generated, and clang lacks many of them.
bool foreign_flag_is_kept(const char *flag, bool as_x86) {
  if (FLAG_IS(flag, "-target", "--target=*", "--sysroot*", "--gcc-toolchain*"))
    return false;
  return !FLAG_IS(flag, "-m*") ||
         (!as_x86 && FLAG_IS(flag, "-mcpu=*", "-march=*", "-mthumb", "-marm", "-mabi=*", "-mfpu=*",
                             "-mfloat-abi=*", "-mbig-endian", "-mcmse"));
}

struct clues {
  const char *triple;  // that a flag gives
  const char *implied; // by the processor's model
  bool has_arm_flag;   // that AArch64 lacks
};

static const char *implied_triple(const char *flag) {
  if (FLAG_IS(flag, "-march=rv32*", "-march=rv64*"))
    return FLAG_IS(flag, "*=rv32*") ? "riscv32-unknown-elf" : "riscv64-unknown-elf";
  if (FLAG_IS(flag, "-mcpu=cortex-[mr]*", "-mcpu=cortex-a[5789]", "-mcpu=cortex-a1[257]",
              "-mcpu=cortex-a32", "-mcpu=arm*", "-march=armv[4-7]*", "-march=armv8*-[mr]*"))
    return "arm-none-eabi";
  return FLAG_IS(flag, "-mcpu=cortex-[ax]*", "-mcpu=neoverse*", "-march=armv[89]*")
             ? "aarch64-none-elf"
             : NULL;
}

static void read_clues(const string_vector *flags, struct clues *clues) {
  for (size_t i = 0; i < flags->count; i += 1 + flag_takes_value(flags->at[i])) {
    const char *flag = flags->at[i];
    if (FLAG_IS(flag, "-target") && i + 1 < flags->count)
      clues->triple = flags->at[i + 1];
    else if (FLAG_IS(flag, "--target=*"))
      clues->triple = strchr(flag, '=') + 1;
    else if (implied_triple(flag))
      clues->implied = implied_triple(flag);
    clues->has_arm_flag |= FLAG_IS(flag, "-mthumb", "-marm", "-mfpu=*", "-mfloat-abi=*");
  }
}

// A compiler such as arm-none-eabi-gcc starts with its triple.
static int triple_length(const char *compiler) {
  static const char *const names[] = {"-gcc", "-g++", "-clang", "-cc", "-c++"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strstr(compiler, names[i]))
      return (int)(strstr(compiler, names[i]) - compiler);
  return 0;
}

struct foreign_target foreign_target(const struct compiler_request *request,
                                     const string_vector *flags) {
  struct foreign_target target = {"", false};
  struct clues clues = {0};
  const char *compiler = request ? cross_compiler(request) : NULL;
  if (request)
    read_clues(&request->flags, &clues);
  read_clues(flags, &clues);
  if (!clues.triple && compiler && FLAG_IS(compiler, "riscv-*"))
    clues.triple = "riscv32-unknown-elf";
  if (clues.triple)
    snprintf(target.triple, sizeof target.triple, "%s",
             is_x86_triple(clues.triple) ? "" : clues.triple);
  else if (compiler && triple_length(compiler))
    snprintf(target.triple, sizeof target.triple, "%.*s", triple_length(compiler), compiler);
  else if (clues.implied || clues.has_arm_flag)
    snprintf(target.triple, sizeof target.triple, "%s",
             clues.has_arm_flag ? "arm-none-eabi" : clues.implied);
  target.has_short_enums = compiler && FLAG_IS(compiler, "arm*-eabi-g*", "arm*-eabi-c[c+]*") &&
                           !FLAG_IS(compiler, "*linux*");
  return target;
}

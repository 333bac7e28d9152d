#include "frontends/llvm/compiler/foreign.h"

#include "base/system/file.h"
#include "frontends/llvm/compiler/flags.h"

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
  return (names_other_processor(name) &&
          FLAG_IS(name, "*-gcc*", "*-cc*", "*-clang*", "armcc*", "armclang*")) ||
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

static const char *find_foreign_word(const struct compiler_request *request) {
  // The compiler, and any launcher before it, are the words before the first flag.
  VECTOR_EACH (word, request->given.list) {
    if (**word == '-' || source_language_of(*word))
      break;
    if (is_cross_compiler(*word))
      return file_base_name(*word);
  }
  const string_vector *flags = &request->flags;
  for (size_t i = 0; i < flags->count; i += 1 + flag_takes_value(flags->at[i]))
    if (is_foreign_flag(flags->at[i], i + 1 < flags->count ? flags->at[i + 1] : ""))
      return flags->at[i + flag_takes_value(flags->at[i])];
  return NULL;
}

const char *foreign_target_remove(struct compiler_request *request) {
  const char *word = find_foreign_word(request);
  string_vector *flags = &request->flags;
  size_t kept = 0;
  for (size_t i = 0; word && i < flags->count;) {
    bool is_kept = !FLAG_IS(flags->at[i], "-m*", "-target", "--target=*", "--sysroot*");
    for (size_t end = i + 1 + flag_takes_value(flags->at[i]); i < end; i++)
      if (is_kept)
        flags->at[kept++] = flags->at[i];
  }
  flags->count = word ? kept : flags->count;
  return word;
}

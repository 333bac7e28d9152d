// What a verdict must admit of machine code.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/x86/code.h"

void machine_list_limits(struct machine_link *link, string_vector *sentences) {
  const char *const unseen[] = {
      "overflows within one stack frame or among globals",
      link->program->starts_zeroed ? "reads of uninitialised memory"
                                   : "reads of uninitialised stack memory",
      "signed overflows, invalid shifts or misaligned accesses", "data races"};
  byte_vector text = {0};
  const struct machine_code *code = link->code;
  text_append_format(&text, "the machine code of ");
  for (size_t i = 0; i < code->images.count; i++)
    text_append_format(&text, "%s%s",
                       !i                           ? ""
                       : i + 1 < code->images.count ? ", "
                                                    : " and ",
                       file_base_name(code->images.at[i]->path));
  text_append_format(&text, " cannot show");
  for (size_t i = 0; i < COUNT_OF(unseen); i++)
    text_append_format(&text, "%s %s",
                       !i                         ? ""
                       : i + 1 < COUNT_OF(unseen) ? ";"
                                                  : "; or",
                       unseen[i]);
  VECTOR_PUSH(*sentences, names_adopt(&link->program->names, text_take(&text)));
}

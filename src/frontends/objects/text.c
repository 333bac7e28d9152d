#include "base/text.h"
#include "frontends/objects/objects.h"

#include <iconv.h>

enum { MOST_UNITS = 512 };

static uint64_t evaluate(struct exec *exec, const struct path *path, struct value value) {
  return value_is_term(value) ? path_evaluate(exec->solver, path, value.term) : value.bits;
}

// It ends at the first NUL or lone surrogate.
char *array_text(struct exec *exec, struct value array, const struct path *path) {
  const struct object *object = object_referred(exec, array);
  uint16_t units[MOST_UNITS];
  size_t size = object ? evaluate(exec, path, array_length(exec, object))
                             << object_type(exec, object)->element->shift
                       : 0;
  size = min_u64(size, sizeof units);
  bool is_ascii = true;
  char *text = xcalloc(3 * size / 2 + 1, 1), *in = (char *)units, *out = text;
  for (size_t i = 0; i < size / 2; i++) {
    units[i] =
        (uint16_t)evaluate(exec, path, object_read(&exec->pager, object, HEADER_BYTES + 2 * i, 2));
    is_ascii &= units[i] < 0x80;
  }
  for (size_t i = 0; is_ascii && i < size / 2; i++)
    text[i] = (char)units[i];
  if (is_ascii)
    return text;
  iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
  iconv(converter, &in, &size, &out, &(size_t){3 * size / 2});
  iconv_close(converter);
  return text;
}

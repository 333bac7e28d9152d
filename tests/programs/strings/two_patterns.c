// A string of 64 bytes that matches one expression and not another is solved on one path.
// variants: | -m32
// paths: 1
#include <tine.h>

#define ADDRESS "^[a-z0-9._+-]{1,32}@([a-z0-9]+(-[a-z0-9]+)*\\.){2,}(com|org|net)$"
#define PLAIN "^[a-z.]*@|aa|00|\\.\\.|@[^-]*$|\\.com$"

int main(void) {
  char *text = tine_string("text", 64);
  tine_assume(tine_string_length(text) == 64);
  tine_assume(tine_string_matches(text, ADDRESS));
  tine_assume(!tine_string_matches(text, PLAIN));
  tine_fail("solved"); // finding: reported
}

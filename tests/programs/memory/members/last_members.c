// A struct's last array is limited where the variable that it is in goes on after the struct.
// variants: -O0 | -m32
// options: --cflag=-w
#include <string.h>
#include <tine.h>

#define SET(to, text) strcpy(to, text)

struct text {
  int length;
  char bytes[8];
};

struct user {
  struct text name;
  int admin;
};

static struct user shared;
static struct {
  char name[4];
  int admin;
} first;

static void put(struct text *text, int at) {
  text->bytes[at] = 1; // finding: out-of-bounds
}

static void put_in_row(struct text *text, int at) {
  text->bytes[at] = 1; // finding: out-of-bounds
}

static void copy(struct text *text) {
  strcpy(text->bytes, "12345678"); // finding: out-of-bounds
}

int main(void) {
  struct user own = {0};
  struct text texts[2] = {0}, alone = {0};
  struct {
    char flag[1], admin;
  } tiny = {0};
  int n = tine_range(0, 9, "n");
  switch (tine_range(0, 6, "choice")) {
  case 0: put(&own.name, n); break;
  case 1: put_in_row(texts, n); break;
  case 2: copy(&shared.name); break;
  case 3: alone.bytes[n - 1] = 1; break;  // finding: out-of-bounds
  case 4: tiny.flag[n & 1] = 1; break;    // finding: out-of-bounds
  case 5: SET(first.name, "1234"); break; // finding: out-of-bounds
  }
  return 0;
}

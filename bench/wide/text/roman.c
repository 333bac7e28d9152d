// Roman numerals go there and back.
#include <klee/klee.h>

static const struct {
  int value;
  const char *text;
} symbols[] = {{1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"}, {50, "L"},
               {40, "XL"},  {10, "X"},   {9, "IX"},  {5, "V"},    {4, "IV"},  {1, "I"}};

static int value_of(char c) {
  for (int i = 0; i < 13; i += 2)
    if (symbols[i].text[0] == c)
      return symbols[i].value;
  return 0;
}

int main(void) {
  int number, length = 0, back = 0;
  char text[20];
  klee_make_symbolic(&number, sizeof number, "number");
  if (number < 1 || number > 1999)
    return 1;
  for (int i = 0, rest = number; i < 13; i++)
    for (; rest >= symbols[i].value; rest -= symbols[i].value)
      for (const char *c = symbols[i].text; *c; c++)
        text[length++] = *c;
  text[length] = 0;
  for (int i = 0; i < length; i++)
    back += value_of(text[i]) < value_of(text[i + 1]) ? -value_of(text[i]) : value_of(text[i]);
  klee_assert(back == number);
  return 0;
}

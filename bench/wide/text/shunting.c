// Evaluates an infix expression with an operator stack.
#include <klee/klee.h>

enum { LENGTH = 7 };
static int values[LENGTH], value_count, operator_count;
static char operators[LENGTH];

static int rank(char c) { return c == '*' || c == '/' ? 2 : c == '+' || c == '-'; }

static int reduce(void) {
  if (value_count < 2)
    return 0;
  int b = values[--value_count], a = values[value_count - 1];
  switch (operators[--operator_count]) {
  case '+': a += b; break;
  case '-': a -= b; break;
  case '*': a *= b; break;
  default:
    if (b == 0)
      return 0;
    a /= b;
  }
  values[value_count - 1] = a;
  return 1;
}

int main(void) {
  char text[LENGTH];
  klee_make_symbolic(text, sizeof text, "text");
  for (int i = 0; i < LENGTH; i++) {
    char c = text[i];
    if (c >= '0' && c <= '9') {
      values[value_count++] = c - '0';
    } else if (rank(c)) {
      while (operator_count && rank(operators[operator_count - 1]) >= rank(c))
        if (!reduce())
          return 1;
      operators[operator_count++] = c;
    } else {
      return 1;
    }
  }
  while (operator_count)
    if (!reduce())
      return 1;
  klee_assert(values[0] <= 6561);
  return 0;
}

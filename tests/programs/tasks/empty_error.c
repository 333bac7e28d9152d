// The call is the error, whatever reach_error does, and abort() is none.
// variants: | -m32 | --passes=LEAVES
// paths: 4
extern void abort(void);
extern int __VERIFIER_nondet_int(void);
extern void __VERIFIER_assume(int);

void reach_error(void) {}

int main(void) {
  int x = __VERIFIER_nondet_int();
  __VERIFIER_assume(x != 8);
  if (x < 0)
    abort();
  if (x == 7 || x == 8)
    reach_error(); // finding: assertion
  if (x == 9)
    return 1;
  return 0;
}

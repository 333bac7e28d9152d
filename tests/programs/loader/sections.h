struct command {
  const char *name;
  int number;
};

#define COMMAND(name, number) \
  __attribute__((section("commands"), used)) static struct command name = {#name, number}

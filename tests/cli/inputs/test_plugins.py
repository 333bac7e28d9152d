"""dlopen of the user's plug-ins, with bitcode and without, against what a native run prints."""
import re
import unittest

from support import HEADERS, TineTest

PLUGIN = """
#include <stdio.h>
#include <stdlib.h>
extern int base;
int calls;
static int table[4];
static void leave(void) { printf("handler of %s\\n", NAME); }
__attribute__((constructor)) static void start(void) {
  printf("start %s %d\\n", NAME, calls);
  atexit(leave);
}
__attribute__((destructor)) static void end(void) { printf("end %s %d\\n", NAME, calls); }
const char *name(void) { return NAME; }
int filter(int index) { calls++; return table[index] + base + *name(); }
"""
HOST = HEADERS + """
#include <dlfcn.h>
#include <stdio.h>
int base = 100;
typedef int filter_function(int);
static void *open_plugin(const char *path, filter_function **filter) {
  void *plugin = dlopen(path, RTLD_NOW);
  *filter = (filter_function *)dlsym(plugin, "filter");
  return plugin;
}
"""
LIFE = """
int main(void) {
  filter_function *first, *second;
  puts("main");
  void *a = open_plugin("./a.so", &first), *b = open_plugin("./b.so", &second);
  printf("%d %d\\n", first(0), second(1));
  printf("%d %d\\n", *(int *)dlsym(a, "calls"), dlopen("./a.so", RTLD_LAZY) == a);
  printf("%d %s\\n", !dlsym(RTLD_DEFAULT, "filter"), dlsym(b, "table") ? "" : dlerror());
  Dl_info info;
  if (dladdr((void *)second, &info))
    printf("%s %s\\n", info.dli_fname, info.dli_sname);
  dlclose(a);
  first(2);
  dlclose(a);
  printf("%d\\n", !dlopen("./a.so", RTLD_NOW | RTLD_NOLOAD));
  dlclose(b);
  dlopen("./a.so", RTLD_NOW | RTLD_GLOBAL);
  return ((filter_function *)dlsym(RTLD_DEFAULT, "filter"))(3) != base + 'a';
}
"""
FAULTS = """
int main(void) {
  filter_function *filter;
  void *plugin = open_plugin("./a.so", &filter);
  const char *name = ((const char *(*)(void))dlsym(plugin, "name"))();
  int way = tine_range(0, 3, "way");
  if (way == 0)
    return filter(tine_range(0, 2, "index") * 1000000);
  dlclose(plugin);
  return way == 1 ? filter(0) : *name;
}
"""


class Plugins(TineTest):
    def build(self, has_bitcode):
        self.write("plugin.c", PLUGIN)
        for name in "ab":
            flags = ("-g", "-shared", "-fPIC", f'-DNAME="{name}"', "plugin.c", "-o", f"{name}.so")
            if has_bitcode:
                self.tine("cc", *flags)
            else:
                self.clang(*flags)

    def test_life_cycle(self):
        self.write("a.c", "#define _GNU_SOURCE\n" + HOST.replace("<tine.h>", "<stddef.h>") + LIFE)
        self.clang("-rdynamic", "a.c", "-o", "host")
        for has_bitcode in True, False:
            self.build(has_bitcode)
            native = self.execute("./host", status=0)
            for inputs in (("a.c", "a.so", "b.so"), ("a.c", "--host-folder", ".:."),
                           ("host", "--host-folder", ".:.")):
                with self.subTest(has_bitcode=has_bitcode, inputs=inputs):
                    self.tine("run", *inputs, "--require-safe")
                    shown = self.tine("show", "tine-last/tests/test000001.ktest")
                    self.assertEqual(re.findall(r"^ +\| (.*)", shown, re.M), native.splitlines())

    def test_faults(self):
        self.write("a.c", HOST + FAULTS)
        for has_bitcode in True, False:
            with self.subTest(has_bitcode=has_bitcode):
                self.build(has_bitcode)
                self.tine("run", "a.c", "a.so", status=1)
                self.assertEqual(sorted(self.kinds()),
                                 ["invalid-call", "out-of-bounds", "use-after-free"])

    def test_own_symbols(self):
        self.write("a.c", HEADERS + """
#include <dlfcn.h>
#include <stdio.h>
int command_a(int divisor) { return divisor; }
int command_b(int divisor) { return 1 / divisor; }
int main(void) {
  char name[16];
  snprintf(name, sizeof name, "command_%c", tine_range('a', 'c', "letter"));
  return ((int (*)(int))dlsym(dlopen(NULL, RTLD_NOW), name))(0);
}""")
        self.tine("run", "a.c", status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])
        self.assertEqual(self.reasons(), set())

    def test_what_only_the_system_has_is_never_safe(self):
        for call in ('dlopen("libz.so.1", RTLD_NOW)', 'dlsym(RTLD_DEFAULT, "argz_count")'):
            with self.subTest(call):
                self.write("a.c", f"#define _GNU_SOURCE\n#include <dlfcn.h>\n"
                                  f"int main(void) {{ return !{call}; }}")
                self.tine("run", "a.c")
                self.assertEqual(self.reasons(), {"unsupported"})


if __name__ == "__main__":
    unittest.main()

"""exec of a program that the user supplies, against what a native run prints."""
import unittest

from support import HEADERS, TineTest

HELPER = """
#include <stdio.h>
#include <stdlib.h>
int shared_name = 2;
static int starts;
__attribute__((constructor)) static void start(void) { starts++; }
int main(int argc, char **argv) {
  char table[4] = "abc";
  int index = argc > 1 ? atoi(argv[1]) : getchar();
  printf("%s %d %d\\n", argv[0], starts, shared_name);
  return table[index];
}
"""
FIRST = HEADERS + """
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
int shared_name = 1;
int main(void) {
  printf("%d\\n", WEXITSTATUS(system("tools/helper 1")));
  fflush(stdout);
  FILE *helper = popen("tools/helper", "w");
  fputc(tine_range(0, LIMIT, "index"), helper);
  return WEXITSTATUS(pclose(helper)) + shared_name;
}
"""


class Programs(TineTest):
    def test_a_program_in_a_host_folder_runs_with_checks(self):
        (self.folder / "tools").mkdir()
        self.tine("cc", "-g", self.write("helper.c", HELPER), "-o", "tools/helper", status=0)
        words = ["run", self.write("first.c", FIRST), "--host-folder=tools:tools"]
        self.tine(*words, "-DLIMIT=4", "--require-safe", "--out=safe", status=0)
        self.assertNotIn("another program", " ".join(self.summary("safe")["assumptions"]))
        self.assertRegex(self.tine("replay", "safe", status=0), r"1 test: 1 as predicted\n")
        self.tine(*words, "-DLIMIT=5", "--out=bugs", status=1)
        finding, = self.summary("bugs")["findings"]
        self.assertEqual((finding["kind"], finding["line"]), ("out-of-bounds", 11))
        self.assertIn("1 confirmed", self.tine("replay", "bugs", status=0))


if __name__ == "__main__":
    unittest.main()

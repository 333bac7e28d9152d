// Paths, patterns, network addresses and the tables of <search.h>.
#include "cases.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <netinet/ether.h>
#include <search.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wordexp.h>

static void path_case(void) {
  char *path = show(some(6, "/|/|a|bc|.")), *copy = strcpy(new_text(), path);
  show(dirname(path)), show(path), show(basename(copy)), show(copy);
}

static void fnmatch_case(void) {
  char *pattern = show(some(4, "a|B|*|*|?|/|.|[ab]|[!a]|[^.]|[a-c]|[[:upper:]]|[]]|[|\\|\\*|[/]"));
  int flags = below(32);
  // Tine marks this as unpredictable.
  flags &= strstr(pattern, "*?") ? ~FNM_PERIOD : ~0;
  show_number(flags);
  for (int i = 0; i < 6; i++)
    CALL(fnmatch, pattern, show(some(3, "a|a|b|B|/|.|*|]|[|\\")), flags);
}

static void make_files(void) {
  static const char *const files[] = {"g/a", "g/ab", "g/.h", "g/d/a", "g/d/b", "g/*"};
  if (mkdir("g", 0700) == 0 && mkdir("g/d", 0700) == 0)
    for (size_t i = 0; i < COUNT_OF(files); i++)
      close(creat(files[i], 0600));
}

static void glob_case(void) {
  make_files();
  char *pattern = show(strcat(one("g/"), some(3, "a|b|d|*|*|?|/|.h|[ad]|\\*|{a,d}|x")));
  int flags = below(2) * GLOB_MARK;
  flags |= ONE_OF(int, 0, 0, GLOB_NOCHECK, GLOB_NOESCAPE, GLOB_BRACE, GLOB_NOMAGIC);
  // Tine marks these as unpredictable.
  size_t length = strlen(pattern);
  if (pattern[length - 1] == '/' &&
      (length == 2 || pattern[length - 2] == '/' || (flags & GLOB_NOCHECK)))
    return;
  glob_t found;
  if (show_number(glob(pattern, (int)show_number(flags), NULL, &found)))
    return;
  for (size_t i = 0; i < found.gl_pathc; i++)
    show(found.gl_pathv[i]);
  globfree(&found);
}

static void words_case(void) {
  make_files();
  setenv("HOME", "/a b", 1), setenv("A", show(one("|x|x y| x  y ")), 1);
  wordexp_t words = {.we_offs = 2};
  int flags = WRDE_NOCMD | below(2) * WRDE_DOOFFS;
  flags |= below(2) * WRDE_UNDEF;
  for (int i = 0; i < 2; i++) {
    char *text =
        some(5, "a|b| | |$A.|${A}|$B/|'$A b'|\"-$A\\$\\a\"|\"\"|\\ |\\$| ~/|b~|g/a* | x? |$.");
    // glibc's list cannot be used after it has failed to append.
    if (show_number(wordexp(show(i ? text : add(text, "||||||;|'|\"|\\|`a`|$(a)")), &words,
                            i ? flags & ~WRDE_UNDEF : flags)))
      break;
    flags |= WRDE_APPEND;
  }
  if (flags & WRDE_APPEND) {
    for (size_t i = 0; i <= words.we_offs + words.we_wordc; i++)
      show(words.we_wordv[i]);
    wordfree(&words);
  }
}

static void ipv4_case(void) {
  char *text = new_text();
  for (int i = ONE_OF(int, 1, 2, 3, 4, 4, 4, 5); i; i--)
    add(add(text, "0|1|1|25|127|255|255|256|010|08|0x1f|0x|65536|4294967296|"), i > 1 ? "." : "");
  show(add(text, "||||| | x|x|\n|."));
  struct in_addr address = {7};
  CALL(inet_aton, text, &address), show_number(address.s_addr);
  CALL(inet_addr, text), CALL(inet_network, text);
  CALL(inet_pton, AF_INET, text, &address), show_number(address.s_addr);
  address.s_addr = (in_addr_t)any_integer();
  show(inet_ntoa(address)), CALL(inet_netof, address), CALL(inet_lnaof, address);
  in_addr_t network = (in_addr_t)any_integer();
  show_number(inet_makeaddr(network, (in_addr_t)any_integer()).s_addr);
}

static void ipv6_case(void) {
  char *text =
      show(strcat(one("::|1:|1::|:|1:2:3:4:5:"), some(4, "0:|ab:|ffff:|:|1|1.2.3.4|00000")));
  uint16_t address[8] = {0};
  CALL(inet_pton, AF_INET6, text, address), show_bytes(address, sizeof address);
  for (int i = 0, zeros = below(7); i < 8; i++)
    address[i] = i < zeros ? 0 : ONE_OF(int, 0, 0, 0x100, 0xffff, 0xb80d);
  int family = ONE_OF(int, AF_INET6, AF_INET6, AF_INET6, AF_INET, AF_UNIX);
  show(inet_ntop(family, address, new_text(), below(4) ? 64 : below(12))), show_errno();
}

static void ethernet_case(void) {
  char *text = new_text();
  for (int i = ONE_OF(int, 5, 6, 6, 6, 7); i; i--)
    add(add(text, below(12) ? "0|a|0B|fe|10" : "|100|0x1|g| 1"), i > 1 ? ":" : "||| |x");
  struct ether_addr *address = ether_aton(show(text));
  show(address ? ether_ntoa(address) : NULL);
}

static void hash_table_case(void) {
  static char keys[][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m"};
  size_t size = show_number(below(12));
  CALL(hcreate, size), CALL(hcreate, size);
  for (intptr_t i = 0; i < 20; i++) {
    ENTRY item = {keys[below(COUNT_OF(keys))], (void *)i};
    ENTRY *found = hsearch(item, below(4) ? ENTER : FIND);
    show_number(found ? (intptr_t)found->data : -1), show_errno();
  }
  hdestroy();
}

static int comparisons;

static int compare_keys(const void *left, const void *right) {
  comparisons++;
  return (int)((intptr_t)left - (intptr_t)right);
}

static void show_node(const void *node, VISIT visit, int depth) {
  if (visit == leaf || visit == postorder)
    printf(" %d@%d", (int)*(const intptr_t *)node, depth);
}

static void show_key(void *key) { show_number((intptr_t)key); }

static void tree_case(void) {
  void *root = NULL;
  int deletes = below(2);
  comparisons = 0;
  for (int i = below(30); i; i--) {
    void *key = (void *)(intptr_t)below(20);
    if (deletes && !below(3))
      show_number(!tdelete(key, &root, compare_keys));
    else
      tsearch(key, &root, compare_keys);
  }
  twalk(root, show_node), show_number(comparisons), tdestroy(root, show_key);
}

static int compare_letters(const void *left, const void *right) {
  comparisons++;
  return (*(const char *)left | ' ') - (*(const char *)right | ' ');
}

static void array_case(void) {
  char *items = show(some(12, "a|A|b|B|c|C|d")), *key = show(one("a|b|c|e"));
  size_t count = strlen(items);
  comparisons = 0;
  qsort(items, count, 1, compare_letters), show(items);
  PLACE(items, bsearch, key, items, count, 1, compare_letters);
  PLACE(items, lsearch, key, items, &count, 1, compare_letters);
  show_number(count), show_number(comparisons);
}

RUN_CASES(CASE(path), CASE(fnmatch), CASE(glob), CASE(words), CASE(ipv4), CASE(ipv6),
          CASE(ethernet), CASE(hash_table), CASE(tree), CASE(array))

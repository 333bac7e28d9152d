// Small functions that musl lacks, or that answer differently there.
// variants: -O0 | -O2 -m32
// options: --tests all
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <glob.h>
#include <locale.h>
#include <mcheck.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <time.h>
#include <tine.h>
#include <unistd.h>

static void files(void) {
  for (int i = 0; i < 2; i++) {
    FILE *log = fopen("a.c", "a");
    printf("%ld\n", ftell(log));
    fputs("line\n", log);
    fclose(log);
  }
  FILE *both = fopen("a.c", "r+");
  fputc(getc(both), both);
  printf("%ld %Id\n", ftell(both), 1);
  fclose(both);
  fclose(fopen("b.h", "w"));
  static const char *const patterns[] = {"*.{h,{x,c}}", "{a,b}.{c,h}", "{x,y}", "{a.c", "plain"};
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
    glob_t found;
    printf("%d", glob(patterns[i], GLOB_BRACE | (i == 4 ? GLOB_NOMAGIC : 0), NULL, &found));
    for (size_t j = 0; j < found.gl_pathc; j++)
      printf(" %s", found.gl_pathv[j]);
    globfree(&found);
  }
}

static void unlock(void *mutex) { printf(" %d\n", pthread_mutex_unlock(mutex)); }

static void mutexes(void) {
  static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_lock(&recursive);
  pthread_cleanup_push(unlock, &recursive);
  printf(" %d", pthread_mutex_lock(&recursive));
  pthread_cleanup_pop(1);
}

// Each of these would be a finding with musl's function.
static void no_false_alarms(void) {
  printf("%s%s", ctime(&(time_t){0}), asctime(&(struct tm){.tm_year = 9000, .tm_mon = 12}));
  locale_t locale = newlocale(LC_ALL_MASK, "C", NULL);
  volatile char letter = 'a';
  printf("%d %c\n", isalpha_l(letter, locale), toupper_l(letter, locale));
  freelocale(locale);
  char line[] = "command", *rest;
  strtok_r(line, " ", &rest);
  printf("%zu\n", strlen(rest));
}

static void names(void) {
  struct addrinfo *found, hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  for (int code = 1; code > -12; code--)
    printf("%s, %s\n", gai_strerror(code), hstrerror(-code));
  if (tine_int("looks_up")) {
    assert(getaddrinfo("localhost", "80", &hints, &found) == 0);
    freeaddrinfo(found);
  }
}

int main(void) {
  no_false_alarms();
  mtrace();
  files();
  mutexes();
  printf("%lu %ld %ld %ld\n", getauxval(AT_PAGESZ), sysconf(_SC_LINE_MAX),
         sysconf(_SC_GETPW_R_SIZE_MAX), sysconf(_SC_NGROUPS_MAX));
  char text[32] = "size=1,other=2", *rest = text, *value;
  while (*rest) {
    int index = getsubopt(&rest, (char *[]){"size", NULL}, &value);
    printf("%d %s\n", index, value);
  }
  prctl(PR_SET_NAME, "a name that is too long");
  prctl(PR_GET_NAME, text);
  printf("%s '%s' %s %s\n", text, getpass(""), sigdescr_np(2), strerrordesc_np(2));
  struct drand48_data data;
  long whole;
  double part;
  srand48_r(5, &data);
  mrand48_r(&data, &whole);
  drand48_r(&data, &part);
  strfroml(text, sizeof text, "%.9f", part);
  setlocale(LC_ALL, "C.UTF-8");
  printf("%ld %s %zu\n", whole, text, MB_CUR_MAX);
  names();
  return 0;
}

// Regular files, their attributes, and descriptors.
// variants: -O0 | -m32
// options: -- --sym-stdin 0
// paths: 1
#include "../observe.h"
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

static void contents(void) {
  SEE(open("f", O_RDONLY));
  int file = SEE(open("f", O_RDWR | O_CREAT | O_EXCL, 0640));
  SEE(open("f", O_RDWR | O_CREAT | O_EXCL, 0640));
  SEE(write(file, "hello", 5));
  SEE(lseek(file, 3, SEEK_END));
  SEE(writev(file, (struct iovec[]){{"ab", 2}, {"", 0}, {"c", 1}}, 3));
  SEE(pwrite(file, "J", 1, 0));
  SEE(lseek(file, -20, SEEK_CUR));
  SEE(lseek(file, 0, SEEK_SET));
  read_some(file, 4);
  read_some(file, 40);
  read_some(file, 4);
  SEE(ftruncate(file, 2));
  SEE(truncate("f", 4));
  SEE(lseek(file, 0, SEEK_SET));
  read_some(file, 40);
  int appending = SEE(open("f", O_WRONLY | O_APPEND));
  SEE(write(appending, "end", 3));
  read_some(appending, 1);
  read_some(file, 40);
  SEE(posix_fallocate(file, 0, 100));
  describe("f");
  int copy = SEE(creat("copy", 0600));
  off_t offset = 1;
  SEE(sendfile(copy, file, &offset, 4));
  describe("copy");
  SEE(flock(file, LOCK_EX));
  SEE(flock(appending, LOCK_SH | LOCK_NB));
  SEE(close(file));
  SEE(flock(appending, LOCK_SH | LOCK_NB));
  SEE(close(file));
  SEE(close(open("f", O_WRONLY | O_TRUNC)));
  describe("f");
}

static void attributes(void) {
  struct stat status;
  SEE(umask(027));
  SEE(close(creat("g", 0777)));
  describe("g");
  SEE(chmod("g", 0200));
  SEE(open("g", O_RDONLY));
  SEE(access("g", W_OK));
  SEE(access("g", X_OK));
  SEE(chown("g", 0, -1));
  SEE(chown("g", getuid(), getgid()));
  SEE(utimensat(AT_FDCWD, "g", (struct timespec[]){{5, 6}, {7, 8}}, 0));
  SEE(utimensat(AT_FDCWD, "g", (struct timespec[]){{0, UTIME_OMIT}, {9, 10}}, 0));
  SEE(utimensat(AT_FDCWD, "g", (struct timespec[]){{0, -1}, {9, 10}}, 0));
  SEE(stat("g", &status));
  printf("%ld %ld %ld\n", (long)status.st_atime, (long)status.st_mtime, status.st_mtim.tv_nsec);
  SEE(fchmodat(AT_FDCWD, "g", 0444, AT_SYMLINK_NOFOLLOW));
  describe("g");
  SEE(open("/etc/passwd", O_WRONLY));
  SEE(chmod("/etc/passwd", 0));
}

static void descriptors(void) {
  int file = SEE(open("copy", O_RDONLY | O_CLOEXEC));
  SEE(fcntl(file, F_GETFD));
  SEE(dup2(file, 20));
  SEE(fcntl(20, F_GETFD));
  SEE(fcntl(file, F_DUPFD_CLOEXEC, 20));
  SEE(dup3(file, file, 0));
  SEE(dup(19));
  read_some(20, 1);
  read_some(21, 1);
  SEE(fcntl(file, F_SETFL, O_NONBLOCK | O_WRONLY));
  SEE(fcntl(21, F_GETFL) & (O_NONBLOCK | O_ACCMODE));
  int unread;
  SEE(ioctl(file, FIONREAD, &unread) + unread);
  SEE(isatty(file));
  SEE(write(file, "x", 1));
  SEE(fsync(file));
  SEE(fsync(1));
  SEE(lseek(0, 0, SEEK_SET));
}

static void devices(void) {
  read_some(open("/dev/null", O_RDONLY), 3);
  read_some(open("/dev/zero", O_RDONLY), 3);
  read_some(open("/dev/stdin", O_RDONLY), 3);
  SEE(write(open("/dev/full", O_WRONLY), "x", 1));
  SEE(open("/dev/tty", O_RDWR));
  describe("/dev/null");
  fflush(stdout);
  SEE(write(open("/dev/stdout", O_WRONLY), "direct\n", 7));
}

int main(void) {
  contents();
  attributes();
  descriptors();
  devices();
  return 0;
}

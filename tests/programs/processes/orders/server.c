// A server answers a client over a socket, with poll.
#include "../family.h"

#include <sys/un.h>

int main(void) {
  struct sockaddr_un address = {AF_UNIX, "door"};
  int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  assert(!bind(listener, (struct sockaddr *)&address, sizeof address) && !listen(listener, 1));
  char question = tine_range(0, 100, "question"), c;
  pid_t child = fork();
  if (!child) {
    int server = socket(AF_UNIX, SOCK_STREAM, 0);
    assert(!connect(server, (struct sockaddr *)&address, sizeof address));
    for (int i = 0; i < 10; i++)
      assert(write(server, &question, 1) == 1 && read(server, &c, 1) == 1 && c == question + 1);
    _exit(0);
  }
  struct pollfd client = {accept(listener, NULL, NULL), POLLIN, 0};
  while (poll(&client, 1, 5000) == 1 && read(client.fd, &c, 1) == 1) {
    c++;
    write(client.fd, &c, 1);
  }
  assert(!status_of(child));
}

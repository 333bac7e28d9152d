// Sockets that reach each other within the process.
// variants: -O0 | -m32
// paths: 1
#include "../observe.h"
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/un.h>

static void converse(int one, int other) {
  char byte;
  SEE(recv(other, &byte, 1, MSG_DONTWAIT));
  SEE(send(one, "abc", 3, 0));
  SEE(recv(other, &byte, 1, MSG_PEEK));
  read_some(other, 2);
  SEE(write(other, "d", 1));
  read_some(one, 8);
}

static void serve(int family, struct sockaddr *address, socklen_t length) {
  int listener = SEE(socket(family, SOCK_STREAM, 0)), caller = socket(family, SOCK_STREAM, 0);
  SEE(bind(listener, address, length));
  SEE(getsockname(listener, address, &length));
  SEE(length);
  SEE(bind(caller, address, length));
  SEE(connect(socket(family, SOCK_STREAM, 0), address, length));
  SEE(listen(listener, 1));
  SEE(connect(caller, address, length));
  int served = SEE(accept(listener, NULL, NULL));
  converse(caller, served);
  SEE(shutdown(caller, SHUT_WR));
  read_some(served, 8);
  read_some(served, 8);
  SEE(send(caller, "x", 1, MSG_NOSIGNAL));
}

int main(void) {
  int ends[2];
  SEE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
  converse(ends[0], ends[1]);
  SEE(recv(ends[1], ends, 1, MSG_DONTWAIT)); // the rest of the datagram is gone
  SEE(listen(1, 1));

  struct sockaddr_un path = {AF_UNIX, "place"};
  serve(AF_UNIX, (struct sockaddr *)&path, sizeof path);
  describe("place");
  struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
  serve(AF_INET, (struct sockaddr *)&address, sizeof address);

  int receiver = socket(AF_INET, SOCK_DGRAM, 0), sender = socket(AF_INET, SOCK_DGRAM, 0);
  SEE(bind(receiver, (struct sockaddr *)&address, sizeof address));
  SEE(sendto(sender, "ping", 4, 0, (struct sockaddr *)&address, sizeof address));
  char bytes[8];
  socklen_t length = sizeof address;
  SEE(recvfrom(receiver, bytes, sizeof bytes, 0, (struct sockaddr *)&address, &length));
  SEE(sendto(receiver, "pong", 4, 0, (struct sockaddr *)&address, length));
  read_some(sender, 8);
  return 0;
}

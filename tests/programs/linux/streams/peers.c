// What a peer sends is symbolic, and then its stream ends.
// options: -- --sym-socket 2
// replay: no
#include "../observe.h"
#include <arpa/inet.h>
#include <sys/socket.h>

int main(void) {
  struct sockaddr_in address = {AF_INET, htons(8000), {htonl(INADDR_LOOPBACK)}, {0}};
  int caller = socket(AF_INET, SOCK_STREAM, 0), listener = socket(AF_INET, SOCK_STREAM, 0);
  unsigned char reply[4], request[4];
  assert(connect(caller, (struct sockaddr *)&address, sizeof address) == 0);
  assert(write(caller, "hello", 5) == 5 && read(caller, reply, 4) == 2 &&
         read(caller, reply, 4) == 0);
  assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
         listen(listener, 1) == 0);
  assert(recv(accept(listener, NULL, NULL), request, 4, MSG_WAITALL) == 2);
  assert(reply[1] != 'r' || request[0] != 'q'); // finding: assertion
  return 0;
}

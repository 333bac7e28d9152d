// options: --cflag=-mcpu=cortex-m4
// A pointer may name either of two devices that lie far apart.
struct port {
  volatile unsigned mode, output;
};

int main(void) {
  int is_first = *(volatile int *)0x40001000 & 1;
  struct port *port = is_first ? (struct port *)0x40010000 : (struct port *)0x48000000;
  port->output = 1;
}

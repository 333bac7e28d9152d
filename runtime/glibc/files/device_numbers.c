// The functions behind glibc's major, minor and makedev.
#include <sys/sysmacros.h>
#include <sys/types.h>

unsigned gnu_dev_major(dev_t device) { return major(device); }
unsigned gnu_dev_minor(dev_t device) { return minor(device); }
dev_t gnu_dev_makedev(unsigned high, unsigned low) { return makedev(high, low); }

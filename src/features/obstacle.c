#include "features/obstacle.h"

#include "base/text.h"

void obstacle_met(struct exec *exec, mode_set obstacle) {
  for (mode_set rest = feature_options(exec)->asked; rest; rest &= rest - 1) {
    const char *reason = mode_obstacle(rest & -rest, obstacle);
    if (!reason)
      continue;
    char *text =
        xformat("%s is left out with %s: %s", mode_name(rest), mode_name(obstacle), reason);
    exec->hooks.message(exec->hooks.context, 0, text);
    free(text);
  }
}

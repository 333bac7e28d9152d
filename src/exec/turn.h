// The steps of exec_run, for a feature that runs states itself.
#pragma once
#include "exec/executor.h"

void exec_switch(struct exec *exec, struct state *state);
// Makes it the running state, unless it stays pending or is infeasible. exec_leave follows if so.
bool exec_enter(struct exec *exec, struct state *state);
void exec_leave(struct exec *exec);
// Goes on with a state that was left so that others could run.
void exec_resume(struct exec *exec, struct state *state);
// Runs it for about that many instructions, or until it ends or pauses.
void exec_advance(struct exec *exec, int64_t instructions);
// These two are requests; see struct exec. Whoever asked for a pause clears it.
void exec_pause(struct exec *exec);
void exec_follow_script(struct exec *exec);

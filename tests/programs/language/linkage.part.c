_Thread_local int counter = 6;
int table[] = {10, 20, 30, 40}, *third = &table[2];
int replaced(void) { return 3; }
static int hidden(void) { return 5; }
int their_hidden(void) { return hidden(); }
